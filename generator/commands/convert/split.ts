// `--split`: a module for each input file, and an index.

import { dirname, posix, relative, resolve, sep } from "node:path";
import { commonFolder } from "../../base/paths.js";
import type { ObjectLink } from "./references.js";
import type { ConvertedManifest } from "./types.js";

export const INDEX = "index";

/** The module of each input file, as a path without an extension. Modules keep the folders that tell files apart. */
export function modulePaths(items: ConvertedManifest[]): Map<string, string> {
  const files = [...new Set(items.map(fileOf))];
  const paths = files.map((file) => resolve(file.replace(/ \(rendered\)$/, "")));
  const top = commonFolder(paths.map(dirname));
  // Some file systems ignore case.
  const taken = new Set([INDEX]);
  return new Map(
    files.map((file, index) => {
      const steps = relative(top, paths[index] ?? "")
        .replace(/\.(ya?ml|json)$/i, "")
        .split(sep);
      // A dot could make `a.d.ts` or `a.test.ts` of it.
      const stem = steps
        .map((step) => step.replace(/[^\p{L}\p{N}_-]+/gu, "-").replace(/^-|-$/g, "") || "manifests")
        .join("/");
      let path = stem;
      for (let number = 2; taken.has(path.toLowerCase()); number++) path = `${stem}-${number}`;
      taken.add(path.toLowerCase());
      return [file, path];
    }),
  );
}

export function fileOf({ manifest }: ConvertedManifest): string {
  return manifest.document.file;
}

/** Turns back into literals the references that would make modules import each other in a circle. */
export function dropCircularLinks(links: Map<unknown, ObjectLink>, order: ConvertedManifest[]): void {
  const ranks = new Map(order.map((item, index) => [fileOf(item), index]));
  for (const [value, { holder, target }] of links) {
    if ((ranks.get(fileOf(target)) ?? 0) > (ranks.get(fileOf(holder)) ?? 0)) links.delete(value);
  }
}

/** How the module at `from` names a path that starts at the output folder. */
export function fromModule(from: string, path: string): string {
  const steps = posix.join("../".repeat(from.split("/").length - 1), path);
  return steps.startsWith("..") ? steps : `./${steps}`;
}
