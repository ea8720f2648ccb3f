import { createReadStream } from "node:fs";
import { basename } from "node:path";
import type { SourceInfo } from "../model/types.js";
import { DOCUMENT_FILE, readFolder } from "./folder.js";
import { licenseNear } from "./license.js";
import { ARCHIVE_FILE, globBase } from "./location.js";
import { type NamedPath, namedPathOf, noDocuments, NoFilesError, statPlace } from "./named-path.js";
import { readStream } from "./read.js";
import type { OpenOptions, SourceFile, SourceOptions } from "./types.js";
import type { Packed } from "./unpack.js";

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
  if (ARCHIVE_FILE.test(place.path)) return readArchive(place, "", source, options);
  return [{ name: place.name, content: { path: place.path }, size: stats.size, explicit: true, source }];
}

/** Reads a tar archive, a packed chart or a Crossplane package. An empty `path` means all of it. */
export async function readArchive(
  archive: NamedPath,
  path: string,
  source: SourceInfo,
  options: OpenOptions,
): Promise<SourceFile[]> {
  const { packedArchive, readBytes } = await import("./archive.js");
  const bytes = readBytes(archive);
  const { name } = archive;
  if (/\.xpkg$/i.test(name)) return [(await import("./xpkg.js")).readCrossplanePackage(bytes, name, source)];
  return readPacked(packedArchive(bytes, path, name, source), options);
}

/** Reads part of an archive or a commit. */
export async function readPacked(packed: Packed, options: OpenOptions): Promise<SourceFile[]> {
  const { place, source } = await (await import("./unpack.js")).unpackToCache(packed, options);
  return readPlace(place, source, options);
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
  throw new NoFilesError("matches no .yaml, .yml or .json files", {
    file: pattern,
    hint: "Check the pattern. `*` stays within a folder, and `**` crosses folders.",
  });
}
