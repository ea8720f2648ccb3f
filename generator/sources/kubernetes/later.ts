// A release that came out after this crd-gen, read from upstream's OpenAPI at its tag.
import { isObject } from "../../../runtime/objects.js";
import { InputError } from "../../base/errors.js";
import { readSource } from "../read.js";
import { NotCachedError } from "../store.js";
import type { OpenOptions, SourceFile } from "../types.js";
import { readUrlIfThere } from "../url.js";
import { addLaterRelease, releaseNamed, UPSTREAM } from "./data.js";
import { deriveRelease, type Swagger } from "./upstream.js";

export async function readLaterRelease(release: string, options: OpenOptions): Promise<void> {
  const url = `${UPSTREAM}/v${release}.0/api/openapi-spec/swagger.json`;
  const file = await (options.readRemote?.(url) ?? cachedOrFetched(url, options));
  const newest = releaseNamed(undefined);
  if (!file) {
    throw new InputError(`Kubernetes ${release} has not been released`, {
      file: url,
      hint: `Nothing is at this address. The newest release that crd-gen ships is ${newest}.`,
    });
  }
  const swagger = parsed(file);
  const facts = swagger && deriveRelease(swagger, newest);
  if (!facts?.kinds.some(({ kind }) => kind === "Pod"))
    throw new InputError(`is not the OpenAPI document of Kubernetes ${release}`, { file: file.name });
  addLaterRelease(release, facts);
}

/** A tag does not move, so a copy in the cache needs no second look. */
async function cachedOrFetched(url: string, options: OpenOptions): Promise<SourceFile | undefined> {
  const cached = await readUrlIfThere(url, { ...options, offline: true }).catch((error: unknown) => {
    if (options.offline || !(error instanceof NotCachedError)) throw error;
  });
  return cached && parsed(cached) ? cached : readUrlIfThere(url, options);
}

function parsed(file: SourceFile): Swagger | undefined {
  const text = new TextDecoder().decode(readSource(file));
  try {
    const document: unknown = JSON.parse(text);
    const isSwagger = isObject(document) && isObject(document["paths"]) && isObject(document["definitions"]);
    return isSwagger ? (document as unknown as Swagger) : undefined;
  } catch {
    return undefined;
  }
}
