import { statSync } from "node:fs";
import { isAbsolute, join, relative, resolve } from "node:path";
import { isObject, setOwn } from "../../runtime/objects.js";
import { InputError } from "../base/errors.js";
import { streamDocuments, type Document } from "../documents/index.js";
import { readText } from "../sources/text.js";
import type { SourceFile } from "../sources/types.js";
import { pathOf, realPath, type Inputs } from "./inputs.js";
import { pathsMatching, textAt, valueAt } from "../base/values.js";
import { readable } from "../documents/text.js";
import type { FieldOrigin } from "./types.js";

/** A folder with a kustomization file. */
export interface Kustomization {
  folder: string;
  file: string;
  /** Absent when the file is empty or cannot be read. */
  document: Document | undefined;
  isComponent: boolean;
  entries: Entry[];
}

/** A path that a kustomization names. */
export interface Entry {
  role: "resource" | "patch" | "other";
  /** As it is written. */
  text: string;
  path: string;
  found: "file" | "folder" | "remote" | "nothing";
  spot: FieldOrigin;
}

const KUSTOMIZATION_NAMES = ["kustomization.yaml", "kustomization.yml", "Kustomization"];
const REMOTE = /:\/\/|^git@|^git::|^[\w-]+(\.[\w-]+)+[/:].+\/|\?(ref|version)=/;

/** Where a kustomization names paths. `*` stands for each item of a list. */
const PATH_FIELDS: Record<Entry["role"], string[]> = {
  resource: ["resources.*", "bases.*", "components.*"],
  patch: ["patchesStrategicMerge.*", "patches.*.path", "patchesJson6902.*.path"],
  other: [
    ...["crds", "configurations", "generators", "transformers", "validators"].map((field) => `${field}.*`),
    ...["configMapGenerator", "secretGenerator"].flatMap((field) => [
      `${field}.*.files.*`,
      `${field}.*.envs.*`,
      `${field}.*.env`,
    ]),
    "replacements.*.path",
    "openapi.path",
  ],
};

/** The files on disk that builds read, by their real paths. Each is read once, however many builds use it. */
export class Repository {
  /** The inputs that are on disk. */
  readonly listed = new Map<string, SourceFile>();
  private readonly inputs: Inputs;
  private readonly kustomizations = new Map<string, Kustomization | undefined>();
  private readonly documents = new Map<string, (Document | InputError)[]>();
  private readonly texts = new Map<string, string>();

  constructor(inputs: Inputs) {
    this.inputs = inputs;
    for (const file of inputs.files) {
      const path = pathOf(file);
      if (path) this.listed.set(path, file);
    }
  }

  /** What messages call a path. One that is not among the inputs is written as they are. */
  nameOf(path: string): string {
    return (
      this.listed.get(path)?.name ?? (isAbsolute(this.inputs.files[0]?.name ?? "") ? path : relative("", path) || ".")
    );
  }

  isIgnored(path: string): boolean {
    return this.inputs.isIgnored(this.nameOf(path));
  }

  documentsAt(path: string): (Document | InputError)[] {
    if (!this.documents.has(path)) this.documents.set(path, [...streamDocuments(this.fileAt(path))]);
    return this.documents.get(path) ?? [];
  }

  /** Empty for a file that cannot be read. */
  textAt(path: string): string {
    try {
      if (!this.texts.has(path)) this.texts.set(path, [...readText(this.fileAt(path))].join(""));
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
    }
    return this.texts.get(path) ?? "";
  }

  kustomizationIn(folder: string): Kustomization | undefined {
    if (this.kustomizations.has(folder)) return this.kustomizations.get(folder);
    const file = KUSTOMIZATION_NAMES.map((name) => join(folder, name)).find((path) => sortOf(path) === "file");
    const [document] = file ? readable(this.documentsAt(realPath(file))) : [];
    const isComponent = textAt(document?.value, "kind") === "Component";
    const entries = document ? entriesOf(document, folder) : [];
    const kustomization = file ? { folder, file: realPath(file), document, isComponent, entries } : undefined;
    this.kustomizations.set(folder, kustomization);
    return kustomization;
  }

  /** The kustomizations that some entries lead to, each after those that it uses, as kustomize applies them. */
  layersBelow(entries: Entry[], seen = new Set<string>()): Kustomization[] {
    return entries.flatMap(({ found, path }) => {
      const layer = found === "folder" && !seen.has(path) && this.kustomizationIn(path);
      return layer ? [...this.layersBelow(layer.entries, seen.add(path)), layer] : [];
    });
  }

  private fileAt(path: string): SourceFile {
    const name = this.nameOf(path);
    const size = sortOf(path) === "file" ? statSync(path).size : 0;
    return { name, content: { path }, size, explicit: false, source: { name } };
  }
}

export function sortOf(path: string): "file" | "folder" | "nothing" {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    return stats ? (stats.isDirectory() ? "folder" : "file") : "nothing";
  } catch {
    return "nothing";
  }
}

export function entryOf(role: Entry["role"], text: string, folder: string, spot: FieldOrigin): Entry {
  const path = realPath(resolve(folder, text));
  const sort = sortOf(path);
  // kustomize tries a URL before it looks at the disk.
  const isRemote = text.includes("://") || (sort === "nothing" && REMOTE.test(text));
  return { role, text, path, found: isRemote ? "remote" : sort, spot };
}

/** The path that a field names. A generator's file may be given a key, as in `key=path`. */
export function pathWrittenAt({ document, path }: FieldOrigin): string {
  const text = textAt(document.value, ...path);
  return path.at(-2) === "files" ? text.replace(/^[^=]*=/, "") : text;
}

function entriesOf(document: Document, folder: string): Entry[] {
  return Object.entries(PATH_FIELDS).flatMap(([role, fields]) =>
    fields
      .flatMap((field) => pathsMatching(document.value, field))
      .flatMap((path) => {
        const text = pathWrittenAt({ document, path });
        const isInline = /\n|^\s*\{/.test(text);
        return text && !isInline ? entryOf(role as Entry["role"], text, folder, { document, path }) : [];
      }),
  );
}

/** A copy of a kustomization that means the same when it is kept in another folder. */
export function movedTo({ document, entries }: Kustomization, folder: string): Record<string, unknown> {
  const copy = structuredClone(isObject(document?.value) ? document.value : {});
  for (const { text, path, found, spot } of entries) {
    const written = textAt(copy, ...spot.path);
    const moved = written.slice(0, -text.length) + relative(folder, path);
    if (found !== "remote") setOwn(valueAt(copy, spot.path.slice(0, -1)) as object, spot.path.at(-1) ?? "", moved);
  }
  return copy;
}
