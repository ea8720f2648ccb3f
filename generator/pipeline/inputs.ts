// The one description of what a build is made from. The cache's keys and the record's seal both derive from it.
import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fingerprint, toPlain, without } from "../../runtime/objects.js";
import { once } from "../../runtime/once.js";
import { digestOf } from "../base/digest.js";
import { DEPENDENCIES, PACKAGE_ROOT, VERSION } from "../base/installation.js";
import { circumstancesOf } from "../parser/index.js";
import { readSource } from "../sources/read.js";
import type { SourceFile } from "../sources/types.js";
import type { OutputOptions } from "./options.js";

/** The version number alone would not do: an install from git can change the code and keep the number. */
export const programDigest: () => string = once(() => {
  const hash = createHash("sha256").update(JSON.stringify([VERSION, DEPENDENCIES]));
  const filesIn = (folder: string): string[] =>
    readdirSync(join(PACKAGE_ROOT, folder), { recursive: true, encoding: "utf8" })
      .filter((name) => /\.\w+$/.test(name))
      .map((name) => join(folder, name))
      .sort();
  const folders = ["runtime", "schemas/kubernetes", "templates/package"];
  for (const path of ["dist/generator/bundle/main.cjs", ...folders.flatMap(filesIn)])
    hash.update(readFileSync(join(PACKAGE_ROOT, path)));
  return hash.digest("hex");
});

/** Of all that decides what a file defines. */
export function fileDigest(file: SourceFile): string {
  const linked = Object.entries(file.links?.files ?? {}).map(([address, each]) => [
    address,
    digestOf(readSource(each)),
  ]);
  return digestOf(digestOf(readSource(file)) + JSON.stringify([circumstancesOf(file), linked]));
}

/**
 * Every option counts, and so will any new one, but for those that say where and whether to write, and those that are
 * described by their effect: each file's formatting, and each emitter's modules.
 */
export function optionsDigest(options: OutputOptions & { onProgress?: unknown }): string {
  return digestOf(fingerprint(toPlain(without(options, "out", "check", "onProgress", "docs", "prettier", "emitters"))));
}
