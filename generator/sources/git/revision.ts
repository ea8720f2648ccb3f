import { realpathSync } from "node:fs";
import { basename, isAbsolute, relative, resolve } from "node:path";
import { InputError } from "../../base/errors.js";
import { withSlashes } from "../../base/paths.js";
import type { RevisionLocation } from "../location.js";
import type { NamedPath } from "../named-path.js";
import { EVERY_FILE } from "../tree.js";
import type { SourceFile, SourceOptions } from "../types.js";
import { readPacked } from "../local.js";
import { type Unpacked, unpackToCache } from "../unpack.js";
import { findCommit, tryGit, unpackCommit, type GitOptions } from "./repository.js";

/** Reads a path as it was at a ref of the working repository. */
export async function readRevision(location: RevisionLocation, options: SourceOptions): Promise<SourceFile[]> {
  const { ref, path, isBare } = location;
  const { commit, name, top, gitOptions } = await findRevision(location, options);
  const cwd = realpathSync(options.cwd ?? ".");
  const fromHere = withSlashes(relative(top, resolve(cwd, path)));
  const paths = [fromHere];
  if (!isAbsolute(path) && !/^\.\.?(\/|$)/.test(path) && isBare) paths.unshift(path);
  const source = { name: basename(resolve(cwd, path)), version: ref };
  const key = ["revision", commit, ...paths];
  return readPacked({ key, name, source, unpack: () => unpackCommit(commit, paths, gitOptions) }, options);
}

/** The folder in the cache that holds all of a ref of the working repository, and the top of that repository. */
export async function checkOutRevision(
  location: RevisionLocation,
  options: SourceOptions,
): Promise<{ top: NamedPath; workingTop: string }> {
  const { commit, name, top, gitOptions } = await findRevision(location, options);
  const unpack = (): Promise<Unpacked> => unpackCommit(commit, [EVERY_FILE], gitOptions);
  const { place } = await unpackToCache({ key: ["checkout", commit], name, source: { name }, unpack }, options);
  return { top: place, workingTop: top };
}

/** The commit that a ref stands for, and the top of the working repository. */
async function findRevision(
  location: RevisionLocation,
  options: SourceOptions,
): Promise<{ commit: string; name: string; top: string; gitOptions: GitOptions }> {
  const { input, ref, isBare } = location;
  const cwd = realpathSync(options.cwd ?? ".");
  const name = isBare ? ref : `git:${ref}`;
  // A partial clone would fetch the files that it lacks.
  const gitOptions = { name, cwd, env: options.offline ? { GIT_NO_LAZY_FETCH: "1" } : {} };

  const top = await tryGit(["rev-parse", "--show-toplevel"], gitOptions);
  const commit = top.succeeded ? await findCommit(ref, gitOptions) : undefined;
  if (commit === undefined) {
    const cause = top.succeeded ? `this repository has no commit "${ref}"` : top.stderr;
    throw new InputError(isBare ? `no such file or folder, and ${cause}` : cause, {
      file: input,
      hint: top.succeeded
        ? "Check the name. A shallow clone, as in CI, may need `git fetch` first."
        : "Check the path. A git ref can be read only from inside its repository.",
    });
  }

  return { commit, name, top: top.output.toString().trimEnd(), gitOptions };
}
