import { InputError } from "../base/errors.js";
import type { Heading } from "../model/selection.js";
import type { Definition } from "../model/types.js";
import { digestOf } from "../base/digest.js";
import { parseFile } from "../parser/index.js";
import type { SourceFile } from "../sources/types.js";
import type { Lane, Lanes } from "./lanes.js";
import { type Piece, piecesOf, readPiece } from "./pieces.js";
import { type Parked, unpark } from "./spool.js";
import type { Scan } from "./tasks.js";

export interface ScannedPiece extends Piece {
  digest: string;
  scan: Scan;
  /** Absent when the scan was remembered, until the piece has to be parsed after all. */
  parked?: Parked;
}

/** A definition, by where it can be found. */
export interface Entry extends Heading {
  piece: ScannedPiece;
  position: number;
}

export function sizeOf({ file, part }: Piece): number {
  return part?.length ?? file.size;
}

/** Finds what every file defines, parsing only what `remembered` does not know. */
export async function scanFiles(
  files: SourceFile[],
  remembered: Record<string, Scan>,
  lanes: Lanes,
  report: (share: number) => void,
): Promise<ScannedPiece[]> {
  const hasMemory = Object.keys(remembered).length > 0;
  const pieces = files.flatMap(piecesOf).map((piece): ScannedPiece => {
    const digest = hasMemory ? digestOf(readPiece(piece).content.bytes) : "";
    return { ...piece, digest, scan: remembered[digest] ?? { headings: [], skipped: [] } };
  });
  const unknown = pieces.filter(({ digest }) => !remembered[digest]);
  lanes.provideFor(unknown.reduce((sum, piece) => sum + sizeOf(piece), 0));
  let done = 0;
  await lanes.forEach(unknown, async (piece, lane) => {
    await parsePiece(piece, lane);
    report(++done / unknown.length);
  });
  return pieces;
}

export async function parsePiece(piece: ScannedPiece, lane: Lane): Promise<Parked> {
  const file = readPiece(piece);
  const digest = digestOf(file.content.bytes);
  if (piece.digest && piece.digest !== digest) {
    throw new InputError("the file changed while it was being read", { file: file.name, hint: "Run again." });
  }
  try {
    const { scan, parked } = await lane.run("scan", file);
    Object.assign(piece, { digest, scan, parked });
    return parked;
  } catch (error) {
    // Lines in a part are not those of its file, which fails in the same way and knows where.
    if (piece.part && error instanceof InputError) parseFile(piece.file);
    throw error;
  }
}

export function entriesOf(piece: ScannedPiece): Entry[] {
  // A remembered scan may be of the same bytes under another name.
  const { name: file, source } = piece.file;
  return piece.scan.headings.map((heading, position) => {
    return { ...heading, origin: { ...heading.origin, file, source }, piece, position };
  });
}

/** Gives the definition behind an entry. Each piece is fetched once. */
export function definitionReader(): (entry: Entry) => Definition {
  const fetched = new Map<ScannedPiece, Definition[]>();
  return ({ piece, position }) => {
    const definitions =
      fetched.get(piece) ?? (piece.parked ? unpark(piece.parked) : parseFile(readPiece(piece)).definitions);
    fetched.set(piece, definitions);
    return definitions[position] as Definition;
  };
}
