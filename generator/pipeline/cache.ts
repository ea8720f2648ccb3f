import { createHash } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { once } from "../../runtime/once.js";
import { DEPENDENCIES, PACKAGE_ROOT, VERSION } from "../base/installation.js";
import { digestOf } from "../base/digest.js";
import { cacheFolder } from "../sources/cache.js";
import type { Scan, ScannedPiece } from "./scan.js";
import type { StepResult } from "./tasks.js";

/**
 * Remembers the last build of an output folder, in the user's cache. Everything is filed under the digest of what it
 * was made from, so nothing can go stale. Losing it only costs time.
 */
export class BuildCache {
  readonly scans: Record<string, Scan> = {};
  readonly steps: Record<string, StepResult> = {};
  private readonly file: string;
  private readonly program: string;

  constructor(out: string) {
    this.file = join(cacheFolder(), "builds", `${digestOf(resolve(out))}.json`);
    this.program = programDigest();
    try {
      const { program, scans, steps } = JSON.parse(readFileSync(this.file, "utf8")) as Record<string, unknown>;
      if (program === this.program) Object.assign(this, { scans, steps });
    } catch {
      // There is none yet, or it is damaged: everything is built.
    }
  }

  save(pieces: ScannedPiece[], done: { key: string | undefined; result: StepResult }[]): void {
    const scans = Object.fromEntries(pieces.map(({ digest = "", scan }) => [digest, scan]));
    const steps = Object.fromEntries(done.flatMap(({ key, result }) => (key ? [[key, result] as const] : [])));
    try {
      mkdirSync(dirname(this.file), { recursive: true });
      writeFileSync(`${this.file}.new`, JSON.stringify({ program: this.program, scans, steps }));
      renameSync(`${this.file}.new`, this.file);
    } catch {
      // A read-only home folder must not fail a build.
    }
  }
}

/** The version number alone would not do: an install from git can change the code and keep the number. */
export const programDigest: () => string = once(() => {
  const hash = createHash("sha256").update(JSON.stringify([VERSION, DEPENDENCIES]));
  const filesIn = (folder: string): string[] =>
    readdirSync(join(PACKAGE_ROOT, folder), { recursive: true, encoding: "utf8" })
      .filter((name) => /\.\w+$/.test(name))
      .map((name) => join(folder, name))
      .sort();
  const folders = ["runtime", "schemas/kubernetes", "templates/package"];
  for (const path of ["dist/generator/bundle/main.cjs", ...folders.flatMap(filesIn)])
    hash.update(readFileSync(join(PACKAGE_ROOT, path)));
  return hash.digest("hex");
});
