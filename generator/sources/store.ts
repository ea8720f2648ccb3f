// The cache's layout. Everything appears by a rename, so runs can share it and a killed run leaves it sound.
import { hash } from "node:crypto";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { join, relative, sep } from "node:path";
import { InputError } from "../base/errors.js";
import { cacheFolder, explainCacheError } from "./cache.js";
import { trimCache } from "./eviction.js";
import { cacheLimit } from "./limits.js";
import { withTemporaryFolder } from "./scratch.js";

const PATH_IN_STORE = /[/\\]sources-v1[/\\]([\da-f]{64}.*)/s;

let willTrim = false;

export class NotCachedError extends InputError {
  constructor(name: string) {
    super("is not in the cache, and --offline forbids fetching it", {
      file: name,
      hint: "Run once without --offline, or read it from a local copy with --override.",
    });
  }
}

/** A server answered 404. */
export class NotFoundError extends InputError {}

export function sha256(content: string | Uint8Array): string {
  return hash("sha256", content);
}

/** Where the cache keeps what a key names. Keys are hashed, so a token in one never reaches the disk. */
export function storedPath(key: string[]): string {
  return join(storeFolder(), sha256(JSON.stringify(key)));
}

/** Lends out an empty, private folder on the cache's own disk. It never stays, as git notes a URL's password there. */
export function withScratch<T>(use: (folder: string) => T | Promise<T>): Promise<T> {
  if (!willTrim) process.once("exit", trimCache.bind(undefined, cacheFolder(), cacheLimit()));
  willTrim = true;
  return withTemporaryFolder(use, () => {
    try {
      mkdirSync(storeFolder(), { recursive: true });
      return mkdtempSync(join(storeFolder(), "scratch-"));
    } catch (error) {
      throw explainCacheError(error);
    }
  });
}

/** Keeps a folder whose content its key fully decides. */
export async function storeFolderAs(key: string[], fill: (folder: string) => void): Promise<void> {
  await withScratch((scratch) => {
    const folder = join(scratch, "content");
    // A repository may hold Secrets.
    mkdirSync(folder, { mode: 0o700 });
    fill(folder);
    try {
      renameSync(folder, storedPath(key));
    } catch (error) {
      // Another run may have finished first.
      if (!existsSync(storedPath(key))) throw error;
    }
  }).catch((error: unknown) => {
    throw explainCacheError(error);
  });
}

/** Keeps bytes under their hash, and returns the hash. */
export async function storeBytes(bytes: Uint8Array): Promise<string> {
  const digest = sha256(bytes);
  await storeFile(bytesPath(digest), bytes);
  return digest;
}

export function bytesPath(hash: string): string {
  return storedPath(["bytes", hash]);
}

/** Whether the cache still holds exactly the bytes that it stored under a hash. */
export function hasBytes(hash: string): boolean {
  markUsed(bytesPath(hash));
  try {
    return sha256(readFileSync(bytesPath(hash))) === hash;
  } catch {
    return false;
  }
}

/** Puts off the eviction of the entry that a path lies in. */
export function markUsed(path: string): void {
  const [entry = ""] = relative(storeFolder(), path).split(sep);
  try {
    if (/^[\da-f]{64}$/.test(entry)) utimesSync(join(storeFolder(), entry), new Date(), new Date());
  } catch {
    // A read-only cache is never trimmed.
  }
}

/** Notes the latest answer to a question whose answer can change, such as where a branch points. */
export async function remember(key: string[], answer: unknown): Promise<void> {
  await storeFile(storedPath(key), JSON.stringify(answer));
}

/** The noted answer. One that `isSound` refuses, or throws at, is damaged and counts as none. */
export function recall<T>(key: string[], isSound: (answer: T) => boolean): T | undefined {
  markUsed(storedPath(key));
  try {
    const answer = JSON.parse(readFileSync(storedPath(key), "utf8"), relocate) as T;
    return isSound(answer) ? answer : undefined;
  } catch {
    return undefined;
  }
}

/** What a server answers now, or with `offline`, what it last answered. `name` is what is missing if it never did. */
export async function latestAnswer<T>(
  { key, name, isSound }: { key: string[]; name: string; isSound: (answer: T) => boolean },
  { offline }: { offline?: boolean | undefined },
  ask: () => Promise<T>,
): Promise<T> {
  const answer = offline ? recall(key, isSound) : await ask();
  if (answer === undefined) throw new NotCachedError(name);
  if (!offline) await remember(key, answer);
  return answer;
}

/** A note names files by their whole paths, and CI may restore the cache to another folder. */
function relocate(key: string, value: unknown): unknown {
  const entry = key === "path" && typeof value === "string" && PATH_IN_STORE.exec(value)?.[1];
  return entry ? join(storeFolder(), entry) : value;
}

function storeFile(path: string, content: string | Uint8Array): Promise<void> {
  return withScratch((scratch) => {
    writeFileSync(join(scratch, "content"), content);
    if (statSync(path, { throwIfNoEntry: false })?.isDirectory()) rmSync(path, { recursive: true, force: true });
    renameSync(join(scratch, "content"), path);
  }).catch((error: unknown) => {
    throw explainCacheError(error);
  });
}

export function storeFolder(): string {
  return join(cacheFolder(), "sources-v1");
}

/** The top of the archive or commit that a path was unpacked from, if it was. */
export function treeTopOf(path: string): string | undefined {
  return /^.*[/\\]sources-v1[/\\][\da-f]{64}[/\\]files(?=$|[/\\])/s.exec(path)?.[0];
}
