import { InputError } from "../base/errors.js";

const FULL = ["the disk is full", "Free some space, then run again. No file was left half-written."];
const FORBIDDEN = ["writing here is not permitted", "Change the folder's permissions, or choose another place."];
const DISK_ERRORS: Record<string, string[]> = {
  ENOSPC: FULL,
  EDQUOT: FULL,
  EFBIG: ["a file is larger than the system allows", "Raise the limit, then run again. No file was left half-written."],
  EACCES: FORBIDDEN,
  EPERM: FORBIDDEN,
  EROFS: FORBIDDEN,
  ENOTDIR: ["part of this path is a file", "Choose another folder with -o."],
};

export function explainDiskError(error: unknown, place: string): unknown {
  const [problem, hint] = DISK_ERRORS[(error as NodeJS.ErrnoException).code ?? ""] ?? [];
  return problem ? new InputError(problem, { file: place, hint }) : error;
}
