// The folders in which kustomize and Helm run. They never run in the user's own.
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { withOrderlyExit } from "../base/signals.js";

/** Files in memory, by their paths with slashes. */
export type FileTree = Map<string, Buffer | string>;

/** Lends out a private temporary folder, which is removed even when a signal ends the run. */
export function withTemporaryFolder<Result>(
  use: (folder: string) => Result | Promise<Result>,
  create = (): string => realpathSync(mkdtempSync(join(tmpdir(), "crd-gen-build-"))),
): Promise<Result> {
  return withOrderlyExit(async () => {
    const folder = create();
    const remove = (): void => rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
    process.once("exit", remove);
    try {
      return await use(folder);
    } finally {
      process.off("exit", remove);
      remove();
    }
  });
}

/** Writes files into a new folder below `parent`, and gives that folder. */
export function writeTree(parent: string, files: FileTree): string {
  const folder = mkdtempSync(join(parent, "tree-"));
  for (const [path, content] of files) {
    if (path.split(/[/\\]/).includes("..")) throw new Error(`${path} would land outside its folder`);
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  return folder;
}

export function removeTree(folder: string): Promise<void> {
  return rm(folder, { recursive: true, force: true });
}
