import { mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { digestOf } from "../base/digest.js";
import { cacheFolder } from "../sources/cache.js";
import { programDigest } from "./inputs.js";
import type { PieceScan, ScannedPiece } from "./scan.js";
import type { StepResult } from "./tasks.js";

/**
 * Remembers the last build of an output folder, in the user's cache. Everything is filed under the digest of what it
 * was made from, so nothing can go stale. Losing it only costs time.
 */
export class BuildCache {
  readonly scans: Record<string, PieceScan> = {};
  readonly steps: Record<string, StepResult> = {};
  private readonly file: string;

  constructor(out: string) {
    this.file = join(cacheFolder(), "builds", `${digestOf(resolve(out))}.json`);
    try {
      const { program, scans, steps } = JSON.parse(readFileSync(this.file, "utf8")) as Record<string, unknown>;
      if (program === programDigest()) Object.assign(this, { scans, steps });
    } catch {
      // There is none yet, or it is damaged: everything is built.
    }
  }

  save(pieces: ScannedPiece[], done: { key: string | undefined; result: StepResult }[]): void {
    const scans = Object.fromEntries(pieces.map(({ digest = "", scan }) => [digest, scan]));
    const steps = Object.fromEntries(done.flatMap(({ key, result }) => (key ? [[key, result] as const] : [])));
    try {
      mkdirSync(dirname(this.file), { recursive: true });
      writeFileSync(`${this.file}.new`, JSON.stringify({ program: programDigest(), scans, steps }));
      renameSync(`${this.file}.new`, this.file);
    } catch {
      // A read-only home folder must not fail a build.
    }
  }
}
