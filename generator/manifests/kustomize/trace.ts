// kustomize says which file an object came from, but not what changed it since. A field was set by the file that
// has the same value at the same place.

import { basename } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { pointerSteps } from "../../../runtime/apply/json-patch.js";
import { getOwn, isObject } from "../../../runtime/objects.js";
import type { Path } from "../../../runtime/result.js";
import { highestBy } from "../../base/lists.js";
import { leavesOf, pathsMatching, startsWith, textAt, valueAt } from "../../base/values.js";
import type { Document } from "../../documents/index.js";
import { readable } from "../../documents/text.js";
import { isOddEntry, originOf } from "../origins.js";
import type { Repository } from "../repository.js";
import type { FieldOrigin, FieldQuery, Manifest } from "../types.js";
import type { PathEntry } from "./kustomization.js";
import { patchesOf, type KustomizePatch } from "./patches.js";
import { originOfTarget, type KustomizeTarget } from "./target.js";

/** An object as kustomize printed it, and the file that it came from, if that is known. */
export interface BuiltObject {
  document: Document;
  origin: string | undefined;
}

/** How far a path of the built object leads in a source. */
interface Reach {
  path: Path;
  /** How many steps were left. */
  left: number;
  value: unknown;
}

/** The fields that tell a list's items apart, as strategic merge patches use them. */
const ITEM_KEYS = ["mountPath", "devicePath", "containerPort", "name", "port", "ip", "topologyKey", "type"];

/** The fields of a kustomization that set values, and the paths that each can reach. */
const SETTINGS: [RegExp, RegExp][] = [
  [/^(namespace|targetNamespace)$/, /namespace$/],
  [/^(namePrefix|nameSuffix)$/, /name$/i],
  [/^images$/, /image$/],
  [/^replicas$/, /replicas$/],
  [/^(labels|commonLabels)$/, /labels|selector/i],
  [/^commonAnnotations$/, /annotations/],
];

export function traceField(built: BuiltObject, target: KustomizeTarget, field: FieldQuery): FieldOrigin {
  const { path, inner } = field;
  const object = built.document.value;
  const wanted = valueAt(object, path);
  const source = sourceOf(built, target.repository);
  const file = source && inner && generatorFile(target, source, String(path.at(-1)));
  if (file) return { document: file, path: inner };
  const own = source && reach(object, valueAt(source.document.value, source.path), path);
  const ownOrigin = source && own && { document: source.document, path: [...source.path, ...own.path] };
  if (ownOrigin && own.left === 0 && isDeepStrictEqual(own.value, wanted)) return ownOrigin;

  const setting = settingOf(target, path, wanted, own?.left === 0 ? own.value : undefined);
  if (setting) return setting;
  const patched = tracePatches(object, source && valueAt(source.document.value, source.path), patchesOf(target), field);
  if (patched) return patched;
  const isElsewhere =
    wanted !== undefined && typeof wanted !== "object" && (own?.left !== 0 || !mayComeFrom(wanted, own.value));
  const replacing = isElsewhere
    ? target.layers.findLast(({ document }) => getOwn(document?.value, "replacements"))
    : undefined;
  if (replacing?.document) return { document: replacing.document, path: ["replacements"] };
  return ownOrigin ?? originOfTarget(target) ?? { document: built.document, path: [] };
}

/** The patch that made a field of `object` what it is, where it was something else in `source`. */
export function tracePatches(
  object: unknown,
  source: unknown,
  patches: KustomizePatch[],
  { path, isKey = false }: FieldQuery,
): FieldOrigin | undefined {
  const wanted = valueAt(object, path);
  const own = source === undefined ? undefined : reach(object, source, path);
  if (own?.left === 0 && isDeepStrictEqual(own.value, wanted)) return undefined;
  const names = [object, source].map((each) => textAt(each, "metadata", "name"));
  for (const patch of patches.filter((each) => isFor(each, textAt(object, "kind"), names)).reverse()) {
    const found = reachInPatch(object, patch.document.value, path, isKey);
    if (!found) continue;
    const sets =
      found.left === 0 &&
      (wanted === undefined ? found.value === null : typeof wanted === "object" || found.value === wanted);
    // A field is missing from an item or a mapping that the patch brought.
    const brought = wanted === undefined && found.left < (own?.left ?? Infinity) && found.path.length > 0;
    if (sets || brought) return patch.originAt(found.path);
  }
  return undefined;
}

/** The file that a generator took the value of a key from. */
function generatorFile(
  { entries, repository }: KustomizeTarget,
  generator: FieldOrigin,
  key: string,
): Document | undefined {
  const entry = entries.find(({ origin: { document, path }, text, found }) => {
    const isItsFile =
      found === "file" && document === generator.document && startsWith(path, [...generator.path, "files"]);
    return isItsFile && (/^([^=]*)=/.exec(textAt(document.value, ...path))?.[1] ?? basename(text)) === key;
  });
  return entry && readable(repository.documentsAt(entry.path))[0];
}

/** The file of an object whose note of origin is gone, as when a patch has replaced all its annotations. */
export function likelyOrigin({ kind, name }: Manifest, { entries, repository }: KustomizeTarget): string | undefined {
  const likeness = ({ path }: PathEntry): number => {
    const names = readable(repository.documentsAt(path)).map(({ value }) =>
      textAt(value, "kind") === kind ? textAt(value, "metadata", "name") : "",
    );
    return Math.max(0, ...names.map((written) => (name.includes(written) ? written.length : 0)));
  };
  const files = entries.filter((entry) => entry.role === "resource" && entry.found === "file" && likeness(entry) > 0);
  return highestBy(files, likeness)[0]?.path;
}

