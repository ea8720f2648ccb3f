import { readFileSync } from "node:fs";
import { InputError } from "../base/errors.js";
import { UPSTREAM } from "./kubernetes/data.js";
import { readArchive } from "./local.js";
import { ARCHIVE_FILE, redact } from "./location.js";
import { fileAt } from "./named-path.js";
import { bytesPath, hasBytes, NotCachedError, NotFoundError, recall, remember, storeBytes } from "./store.js";
import { isGzip } from "./read.js";
import type { OpenOptions, SourceFile } from "./types.js";

interface DownloadedCopy {
  hash: string;
  etag: string | undefined;
  isArchive: boolean;
}

/** Reads the file or archive at a URL. */
export async function readUrl(url: URL, path: string, options: OpenOptions): Promise<SourceFile[]> {
  const name = redact(url.href);
  const key = ["url", url.origin + url.pathname + url.search];
  const cached = options.refresh ? undefined : recall<DownloadedCopy>(key, ({ hash }) => hasBytes(hash));
  const copy = await currentCopy(url, cached, options);
  const place = { path: bytesPath(copy.hash), name };
  const source = { name };
  const files = copy.isArchive ? await readArchive(place, path, source, options) : [fileAt(place, { explicit: true })];
  // A notice that is served in a file's place must not replace the copy that --offline relies on.
  if (copy !== cached && (!cached || substanceOf(copy) >= substanceOf(cached))) await remember(key, copy);
  else if (copy !== cached) options.log?.(`warning: ${name} no longer holds what it did, so the cache keeps its copy`);
  return files;
}

/** What is at a URL, as it is. */
export async function readUrlBytes(address: string, options: OpenOptions): Promise<Buffer> {
  if (!/^https?:/.test(address) || !URL.canParse(address))
    throw new InputError("is not an https:// URL", { file: redact(address) });
  const url = new URL(address);
  const key = ["url", url.origin + url.pathname + url.search];
  const cached = recall<DownloadedCopy>(key, ({ hash }) => hasBytes(hash));
  const copy = await currentCopy(url, cached, options);
  if (copy !== cached) await remember(key, copy);
  return readFileSync(bytesPath(copy.hash));
}

/** The file at a URL, or nothing where the server answers 404. `--offline` remembers that answer too. */
export async function readUrlIfThere(address: string, options: OpenOptions): Promise<SourceFile | undefined> {
  const url = new URL(address);
  const key = ["missing", url.origin + url.pathname + url.search];
  const wasMissing = recall(key, (answer) => answer === true);
  if (options.offline && wasMissing) return undefined;
  try {
    const [file] = await readUrl(url, "", options);
    if (wasMissing) await remember(key, false);
    return file;
  } catch (error) {
    if (!(error instanceof NotFoundError)) throw error;
    await remember(key, true);
    return undefined;
  }
}

async function currentCopy(
  url: URL,
  cached: DownloadedCopy | undefined,
  options: OpenOptions,
): Promise<DownloadedCopy> {
  const name = redact(url.href);
  if (!options.offline) {
    options.log?.(`Fetching ${redact(copyOf(url).href)}`);
    const fresh = await (await import("./download.js")).download(copyOf(url), cached?.etag, options);
    if (fresh) {
      const { bytes, etag } = fresh;
      refuseWebPage(bytes, name);
      return { hash: await storeBytes(bytes), etag, isArchive: ARCHIVE_FILE.test(url.pathname) || isGzip(bytes) };
    }
  }
  if (cached) return cached;
  throw new NotCachedError(name);
}

/** The cache and the lock know Kubernetes' files by their upstream address, wherever they were read. */
function copyOf(url: URL): URL {
  const copy = process.env["CRD_GEN_KUBERNETES_URL"]?.replace(/\/$/, "");
  if (!copy || !url.href.startsWith(`${UPSTREAM}/`)) return url;
  if (!/^https?:/.test(copy) || !URL.canParse(copy))
    throw new InputError("CRD_GEN_KUBERNETES_URL is not an http or https URL");
  return new URL(copy + url.href.slice(UPSTREAM.length));
}

/** Ranks a copy: definitions of kinds or APIs, then other schemas and manifests, then anything else. */
function substanceOf({ hash, isArchive }: DownloadedCopy): number {
  const text = isArchive ? "" : readFileSync(bytesPath(hash), "latin1");
  if (isArchive || /ResourceDefinition|\b(openapi|swagger)["']? *:/.test(text)) return 2;
  return /(apiVersion|\$schema|\$ref|\$defs|definitions|properties|type)["']? *:/.test(text) ? 1 : 0;
}

/** A sign-in page or a repository's web view must not replace a good copy in the cache. */
function refuseWebPage(bytes: Buffer, name: string): void {
  if (!/^\s*<(!doctype|html)/i.test(bytes.toString("utf8", 0, 512))) return;
  throw new InputError("is an HTML page, not a schema", {
    file: name,
    hint: "Use the file's raw URL. For a repository, write github:owner/repo@ref:path or git+https://host/repo@ref:path.",
  });
}
