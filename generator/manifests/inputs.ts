// The files that the manifest inputs stand for, and the repositories that they lie in.
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, isAbsolute, join, relative, resolve } from "node:path";
import { InputError } from "../base/errors.js";
import { cached, distinctBy } from "../base/lists.js";
import { commonFolder, isWithin, realPath, typeOfPath, upwards, withSlashes } from "../base/paths.js";
import { ignorer, splitNegated } from "../sources/ignore.js";
import { openSource, type SourceFile } from "../sources/index.js";
import { globBase, parseLocation, type Location } from "../sources/location.js";
import { inside, NoFilesError, type NamedPath } from "../sources/named-path.js";
import { pathOf } from "../sources/read.js";
import { treeTopOf } from "../sources/store.js";
import type { InputOptions } from "./options.js";
import { OUTSIDE_REPOSITORY, Repository, type RepositoryLayout } from "./repository.js";
import type { Outcome } from "./types.js";

/** A commit of the working repository, on disk. */
export interface Checkout {
  top: NamedPath;
  /** The top of the working repository. */
  workingTop: string;
}

export interface Inputs {
  /** Each file once, with the repository that it counts as part of. */
  files: Map<SourceFile, Repository>;
  /** What became of the files that are ignored, and of the inputs that cannot be opened. */
  others: Outcome[];
  /** The inputs that stand for some file. */
  present: string[];
  isIgnored: (name: string) => boolean;
}

/** Each file is searched for definitions and installers before it is judged. This much text is kept meanwhile. */
const KEPT_BYTES = 32 * 1024 * 1024;

/**
 * An input that cannot be opened is set aside, unless no other can be. With `checkout`, local inputs are read as it has them.
 * `former` are the inputs that had files in an old version, and so may have none now.
 */
export async function openInputs(
  inputs: string[],
  options: InputOptions,
  checkout?: Checkout,
  former: string[] = [],
): Promise<Inputs> {
  const { wanted, globs } = splitNegated(inputs, options.cwd);
  if (wanted.length === 0) {
    throw new InputError("no manifests were named", {
      hint: "Name a folder, as in `crd-gen validate .`, or list `manifests` under `validate` in crd-gen.yaml.",
    });
  }
  const cwd = realPath(resolve(options.cwd ?? ""));
  const starts = [...wanted, options.ignoreFrom ?? "."];
  const ignores = ignorer([...(options.ignore ?? []), ...globs], options.cwd ?? "", starts);
  // A file of a commit is ignored when it would be in the working folder.
  const isIgnored = (name: string): boolean =>
    ignores(
      checkout && name.startsWith(checkout.top.name)
        ? join(checkout.workingTop, name.slice(checkout.top.name.length))
        : name,
    );
  const repositories = new Map<string, Repository>();
  const found = new Map<string, [SourceFile, Repository]>();
  const unopened: InputError[] = [];
  const present: string[] = [];
  const others: Outcome[] = [];
  for (const input of new Set(wanted)) {
    try {
      const { files, layout } = await openInput(parseLocation(input, options.cwd), cwd, options, checkout);
      const repository = cached(repositories, layout.top, () => new Repository({ ...layout, isIgnored }));
      if (files.length > 0) present.push(input);
      for (const file of files) {
        const path = pathOf(file);
        // A pull request can add a link to any file of the machine that checks it.
        if (path && !file.explicit && !repository.holds(path))
          unopened.push(new InputError(`is a link to a file that ${OUTSIDE_REPOSITORY}`, { file: file.name }));
        else if (file.explicit || !found.has(path ?? file.name)) found.set(path ?? file.name, [file, repository]);
      }
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      if (error instanceof NoFilesError && former.includes(input))
        others.push({ status: "skipped", cause: "input that is removed" });
      else unopened.push(new InputError(error.problem, { ...error.details, file: error.details.file ?? input }));
    }
  }
  if (found.size === 0 && unopened[0]) throw unopened[0];

  const files = new Map<SourceFile, Repository>();
  for (const error of unopened) {
    const { file = "" } = error.details;
    others.push(isIgnored(file) ? ignored(file) : { reason: "Unreadable", error });
  }
  let room = KEPT_BYTES;
  for (const [path, [file, repository]] of found) {
    if (isIgnored(file.name)) others.push(ignored(file.name));
    else files.set(file, repository);
    if (!files.has(file) || !("path" in file.content)) continue;
    repository.list(path, file);
    if ((room -= file.size) >= 0) file.content.kept = {};
  }
  return { files, others, present, isIgnored };
}

