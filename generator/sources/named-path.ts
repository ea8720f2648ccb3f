import { statSync, type Stats } from "node:fs";
import { dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { InputError } from "../base/errors.js";
import { unreadable } from "./read.js";
import type { SourceFile, SourceOptions } from "./types.js";

/** A file or folder on disk, and what messages call it. */
export interface NamedPath {
  path: string;
  name: string;
}

export function inside(folder: NamedPath, entryName: string): NamedPath {
  const prefix = folder.name === "." ? "" : /[:/\\]$/.test(folder.name) ? folder.name : `${folder.name}/`;
  return { path: childOf(folder.path, entryName), name: prefix + entryName };
}

/** As `join`, which spends most of its time on what a folder's own entries never need. */
export function childOf(folder: string, entryName: string): string {
  return /^\w[^/\\]*$/.test(entryName) && /\w$/.test(folder) ? folder + sep + entryName : join(folder, entryName);
}

export function namedPathOf(input: string, { cwd }: SourceOptions): NamedPath {
  const path = resolve(cwd ?? "", input);
  return { path, name: cwd === undefined || isAbsolute(input) ? input : relative("", path) || "." };
}

/** An input stands for no file: its path is missing, or its folder or glob holds none. */
export class NoFilesError extends InputError {}

export function statPlace(place: NamedPath): Stats {
  try {
    return statSync(place.path);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ENOENT") throw unreadable(place.name, error);
    const hint = isAbsolute(place.name)
      ? "Check the path."
      : `Check the path. It was looked for in ${dirname(place.path)}.`;
    throw new NoFilesError("no such file or folder", { file: place.name, hint });
  }
}

/** The file at a place. It is its own source, unless `rest` says otherwise. */
export function fileAt(place: NamedPath, rest: Partial<SourceFile> = {}): SourceFile {
  const { name, path } = place;
  return { name, content: { path }, size: statPlace(place).size, explicit: false, source: { name }, ...rest };
}

export function noDocuments(folderName: string): InputError {
  return new NoFilesError("holds no .yaml, .yml or .json files", {
    file: folderName,
    hint: "Hidden files and node_modules are skipped. To read a file with another ending, name the file itself.",
  });
}
