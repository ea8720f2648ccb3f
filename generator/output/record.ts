import { readFileSync } from "node:fs";
import { isObject } from "../../runtime/objects.js";
import { InputError } from "../base/errors.js";
import { compareText } from "../base/order.js";
import type { WriteOptions } from "./options.js";
import { isInside } from "./paths.js";
import type { Layout } from "./prettier.js";

const RECORD_VERSION = 2;

/** The emitter of a file that names none, as those in a record of version 1 do not. */
export const UNNAMED_EMITTER = "unnamed";

export interface RecordedFile {
  /** Null while a run is replacing the file. */
  digest: string | null;
  /** `emitters` holds what crd-gen's own runs wrote, and `owners` what was written under `write`'s `owner`. */
  section: "emitters" | "owners";
  /** The name of the emitter or of the owner. */
  writer: string;
}

/** What lets a check skip the build. pipeline/seal.ts makes and verifies it. */
export interface Seal {
  /** Of the program, the options, the inputs and the files together. */
  digest: string;
  /** What the build reported, as JSON. */
  report: string;
}

/** Each generated file, by path. */
export type FileRecord = Map<string, RecordedFile>;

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
  const entriesOf = (value: unknown): [string, unknown][] =>
    isObject(value) ? Object.entries(value) : refuse("this is not a record of generated files");
  let stored: unknown;
  try {
    stored = JSON.parse(new TextDecoder().decode(readFileSync(file)));
  } catch (error) {
    if (["ENOENT", "ENOTDIR"].includes((error as NodeJS.ErrnoException).code ?? "")) return new Map();
    refuse(`the record of generated files cannot be read: ${(error as Error).message}`);
  }
  const { version, files, emitters, owners = {} } = Object.fromEntries(entriesOf(stored));
  if (typeof version === "number" && version > RECORD_VERSION) {
    refuse(`a newer crd-gen wrote this record, in format ${version}`, "Upgrade crd-gen.");
  }
  if (version !== 1 && version !== RECORD_VERSION) refuse("this is not a record of generated files");
  const sections = { emitters: version === 1 ? { [UNNAMED_EMITTER]: files } : emitters, owners };
  const record: FileRecord = new Map();
  for (const section of ["emitters", "owners"] as const) {
    for (const [writer, digests] of entriesOf(sections[section])) {
      for (const [path, digest] of entriesOf(digests)) {
        if (!isInside(path)) refuse(`it lists ${JSON.stringify(path)}, outside its folder`);
        record.set(path, { digest: typeof digest === "string" ? digest : null, section, writer });
      }
    }
  }
  return record;
}

/** Nothing where there is none, or where the record is one that `readRecord` will refuse. */
export function readSeal(file: string): Seal | undefined {
  try {
    const { digest, report } = (JSON.parse(readFileSync(file, "utf8")) as { seal: Partial<Seal> }).seal;
    return typeof digest === "string" && typeof report === "string" ? { digest, report } : undefined;
  } catch {
    return undefined;
  }
}

export function printRecord(
  record: FileRecord,
  seal: Seal | undefined,
  { indent, lineBreak }: Layout = { indent: "  ", lineBreak: "\n" },
): string {
  const files = [...record].sort(([a], [b]) => compareText(a, b));
  const print = (section: RecordedFile["section"]): object | undefined => {
    const own = files.filter(([, file]) => file.section === section);
    const digestsOf = (writer: string): object =>
      Object.fromEntries(own.filter(([, file]) => file.writer === writer).map(([path, file]) => [path, file.digest]));
    const writers = [...new Set(own.map(([, file]) => file.writer))].sort(compareText);
    return own.length > 0 ? Object.fromEntries(writers.map((writer) => [writer, digestsOf(writer)])) : undefined;
  };
  const stored = { version: RECORD_VERSION, emitters: print("emitters") ?? {}, owners: print("owners"), seal };
  return `${JSON.stringify(stored, null, indent)}\n`.replaceAll("\n", lineBreak);
}
