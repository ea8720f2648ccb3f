import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { InputError } from "../../base/errors.js";
import type { GeneratedFile } from "../../base/files.js";
import { saveFiles } from "../../output/save.js";
import type { SourceFile } from "../../sources/types.js";

/** Saves modules, all or none. People edit them afterwards, so a file with other content is replaced only by force, and an input never. */
export function saveModules(
  written: GeneratedFile[] | string,
  { out, save }: { out?: string | undefined; save?: boolean | "force" | undefined },
  inputs: SourceFile[],
): void {
  if (out === undefined) throw new InputError("save needs `out`, the path to write to");
  const modules =
    typeof written === "string"
      ? [{ path: out, text: written }]
      : written.map(({ path, content }) => ({ path: join(out, path), text: content }));
  saveFiles(modules.filter(({ path, text }) => needsSaving(path, text, save === "force", inputs)));
}

function needsSaving(path: string, code: string, force: boolean, inputs: SourceFile[]): boolean {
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
    if (readFileSync(path, "utf8") === code) return false;
    if (!force && existing.size > 0)
      throw refuse("already exists", "Add --force to replace it, or give -o another name.");
  }
  return true;
}
