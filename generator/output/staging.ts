import { lstatSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { InputError } from "../base/errors.js";
import type { GeneratedFile } from "../base/files.js";
import { digestOf } from "../base/digest.js";
import { format } from "./prettier.js";
import { pathProblem } from "./paths.js";

/** Where files go. It is plain data, so that a worker thread can stage files too. */
export interface Destination {
  out: string;
  /** Absent when only checking. */
  workspace?: string;
  prettier: boolean;
}

export interface StagedFile {
  path: string;
  emitter?: string | undefined;
  /** What it was formatted under, which is empty for not at all. Absent where that cannot be known. */
  formatting?: string | undefined;
  digest: string;
  /** The digest of what the output folder has at that path now. */
  found: string | undefined;
}

/** What `digestOnDisk` gives for a folder or a link, neither of which crd-gen ever writes. */
export const NOT_A_FILE = "not a file";

/** Formats a file and, if the output folder has something else, leaves it in the workspace. */
export async function stage(file: GeneratedFile, destination: Destination): Promise<StagedFile> {
  const { path, emitter } = file;
  const problem = pathProblem(path);
  if (problem) throw new InputError(problem);
  const target = join(destination.out, path);
  const { text, formatting } = destination.prettier
    ? await format(file, target)
    : { text: file.content, formatting: "" };
  const bytes = Buffer.from(text);
  const staged = { path, emitter, formatting, digest: digestOfText(bytes), found: digestOnDisk(target) };
  if (destination.workspace && staged.found !== staged.digest)
    writeFileSync(stagingPath(destination.workspace, path), bytes);
  return staged;
}

export function stagingPath(workspace: string, path: string): string {
  return join(workspace, digestOf(path));
}

export function digestOnDisk(file: string): string | undefined {
  try {
    const status = lstatSync(file, { throwIfNoEntry: false });
    return status && (status.isFile() ? digestOfText(readFileSync(file)) : NOT_A_FILE);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOTDIR") return undefined;
    throw error;
  }
}

/** Git may check files out with CRLF, which is no edit. */
function digestOfText(bytes: Buffer): string {
  return digestOf(bytes.includes(13) ? bytes.toString().replaceAll("\r\n", "\n") : bytes);
}
