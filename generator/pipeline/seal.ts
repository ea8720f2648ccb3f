// Lets `--check` pass without a build on a machine that has no cache. The record notes what its files were made from,
// so if all of that is as it was, and so are the files, a build would only make them again.
import { join } from "node:path";
import { digestOf } from "../base/digest.js";
import { compareText } from "../base/order.js";
import type { WriteResult } from "../output/index.js";
import { formattingOf } from "../output/prettier.js";
import { readRecord, readSeal, recordName, type Seal } from "../output/record.js";
import { digestOnDisk, type StagedFile } from "../output/staging.js";
import type { SourceFile } from "../sources/types.js";
import { optionsDigest, programDigest } from "./inputs.js";
import type { OutputOptions } from "./options.js";
import { piecesOf } from "./pieces.js";
import { readUnchanged, type ScannedPiece } from "./scan.js";

type SealedFile = Pick<StagedFile, "path" | "digest" | "formatting">;

/** What a user's emitter or a field's schema reads is not known, and a site has a record of its own. */
export function canSeal({ emitters = [], fields = [], docs }: OutputOptions): boolean {
  return emitters.length === 0 && fields.length === 0 && !docs;
}

export function sealDigest(pieces: Omit<ScannedPiece, "scan">[], files: SealedFile[], options: OutputOptions): string {
  // Only a package names its sources.
  const inputs = pieces.map(({ digest, file }) => JSON.stringify([digest, options.package && file.source]));
  const outputs = files.map(({ path, digest, formatting }) => [path, digest, formatting].join());
  return digestOf(
    JSON.stringify([programDigest(), optionsDigest(options), inputs.sort(compareText), outputs.sort(compareText)]),
  );
}

/** The result of a check, if the seal shows that the folder is up to date. */
export async function checkBySeal(
  sources: SourceFile[],
  options: OutputOptions,
  prettier: boolean,
): Promise<{ seal: Seal; result: WriteResult } | undefined> {
  const recordFile = join(options.out, recordName("code"));
  const seal = readSeal(recordFile);
  if (!seal) return undefined;
  const files: SealedFile[] = [];
  for (const [path, { section, digest }] of readRecord(recordFile)) {
    if (section !== "emitters") continue;
    const formatting = prettier ? await formattingOf(join(options.out, path)) : "";
    if (digest === null || formatting === undefined || digestOnDisk(join(options.out, path)) !== digest)
      return undefined;
    files.push({ path, digest, formatting });
  }
  const pieces = sources.flatMap(piecesOf).map((piece) => ({ ...piece, digest: readUnchanged(piece).digest }));
  if (sealDigest(pieces, files, options) !== seal.digest) return undefined;
  return {
    seal,
    result: { written: [], unchanged: files.length, removed: [], edited: [], stale: [], missing: [], extra: [] },
  };
}
