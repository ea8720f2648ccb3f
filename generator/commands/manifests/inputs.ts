import { realpathSync } from "node:fs";
import { dirname, isAbsolute, relative, resolve, sep } from "node:path";
import picomatch from "picomatch";
import { InputError } from "../../base/errors.js";
import { resolveSources, type SourceFile, type SourceOptions } from "../../sources/index.js";
import { ARCHIVE_FILE, parseLocation } from "../../sources/location.js";

export interface InputOptions extends SourceOptions {
  /** Globs of paths to pass over. An input that starts with `!` is one too. */
  ignore?: string[] | undefined;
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
  const isNegated = (input: string): boolean => /^!(?!\()/.test(input);
  const wanted = inputs.filter((input) => !isNegated(input));
  const globs = [...(options.ignore ?? []), ...inputs.filter(isNegated).map((input) => input.slice(1))];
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
  const isIgnored = ignorer(globs, options.cwd ?? "", wanted);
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

/**
 * A glob starts from the working folder or from an input, and one that matches a folder takes all that is in it.
 * As in .gitignore, one with no slash matches a name at any depth.
 */
function ignorer(globs: string[], cwd: string, inputs: string[]): (name: string) => boolean {
  if (globs.length === 0) return () => false;
  const portable = (path: string): string => path.replaceAll(sep, "/");
  const patterns = globs.filter(Boolean).flatMap((glob) => {
    const pattern = portable(glob).replace(/(?<=.)\/$/, "");
    const anchored = pattern.includes("/") ? pattern.replace(/^\.\//, "") : `**/${pattern}`;
    return [anchored, `${anchored}/**`];
  });
  const [matches, matchesAbsolute] = [patterns, patterns.filter(isAbsolute)].map((list) =>
    picomatch(list, { dot: true }),
  );
  const bases = new Set(inputs.map((input) => resolve(cwd, input)));
  return (name) => {
    const path = resolve(name);
    const starts = [resolve(cwd), ...[...upwards(dirname(path))].filter((folder) => bases.has(folder))];
    return matchesAbsolute?.(portable(path)) || starts.some((base) => matches?.(portable(relative(base, path))));
  };
}
