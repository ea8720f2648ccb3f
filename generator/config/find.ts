// Apart from the rest, so that a run without a config loads none of what reads one.
import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";

export const CONFIG_NAME = "crd-gen.yaml";

export function configIn(folder: string): string | undefined {
  return [CONFIG_NAME, "crd-gen.yml"].map((name) => join(folder, name)).find((path) => existsSync(path));
}

/** The first answer that a folder, or one above it, gives. */
export function findUpwards(start: string, lookIn: (folder: string) => string | undefined): string | undefined {
  const folder = resolve(start);
  return lookIn(folder) ?? (dirname(folder) === folder ? undefined : findUpwards(dirname(folder), lookIn));
}
