// Apart from the rest, so that a run without a config loads none of what reads one.
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { upwards } from "../base/paths.js";

export const CONFIG_NAME = "crd-gen.yaml";

export function configIn(folder: string): string | undefined {
  return [CONFIG_NAME, "crd-gen.yml"].map((name) => join(folder, name)).find((path) => existsSync(path));
}

/** The config of a folder, or else of the nearest one above it. */
export function nearestConfig(start: string): string | undefined {
  return [...upwards(resolve(start))].map(configIn).find(Boolean);
}
