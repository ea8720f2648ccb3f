import { getOwn, isObject } from "../../runtime/objects.js";
import { InputError } from "../base/errors.js";
import { streamDocuments, type Document } from "../documents/index.js";
import type { SourceFile } from "../sources/types.js";
import { readText } from "../sources/text.js";
import { isKustomization, patchFiles } from "./kustomize/files.js";
import type { Manifest } from "./types.js";

/**
 * The manifests of some files, one at a time, with an error in the place of whatever cannot be read.
 *
 * Folders also hold kustomizations, their patches, Helm values and the like. `onSkip` hears of each such document.
 */
export function* readManifests(
  files: SourceFile[],
  onSkip: (what: string) => void = () => {},
): Generator<Manifest | InputError, void> {
  const isPatch = patchFiles(files);
  for (const file of files) {
    if (!file.explicit && isPatch(file)) {
      onSkip("kustomize patch");
      continue;
    }
    for (const document of streamDocuments(file, { strict: true })) {
      if (document instanceof InputError) yield document;
      else if (isKustomization(document)) onSkip("kustomization");
      else if (!file.explicit && !resemblesManifest(document.value)) onSkip("not a manifest");
      else yield manifestOf(document);
    }
  }
}

export function groupOf(apiVersion: string): string {
  return apiVersion.slice(0, Math.max(apiVersion.indexOf("/"), 0));
}

/** One that lacks only its kind or its apiVersion, or writes `Kind`, is a faulty manifest and not some other file. */
function resemblesManifest(value: unknown): boolean {
  const keys = isObject(value) ? Object.keys(value).map((key) => key.toLowerCase()) : [];
  const has = (key: string): boolean => keys.includes(key);
  return has("apiversion")
    ? has("kind") || has("metadata")
    : getOwn(value, "metadata") !== undefined && (has("kind") || has("spec"));
}

/** Whether a file has any of some words. Searching is many times faster than parsing. */
export function mentions(file: SourceFile, ...words: string[]): boolean {
  const overlap = Math.max(...words.map((word) => word.length));
  let tail = "";
  try {
    for (const chunk of readText(file)) {
      const seam = tail + chunk.slice(0, overlap);
      if (words.some((word) => chunk.includes(word) || seam.includes(word))) return true;
      tail = chunk.slice(-overlap);
    }
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
  }
  return false;
}

export function manifestOf(document: Document): Manifest | InputError {
  const object = document.value;
  if (!isObject(object)) {
    return new InputError(`expected a Kubernetes object, but found a ${typeof object}`, {
      file: document.file,
      ...document.locate([]),
      hint: "A manifest is a mapping with apiVersion, kind and metadata. Each colon needs a space after it.",
    });
  }
  return withObject({ document }, object);
}

/** A manifest with another object in the place of its own. */
export function withObject(manifest: Pick<Manifest, "document">, object: Record<string, unknown>): Manifest {
  const { apiVersion, kind, metadata } = object;
  return {
    ...manifest,
    object,
    apiVersion: textOf(apiVersion),
    kind: textOf(kind),
    name: textOf(getOwn(metadata, "name")),
    namespace: textOf(getOwn(metadata, "namespace")),
  };
}

function textOf(value: unknown): string {
  return typeof value === "string" ? value : "";
}
