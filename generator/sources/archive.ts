import { readFileSync } from "node:fs";
import type { SourceInfo } from "../model/types.js";
import type { NamedPath } from "./named-path.js";
import { overSizeLimit, sizeLimit } from "./limits.js";
import { statPlace } from "./named-path.js";
import { unreadable } from "./read.js";
import { sha256 } from "./store.js";
import { readTar } from "./tar.js";
import { Tree } from "./tree.js";
import type { Packed, Unpacked } from "./unpack.js";

export function packedArchive(bytes: Buffer, path: string, name: string, source: SourceInfo): Packed {
  return { key: ["archive", sha256(bytes), path], name, source, unpack: () => unpackArchive(bytes, path, name) };
}

export function readBytes(archive: NamedPath): Buffer {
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
