import { lstatSync, mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, posix, resolve } from "node:path";
import { InputError } from "../base/errors.js";
import { SITE_EMITTER } from "../base/files.js";
import { compareText } from "../base/order.js";
import { digestOf } from "../base/digest.js";
import type { WriteOptions } from "./options.js";
import type { Layout } from "./prettier.js";
import {
  type FileRecord,
  printRecord,
  readRecord,
  readSeal,
  type RecordedFile,
  recordName,
  type Seal,
  UNNAMED_EMITTER,
} from "./record.js";
import { type Destination, digestOnDisk, NOT_A_FILE, type StagedFile, stagingPath } from "./staging.js";
import { removeEmptyFolders } from "./workspace.js";

/** Paths are relative to the output folder, and sorted. */
export interface WriteResult {
  written: string[];
  unchanged: number;
  removed: string[];
  /** Generated files that had been edited since. Those still generated are replaced; the others are left in place. */
  edited: string[];
  /** What a check found: files that differ, files that are not there, and files that are no longer generated. */
  stale: string[];
  missing: string[];
  extra: string[];
}

export interface Staged {
  files: StagedFile[];
  seal?: Seal | undefined;
}

/** Moves staged files into place, or with no workspace only reports on them. It refuses before it changes anything. */
export function commit(
  { files, seal: ownSeal }: Staged,
  { out, workspace }: Destination,
  { contents, owner, formerOwners = [] }: WriteOptions,
  layout?: Layout,
): WriteResult {
  const recordFile = join(out, recordName(contents));
  const recorded = readRecord(recordFile);
  const section = owner === undefined ? "emitters" : "owners";
  // Code takes the place of code, and the reference that of the reference, even where they share a record.
  const replacesSite = new Set(files.map(({ emitter }) => emitter === SITE_EMITTER));
  const isReplaced = ({ writer }: RecordedFile): boolean =>
    contents === "docs" || files.length === 0 || replacesSite.has(writer === SITE_EMITTER);
  const paths = new Set(pathsOf(files));
  const isOwn = ([path, file]: [string, RecordedFile]): boolean =>
    file.section === section &&
    (owner === undefined ? isReplaced(file) || paths.has(path) : [owner, ...formerOwners].includes(file.writer));
  const before: FileRecord = new Map([...recorded].filter(isOwn));
  const others: FileRecord = new Map([...recorded].filter((entry) => !isOwn(entry)));
  const entryOf = ({ path, emitter }: StagedFile, digest: string | null): [string, RecordedFile] => [
    path,
    { digest, section, writer: owner ?? emitter ?? UNNAMED_EMITTER },
  ];
  const after: FileRecord = new Map(files.map((file) => entryOf(file, file.digest)));
  refuseOthersFiles(files, others, out);
  const changed = files.filter(({ digest, found }) => digest !== found).sort((a, b) => compareText(a.path, b.path));
  const leftovers = [...before.keys()]
    .filter((path) => !after.has(path))
    .map((path) => ({ path, found: digestOnDisk(join(out, path)) }))
    .filter(({ found }) => found !== undefined);
  const isEdited = ({ path, found }: Pick<StagedFile, "path" | "found">): boolean =>
    found === NOT_A_FILE || (found !== undefined && (before.get(path)?.digest ?? found) !== found);
  const result: WriteResult = {
    written: [],
    unchanged: files.length - changed.length,
    removed: [],
    edited: pathsOf([...changed, ...leftovers].filter(isEdited)).sort(compareText),
    stale: [],
    missing: [],
    extra: [],
  };
  if (!workspace) {
    const stale = pathsOf(changed.filter(({ found }) => found !== undefined));
    const missing = pathsOf(changed.filter(({ found }) => found === undefined));
    return { ...result, stale, missing, extra: pathsOf(leftovers) };
  }

  const [written, removed] = [pathsOf(changed), pathsOf(leftovers.filter((file) => !isEdited(file)))];
  refuseForeignFiles(changed, before, out, removed);
  refuseForeignFolders([...written, ...removed], out);
  const seal = owner === undefined ? ownSeal : readSeal(recordFile);
  const save = (record: FileRecord): void => {
    const text = printRecord(record, seal, layout);
    if (digestOnDisk(recordFile) === digestOf(text.replaceAll("\r\n", "\n"))) return;
    writeFileSync(join(workspace, "record"), text);
    renameSync(join(workspace, "record"), recordFile);
  };
  // Listed before they exist, so that the run after a kill knows these files as its own.
  save(new Map([...recorded, ...changed.map((file) => entryOf(file, null))]));
  for (const path of removed) {
    rmSync(join(out, path));
    removeEmptyFolders(dirname(resolve(out, path)), resolve(out));
  }
  for (const folder of new Set(written.map((path) => posix.dirname(path))))
    mkdirSync(join(out, folder), { recursive: true });
  for (const path of written) renameSync(stagingPath(workspace, path), join(out, path));
  save(new Map([...others, ...after]));
  return { ...result, written, removed };
}

function pathsOf(files: { path: string }[]): string[] {
  return files.map(({ path }) => path);
}

function refuseOthersFiles(files: StagedFile[], others: FileRecord, out: string): void {
  for (const { path, emitter } of files) {
    const other = others.get(path);
    if (!other) continue;
    const writer = other.section === "owners" ? JSON.stringify(other.writer) : "crd-gen generate";
    throw new InputError(`this file belongs to ${writer}, so ${nameOf(emitter)} will not overwrite it`, {
      file: join(out, path),
      hint: "Choose another path or folder. Nothing was written.",
    });
  }
}

function nameOf(emitter: string | undefined): string {
  return emitter === undefined ? "this write" : `the emitter ${emitter}`;
}

function refuseForeignFiles(changed: StagedFile[], record: FileRecord, out: string, removed: string[]): void {
  // Where file names ignore case, a kind that changed its case finds its own old file.
  const leaving = new Set(removed.map((path) => path.toLowerCase()));
  const isOurs = (path: string): boolean => record.has(path) || leaving.has(path.toLowerCase());
  const [first, ...others] = changed.filter(({ path, found }) => found === NOT_A_FILE || (found && !isOurs(path)));
  if (!first) return;
  const more = others.length > 0 ? ` (nor ${others.length} more, such as ${others[0]?.path})` : "";
  throw new InputError(`crd-gen did not generate this${more}, so ${nameOf(first.emitter)} will not overwrite it`, {
    file: join(out, first.path),
    hint: "Move it away, or choose another folder with -o. Nothing was written.",
  });
}

/** A link in place of a folder would lead a write or a removal out of the output. */
function refuseForeignFolders(paths: string[], out: string): void {
  const folders = new Set(paths.map((path) => posix.dirname(path)));
  for (const folder of folders) folders.add(posix.dirname(folder));
  for (const folder of [...folders].sort(compareText)) {
    const status = folder === "." ? undefined : lstatSync(join(out, folder), { throwIfNoEntry: false });
    if (!status || status.isDirectory()) continue;
    throw new InputError(`a folder must go here, but this is a ${status.isSymbolicLink() ? "link" : "file"}`, {
      file: join(out, folder),
      hint: "Move it away, or choose another folder with -o. Nothing was written.",
    });
  }
}
