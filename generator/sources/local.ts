import { createReadStream, statSync, type Stats } from "node:fs";
import { basename, dirname, isAbsolute, resolve } from "node:path";
import { InputError } from "../errors.js";
import { DOCUMENT_FILE, readFolder, type Place } from "./folder.js";
import { licenseNear } from "./license.js";
import { readStream, unreadable } from "./read.js";
import type { SourceFile, SourceOptions } from "./types.js";

export const ARCHIVE_FILE = /\.(tar\.gz|tgz|tar|xpkg)$/i;
export const GLOB_SYNTAX = /[*?[{]|[!+@]\(/;

export async function readPath(input: string, options: SourceOptions): Promise<SourceFile[]> {
  const place = placeOf(input, options);
  const stats = statPlace(place);
  if (stats.isDirectory()) {
    const license = licenseNear(place.path);
    const files = await readFolder(place, { name: basename(place.path), ...(license && { license }) }, options);
    if (files.length > 0) return files;
    throw new InputError("holds no .yaml, .yml or .json files", {
      file: place.name,
      hint: "Hidden files and node_modules are skipped. To read a file with another ending, name the file itself.",
    });
  }
  if (!stats.isFile()) return [await readPipe(createReadStream(place.path), place.name)];
  if (ARCHIVE_FILE.test(input)) return (await import("./archive.js")).readArchive(place, "", options);
  const source = { name: basename(place.path) };
  return [{ name: place.name, content: { path: place.path }, size: stats.size, explicit: true, source }];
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
    cwd: placeOf(base, options).path,
    onlyFiles: false,
    expandDirectories: false,
    ignore: portablePattern.slice(base.length).includes("node_modules") ? [] : ["**/node_modules/**"],
  });
  const source = { name: basename(placeOf(base, options).path) };
  const files = new Map<string, SourceFile>();
  for (const match of matches.sort()) {
    const place = placeOf(base + match, options);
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

/** The folders that a glob starts with, including the last slash. */
export function globBase(pattern: string): string {
  return pattern.slice(0, pattern.lastIndexOf("/", pattern.search(GLOB_SYNTAX)) + 1);
}

export function placeOf(input: string, { cwd }: SourceOptions): Place {
  const path = resolve(cwd ?? "", input);
  return { path, name: input };
}

export function statPlace(place: Place): Stats {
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
