import { readFileSync, statSync } from "node:fs";
import { InputError } from "../../base/errors.js";
import { saveFiles } from "../../output/save.js";
import type { SourceFile } from "../../sources/types.js";

/** Saves a module. People edit it afterwards, so a file with other content is replaced only by force, and an input never. */
export function saveModule(
  code: string,
  path: string,
  { force, inputs }: { force: boolean; inputs: SourceFile[] },
): void {
  const existing = statSync(path, { throwIfNoEntry: false, bigint: true });
  const refuse = (problem: string, hint: string): InputError => new InputError(problem, { file: path, hint });
  if (existing?.isDirectory() || /[/\\]$/.test(path))
    throw refuse("is a folder", "Give -o the name of a file, such as manifests.ts.");
  if (existing?.isFile()) {
    const isSameFile = ({ content }: SourceFile): boolean => {
      const other = "path" in content ? statSync(content.path, { bigint: true }) : undefined;
      return other?.ino === existing.ino && other.dev === existing.dev;
    };
    if (inputs.some(isSameFile)) throw refuse("is one of the inputs", "Give -o another name, such as manifests.ts.");
    if (readFileSync(path, "utf8") === code) return;
    if (!force && existing.size > 0)
      throw refuse("already exists", "Add --force to replace it, or give -o another name.");
  }
  saveFiles([{ path, text: code }]);
}
