import { posix } from "node:path";
import { InputError } from "../base/errors.js";

/** Whether a path stays below the folder that it is relative to, on every platform. */
export function isInside(path: string): boolean {
  return path.split("/").every((segment) => !/^\.{0,2}$|[\\:\0]/.test(segment));
}

/** Why a generated file cannot have this path, if it cannot. */
export function pathProblem(path: string): string | undefined {
  if (!isInside(path)) return `${JSON.stringify(path)} is not a path inside the output folder`;
  const isReserved = /^\.crd-gen(\.json|-docs\.json|-work)(\/|$)/i.test(path);
  return isReserved ? `${JSON.stringify(path)} is taken by crd-gen's record of its files` : undefined;
}

/** Refuses two files at one path, or a file where another needs a folder, even where names differ only in case. */
export function refuseClashes(emitted: { label: string; files: { path: string }[] }[]): void {
  const taken = new Map<string, { label: string; path: string; isFolder: boolean }>();
  for (const { label, files } of emitted) {
    for (const { path } of files) {
      for (let part = path; part !== "."; part = posix.dirname(part)) {
        const isFolder = part !== path;
        const other = taken.get(part.toLowerCase());
        if (other?.isFolder && isFolder) break;
        if (other) {
          const holder = other.label === label ? "it" : `the emitter ${other.label}`;
          throw new InputError(`the path ${JSON.stringify(path)} is taken, as ${holder} writes ${other.path}`, {
            file: label,
            hint: "Give the file another path. Nothing was written.",
          });
        }
        taken.set(part.toLowerCase(), { label, path, isFolder });
      }
    }
  }
}
