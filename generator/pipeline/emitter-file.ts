import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { isAbsolute, resolve } from "node:path";

/** The file behind a path, or behind the name of a package that is installed at or above `folder`. */
export function emitterFile(specifier: string, folder = ""): string {
  const path = resolve(folder, specifier);
  if (existsSync(path) || isAbsolute(specifier) || /^\.|\.[cm]?[jt]s$/.test(specifier)) return path;
  return createRequire(resolve(folder, "crd-gen.yaml")).resolve(specifier);
}
