import { join } from "node:path";
import type { GeneratedFile } from "../base/files.js";
import { withOrderlyExit } from "../base/signals.js";
import type { WriteOptions } from "./options.js";
import { commit, type Staged, type WriteResult } from "./commit.js";
import { explainDiskError } from "./disk-errors.js";
import { layoutAt, usesPrettier } from "./prettier.js";
import { recordName } from "./record.js";
import { type Destination, stage, type StagedFile } from "./staging.js";
import { Workspace } from "./workspace.js";

export type { WriteResult };

/**
 * Makes a folder hold these files, and no others of those that crd-gen wrote before.
 * Files that are already right are not touched, and files that it did not write are neither replaced nor removed.
 */
export async function write(
  files: Iterable<GeneratedFile>,
  out: string,
  options: WriteOptions = {},
): Promise<WriteResult> {
  const prettier = await usesPrettier(out, options.prettier);
  return writeStaged(out, { ...options, prettier }, async (destination) => {
    const staged: StagedFile[] = [];
    for (const file of files) staged.push(await stage(file, destination));
    return { files: staged };
  });
}

/** As `write`, for a caller that stages the files itself. */
export async function writeStaged(
  out: string,
  options: WriteOptions & { prettier: boolean },
  stageAll: (destination: Destination) => Promise<Staged>,
): Promise<WriteResult> {
  let workspace: Workspace | undefined;
  try {
    if (!options.check) workspace = new Workspace(out);
    const destination = { out, prettier: options.prettier, ...(workspace && { workspace: workspace.path }) };
    // The record lies among the files, so `prettier --check` sees it too.
    const layout = options.prettier ? await layoutAt(join(out, recordName(options.contents))) : undefined;
    const staged = await stageAll(destination);
    return await withOrderlyExit(() => commit(staged, destination, options, layout));
  } catch (error) {
    throw explainDiskError(error, out);
  } finally {
    workspace?.release();
  }
}
