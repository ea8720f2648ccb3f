import { createReadStream, statSync, type Stats } from "node:fs";
import { basename, dirname, isAbsolute, relative, resolve } from "node:path";
import { InputError } from "../base/errors.js";
import type { SourceInfo } from "../model/types.js";
import { DOCUMENT_FILE, readFolder, type NamedPath } from "./folder.js";
import { licenseNear } from "./license.js";
import { ARCHIVE_FILE, globBase } from "./location.js";
import { readStream, unreadable } from "./read.js";
import type { OpenOptions, SourceFile, SourceOptions } from "./types.js";

export async function readPath(input: string, options: SourceOptions): Promise<SourceFile[]> {
  const place = namedPathOf(input, options);
  const license = statPlace(place).isDirectory() ? licenseNear(place.path) : undefined;
  return readPlace(place, { name: basename(place.path), ...(license && { license }) }, options);
}

/** Reads whatever is at a place: a folder, a chart, an archive, a file or a pipe. */
export async function readPlace(place: NamedPath, source: SourceInfo, options: OpenOptions): Promise<SourceFile[]> {
  const stats = statPlace(place);
  if (stats.isDirectory()) {
    const files = await readFolder(place, source, options);
    if (files.length === 0) throw noDocuments(place.name);
    return files;
  }
  if (!stats.isFile()) return [await readPipe(createReadStream(place.path), place.name)];
  if (ARCHIVE_FILE.test(place.path)) return (await import("./archive.js")).readArchive(place, "", source, options);
  return [{ name: place.name, content: { path: place.path }, size: stats.size, explicit: true, source }];
}

export function noDocuments(folderName: string): InputError {
  return new InputError("holds no .yaml, .yml or .json files", {
    file: folderName,
    hint: "Hidden files and node_modules are skipped. To read a file with another ending, name the file itself.",
  });
}

export async function readPipe(stream: AsyncIterable<Buffer>, name: string): Promise<SourceFile> {
  const bytes = await readStream(stream, name);
  return { name, content: { bytes }, size: bytes.length, explicit: true, source: { name: "standard input" } };
}

export async function readGlob(pattern: string, options: SourceOptions): Promise<SourceFile[]> {
  const { glob } = await import("tinyglobby");
  const portablePattern = process.platform === "win32" ? pattern.replaceAll("\\", "/") : pattern;
  const base = globBase(portablePattern);
  const matches = await glob(portablePattern.slice(base.length), {
    cwd: namedPathOf(base, options).path,
    onlyFiles: false,
    expandDirectories: false,
    ignore: portablePattern.slice(base.length).includes("node_modules") ? [] : ["**/node_modules/**"],
  });
  const source = { name: basename(namedPathOf(base, options).path) };
  const files = new Map<string, SourceFile>();
  for (const match of matches.sort()) {
    const place = namedPathOf(base + match.replace(/\/$/, ""), options);
    let found: SourceFile[] = [];
    if (statPlace(place).isDirectory()) found = await readFolder(place, source, options);
    // `crds/*` does not mean the README, but `crds/*.txt` means what it says.
    else if (DOCUMENT_FILE.test(match) || !pattern.endsWith("*")) found = await readPath(base + match, options);
    for (const file of found) files.set(file.name, { ...file, explicit: false });
  }
  if (files.size > 0) return [...files.values()];
  throw new InputError("matches no .yaml, .yml or .json files", {
    file: pattern,
    hint: "Check the pattern. `*` stays within a folder, and `**` crosses folders.",
  });
}

export function namedPathOf(input: string, { cwd }: SourceOptions): NamedPath {
  const path = resolve(cwd ?? "", input);
  return { path, name: cwd === undefined || isAbsolute(input) ? input : relative("", path) || "." };
}

export function statPlace(place: NamedPath): Stats {
  try {
    return statSync(place.path);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ENOENT") throw unreadable(place.name, error);
    const hint = isAbsolute(place.name)
      ? "Check the path."
      : `Check the path. It was looked for in ${dirname(place.path)}.`;
    throw new InputError("no such file or folder", { file: place.name, hint });
  }
}
