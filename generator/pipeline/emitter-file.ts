import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { isAbsolute, resolve } from "node:path";
import { modulesOf } from "./emitter-modules.js";

/** The files that `--watch` must see for an emitter. None for one that is not there, which the build reports. */
export function emitterPaths(specifier: string): string[] {
  return existsSync(specifier)
    ? modulesOf(resolve(specifier)).files.filter((file) => !file.includes("node_modules"))
    : [];
}

/** The file behind a path, or behind the name of a package that is installed at or above `folder`. */
export function emitterFile(specifier: string, folder = ""): string {
  const path = resolve(folder, specifier);
  if (existsSync(path) || isAbsolute(specifier) || /^\.|\.[cm]?[jt]s$/.test(specifier)) return path;
  return createRequire(resolve(folder, "crd-gen.yaml")).resolve(specifier);
}
