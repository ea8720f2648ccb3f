import { readFileSync } from "node:fs";
import type { SourceInfo } from "../model/types.js";
import type { NamedPath } from "./folder.js";
import { overSizeLimit, sizeLimit } from "./limits.js";
import { statPlace } from "./local.js";
import { unreadable } from "./read.js";
import { sha256 } from "./store.js";
import { readTar } from "./tar.js";
import { Tree } from "./tree.js";
import type { OpenOptions, SourceFile } from "./types.js";
import { readPacked, type Unpacked } from "./unpack.js";

/** Reads a tar archive, a packed chart or a Crossplane package. An empty `path` means all of it. */
export async function readArchive(
  archive: NamedPath,
  path: string,
  source: SourceInfo,
  options: OpenOptions,
): Promise<SourceFile[]> {
  const bytes = readBytes(archive);
  const { name } = archive;
  if (/\.xpkg$/i.test(name)) return [(await import("./xpkg.js")).readCrossplanePackage(bytes, name, source)];
  const key = ["archive", sha256(bytes), path];
  return readPacked({ key, name, source, unpack: () => unpackArchive(bytes, path, name) }, options);
}

function readBytes(archive: NamedPath): Buffer {
  if (statPlace(archive).size > sizeLimit()) throw overSizeLimit(archive.name);
  try {
    return readFileSync(archive.path);
  } catch (error) {
    throw unreadable(archive.name, error);
  }
}

function unpackArchive(bytes: Buffer, path: string, name: string): Unpacked {
  const { files, links } = readTar(bytes, name);
  const tree = new Tree(name);
  for (const id of files.keys()) tree.add(id, { id });
  for (const [linkPath, link] of links) tree.add(linkPath, { link });
  const { wrapper } = tree;
  return { selection: tree.select(wrapper ? [path, `${wrapper}/${path}`] : [path]), contents: files };
}
