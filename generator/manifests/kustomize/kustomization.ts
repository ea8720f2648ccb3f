// A kustomization, and every path that it names. A build is given those files and no others.
import { join, resolve } from "node:path";
import { isObject } from "../../../runtime/objects.js";
import type { Path } from "../../../runtime/result.js";
import { realPath, typeOfPath } from "../../base/paths.js";
import { textAt, valueAt } from "../../base/values.js";
import type { Document } from "../../documents/index.js";
import { documentsIn, readable } from "../../documents/text.js";
import { oncePerRepository, type Repository } from "../repository.js";
import type { FieldOrigin } from "../types.js";

/** A folder with a kustomization file. */
export interface Kustomization {
  folder: string;
  file: string;
  /** Its name in the folder. */
  fileName: string;
  /** Absent when the file is empty or cannot be read. */
  document: Document | undefined;
  isComponent: boolean;
  entries: PathEntry[];
}

/** A path that a kustomization names. */
export interface PathEntry {
  role: "resource" | "patch" | "plugin" | "other";
  /** As it is written. */
  text: string;
  /** The folder that it starts from. */
  folder: string;
  path: string;
  found: "file" | "folder" | "remote" | "nothing" | "outside";
  origin: FieldOrigin;
}

export const KUSTOMIZATION_NAMES = ["kustomization.yaml", "kustomization.yml", "Kustomization"];
const REMOTE = /^\w[\w.-]*@[\w.-]+[:/]|^git::|^[\w-]+(\.[\w-]+)+[/:].+\/|\?(ref|version)=/;

/** Where a kustomization names paths. `*` stands for each item of a list. */
const PATH_FIELDS: [PathEntry["role"], string][] = [
  ["resource", "resources.* bases.* components.*"],
  ["patch", "patchesStrategicMerge.* patches.*.path patchesJson6902.*.path"],
  ["plugin", "generators.* transformers.* validators.*"],
  [
    "other",
    "crds.* configurations.* replacements.*.path openapi.path helmCharts.*.valuesFile helmCharts.*.additionalValuesFiles.*",
  ],
  ["other", "configMapGenerator.*.files.* configMapGenerator.*.envs.* configMapGenerator.*.env"],
  ["other", "secretGenerator.*.files.* secretGenerator.*.envs.* secretGenerator.*.env"],
];
/** The same for the settings of a built-in generator or transformer. */
const PLUGIN_PATH_FIELDS = "path paths.* files.* envs.* env replacements.*.path targetFilePath";

export const kustomizationIn = oncePerRepository((repository, folder: string): Kustomization | undefined => {
  const fileName = KUSTOMIZATION_NAMES.find((name) => typeOfPath(join(folder, name)) === "file");
  const file = realPath(join(folder, fileName ?? ""));
  if (!fileName || !repository.holds(file)) return undefined;
  const [document] = readable(repository.documentsAt(file));
  const entries = document
    ? PATH_FIELDS.flatMap(([role, fields]) => entriesAt(document, fields, role, folder, repository))
    : [];
  return { folder, file, fileName, document, isComponent: textAt(document?.value, "kind") === "Component", entries };
});

/** The kustomizations that some entries lead to, each after those that it uses, as kustomize applies them. */
export function layersBelow(entries: PathEntry[], repository: Repository, seen = new Set<string>()): Kustomization[] {
  return entries.flatMap(({ found, path }) => {
    const layer = found === "folder" && !seen.has(path) && kustomizationIn(repository, path);
    return layer ? [...layersBelow(layer.entries, repository, seen.add(path)), layer] : [];
  });
}

/** The files that a kustomization's built-in generators and transformers name. Their paths start at the kustomization. */
export function pluginEntriesOf({ entries, folder, document }: Kustomization, repository: Repository): PathEntry[] {
  const listed = entries.filter(({ role }) => role === "plugin");
  const inFiles = [...listed, ...layersBelow(listed, repository).flatMap((layer) => layer.entries)]
    .filter(({ found }) => found === "file")
    .flatMap(({ path }) => readable(repository.documentsAt(path)));
  const inline = fieldsMatching(document?.value, "generators.* transformers.* validators.*")
    .map((path) => textAt(document?.value, ...path))
    .flatMap((text) => (document && isInline(text) ? readable(documentsIn(text, document.file)) : []));
  return [...inFiles, ...inline]
    .filter(({ value }) => textAt(value, "apiVersion") === "builtin")
    .flatMap((settings) => {
      const role = textAt(settings.value, "kind").startsWith("Patch") ? "patch" : "other";
      return entriesAt(settings, PLUGIN_PATH_FIELDS, role, folder, repository);
    });
}

export function entryOf(
  role: PathEntry["role"],
  text: string,
  folder: string,
  origin: FieldOrigin,
  repository: Repository,
): PathEntry {
  const path = realPath(resolve(folder, text));
  const isOutside = !repository.holds(path) || /^(git::)?file:/i.test(text);
  const type = isOutside ? "outside" : typeOfPath(path);
  // kustomize tries a URL before it looks at the disk.
  const isRemote = !isOutside && (text.includes("://") || (type === "nothing" && REMOTE.test(text)));
  return { role, text, folder, path, found: isRemote ? "remote" : type, origin };
}

function entriesAt(
  document: Document,
  fields: string,
  role: PathEntry["role"],
  folder: string,
  repository: Repository,
): PathEntry[] {
  return fieldsMatching(document.value, fields).flatMap((path) => {
    const written = textAt(document.value, ...path);
    // A generator's file may be given a key, as in `key=path`.
    const text = String(path.at(-2)).toLowerCase() === "files" ? written.replace(/^[^=]*=/, "") : written;
    return text && !isInline(text) ? entryOf(role, text, folder, { document, path }, repository) : [];
  });
}

function isInline(text: string): boolean {
  return /\n|^\s*\{/.test(text);
}

/** The paths that fit any of some patterns. kustomize pays no heed to the case of a key. */
export function fieldsMatching(value: unknown, patterns: string): Path[] {
  const below = (path: Path, step: string): Path[] => {
    const parent = valueAt(value, path);
    if (step === "*") return Array.isArray(parent) ? parent.map((_, index) => [...path, index]) : [];
    const keys = isObject(parent) ? Object.keys(parent) : [];
    return keys.filter((key) => key.toUpperCase().toLowerCase() === step.toLowerCase()).map((key) => [...path, key]);
  };
  return patterns
    .split(" ")
    .flatMap((pattern) =>
      pattern.split(".").reduce<Path[]>((paths, step) => paths.flatMap((path) => below(path, step)), [[]]),
    );
}
