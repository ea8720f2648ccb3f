import { readFileSync } from "node:fs";
import { getSystemErrorMap } from "node:util";
import { InputError } from "../base/errors.js";
import { LIMITS } from "../base/limits.js";
import { realPath } from "../base/paths.js";
import type { SourceFile } from "./types.js";

export function readSource(file: SourceFile): Uint8Array {
  if (file.size > LIMITS.fileBytes) throw tooLarge(file.name);
  if ("bytes" in file.content) return file.content.bytes;
  try {
    return readFileSync(file.content.path);
  } catch (error) {
    throw unreadable(file.name, error);
  }
}

/** Where a file is on disk, with links followed, so that two names of one file compare equal. */
export function pathOf({ content }: SourceFile): string | undefined {
  return "path" in content ? (content.realPath ??= realPath(content.path)) : undefined;
}

/** Reads a pipe to its end. A pipe can be read only once, so it cannot wait until it is needed. */
export async function readStream(stream: AsyncIterable<Buffer>, name: string): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of stream) {
      size += chunk.length;
      if (size > LIMITS.fileBytes) throw tooLarge(name);
      chunks.push(chunk);
    }
  } catch (error) {
    throw error instanceof InputError ? error : unreadable(name, error);
  }
  return Buffer.concat(chunks);
}

export function unreadable(name: string, error: unknown): InputError {
  const { errno, message } = error as NodeJS.ErrnoException;
  const cause = getSystemErrorMap().get(errno ?? 0)?.[1] ?? message;
  return new InputError(`cannot be read: ${cause}`, { file: name, hint: "Check the path and its permissions." });
}

export function totalSize(files: SourceFile[]): number {
  return files.reduce((sum, { size, links }) => sum + size + (links ? totalSize(Object.values(links.files)) : 0), 0);
}

export function isGzip(bytes: Buffer): boolean {
  return bytes[0] === 0x1f && bytes[1] === 0x8b;
}

export function mebibytes(bytes: number): string {
  return `${Number((bytes / 2 ** 20).toPrecision(4))} MiB`;
}

function tooLarge(name: string): InputError {
  return new InputError(`is larger than the limit of ${mebibytes(LIMITS.fileBytes)}`, {
    file: name,
    hint: "Split it into several files.",
  });
}
