import { InputError } from "../base/errors.js";
import { parseFile } from "../parser/index.js";
import type { SourceFile } from "../sources/types.js";
import { piecesOf, sizeOf } from "./pieces.js";
import { readUnchanged, type PieceScan, type ScannedPiece } from "./scan.js";
import type { Thread, ThreadPool } from "./threads.js";

/** The definitions of this much input wait in memory for the second pass. The rest is parsed again. */
const KEPT_BYTES = 128 * 1024 * 1024;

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
  let [started, done, bytes] = [0, 0, 0];
  await pool.forEach(unknown, async (piece, thread) => {
    bytes += sizeOf(piece);
    const key = started === 0 || bytes <= KEPT_BYTES ? started++ : undefined;
    await scanOn(thread, piece, key);
    if (key !== undefined && thread === pool.main) piece.parsed = await thread.run("take", key);
    else if (key !== undefined) piece.kept = { thread, key };
    report(++done / unknown.length);
  });
  return pieces;
}

async function scanOn(thread: Thread, piece: ScannedPiece, key: number | undefined): Promise<void> {
  const { file, digest } = readUnchanged(piece);
  try {
    Object.assign(piece, { digest, scan: await thread.run("scan", { file, key }) });
  } catch (error) {
    // Lines in a part are not those of its file, which fails in the same way and knows where.
    if (piece.part && error instanceof InputError) parseFile(piece.file);
    throw error;
  }
}
