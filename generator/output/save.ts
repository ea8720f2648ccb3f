import { randomUUID } from "node:crypto";
import { chmodSync, existsSync, mkdirSync, realpathSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { explainDiskError } from "./disk-errors.js";

/**
 * Saves files that users go on to edit, whole or not at all: each is written in full beside its place before the
 * first takes its place. A link is followed, and a file keeps its mode.
 */
export function saveFiles(files: { path: string; text: string }[]): void {
  const drafts: { path: string; target: string; draft: string }[] = [];
  let current = "";
  try {
    for (const { path, text } of files) {
      const existing = statSync((current = path), { throwIfNoEntry: false });
      // A device or a pipe, such as /dev/stdout, cannot be replaced.
      if (existing && !existing.isFile()) {
        writeFileSync(path, text);
        continue;
      }
      const target = existing ? realpathSync(path) : path;
      const draft = join(dirname(target), `.crd-gen-${randomUUID()}.tmp`);
      mkdirSync(dirname(target), { recursive: true });
      drafts.push({ path, target, draft });
      writeFileSync(draft, text, { flush: true });
      if (existing) chmodSync(draft, existing.mode);
    }
    for (const { path, target, draft } of drafts) {
      current = path;
      renameSync(draft, target);
    }
  } catch (error) {
    for (const { draft } of drafts) if (existsSync(draft)) rmSync(draft);
    throw explainDiskError(error, relative("", current));
  }
}

export function removeFile(path: string): void {
  rmSync(path, { force: true });
}
