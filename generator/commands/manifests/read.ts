import { getOwn, isObject } from "../../../runtime/objects.js";
import { InputError } from "../../base/errors.js";
import { streamDocuments, type Document } from "../../parser/documents/index.js";
import type { SourceFile } from "../../sources/types.js";
import { isKustomization, patchFiles } from "./kustomize.js";

/** A document that is meant as a Kubernetes object. What it lacks, or gives as other than a string, is empty. */
export interface Manifest {
  document: Document;
  object: Record<string, unknown>;
  apiVersion: string;
  kind: string;
  name: string;
  namespace: string;
}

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

/** One that lacks only its kind, or its apiVersion, is a faulty manifest and not some other file. */
function resemblesManifest(value: unknown): boolean {
  const has = (key: string): boolean => getOwn(value, key) !== undefined;
  return has("apiVersion") ? has("kind") || has("metadata") : has("metadata") && (has("kind") || has("spec"));
}

function manifestOf(document: Document): Manifest | InputError {
  const object = document.value;
  if (!isObject(object)) {
    return new InputError(`expected a Kubernetes object, but found a ${typeof object}`, {
      file: document.file,
      ...document.locate([]),
      hint: "A manifest is a mapping with apiVersion, kind and metadata. Each colon needs a space after it.",
    });
  }
  const { apiVersion, kind, metadata } = object;
  return {
    document,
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
