import { statSync } from "node:fs";
import { relative, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { InputError } from "../../base/errors.js";
import { redact } from "../../sources/location.js";
import type { SourceFile } from "../../sources/types.js";
import type { Document } from "../../documents/index.js";
import { readWholeDocument } from "../../documents/whole.js";
import type { Loader } from "../linking/resources.js";

/** Where a document stands, and how to read those around it. */
export interface Neighbourhood {
  address: string;
  load: Loader;
}

/** A file is parsed once to find what it refers to, and would be again to read its schemas. */
const parsed = new WeakMap<SourceFile["content"], Document>();

export function documentOf(file: SourceFile): Document {
  let document = parsed.get(file.content);
  if (!document) parsed.set(file.content, (document = readWholeDocument(file)));
  return document;
}

/** The files that were gathered for a file. Without any, one on this machine can still read its neighbours. */
export function neighbourhoodOf(file: SourceFile): Neighbourhood {
  const { links } = file;
  const address = links?.address ?? localAddress(file) ?? "input:/";
  const load: Loader = (wanted) => {
    const found = links ? links.files[wanted] : localFile(wanted, file);
    if (found || links || !/^https?:/.test(wanted)) return found && documentOf(found);
    const hint = "Open it with `resolveSources`, which fetches what it refers to.";
    throw new InputError(`refers to ${redact(wanted)}, which has not been fetched`, { file: file.name, hint });
  };
  return { address, load };
}

/** Only a file that is named by its own path is local. The others on disk are copies in the cache. */
export function localAddress({ name, content }: SourceFile): string | undefined {
  return "path" in content && resolve(name) === content.path ? pathToFileURL(content.path).href : undefined;
}

export function localFile(address: string, { source }: SourceFile): SourceFile | undefined {
  if (!address.startsWith("file:///") || /%2f|%00/i.test(address)) return undefined;
  const path = fileURLToPath(address);
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isFile()) return undefined;
  return { name: relative("", path), content: { path }, size: stats.size, explicit: false, source };
}
