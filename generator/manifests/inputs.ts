import { realpathSync } from "node:fs";
import { dirname, sep } from "node:path";
import { InputError } from "../base/errors.js";
import { ignorer, splitNegated } from "../sources/ignore.js";
import { resolveSources, type SourceFile, type SourceOptions } from "../sources/index.js";
import { ARCHIVE_FILE, parseLocation } from "../sources/location.js";

export interface InputOptions extends SourceOptions {
  /** Globs of paths to pass over. An input that starts with `!` is one too. */
  ignore?: string[] | undefined;
  /** A folder that those globs may start from, besides the working folder and each input. */
  ignoreFrom?: string | undefined;
}

export interface Inputs {
  files: SourceFile[];
  /** Why each of the other inputs could not be opened. */
  unopened: InputError[];
  ignored: SourceFile[];
  /** Takes a file's name, as messages give it. */
  isIgnored: (name: string) => boolean;
}

/** The files of the manifest inputs, each once. An input that cannot be opened is set aside, unless no other can be. */
export async function openInputs(inputs: string[], options: InputOptions): Promise<Inputs> {
  const { wanted, globs } = splitNegated(inputs, options.cwd);
  if (wanted.length === 0) {
    throw new InputError("no manifests were named", { hint: "Name a folder, as in `crd-gen validate .`." });
  }
  const files = new Map<string, SourceFile>();
  const unopened: InputError[] = [];
  for (const input of new Set(wanted)) {
    try {
      const { type } = parseLocation(input, options.cwd);
      // What is unpacked or fetched is gone from the disk by the time that it could be built.
      const unbuilt = type === "glob" || (type === "path" && !ARCHIVE_FILE.test(input));
      for (const file of await resolveSources([input], { ...options, unbuilt })) {
        const key = pathOf(file) ?? file.name;
        if (file.explicit || !files.has(key)) files.set(key, file);
      }
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      unopened.push(new InputError(error.problem, { ...error.details, file: error.details.file ?? input }));
    }
  }
  if (files.size === 0 && unopened[0]) throw unopened[0];
  const isIgnored = ignorer([...(options.ignore ?? []), ...globs], options.cwd ?? "", [
    ...wanted,
    options.ignoreFrom ?? ".",
  ]);
  const [kept, ignored]: [SourceFile[], SourceFile[]] = [[], []];
  for (const file of files.values()) (isIgnored(file.name) ? ignored : kept).push(file);
  return { files: kept, unopened, ignored, isIgnored };
}

/** Where a file is on disk, with links followed, so that two names of one file compare equal. */
export function pathOf({ content }: SourceFile): string | undefined {
  return "path" in content ? realPath(content.path) : undefined;
}

export function realPath(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    return path;
  }
}

/** A path, and each folder above it. */
export function* upwards(path: string): Generator<string, void> {
  yield path;
  if (dirname(path) !== path) yield* upwards(dirname(path));
}

export function isWithin(path: string, folder: string): boolean {
  return path === folder || path.startsWith(folder.endsWith(sep) ? folder : folder + sep);
}
