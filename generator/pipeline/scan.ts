import { InputError } from "../base/errors.js";
import { type Heading, headingOf } from "../model/selection.js";
import type { Definition } from "../model/types.js";
import { parseFile, type ParsedFile } from "../parser/index.js";
import type { SourceFile } from "../sources/types.js";
import { fileDigest } from "./inputs.js";
import { type Piece, readPiece } from "./pieces.js";
import type { Thread } from "./threads.js";

/** What a piece defines, without the schemas. */
export interface PieceScan extends Omit<ParsedFile, "definitions"> {
  headings: Heading[];
}

export interface ScannedPiece extends Piece {
  /** Only a build has a use for it. */
  digest?: string;
  scan: PieceScan;
  /** Its definitions, where this thread has them and has not yet handed them on. */
  parsed?: Definition[];
  /** The worker that has them instead. */
  kept?: { thread: Thread; key: number };
}

/** A definition, by where it can be found. */
export interface ScannedKind extends Heading {
  piece: ScannedPiece;
  position: number;
}

export function scanOf({ definitions, ...rest }: ParsedFile, toHeading = headingOf): PieceScan {
  // A name cut from the file's text would keep all of that text in memory.
  return structuredClone({ headings: definitions.map(toHeading), ...rest });
}

/** Scans a file on this thread, and keeps its definitions in memory. */
export function scanHere(file: SourceFile): ScannedPiece[] {
  const parsed = parseFile(file);
  return [{ file, scan: scanOf(parsed), parsed: parsed.definitions }];
}

export function entriesOf(piece: ScannedPiece): ScannedKind[] {
  // A cached scan may be of the same bytes under another name.
  const { name: file, source } = piece.file;
  return piece.scan.headings.map((heading, position) => {
    return { ...heading, origin: { ...heading.origin, file, source }, piece, position };
  });
}

export function parsedDefinitions(piece: ScannedPiece): Definition[] {
  return piece.parsed ?? parseFile(readUnchanged(piece).file).definitions;
}

/** A piece's bytes, which must be those that were scanned. */
export function readUnchanged(piece: Omit<ScannedPiece, "scan">): { file: SourceFile; digest: string } {
  const file = readPiece(piece);
  const digest = fileDigest(file);
  if (piece.digest === undefined || piece.digest === digest) return { file, digest };
  throw new InputError("the file changed while it was being read", { file: file.name, hint: "Run again." });
}
