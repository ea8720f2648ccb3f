import { InputError } from "../base/errors.js";
import { parseFile } from "../parser/index.js";
import type { SourceFile } from "../sources/types.js";
import { piecesOf, sizeOf } from "./pieces.js";
import { readUnchanged, type PieceScan, type ScannedPiece } from "./scan.js";
import type { Spooled } from "./spool.js";
import type { Thread, ThreadPool } from "./threads.js";

/** Finds what every file defines, parsing only what `cached` does not know by its digest. */
export async function scanOnThreads(
  files: SourceFile[],
  cached: Record<string, PieceScan>,
  pool: ThreadPool,
  report: (share: number) => void,
): Promise<ScannedPiece[]> {
  const hasCache = Object.keys(cached).length > 0;
  const pieces = files
    .flatMap(piecesOf)
    .map((piece): ScannedPiece => ({ ...piece, scan: { headings: [], skipped: [] } }));
  const unknown = pieces.filter((piece) => {
    const scan = hasCache && cached[(piece.digest = readUnchanged(piece).digest)];
    if (scan) piece.scan = scan;
    return !scan;
  });
  pool.growFor(unknown.reduce((sum, piece) => sum + sizeOf(piece), 0));
  let done = 0;
  await pool.forEach(unknown, async (piece, thread) => {
    await parseOn(thread, piece);
    report(++done / unknown.length);
  });
  return pieces;
}

export async function parseOn(thread: Thread, piece: ScannedPiece): Promise<Spooled> {
  const { file, digest } = readUnchanged(piece);
  try {
    const { scan, parsed } = await thread.run("scan", file);
    Object.assign(piece, { digest, scan, parsed });
    return parsed;
  } catch (error) {
    // Lines in a part are not those of its file, which fails in the same way and knows where.
    if (piece.part && error instanceof InputError) parseFile(piece.file);
    throw error;
  }
}