function mayComeFrom(built: unknown, written: unknown): boolean {
  return typeof built === "string" && typeof written === "string" && built.includes(written);
}

/** The document that an object was read from, or the entry of a generator that made it. */
function sourceOf({ document: { value }, origin }: BuiltObject, repository: Repository): FieldOrigin | undefined {
  const [kind, name] = [textAt(value, "kind"), textAt(value, "metadata", "name")];
  const candidates = readable(origin ? repository.documentsAt(origin) : []).flatMap((document) => {
    const generated = pathsMatching(document.value, `${kind === "Secret" ? "secret" : "configMap"}Generator.*`);
    if (generated.length > 0)
      return generated.map((path) => ({ document, path, name: textAt(document.value, ...path, "name") }));
    return textAt(document.value, "kind") === kind
      ? [{ document, path: [], name: textAt(document.value, "metadata", "name") }]
      : [];
  });
  // A prefix or a suffix leaves the name that was written inside the new one.
  const likeness = (candidate: (typeof candidates)[number]): number =>
    (name.includes(candidate.name) ? 2 * candidate.name.length : 0) +
    Number(textAt(candidate.document.value, "metadata", "namespace") === textAt(value, "metadata", "namespace"));
  const [best] = candidates.sort((a, b) => likeness(b) - likeness(a));
  return best && { document: best.document, path: best.path };
}

function reach(built: unknown, source: unknown, path: Path): Reach {
  const found: Reach = { path: [], left: path.length, value: source };
  for (const step of path) {
    built = getOwn(built, step);
    const key = typeof step === "number" && Array.isArray(found.value) ? indexOf(built, step, found.value) : step;
    if (getOwn(found.value, key) === undefined) break;
    Object.assign(found, { path: [...found.path, key], left: found.left - 1, value: getOwn(found.value, key) });
  }
  return found;
}

/** Patches add and reorder items, so an item is known by its content. -1 when the source lacks it. */
function indexOf(item: unknown, index: number, items: unknown[]): number {
  if (isDeepStrictEqual(items[index], item)) return index;
  const same = items.findIndex((other) => isDeepStrictEqual(other, item));
  const key = ITEM_KEYS.find((name) => getOwn(item, name) !== undefined);
  if (same !== -1 || !isObject(item)) return same;
  if (!key) return index;
  return getOwn(items[index], key) === item[key] ? index : items.findIndex((other) => getOwn(other, key) === item[key]);
}

/** `isNamed` says that the fault is in the field's name, which a JSON patch has in its `path`. */
function reachInPatch(built: unknown, patch: unknown, path: Path, isNamed: boolean): Reach | undefined {
  if (!textAt(patch, "op")) return path.length > 0 ? reach(built, patch, path) : undefined;
  const pointer = pointerSteps(textAt(patch, "path"));
  const agrees = (step: string | number, index: number): boolean =>
    index >= pointer.length || pointer[index] === String(step) || (pointer[index] === "-" && typeof step === "number");
  if (!path.every(agrees)) return undefined;
  const value = getOwn(patch, "value") ?? null;
  if (pointer.length > path.length) return path.length > 1 ? { path: ["path"], left: 0, value: {} } : undefined;
  const inside = reach(valueAt(built, path.slice(0, pointer.length)), value, path.slice(pointer.length));
  return {
    ...inside,
    path: inside.path.length > 0 ? ["value", ...inside.path] : [value === null || isNamed ? "path" : "value"],
  };
}

/** A selector's names are regular expressions, and one that is more than a name is taken to match. */
function isFor({ document, selector }: KustomizePatch, kind: string, names: string[]): boolean {
  const [wantedKind, wantedName] = selector
    ? [textAt(selector, "kind"), textAt(selector, "name")]
    : [textAt(document.value, "kind"), textAt(document.value, "metadata", "name")];
  const isPattern = (text: string): boolean => selector !== undefined && !/^[\w.-]+$/.test(text);
  return (
    (wantedKind === kind || isPattern(wantedKind)) &&
    (names.some((name) => name.includes(wantedName)) || isPattern(wantedName))
  );
}

/** The `namespace`, label, image or the like in a kustomization, or in its installer, that gave a field its value. */
function settingOf(target: KustomizeTarget, path: Path, wanted: unknown, written: unknown): FieldOrigin | undefined {
  const { edit, layers } = target;
  const holders = [
    ...layers.map(({ document }) => ({
      value: document?.value,
      originAt: (at: Path) => document && { document, path: at },
    })),
    {
      value: edit && valueAt(edit.installer.object, edit.settings),
      originAt: (at: Path) => edit && originOf(edit.installer, [...edit.settings, ...at]),
    },
  ];
  const gave = (at: Path, value: unknown): boolean => {
    const [field, key] = [String(at[0]), String(at.at(-1))];
    if (!SETTINGS.some(([name, reaches]) => name.test(field) && reaches.test(path.join(".")))) return false;
    if (isObject(wanted)) return isOddEntry(key, value) && wanted[key] === value && getOwn(written, key) !== value;
    if (field === "images") return key !== "name" && mayComeFrom(wanted, value) && !mayComeFrom(written, value);
    // A well-formed prefix is seldom what is wrong with a name.
    if (/^name(Pre|Suf)fix$/.test(field)) return mayComeFrom(wanted, value) && /[^a-z\d.-]/.test(String(value));
    return value === wanted && (at.length === 1 || field === "replicas" || key === path.at(-1));
  };
  for (const { value, originAt } of holders.toReversed()) {
    for (const [at, leaf] of leavesOf(value)) if (gave(at, leaf)) return originAt(at);
  }
  return undefined;
}
