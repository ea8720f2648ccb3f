import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { InputError } from "../../base/errors.js";
import { overSizeLimit, silenceLimit, sizeLimit } from "../limits.js";
import { redact, type GitLocation } from "../location.js";
import { TransientError, withRetries } from "../retry.js";
import { withScratch } from "../store.js";
import type { SourceOptions } from "../types.js";
import type { Unpacked } from "../unpack.js";
import { findCommit, git, tryGit, unpackCommit, type GitOptions } from "./repository.js";

const TRANSIENT =
  /timed out|too slow|could not resolve|failed to connect|connection (refused|reset|closed)|empty reply|early EOF|RPC failed|returned error: (5\d\d|408|429)/i;
const NEEDS_HISTORY = /not our ref|unadvertised object|does not support (shallow|--filter)|couldn't find remote ref/i;
const FETCH = ["fetch", "--quiet", "--no-tags", "--no-recurse-submodules", "--no-auto-gc"];
const WITHOUT_FILES = "--filter=blob:none";

/** The server will not hand out one commit alone. */
class NeedsHistoryError extends InputError {}

/** As messages name it. */
export function nameOfRef({ repository, ref }: GitLocation): string {
  return redact(repository) + (ref ? `@${ref}` : "");
}

/** A remote repository, reached through the user's git with its credential helpers, proxies and URL rewrites. */
export class Remote {
  readonly #folder: string;
  readonly #git: GitOptions;
  readonly #options: SourceOptions;

  private constructor(folder: string, name: string, options: SourceOptions) {
    this.#folder = folder;
    this.#options = options;
    const env = {
      GIT_DIR: folder,
      // Inside a git hook, these point at the user's own repository.
      GIT_WORK_TREE: undefined,
      GIT_COMMON_DIR: undefined,
      GIT_INDEX_FILE: undefined,
      GIT_OBJECT_DIRECTORY: undefined,
      GIT_HTTP_LOW_SPEED_LIMIT: "1",
      GIT_HTTP_LOW_SPEED_TIME: String(Math.ceil(silenceLimit() / 1000)),
    };
    this.#git = { name, env, cwd: folder };
  }

  /** Works in a repository of its own, which is removed afterwards. */
  static use<T>(location: GitLocation, options: SourceOptions, use: (remote: Remote) => Promise<T>): Promise<T> {
    return withScratch(async (folder) => {
      const remote = new Remote(folder, nameOfRef(location), options);
      await git(["init", "--bare", "--quiet", "--template="], remote.#git);
      await git(["remote", "add", "--", "origin", location.url], remote.#git);
      return use(remote);
    });
  }

  /** The commit of `HEAD` and of every branch and tag, by full name. */
  async refs(): Promise<Map<string, string>> {
    const args = ["ls-remote", "origin", "HEAD", "refs/heads/*", "refs/tags/*"];
    const listing = (await this.#contact(args, { timeout: silenceLimit() * 2 })).toString();
    // An annotated tag is listed twice, the second time with `^{}` and the commit that it points at.
    return new Map([...listing.matchAll(/^(\w+)\t(.+?)(?:\^\{\})?$/gm)].map(([, id = "", name = ""]) => [name, id]));
  }

  /** The commit that a tag, a branch or an abbreviated commit stands for now. */
  async resolve(ref: string): Promise<string> {
    const refs = await this.refs();
    const named = refs.get(ref) ?? refs.get(`refs/tags/${ref}`) ?? refs.get(`refs/heads/${ref}`);
    const commit = named ?? (/^[\da-f]{7,}$/i.test(ref) ? await this.#findInHistory(ref) : undefined);
    if (commit) return commit;
    const names = [...refs.keys()].map((name) => name.replace(/^refs\/\w+\//, ""));
    const similar = names.find((name) => name.replace(/^v/, "") === ref.replace(/^v/, ""));
    throw new InputError(`the repository has no tag, branch or commit "${ref}"`, {
      file: this.#git.name,
      hint: similar ? `Did you mean "${similar}"?` : "`git ls-remote` lists its tags and branches.",
    });
  }

  /** Fetches one commit's listing, and then only the files that the path needs, where the server allows it. */
  async unpack(commit: string, path: string): Promise<Unpacked> {
    try {
      await this.#contact([...FETCH, "--depth=1", WITHOUT_FILES, "origin", commit]);
    } catch (error) {
      if (!(error instanceof NeedsHistoryError)) throw error;
      if (!(await this.#findInHistory(commit))) {
        throw new InputError(`the repository has no commit ${commit}`, {
          file: this.#git.name,
          hint: "If the commit comes from crd-gen.lock and history was rewritten, run `crd-gen update`.",
        });
      }
    }
    const objects = await git(["rev-list", "--objects", "--missing=print", `${commit}^{tree}`], this.#git);
    const missing = new Set(objects.toString().match(/(?<=^\?)\w+/gm));
    return unpackCommit(commit, [path], this.#git, async (ids) => {
      const input = ids.filter((id) => missing.delete(id)).join("\n");
      // Negotiation would tell the server that we have the commit, and so its files.
      const args = ["-c", "fetch.negotiationAlgorithm=noop", ...FETCH, WITHOUT_FILES, "--stdin", "origin"];
      if (input) await this.#contact(args, { input: `${input}\n` });
    });
  }

  async #findInHistory(commit: string): Promise<string | undefined> {
    await this.#contact([...FETCH, "origin", "+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*"]);
    return findCommit(commit, this.#git);
  }

  /** Runs a git command that talks to the server, with retries, and stops it when it has received too much. */
  #contact(args: string[], settings: Partial<GitOptions> = {}): Promise<Buffer> {
    const { name } = this.#git;
    const limit = sizeLimit();
    return withRetries(async () => {
      const controller = new AbortController();
      const checkSize = (): void => {
        if (this.#receivedBytes() > limit) controller.abort(overSizeLimit(name));
      };
      const meter = setInterval(checkSize, 250);
      const options = { ...this.#git, ...settings, signal: controller.signal };
      const result = await tryGit(["-c", "fetch.unpackLimit=1", ...args], options).finally(() => clearInterval(meter));
      checkSize();
      controller.signal.throwIfAborted();
      if (result.succeeded) return result.output;
      if (TRANSIENT.test(result.stderr)) throw new TransientError(`git: ${result.stderr}`, name);
      const Failure = NEEDS_HISTORY.test(result.stderr) ? NeedsHistoryError : InputError;
      throw new Failure(`git: ${result.stderr}`, {
        file: name,
        hint: "Check the repository's name. A private one needs a git credential helper or an SSH key.",
      });
    }, this.#options);
  }

  #receivedBytes(): number {
    const packs = join(this.#folder, "objects", "pack");
    const sizeOf = (file: string): number => statSync(join(packs, file), { throwIfNoEntry: false })?.size ?? 0;
    return existsSync(packs) ? readdirSync(packs).reduce((total, file) => total + sizeOf(file), 0) : 0;
  }
}
