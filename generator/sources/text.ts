import { closeSync, openSync, readSync } from "node:fs";
import { InputError } from "../base/errors.js";
import { LIMITS } from "../base/limits.js";
import { readSource, unreadable } from "./read.js";
import type { SourceFile } from "./types.js";

/** A larger file is read in chunks, so that it is never in memory at once. */
const WHOLE_FILE_BYTES = 4 * 1024 * 1024;
const CHUNK_BYTES = 32 * 1024;

/** A file's text, in pieces. As for kubectl, it is UTF-8 unless a byte order mark says UTF-16. */
export function* readText(file: SourceFile): Generator<string, void> {
  // `readSource` refuses a file beyond the limit.
  const stream = file.size > WHOLE_FILE_BYTES && file.size <= LIMITS.fileBytes;
  let decoder: InstanceType<typeof TextDecoder> | undefined;
  try {
    for (const bytes of stream ? readChunks(file) : [readSource(file)]) {
      decoder ??= new TextDecoder(encodingOf(bytes), { fatal: true });
      yield decoder.decode(bytes, { stream });
    }
    decoder?.decode();
  } catch (error) {
    const { code, syscall } = error as NodeJS.ErrnoException;
    if (code === "ERR_ENCODING_INVALID_ENCODED_DATA") throw notText(file);
    throw syscall ? unreadable(file.name, error) : error;
  }
}

function encodingOf([first, second]: Uint8Array): string {
  if (first === 0xff && second === 0xfe) return "utf-16le";
  return first === 0xfe && second === 0xff ? "utf-16be" : "utf-8";
}

function* readChunks({ content }: SourceFile): Generator<Uint8Array, void> {
  if ("bytes" in content) {
    for (let at = 0; at < content.bytes.length; at += CHUNK_BYTES) yield content.bytes.subarray(at, at + CHUNK_BYTES);
    return;
  }
  const buffer = new Uint8Array(CHUNK_BYTES);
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
  const bytes = readSource(file);
  const encoding = encodingOf(bytes);
  const text = new TextDecoder(encoding).decode(bytes);
  const line = text.slice(0, text.indexOf("\uFFFD")).split("\n").length;
  const [problem, hint] = text.includes("\0")
    ? ["this is binary data, not text", "Give a YAML or JSON file."]
    : [`the text is not valid ${encoding.toUpperCase()}`, "Save the file as UTF-8."];
  return new InputError(problem, { file: file.name, line, hint });
}
