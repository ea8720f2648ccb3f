import { posix } from "node:path";
import { gunzipSync } from "node:zlib";
import { Parser, type ReadEntry } from "tar";
import { InputError } from "../base/errors.js";
import { overSizeLimit, sizeLimit } from "./limits.js";
import { isGzip } from "./read.js";

export interface TarContent {
  /** Regular files and hard links. */
  files: Map<string, Buffer>;
  /** Symbolic links and their targets. */
  links: Map<string, string>;
}

/** Reads a tar archive, gzipped or not, into memory. Nothing is written to disk. */
export function readTar(bytes: Buffer, name: string): TarContent {
  const content: TarContent = { files: new Map(), links: new Map() };
  let room = sizeLimit();
  let failure: unknown;

  function onReadEntry(entry: ReadEntry): void {
    const path = posix.normalize(entry.path);
    const chunks: Buffer[] = [];
    room -= entry.size;
    if (room < 0) throw overSizeLimit(name);
    entry.on("end", () => {
      const original = entry.type === "Link" && content.files.get(posix.normalize(entry.linkpath ?? ""));
      if (original) content.files.set(path, original);
      // A hard link to nothing in the archive is kept as a link that leads outside it.
      else if (entry.type === "Link") content.links.set(path, "/");
      else if (entry.type === "SymbolicLink") content.links.set(path, entry.linkpath ?? "");
      else if (entry.type.endsWith("File")) content.files.set(path, Buffer.concat(chunks));
    });
    entry.on("data", (chunk) => chunks.push(chunk));
  }

  try {
    const parser = new Parser({ strict: true, onReadEntry });
    parser.on("error", (error: Error) => (failure ??= error));
    const plain = isGzip(bytes) ? gunzipSync(bytes, { maxOutputLength: sizeLimit() }) : bytes;
    // The parser refuses an archive with no entries, which many images have as a layer.
    if (plain.length === 0 || plain.some((byte) => byte !== 0)) parser.end(plain);
  } catch (error) {
    failure = error;
  }
  if (failure === undefined) return content;
  if (failure instanceof InputError) throw failure;
  const { code, message } = failure as NodeJS.ErrnoException;
  if (code === "ERR_BUFFER_TOO_LARGE") throw overSizeLimit(name);
  throw new InputError(`is not a complete tar archive: ${message.replace(/^TAR_\w+: /, "")}`, {
    file: name,
    hint: "Download or pack it again.",
  });
}
