import { getOwn } from "../../../runtime/objects.js";
import type { Path } from "../../../runtime/result.js";
import type { Document } from "../../documents/index.js";
import type { Entry, Kustomization, Repository } from "../repository.js";
import { documentsIn, readable } from "../../documents/text.js";
import { pathsMatching, textAt, valueAt } from "../../base/values.js";
import { originOf } from "../origins.js";
import type { FieldOrigin } from "../types.js";
import { pluginEntriesOf } from "./plugins.js";
import type { Target } from "./target.js";

/** A strategic merge patch, or one operation of a JSON patch. */
export interface Patch {
  document: Document;
  /** Its `target`, without which it is for the object of its own kind and name. */
  selector: unknown;
  spotAt(path: Path): FieldOrigin;
}

const PATCH_FIELDS = ["patchesStrategicMerge.*", "patches.*", "patchesJson6902.*"];
const known = new WeakMap<Target, Patch[]>();

/** The patches of a build, in the order in which they apply. */
export function patchesOf(target: Target, repository: Repository): Patch[] {
  const { layers, flux } = target;
  const patches = known.get(target) ?? [
    ...layers.flatMap((layer) => [...listedIn(layer, repository), ...ofTransformers(layer, repository)]),
    ...pathsMatching(flux?.object, "spec.patches.*").flatMap((path) => {
      const item = valueAt(flux?.object, path);
      return flux ? inline(originOf(flux, [...path, "patch"]), textAt(item, "patch"), getOwn(item, "target")) : [];
    }),
  ];
  known.set(target, patches);
  return patches;
}

function listedIn({ document, entries }: Kustomization, repository: Repository): Patch[] {
  return PATCH_FIELDS.flatMap((field) => pathsMatching(document?.value, field)).flatMap((path) => {
    const item = valueAt(document?.value, path);
    const selector = getOwn(item, "target");
    const file = entries.find(({ spot }) => spot.path[0] === path[0] && spot.path[1] === path[1]);
    if (file) return inFile(file, selector, repository);
    const at = typeof item === "string" ? path : [...path, "patch"];
    return document ? inline({ document, path: at }, textAt(document.value, ...at), selector) : [];
  });
}

function ofTransformers(layer: Kustomization, repository: Repository): Patch[] {
  return pluginEntriesOf(layer, repository)
    .filter(({ role }) => role === "patch")
    .flatMap((file) => inFile(file, getOwn(file.spot.document.value, "target"), repository));
}

function inFile({ found, path }: Entry, selector: unknown, repository: Repository): Patch[] {
  return found === "file" ? readable(repository.documentsAt(path)).map((patch) => written(patch, selector)) : [];
}

function written(document: Document, selector: unknown): Patch {
  return { document, selector, spotAt: (path) => ({ document, path }) };
}

/** A patch in a block of text is read where it stands, so that its lines are the file's. */
function inline(spot: FieldOrigin, text: string, selector: unknown): Patch[] {
  const outline = spot.document.outline();
  const { place, exact } = outline.find([...spot.document.prefix, ...spot.path]);
  const { start = 0, end = 0 } = (exact && place.scalar) || {};
  const { line } = outline.position(start);
  const isBlock = line > outline.position(place.start).line && !/^["']/.test(outline.source.text.charAt(start));
  const inPlace = isBlock
    ? readable(documentsIn("\n".repeat(line - 1) + outline.source.text.slice(start, end), spot.document.file))
    : [];
  if (inPlace.length > 0) return inPlace.map((document) => written(document, selector));
  return readable(documentsIn(text, spot.document.file)).map((document) => ({
    document,
    selector,
    spotAt: () => spot,
  }));
}
