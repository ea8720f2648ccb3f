// A source on this machine is not pinned, but the URLs that it leads to are: those of its `$ref`s, or of its template.
import { InputError } from "../base/errors.js";
import { compareText } from "../base/order.js";
import { redact } from "../sources/location.js";
import { fileAt } from "../sources/named-path.js";
import { readSource } from "../sources/read.js";
import { bytesPath, hasBytes, sha256 } from "../sources/store.js";
import type { SourceFile, SourceOptions } from "../sources/types.js";
import type { Pin } from "./lock.js";
import { readLocal } from "./pins.js";
import type { Config, Source } from "./types.js";

/** Reads a local source, holding each URL to the digest that `locked` has for it. Without a URL, it gets no pin. */
export async function readWithUrls(
  config: Config,
  source: Source,
  locked: Pin | undefined,
  options: SourceOptions,
): Promise<{ files: SourceFile[]; pin?: Pin }> {
  const found = new Map<string, string>();
  const readRemote = async (url: string): Promise<SourceFile | undefined> => {
    const name = redact(url);
    const pinned = locked?.urls?.[name];
    const file = cachedCopy(name, pinned) ?? (await (await import("../sources/url.js")).readUrlIfThere(url, options));
    const digest = file && digestOf(file);
    if (pinned && digest !== pinned) {
      throw new InputError(`what "${source.name}" refers to does not match the digest in the lock`, {
        file: name,
        hint: `It has changed since it was pinned. To see how, and accept it, run \`crd-gen update ${source.name}\`.`,
      });
    }
    if (digest) found.set(name, digest);
    return file;
  };
  const users = config.outputs.filter(({ uses }) => uses.some((use) => use.source.name === source.name));
  const include = [...new Set(users.flatMap((output) => output.options.include ?? []))];
  const files = await readLocal(source, { ...options, include, readRemote });
  if (found.size === 0) return { files };
  const urls = Object.fromEntries([...found].sort(([a], [b]) => compareText(a, b)));
  const pin = { from: redact(source.input), urls, digest: `sha256:${sha256(JSON.stringify(urls))}` };
  return { files, pin: pin.from === locked?.from && pin.digest === locked.digest ? locked : pin };
}

function cachedCopy(name: string, digest: string | undefined): SourceFile | undefined {
  const hash = digest?.replace("sha256:", "");
  return hash && hasBytes(hash) ? fileAt({ name, path: bytesPath(hash) }) : undefined;
}

function digestOf(file: SourceFile): string {
  return `sha256:${sha256(readSource(file))}`;
}
