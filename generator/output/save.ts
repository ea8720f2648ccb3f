import { chmodSync, existsSync, realpathSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";

/** Replaces files together: all are written in full beside their places before the first takes its place. */
export function saveFiles(files: { path: string; text: string }[]): void {
  const drafts = files.map(({ path, text }) => {
    const target = existsSync(path) ? realpathSync(path) : path;
    return { target, text, draft: join(dirname(target), `.${basename(target)}.${process.pid}.tmp`) };
  });
  try {
    for (const { target, text, draft } of drafts) {
      writeFileSync(draft, text, { flush: true });
      if (existsSync(target)) chmodSync(draft, statSync(target).mode);
    }
    for (const { target, draft } of drafts) renameSync(draft, target);
  } finally {
    for (const { draft } of drafts) rmSync(draft, { force: true });
  }
}
