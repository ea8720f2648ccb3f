import { existsSync } from "node:fs";
import { posix, resolve } from "node:path";
import { unescape } from "node:querystring";
import { fileURLToPath, pathToFileURL } from "node:url";
import { InputError } from "../base/errors.js";
import { parseOci, type OciLocation } from "./oci/reference.js";

/** What the text of an input means. A `path` beside something else is a path inside that thing. */
export type Location =
  | { type: "stdin" }
  | { type: "path"; path: string }
  | { type: "glob"; pattern: string }
  | { type: "archive"; file: string; path: string }
  | { type: "url"; url: string; path: string }
  | { type: "template"; template: string }
  | GitLocation
  | RevisionLocation
  | OciLocation
  | { type: "cluster"; context: string | undefined }
  | { type: "kubernetes"; release: string | undefined };

export interface GitLocation {
  type: "git";
  /** The repository as the user wrote it. Like `url`, it may hold credentials. */
  repository: string;
  url: string;
  ref: string | undefined;
  path: string;
}

/** A ref of the repository that the user is working in. */
export interface RevisionLocation {
  type: "revision";
  input: string;
  ref: string;
  path: string;
  /** Written in git's own way, `REF:path`, where the path starts at the top of the repository. */
  isBare: boolean;
}

export const ARCHIVE_FILE = /\.(tar\.gz|tgz|tar|xpkg)$/i;
export const GLOB_SYNTAX = /[*?[{]|[!+@]\(/;

const PUBLIC_CATALOG =
  "https://raw.githubusercontent.com/datreeio/CRDs-catalog/main/{{.Group}}/{{.ResourceKind}}_{{.ResourceAPIVersion}}.json";
const INSIDE_ARCHIVE = /^(.+?\.(?:tar\.gz|tgz|tar))[:#](.*)$/i;
const SCHEME = /^[a-z][a-z\d+.-]*:\/\//i;
const GIT_URL =
  /^(github:|(git|ssh|git\+(https?|ssh|file)):\/\/|\w[\w.-]*@[\w.-]+:|(https?|file):\/\/[^/]*\/[^?]*\.git\/?($|[@#:])|file:\/\/.*[@#])/;
const GIT_PARTS = /^((?:github:|[a-z+]+:\/\/[^/]*(?:\/[A-Z]:)?|[^@:]+@[^@:]+:)[^@#:]*)(?:[@#]([^:]*))?(?::(.*))?$/;

/** A path that exists is always that path, whatever else its text could mean. */
export function parseLocation(input: string, cwd = ""): Location {
  if (input === "") throw new InputError("an input is empty", { hint: "Is a shell variable unset?" });
  if (input === "-") return { type: "stdin" };
  if (existsSync(resolve(cwd, input))) return { type: "path", path: input };
  if (/\{\{ *\.\w/.test(input)) return { type: "template", template: input };
  if (input === "catalog:") return { type: "template", template: PUBLIC_CATALOG };
  if (input.startsWith("cluster:")) return { type: "cluster", context: input.slice("cluster:".length) || undefined };
  const [, release] = /^kubernetes:([^/]*)$/.exec(input) ?? [];
  if (release !== undefined) return { type: "kubernetes", release: release || undefined };
  if (input.startsWith("oci://")) return parseOci(input);
  if (GIT_URL.test(input)) return parseGit(input);
  if (SCHEME.test(input)) return parseUrl(input);
  if (input.startsWith("git:")) return parseRevision(input, input.slice("git:".length));
  const local = parseLocalGit(input, cwd);
  if (local) return local;
  const [, file, path = ""] = INSIDE_ARCHIVE.exec(input) ?? [];
  if (file) return { type: "archive", file, path };
  // One letter before the colon is a Windows drive.
  if (/^(@|[^:./\\*][^:*]+):/.test(input)) return parseRevision(input, input);
  return GLOB_SYNTAX.test(input) ? { type: "glob", pattern: input } : { type: "path", path: input };
}

export function isRemote(location: Location): boolean {
  return ["url", "git", "oci", "cluster"].includes(location.type);
}

/** The text of a git input. It may hold credentials. */
export function formatGit({ repository, ref, path }: GitLocation): string {
  return repository + (ref === undefined ? "" : `@${ref}`) + (path && `:${path}`);
}

/** Such as `github.com/owner/repo`. It holds no credentials and no path of this machine. */
export function repositoryName({ url }: GitLocation): string {
  const address = redact(url).replace(/(\/?\.git)?\/?$/, "");
  if (url.startsWith("file:")) return posix.basename(address);
  return address.includes("://") ? address.replace(/^\w+:\/\/([^/]*@)?/, "") : address.replace(/^.*?@(.*?):/, "$1/");
}

/** Drops the user, password and query of every URL in a text, since any of them can be a credential. */
export function redact(text: string): string {
  return text
    .replace(/(ssh:\/\/[^\s/:@]*):[^\s/]*@/gi, "$1@")
    .replace(/(?<!ssh):\/\/[^\s/]*@/gi, "://")
    .replace(/(:\/\/[^\s?#]*)\?[^\s#]*/g, "$1");
}

/** The folders that a glob starts with, including the last slash. */
export function globBase(pattern: string): string {
  return pattern.slice(0, pattern.lastIndexOf("/", pattern.search(GLOB_SYNTAX)) + 1);
}

/** Refuses a ref that git would read as an option, a refspec or a revision expression. */
export function checkRef(ref: string, input: string): void {
  if (/^[\p{L}\p{N}_][\p{L}\p{N}_./+@#=,-]*$/u.test(ref) && !ref.includes("..")) return;
  throw new InputError(`${JSON.stringify(ref)} is not the name of a tag, a branch or a commit`, {
    file: redact(input),
    hint: "Write the ref after `@`, as in github:owner/repo@v1.2.3:path.",
  });
}

function parseGit(input: string): GitLocation {
  const [, repository = "", ref, path = ""] = GIT_PARTS.exec(input) ?? [];
  const [, project] = /^github:([\w.-]+\/[\w.-]+?)(?:\.git)?$/.exec(repository) ?? [];
  const url = project ? `https://github.com/${project}.git` : repository.replace(/^git\+/, "");
  if (url.startsWith("github:")) {
    throw new InputError("does not name a GitHub repository", {
      file: input,
      hint: "Write it as github:owner/repo@ref:path.",
    });
  }
  if (url === "" || (SCHEME.test(url) && !URL.canParse(url)) || /(:\/\/|@)-/.test(url)) throw malformedUrl(input);
  if (ref !== undefined) checkRef(ref, input);
  return { type: "git", repository, url, ref, path };
}

/** Another repository on this machine, as in `../provider@v1:crds`. */
function parseLocalGit(input: string, cwd: string): GitLocation | undefined {
  const [, repository, ref = "", path = ""] = /^(.+)[@#]([^:{]+)(?::(.*))?$/.exec(input) ?? [];
  if (!repository || ![".git", "HEAD"].some((mark) => existsSync(resolve(cwd, repository, mark)))) return undefined;
  checkRef(ref, input);
  return { type: "git", repository, url: pathToFileURL(resolve(cwd, repository)).href, ref, path };
}

function parseUrl(input: string): Location {
  if (!URL.canParse(input)) throw malformedUrl(input);
  const url = new URL(input);
  if (url.protocol === "file:" && url.host === "") return { type: "path", path: fileURLToPath(url) };
  if (url.protocol !== "https:" && url.protocol !== "http:") {
    throw new InputError(`${url.protocol}// is not a kind of input`, {
      file: redact(input),
      hint: "Use an https://, oci:// or git URL.",
    });
  }
  const [, archive, pathAfterColon] = INSIDE_ARCHIVE.exec(url.pathname) ?? [];
  if (archive) url.pathname = archive;
  const path = pathAfterColon ?? url.hash.slice(1);
  url.hash = "";
  return { type: "url", url: url.href, path: unescape(path) };
}

function parseRevision(input: string, text: string): RevisionLocation {
  const [ref = "", ...path] = text.split(":");
  if (ref === "" || ref.startsWith("-")) {
    throw new InputError("does not name a git ref", { file: input, hint: "Write it as git:HEAD~1:path." });
  }
  return { type: "revision", input, ref, path: path.join(":"), isBare: input === text };
}

function malformedUrl(input: string): InputError {
  // In a malformed URL there is no telling where a password ends.
  return new InputError("is not a valid URL", {
    file: redact(input.replace(/:\/\/.*@/, "://")),
    hint: "Check its host and port, and percent-encode special characters in a password.",
  });
}
