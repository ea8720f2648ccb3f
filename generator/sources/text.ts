import { closeSync, openSync, readSync } from "node:fs";
import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";
import { InputError } from "../base/errors.js";
import { LIMITS } from "../base/limits.js";
import { readSource, unreadable } from "./read.js";
import type { SourceFile } from "./types.js";

/** A larger file is read in chunks, so that it is never in memory at once. */
const WHOLE_FILE_BYTES = 4 * 1024 * 1024;
const CHUNK_BYTES = 32 * 1024;
const HEAD_BYTES = 2048;

/** A file's text, in pieces. As for kubectl, it is UTF-8 unless a byte order mark says UTF-16. */
export function readText(file: SourceFile): Iterable<string> {
  const kept = "kept" in file.content && file.size <= WHOLE_FILE_BYTES ? file.content.kept : undefined;
  return kept ? [(kept.text ??= [...decode(file)].join(""))] : decode(file);
}

export function readWhole(file: SourceFile): string {
  return [...readText(file)].join("");
}

function* decode(file: SourceFile): Generator<string, void> {
  // `readSource` refuses a file beyond the limit.
  const stream = file.size > WHOLE_FILE_BYTES && file.size <= LIMITS.fileBytes;
  let decoder: InstanceType<typeof TextDecoder> | undefined;
  try {
    for (const bytes of stream ? readChunks(file) : [readSource(file)]) {
      decoder ??= new TextDecoder(getBOMEncoding(bytes) ?? "utf-8", { fatal: true });
      yield decoder.decode(bytes, { stream });
    }
    if (stream) decoder?.decode();
  } catch (error) {
    const { code, syscall } = error as NodeJS.ErrnoException;
    if (code === "ERR_ENCODING_INVALID_ENCODED_DATA") throw notText(file);
    throw syscall ? unreadable(file.name, error) : error;
  }
}

/** The start of a file's text, to tell what sort of file it is. */
export function readHead(file: SourceFile): string {
  try {
    const [bytes = new Uint8Array()] = readChunks(file, HEAD_BYTES);
    return new TextDecoder(getBOMEncoding(bytes) ?? "utf-8").decode(bytes);
  } catch (error) {
    throw unreadable(file.name, error);
  }
}

function* readChunks({ content }: SourceFile, chunkBytes = CHUNK_BYTES): Generator<Uint8Array, void> {
  if ("bytes" in content) {
    for (let at = 0; at < content.bytes.length; at += chunkBytes) yield content.bytes.subarray(at, at + chunkBytes);
    return;
  }
  const buffer = new Uint8Array(chunkBytes);
  const descriptor = openSync(content.path, "r");
  try {
    for (let size = readSync(descriptor, buffer); size > 0; size = readSync(descriptor, buffer)) {
      yield buffer.subarray(0, size);
    }
  } finally {
    closeSync(descriptor);
  }
}

function notText(file: SourceFile): InputError {
  return new InputError("this is not valid UTF-8 text", {
    file: file.name,
    hint: "Give YAML or JSON, saved as UTF-8.",
  });
}