function ignored(file: string): Outcome {
  return { status: "skipped", cause: "ignored file", file };
}

async function openInput(
  location: Location,
  cwd: string,
  options: InputOptions,
  checkout?: Checkout,
): Promise<{ files: SourceFile[]; layout: RepositoryLayout }> {
  if (location.type === "revision") {
    const { checkOutRevision } = await import("../sources/git/revision.js");
    const commit = await checkOutRevision(location, options);
    const fromTop =
      location.isBare && existsSync(join(commit.top.path, location.path)) && !location.path.startsWith(".");
    const path = resolve(fromTop ? commit.workingTop : cwd, location.path);
    const opened = await openInCommit(parseLocation(path), cwd, commit);
    if (opened.files.length > 0) return opened;
    throw new InputError(`has no manifests at ${JSON.stringify(location.path || ".")}`, {
      file: location.input,
      hint: "Check the path.",
    });
  }
  const local =
    location.type === "path" ? location.path : location.type === "glob" ? globBase(location.pattern) : undefined;
  if (checkout && local !== undefined) return openInCommit(location, cwd, checkout);
  const { files } = await openSource(location, { unbuilt: true, ...options });
  const [first] = files;
  const unpackedTo = first && treeTopOf(pathOf(first) ?? "");
  if (!first || !unpackedTo)
    return { files, layout: layoutAround(resolve(cwd, local ?? ""), cwd, isAbsolute(local ?? "")) };
  const name = first.name.slice(0, -withSlashes(relative(unpackedTo, pathOf(first) ?? "")).length);
  return { files, layout: { ...layoutOf({ path: unpackedTo, name }), extent: "part" } };
}

/** The files that a local input had in a commit, which may be none. */
async function openInCommit(
  location: Location,
  cwd: string,
  { top, workingTop }: Checkout,
): Promise<{ files: SourceFile[]; layout: RepositoryLayout }> {
  const layout = { ...layoutOf(top), clone: workingTop };
  const written = location.type === "glob" ? location.pattern : location.type === "path" ? location.path : "";
  const fromTop = relative(workingTop, realPath(resolve(cwd, written)));
  const moved =
    location.type === "glob"
      ? { ...location, pattern: withSlashes(fromTop) }
      : ({ type: "path", path: fromTop || "." } as const);
  if (fromTop.startsWith(".."))
    throw new InputError(`is not in the repository that ${top.name} is of`, { file: written });
  try {
    const { files } = await openSource(moved, { cwd: top.path, unbuilt: true });
    // A commit's links are unpacked as copies, and the working folder lists what they lead to once.
    const once = distinctBy(files, (file) => realPath(join(workingTop, relative(layout.top, pathOf(file) ?? ""))));
    return { layout, files: once.map((file) => ({ ...file, name: layout.nameOf(pathOf(file) ?? "") })) };
  } catch (error) {
    if (error instanceof InputError) return { layout, files: [] };
    throw error;
  }
}

/** For a tree that was fetched or unpacked. */
export function layoutOf({ path, name }: NamedPath): RepositoryLayout {
  const top = realPath(path);
  return {
    top,
    nameOf: (file) => (file === top ? name : inside({ path, name }, withSlashes(relative(top, file))).name),
  };
}

/** The git repository that holds an input. Where there is none, the working folder stands for it. */
function layoutAround(input: string, cwd: string, keepsAbsolute: boolean): RepositoryLayout {
  const nameOf = (path: string): string => (keepsAbsolute ? path : relative("", path) || ".");
  const folder = realPath(typeOfPath(input) === "folder" ? input : dirname(input));
  const clones = [...upwards(folder)].filter((each) => existsSync(join(each, ".git")));
  // A submodule has a file in the place of that folder, and is part of the repository around it.
  const boundary = clones.find((each) => typeOfPath(join(each, ".git")) === "folder") ?? clones[0];
  if (clones[0] && boundary) return { top: clones[0], boundary, clone: clones[0], nameOf };
  const isProject = isWithin(folder, cwd) && !isWithin(realPath(homedir()), cwd);
  return { top: isProject ? cwd : folder, boundary: commonFolder([folder, cwd]), nameOf };
}
