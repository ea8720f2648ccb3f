import { dirname, join, normalize } from "node:path";
import { getOwn, isObject } from "../../../runtime/objects.js";
import { InputError } from "../../base/errors.js";
import { streamDocuments, type Document } from "../../documents/index.js";
import type { SourceFile } from "../../sources/types.js";

export const KUSTOMIZATION_FILE = /(?:^|[/\\])(?:kustomization\.ya?ml|Kustomization)$/;
const PATCH_LISTS = ["patches", "patchesStrategicMerge", "patchesJson6902"];

/** Flux has a kind called Kustomization too, and that one is a manifest. */
export function isKustomization({ value, file }: Document): boolean {
  const apiVersion = getOwn(value, "apiVersion");
  if (typeof apiVersion === "string") return apiVersion.startsWith("kustomize.config.k8s.io/");
  return KUSTOMIZATION_FILE.test(file);
}

/** Tells the files that a kustomization lists as patches. They hold parts of objects, which are not valid alone. */
export function patchFiles(files: SourceFile[]): (file: SourceFile) => boolean {
  const names = new Set<string>();
  for (const file of files.filter(({ name }) => KUSTOMIZATION_FILE.test(name))) {
    for (const document of streamDocuments(file)) {
      if (document instanceof InputError) continue;
      for (const patch of PATCH_LISTS.flatMap((key) => getOwn(document.value, key))) {
        const path = typeof patch === "string" ? patch : getOwn(patch, "path");
        if (typeof path === "string") names.add(join(dirname(file.name), path));
      }
    }
  }
  return (file) => names.size > 0 && names.has(normalize(file.name));
}

/** The annotation in which kustomize, when asked, says which file an object came from. */
export const ORIGIN_NOTE = "config.kubernetes.io/origin";

export function withoutOriginNote(object: Record<string, unknown>): Record<string, unknown> {
  const metadata = getOwn(object, "metadata");
  const annotations = getOwn(metadata, "annotations");
  if (!isObject(metadata) || !isObject(annotations) || !(ORIGIN_NOTE in annotations)) return object;
  delete annotations[ORIGIN_NOTE];
  if (Object.keys(annotations).length === 0) delete metadata["annotations"];
  return object;
}
