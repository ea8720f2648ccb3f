import { realpathSync, statSync } from "node:fs";
import { dirname, sep } from "node:path";

export function realPath(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    return path;
  }
}

export function typeOfPath(path: string): "file" | "folder" | "nothing" {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    return stats ? (stats.isDirectory() ? "folder" : "file") : "nothing";
  } catch {
    return "nothing";
  }
}

/** A path, and each folder above it. */
export function* upwards(path: string): Generator<string, void> {
  yield path;
  if (dirname(path) !== path) yield* upwards(dirname(path));
}

export function isWithin(path: string, folder: string): boolean {
  return path === folder || path.startsWith(folder.endsWith(sep) ? folder : folder + sep);
}

/** The nearest folder that holds all of some paths, or is one of them. */
export function commonFolder([first = "", ...others]: string[]): string {
  return [...upwards(first)].find((folder) => others.every((path) => isWithin(path, folder))) ?? "";
}

/** How many folders two paths start with in common. */
export function sharedDepth(first: string, second: string): number {
  const others = second.split(sep);
  const steps = first.split(sep).slice(0, -1);
  const different = steps.findIndex((step, index) => step !== others[index]);
  return different === -1 ? steps.length : different;
}

export function withSlashes(path: string): string {
  return path.replaceAll(sep, "/");
}
