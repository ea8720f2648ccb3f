import { InputError } from "../../base/errors.js";
import { runProgram, type ProgramOptions, type ProgramResult } from "../program.js";
import { Tree } from "../tree.js";
import type { Unpacked } from "../unpack.js";

export type GitOptions = Omit<ProgramOptions, "whenMissing">;

const SYMLINK_MODE = "120000";

export function tryGit(args: string[], options: GitOptions): Promise<ProgramResult> {
  // Failures are told apart by their English text.
  const env = { LC_ALL: "C", GIT_TERMINAL_PROMPT: "0", ...options.env };
  return runProgram("git", args, { ...options, env, whenMissing: "Install git, or give an archive or a folder." });
}

export async function git(args: string[], options: GitOptions): Promise<Buffer> {
  const { succeeded, output, stderr } = await tryGit(args, options);
  if (succeeded) return output;
  throw new InputError(`git ${args[0]} failed: ${stderr}`, { file: options.name });
}

export async function findCommit(ref: string, options: GitOptions): Promise<string | undefined> {
  const args = ["rev-parse", "--verify", "--quiet", "--end-of-options", `${ref}^{commit}`];
  const { succeeded, output } = await tryGit(args, options);
  return succeeded ? output.toString().trim() : undefined;
}

/**
 * Reads the first of the paths that a commit has, without a checkout: no hook or filter runs, and no line ending
 * changes. `prefetch` is told of files before they are read.
 */
export async function unpackCommit(
  commit: string,
  paths: string[],
  options: GitOptions,
  prefetch?: (ids: string[]) => Promise<void>,
): Promise<Unpacked> {
  async function read(ids: string[]): Promise<Map<string, Buffer>> {
    if (ids.length === 0) return new Map();
    await prefetch?.(ids);
    return readBlobs([...new Set(ids)], options);
  }

  const listing = (await git(["ls-tree", "-r", "-z", "--full-tree", commit], options)).toString();
  const blobs = listing.split("\0").flatMap((line) => {
    const [, mode, id, path] = /^(\d+) blob (\w+)\t(.*)$/s.exec(line) ?? [];
    return id && path ? [{ id, path, isLink: mode === SYMLINK_MODE }] : [];
  });
  const targets = await read(blobs.filter(({ isLink }) => isLink).map(({ id }) => id));
  const tree = new Tree(options.name);
  for (const { id, path, isLink } of blobs) tree.add(path, isLink ? { link: String(targets.get(id)) } : { id });

  const selection = tree.select(paths);
  const contents = await read([...selection.files.values(), ...(selection.license ? [selection.license] : [])]);
  return { selection, contents };
}

async function readBlobs(ids: string[], options: GitOptions): Promise<Map<string, Buffer>> {
  const output = await git(["cat-file", "--batch"], { ...options, input: ids.join("\n") + "\n" });
  const blobs = new Map<string, Buffer>();
  let offset = 0;
  for (const id of ids) {
    const start = output.indexOf("\n", offset) + 1;
    const [, type, size] = output.toString("utf8", offset, start - 1).split(" ");
    if (type !== "blob") throw new InputError(`the repository lacks the object ${id}`, { file: options.name });
    blobs.set(id, output.subarray(start, start + Number(size)));
    offset = start + Number(size) + 1;
  }
  return blobs;
}
