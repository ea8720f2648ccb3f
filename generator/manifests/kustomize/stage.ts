// The copy of a build's files that kustomize is given. It holds nothing else, and no link, so nothing else can be read.
import { readFileSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { printJson } from "../../../runtime/json.js";
import { addIfNew, groupBy } from "../../base/lists.js";
import { commonFolder, isWithin, withSlashes } from "../../base/paths.js";
import { listAt, textAt } from "../../base/values.js";
import { documentsIn, readable } from "../../documents/text.js";
import { mayBeBuiltin } from "../../model/releases.js";
import type { FileTree } from "../../sources/scratch.js";
import type { PathEntry } from "./kustomization.js";
import type { KustomizeTarget } from "./target.js";

export interface StagedBuild {
  files: FileTree;
  /** The folder in `files` to build. */
  root: string;
  /** The real path of each of those files. */
  realPaths: Map<string, string>;
  /** Where a real folder is in `files`. */
  placeOf(path: string): string;
  /** kustomize's schema tells it how to merge a patch into a built-in kind. An empty one serves for any other, and loads at once. */
  needsSchema: boolean;
}

/** Where a kustomization's copy keeps the files that it names outside its own folder. */
const BORROWED = ".crd-gen";

/** `chartFolders` are where charts will be added. */
export function stage(target: KustomizeTarget, chartFolders: string[]): StagedBuild {
  const { repository, folder, root, edit, layers, entries } = target;
  const base = commonFolder([folder, ...layers.map((layer) => layer.folder), ...chartFolders]);
  const placeOf = (path: string): string => withSlashes(join("tree", relative(base, path)));
  // Left to itself, kustomize reads no file outside a kustomization's folder. Flux does, and many repositories rely on it.
  const textFor = ({ text, folder: start, path, found }: PathEntry): string => {
    if (found === "folder") return join(start, text) === path ? text : withSlashes(relative(start, path));
    const isInside = found !== "file" || (isWithin(resolve(start, text), start) && !/^\/|(^|\/)\.\.\//.test(text));
    return isInside ? text : withSlashes(join(BORROWED, text.replace(/(?<=^|\/)\.\.(?=\/)/g, "_up_")));
  };
  const moved = groupBy(
    entries.filter((entry) => !edit?.added.includes(entry) && textFor(entry) !== entry.text),
    ({ origin }) => origin.document.file,
  );

  const files: FileTree = new Map();
  const realPaths = new Map<string, string>();
  const add = (place: string, path: string): void => {
    const changes = moved.get(repository.nameOf(path));
    files.set(place, changes ? rewritten(repository.textAt(path), changes, textFor) : readFileSync(path));
    realPaths.set(place, path);
  };
  for (const entry of entries) if (entry.found === "file") add(placeOf(join(entry.folder, textFor(entry))), entry.path);
  for (const layer of layers) add(placeOf(join(layer.folder, layer.fileName)), layer.file);

  let settings = layers.map(({ document }) => document?.value);
  if (edit) {
    const place = placeOf(join(folder, root?.fileName ?? "kustomization.yaml"));
    const [own] = readable(documentsIn(String(files.get(place) ?? "{}"), place));
    const edited = edit.apply(own?.value);
    for (const [field, role] of [
      ["resources", "resource"],
      ["components", "other"],
    ] as const) {
      const added = edit.added.filter((entry) => entry.role === role).map(textFor);
      if (added.length > 0) edited[field] = [...listAt(edited, field), ...added];
    }
    // kustomize refuses a kustomization that says nothing, and Flux does not.
    files.set(place, printJson({ ...edited, buildMetadata: ["originAnnotations"] }));
    settings = [...settings, edited];
  }
  const needsSchema = entries.some(({ found }) => found === "remote") || settings.some(mayPatchBuiltin);
  return { files, root: placeOf(folder), realPaths, placeOf, needsSchema };
}

/** A file's text with other paths in the places of some entries'. */
function rewritten(text: string, entries: PathEntry[], textFor: (entry: PathEntry) => string): string {
  const lines = text.split("\n");
  const places = entries.map((entry) => ({ entry, ...entry.origin.document.locate(entry.origin.path) }));
  const done = new Set<string>();
  for (const { entry, line, column } of places.sort((a, b) => b.line - a.line || b.column - a.column)) {
    if (!addIfNew(done, `${line}:${column}`)) continue;
    // The path follows its key, on that line or a later one.
    const at = lines.findIndex(
      (each, index) => index >= line - 1 && each.includes(entry.text, index === line - 1 ? column - 1 : 0),
    );
    const start = lines[at]?.indexOf(entry.text, at === line - 1 ? column - 1 : 0) ?? 0;
    if (at !== -1)
      lines[at] = `${lines[at]?.slice(0, start)}${textFor(entry)}${lines[at]?.slice(start + entry.text.length)}`;
  }
  return lines.join("\n");
}

function mayPatchBuiltin(settings: unknown): boolean {
  const isForCustomKind = (patch: unknown): boolean => {
    const group = textAt(patch, "target", "group");
    return /^[\w.-]+$/.test(group) && !mayBeBuiltin(`${group}/`);
  };
  const keys = Object.keys(settings ?? {});
  const others = /^(patchesStrategicMerge|transformers|openapi|helmCharts)$/i;
  return keys.some(
    (key) => others.test(key) || (/^patches$/i.test(key) && !listAt(settings, key).every(isForCustomKind)),
  );
}
