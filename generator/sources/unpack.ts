import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import { withSlashes } from "../base/paths.js";
import type { SourceInfo } from "../model/types.js";
import { identifyLicense } from "./license.js";
import { overSizeLimit, sizeLimit } from "./limits.js";
import { type NamedPath, noDocuments } from "./named-path.js";
import { markUsed, sha256, storedPath, storeFolder, storeFolderAs } from "./store.js";
import type { TreeSelection } from "./tree.js";
import type { OpenOptions, SourceFile } from "./types.js";

/** A selection, and the content of its files and its licence by id. */
export interface Unpacked {
  selection: TreeSelection;
  contents: Map<string, Buffer>;
}

export interface Packed {
  /** Decides the content, so that the cache can answer for it. */
  key: string[];
  /** The archive or commit, as messages name it. */
  name: string;
  source: SourceInfo;
  unpack(): Unpacked | Promise<Unpacked>;
}

interface About {
  root: string;
  license: string | undefined;
}

/** Where the cache holds part of an archive or a commit. It is unpacked the first time. */
export async function unpackToCache(
  packed: Packed,
  options: OpenOptions,
): Promise<{ place: NamedPath; source: SourceInfo }> {
  const folder = storedPath(packed.key);
  let about = options.refresh ? undefined : intactAbout(folder);
  if (!about) {
    const unpacked = await packed.unpack();
    // Checked again, as another run may have stored it in the meantime and be reading it.
    if (options.refresh || (existsSync(folder) && !intactAbout(folder)))
      rmSync(folder, { recursive: true, force: true });
    const fresh = (about = describe(unpacked));
    await storeFolderAs(packed.key, (staging) => {
      writeUnpacked(unpacked, staging, packed.name);
      writeFileSync(join(staging, "about.json"), JSON.stringify({ ...fresh, seal: sealOf(fresh, staging) }));
    });
  }
  const { root, license } = about;
  const place = { path: join(folder, "files", root), name: `${packed.name}:${root}` };
  return { place, source: { ...packed.source, ...(license && { license }) } };
}

/** Where a file lies in the archive or commit that it was unpacked from, if it was. */
export function pathInTree({ content }: SourceFile): string | undefined {
  const [entry = "", folder, ...path] = "path" in content ? relative(storeFolder(), content.path).split(sep) : [];
  return /^[\da-f]{64}$/.test(entry) && folder === "files" ? path.join("/") : undefined;
}

function writeUnpacked({ selection, contents }: Unpacked, folder: string, name: string): void {
  const { root, files } = selection;
  if (files.size === 0) throw noDocuments(root ? `${name}:${root}` : name);
  // Links can repeat one file many times, so the limit applies to what is written.
  let room = sizeLimit();
  for (const [path, id] of files) {
    const bytes = contents.get(id);
    if (!bytes) throw new Error(`${name}: the content of ${path} was not unpacked`);
    room -= bytes.length;
    if (room < 0) throw overSizeLimit(name);
    const target = join(folder, "files", path);
    mkdirSync(dirname(target), { recursive: true });
    writeFileSync(target, bytes, { flag: "wx" });
  }
}

function describe({ selection, contents }: Unpacked): About {
  return { root: selection.root, license: identifyLicense(contents.get(selection.license ?? "")?.toString() ?? "") };
}

/** What a folder of the cache says of itself, unless a file in it has been changed, lost or added. */
function intactAbout(folder: string): About | undefined {
  markUsed(folder);
  try {
    const about = JSON.parse(readFileSync(join(folder, "about.json"), "utf8")) as About & { seal?: string };
    return about.seal === sealOf(about, folder) ? about : undefined;
  } catch {
    return undefined;
  }
}

function sealOf({ root, license }: About, folder: string): string {
  const top = join(folder, "files");
  const files = readdirSync(top, { recursive: true, withFileTypes: true })
    .filter((entry) => !entry.isDirectory())
    .map(({ parentPath, name }) => join(parentPath, name))
    .map((path) => `${sha256(readFileSync(path))} ${withSlashes(relative(top, path))}`);
  return sha256(JSON.stringify([root, license, files.sort()]));
}
