import { getOwn } from "../../../runtime/objects.js";
import type { Path } from "../../../runtime/result.js";
import { cached } from "../../base/lists.js";
import { listAt, textAt, valueAt } from "../../base/values.js";
import type { Document } from "../../documents/index.js";
import { documentsIn, readable } from "../../documents/text.js";
import { blockAt, originOf } from "../origins.js";
import type { Repository } from "../repository.js";
import type { FieldOrigin, Manifest } from "../types.js";
import { fieldsMatching, pluginEntriesOf, type Kustomization, type PathEntry } from "./kustomization.js";
import type { KustomizeTarget } from "./target.js";

/** A strategic merge patch, or one operation of a JSON patch. */
export interface KustomizePatch {
  document: Document;
  /** Its `target`, without which it is for the object of its own kind and name. */
  selector: unknown;
  originAt(path: Path): FieldOrigin;
}

const known = new WeakMap<KustomizeTarget, KustomizePatch[]>();

/** The patches of a build, in the order in which they apply. */
export function patchesOf(target: KustomizeTarget): KustomizePatch[] {
  const { layers, edit, repository } = target;
  return cached(known, target, () => [
    ...layers.flatMap((layer) => [...listedIn(layer, repository), ...ofTransformers(layer, repository)]),
    ...(edit ? patchesIn(edit.installer, edit.settings) : []),
  ]);
}

/** Those that an installer lists under the `patches` of some settings. */
export function patchesIn(installer: Manifest, settings: Path): KustomizePatch[] {
  return listAt(installer.object, ...settings, "patches").flatMap((item, index) =>
    inline(
      originOf(installer, [...settings, "patches", index, "patch"]),
      textAt(item, "patch"),
      getOwn(item, "target"),
    ),
  );
}

function listedIn({ document, entries }: Kustomization, repository: Repository): KustomizePatch[] {
  return fieldsMatching(document?.value, "patchesStrategicMerge.* patches.* patchesJson6902.*").flatMap((path) => {
    const item = valueAt(document?.value, path);
    const selector = getOwn(item, "target");
    const file = entries.find(({ origin }) => origin.path[0] === path[0] && origin.path[1] === path[1]);
    if (file) return inFile(file, selector, repository);
    const at = typeof item === "string" ? path : [...path, "patch"];
    return document ? inline({ document, path: at }, textAt(document.value, ...at), selector) : [];
  });
}

function ofTransformers(layer: Kustomization, repository: Repository): KustomizePatch[] {
  return pluginEntriesOf(layer, repository)
    .filter(({ role }) => role === "patch")
    .flatMap((file) => inFile(file, getOwn(file.origin.document.value, "target"), repository));
}

function inFile({ found, path }: PathEntry, selector: unknown, repository: Repository): KustomizePatch[] {
  return found === "file" ? readable(repository.documentsAt(path)).map((patch) => written(patch, selector)) : [];
}

function written(document: Document, selector: unknown): KustomizePatch {
  return { document, selector, originAt: (path) => ({ document, path }) };
}

function inline(origin: FieldOrigin, text: string, selector: unknown): KustomizePatch[] {
  const inPlace = origin.position ? [] : blockAt(origin);
  if (inPlace.length > 0) return inPlace.map((document) => written(document, selector));
  return readable(documentsIn(text, origin.document.file)).map((document) => ({
    document,
    selector,
    originAt: () => origin,
  }));
}
