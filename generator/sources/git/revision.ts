import { realpathSync } from "node:fs";
import { basename, isAbsolute, posix, relative, resolve, sep } from "node:path";
import { InputError } from "../../base/errors.js";
import type { RevisionLocation } from "../location.js";
import type { SourceFile, SourceOptions } from "../types.js";
import { readPacked } from "../local.js";
import { findCommit, tryGit, unpackCommit } from "./repository.js";

/** Reads a path as it was at a ref of the working repository. */
export async function readRevision(location: RevisionLocation, options: SourceOptions): Promise<SourceFile[]> {
  const { input, ref, path, isBare } = location;
  const cwd = realpathSync(options.cwd ?? ".");
  const name = isBare ? ref : `git:${ref}`;
  const gitOptions = { name, cwd };

  const top = await tryGit(["rev-parse", "--show-toplevel"], gitOptions);
  const commit = top.succeeded ? await findCommit(ref, gitOptions) : undefined;
  if (commit === undefined) {
    const cause = top.succeeded ? `this repository has no commit "${ref}"` : top.complaint;
    throw new InputError(isBare ? `no such file or folder, and ${cause}` : cause, {
      file: input,
      hint: top.succeeded
        ? "Check the name. A shallow clone, as in CI, may need `git fetch` first."
        : "Check the path. A git ref can be read only from inside its repository.",
    });
  }

  const fromHere = relative(top.output.toString().trimEnd(), resolve(cwd, path)).replaceAll(sep, posix.sep);
  const paths = [fromHere];
  if (!isAbsolute(path) && !/^\.\.?(\/|$)/.test(path) && isBare) paths.unshift(path);
  const source = { name: basename(resolve(cwd, path)), version: ref };
  const key = ["revision", commit, ...paths];
  return readPacked({ key, name, source, unpack: () => unpackCommit(commit, paths, gitOptions) }, options);
}
