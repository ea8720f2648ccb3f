import { readFileSync } from "node:fs";
import { isObject } from "../../runtime/objects.js";
import { InputError } from "../base/errors.js";
import { compareText } from "../model/query.js";
import type { WriteOptions } from "./options.js";

const RECORD_VERSION = 1;

/** The digest of each generated file, by path. It is null while a run is replacing the file. */
export type FileRecord = Map<string, string | null>;

export function recordName(contents: WriteOptions["contents"]): string {
  return contents === "docs" ? ".crd-gen-docs.json" : ".crd-gen.json";
}

/** An empty record when there is none. */
export function readRecord(file: string): FileRecord {
  const refuse = (
    problem: string,
    hint = "Restore it from version control, or delete the generated files with it.",
  ): never => {
    throw new InputError(problem, { file, hint });
  };
  let stored: unknown;
  try {
    stored = JSON.parse(new TextDecoder().decode(readFileSync(file)));
  } catch (error) {
    if (["ENOENT", "ENOTDIR"].includes((error as NodeJS.ErrnoException).code ?? "")) return new Map();
    refuse(`the record of generated files cannot be read: ${(error as Error).message}`);
  }
  const { version, files } = isObject(stored) ? stored : { version: undefined, files: undefined };
  if (typeof version === "number" && version > RECORD_VERSION) {
    refuse(`a newer crd-gen wrote this record, in format ${version}`, "Upgrade crd-gen.");
  }
  if (version !== RECORD_VERSION || !isObject(files)) return refuse("this is not a record of generated files");
  const entries = Object.entries(files).map(
    ([path, digest]) => [path, typeof digest === "string" ? digest : null] as const,
  );
  for (const [path] of entries) if (!isInside(path)) refuse(`it lists ${JSON.stringify(path)}, outside its folder`);
  return new Map(entries);
}

export function printRecord(record: FileRecord): string {
  const files = Object.fromEntries([...record].sort(([a], [b]) => compareText(a, b)));
  return `${JSON.stringify({ version: RECORD_VERSION, files }, null, 2)}\n`;
}

/** Whether a path stays below the folder that it is relative to, on every platform. */
export function isInside(path: string): boolean {
  return path.split("/").every((segment) => !/^\.{0,2}$|[\\:\0]/.test(segment));
}
