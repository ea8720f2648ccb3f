import { readSource } from "../sources/read.js";
import type { SourceFile } from "../sources/types.js";

/** A bundle larger than this is worked on a document at a time. */
const SPLIT_BYTES = 1024 * 1024;

/** A file, or one document of a large file: the unit that is parsed, cached and handed to a thread. */
export interface Piece {
  file: SourceFile;
  /** The bytes of the file that it is, when it is not the whole. */
  part?: Uint8Array;
}

export function piecesOf(file: SourceFile): Piece[] {
  if (file.size <= SPLIT_BYTES || file.links || file.catalog) return [{ file }];
  const content = readSource(file);
  const bytes = Buffer.from(content.buffer, content.byteOffset, content.length);
  const starts = [0];
  // kubectl ends a document at such a line, whatever it stands in.
  for (let at = bytes.indexOf("\n---"); at >= 0; at = bytes.indexOf("\n---", at + 1)) starts.push(at + 1);
  if (starts.length <= 2) return [{ file }];
  return starts.map((start, index) => ({ file, part: bytes.subarray(start, starts[index + 1]) }));
}

/** The piece as a file of its own, in memory. */
export function readPiece({ file, part }: Piece): SourceFile & { content: { bytes: Uint8Array } } {
  const bytes = part ?? readSource(file);
  // Sending a view to a thread would copy all of the buffer behind it.
  const own = bytes.length === bytes.buffer.byteLength ? bytes : new Uint8Array(bytes);
  return { ...file, content: { bytes: own }, size: own.length };
}

export function sizeOf({ file, part }: Piece): number {
  return part?.length ?? file.size;
}
