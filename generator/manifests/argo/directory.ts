import { readdirSync } from "node:fs";
import { join, relative } from "node:path";
import { picomatch } from "../../base/on-demand.js";
import { realPath, withSlashes } from "../../base/paths.js";
import { textAt, valueAt } from "../../base/values.js";
import type { Repository } from "../repository.js";

/** The files that Argo CD takes from a plain folder, given a source's `directory`. */
export function filesInDirectory(settings: unknown, folder: string, repository: Repository): string[] {
  const [include, exclude] = ["include", "exclude"].map((key) => {
    // In these globs, `*` crosses folders.
    const glob = textAt(settings, key).replaceAll("/", "<");
    return glob ? picomatch()(glob, { dot: true }) : undefined;
  });
  return readdirSync(folder, { recursive: valueAt(settings, ["recurse"]) === true, withFileTypes: true })
    .filter((entry) => !entry.isDirectory() && /\.(ya?ml|json|jsonnet)$/.test(entry.name))
    .map(({ parentPath, name }) => join(parentPath, name))
    .filter((path) => {
      const name = withSlashes(relative(folder, path)).replaceAll("/", "<");
      return !/(^|<)\.git</.test(name) && (include?.(name) ?? true) && !exclude?.(name);
    })
    .sort()
    .map(realPath)
    .filter((path) => repository.holds(path) && !repository.isIgnored(path));
}
