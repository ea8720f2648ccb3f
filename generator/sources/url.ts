import { existsSync, statSync } from "node:fs";
import { InputError } from "../base/errors.js";
import { readArchive } from "./local.js";
import { ARCHIVE_FILE, redact } from "./location.js";
import { bytesPath, NotCachedError, NotFoundError, recall, remember, storeBytes } from "./store.js";
import { isGzip } from "./read.js";
import type { OpenOptions, SourceFile } from "./types.js";

interface Copy {
  hash: string;
  etag: string | undefined;
  isArchive: boolean;
}

/** Reads the file or archive at a URL. */
export async function readUrl(url: URL, path: string, options: OpenOptions): Promise<SourceFile[]> {
  const name = redact(url.href);
  const copy = await currentCopy(url, name, options);
  const place = { path: bytesPath(copy.hash), name };
  const source = { name };
  if (copy.isArchive) return readArchive(place, path, source, options);
  return [{ name, content: { path: place.path }, size: statSync(place.path).size, explicit: true, source }];
}

/** The file at a URL, or nothing where the server answers 404. `--offline` remembers that answer too. */
export async function readUrlIfThere(url: URL, options: OpenOptions): Promise<SourceFile | undefined> {
  const key = ["missing", url.origin + url.pathname + url.search];
  if (options.offline && recall(key) === true) return undefined;
  try {
    const [file] = await readUrl(url, "", options);
    if (recall(key) === true) await remember(key, false);
    return file;
  } catch (error) {
    if (!(error instanceof NotFoundError)) throw error;
    await remember(key, true);
    return undefined;
  }
}

async function currentCopy(url: URL, name: string, options: OpenOptions): Promise<Copy> {
  const key = ["url", url.origin + url.pathname + url.search];
  const remembered = options.refresh ? undefined : recall<Copy>(key);
  const cached = remembered && existsSync(bytesPath(remembered.hash)) ? remembered : undefined;
  if (!options.offline) {
    options.log?.(`Fetching ${name}`);
    const fresh = await (await import("./download.js")).download(url, cached?.etag, options);
    if (fresh) {
      const { bytes, etag } = fresh;
      refuseWebPage(bytes, name);
      const copy = { hash: await storeBytes(bytes), etag, isArchive: ARCHIVE_FILE.test(url.pathname) || isGzip(bytes) };
      await remember(key, copy);
      return copy;
    }
  }
  if (cached) return cached;
  throw new NotCachedError(name);
}

/** A sign-in page or a repository's web view must not replace a good copy in the cache. */
function refuseWebPage(bytes: Buffer, name: string): void {
  if (!/^\s*<(!doctype|html)/i.test(bytes.toString("utf8", 0, 512))) return;
  throw new InputError("is an HTML page, not a schema", {
    file: name,
    hint: "Use the file's raw URL. For a repository, write github:owner/repo@ref:path or git+https://host/repo@ref:path.",
  });
}
