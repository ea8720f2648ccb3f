import { InputError } from "../base/errors.js";
import type { GeneratedFile } from "../base/files.js";
import type { WriteOptions } from "./options.js";
import { commit, type WriteResult } from "./commit.js";
import { usesPrettier } from "./prettier.js";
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
    return staged;
  });
}

/** As `write`, for a caller that stages the files itself. */
export async function writeStaged(
  out: string,
  options: WriteOptions & { prettier: boolean },
  stageAll: (destination: Destination) => Promise<StagedFile[]>,
): Promise<WriteResult> {
  let workspace: Workspace | undefined;
  try {
    if (!options.check) workspace = new Workspace(out);
    const destination = { out, prettier: options.prettier, ...(workspace && { workspace: workspace.path }) };
    return commit(await stageAll(destination), destination, options);
  } catch (error) {
    throw explainDiskError(error, out);
  } finally {
    workspace?.release();
  }
}

const FULL = ["the disk is full", "Free some space, then run again. No file was left half-written."];
const FORBIDDEN = ["writing here is not permitted", "Change the folder's permissions, or choose another with -o."];
const DISK_ERRORS: Record<string, string[]> = {
  ENOSPC: FULL,
  EDQUOT: FULL,
  EFBIG: ["a file is larger than the system allows", "Raise the limit, then run again. No file was left half-written."],
  EACCES: FORBIDDEN,
  EPERM: FORBIDDEN,
  EROFS: FORBIDDEN,
  ENOTDIR: ["part of this path is a file", "Choose another folder with -o."],
};

export function explainDiskError(error: unknown, folder: string): unknown {
  const [problem, hint] = DISK_ERRORS[(error as NodeJS.ErrnoException).code ?? ""] ?? [];
  return problem ? new InputError(problem, { file: folder, hint }) : error;
}
