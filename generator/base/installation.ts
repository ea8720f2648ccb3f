import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

// This module runs from below dist when built, and from its source under test.
const parent = fileURLToPath(new URL("../..", import.meta.url));

/** The folder that holds crd-gen's package.json. */
export const PACKAGE_ROOT: string = existsSync(join(parent, "package.json")) ? parent : join(parent, "..");

const manifest = JSON.parse(readFileSync(join(PACKAGE_ROOT, "package.json"), "utf8")) as {
  version: string;
  dependencies: Record<string, string>;
};

export const VERSION: string = manifest.version;
export const DEPENDENCIES: Record<string, string> = manifest.dependencies;

/** Reads a file under `templates/`. */
export function readTemplate(path: string): string {
  return readFileSync(join(PACKAGE_ROOT, "templates", path), "utf8");
}
