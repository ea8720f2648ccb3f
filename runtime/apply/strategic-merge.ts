// The patch of built-in kinds, which merges some lists by a key and takes directives that start with `$`.
import { getOwn, isObject, setOwn, without, type PlainObject } from "../objects.js";
import { PatchError } from "./patch-error.js";
import type { Shape } from "./shape.js";
import { goJson, goText } from "./values.js";

const ORDER = "$setElementOrder/";
const DELETE_FROM = "$deleteFromPrimitiveList/";

/** Neither value is changed. Throws `PatchError`. */
export function strategicMerge(shape: Shape, target: PlainObject, patch: PlainObject): PlainObject {
  const { $patch: directive, $retainKeys: retained } = patch;
  if (directive === "replace") return without(patch, "$patch");
  if (directive === "delete") return {};
  if (directive !== undefined)
    throw new PatchError(`unknown patch type: ${goText(directive)} in map: ${goText(patch)}`);
  const names = Object.keys(patch).filter((name) => !isDirective(name));
  const merged = retained === undefined ? { ...target } : retain(target, retained, patch);
  for (const name of names) {
    const value = patch[name] === null ? undefined : mergeField(shape, name, getOwn(merged, name), patch[name]);
    if (value === undefined) Reflect.deleteProperty(merged, name);
    else setOwn(merged, name, value);
  }
  for (const [key, items] of Object.entries(patch)) {
    if (!key.startsWith(ORDER) && !key.startsWith(DELETE_FROM)) continue;
    if (!Array.isArray(items)) throw new PatchError(`${key} must be a list`, true);
    const name = key.slice(key.indexOf("/") + 1);
    const [list, stored] = [getOwn(merged, name), getOwn(target, name)];
    if (!Array.isArray(list)) continue;
    const keyOf = keyReader(shape.field(name));
    const named = new Set(items.map(keyOf));
    const changed = key.startsWith(ORDER)
      ? inOrder(list, items, Array.isArray(stored) ? stored : [], keyOf)
      : list.filter((item) => !named.has(keyOf(item)));
    setOwn(merged, name, changed);
  }
  return merged;
}

function isDirective(name: string): boolean {
  return name === "$retainKeys" || name.startsWith(ORDER) || name.startsWith(DELETE_FROM);
}

function retain(target: PlainObject, names: unknown, patch: PlainObject): PlainObject {
  const isKept = (name: string): boolean => Array.isArray(names) && names.includes(name);
  if (Object.keys(patch).some((name) => patch[name] !== null && !isDirective(name) && !isKept(name))) {
    throw new PatchError("invalid patch format of retainKeys", true);
  }
  return Object.fromEntries(Object.entries(target).filter(([name]) => isKept(name)));
}

function mergeField(parent: Shape, name: string, target: unknown, patch: unknown): unknown {
  const shape = parent.field(name);
  const { patchStrategy } = shape.node;
  if (isObject(target) && isObject(patch)) {
    return patchStrategy === "replace" ? patch : strategicMerge(shape, target, patch);
  }
  if (!Array.isArray(target) || !Array.isArray(patch)) return asNew(patch);
  return patchStrategy === "merge" ? mergeItems(shape, target, patch) : patch;
}

/** A part of a patch that has nothing to merge with loses its nulls, and whatever holds a `$patch`. */
function asNew(patch: unknown): unknown {
  if (Array.isArray(patch)) return patch.map(asNew).filter((item) => item !== undefined);
  if (!isObject(patch)) return patch;
  if (Object.hasOwn(patch, "$patch")) return undefined;
  const entries = Object.entries(patch).map(([name, value]): [string, unknown] => [name, asNew(value)]);
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined && value !== null));
}

function mergeItems(shape: Shape, target: unknown[], patch: unknown[]): unknown[] {
  const keyOf = keyReader(shape);
  if (!shape.node.patchMergeKey) return inOrder([...new Set([...target, ...patch])], patch, target, keyOf);
  const marked = (directive: unknown): unknown[] => patch.filter((item) => getOwn(item, "$patch") === directive);
  const [given, deleted] = [marked(undefined), marked("delete")];
  if (marked("replace").length > 0) return given;
  if (given.length + deleted.length < patch.length)
    throw new PatchError("merging lists cannot yet be specified in the patch");
  const gone = new Set(deleted.map(keyOf));
  const kept = target.filter((item) => !gone.has(keyOf(item)));
  const merged = [...kept];
  const positions = positionsOf(kept, keyOf);
  for (const item of given) {
    const position = positions.get(keyOf(item)) ?? merged.length;
    const stored = merged[position];
    positions.set(keyOf(item), position);
    merged[position] = isObject(stored) && isObject(item) ? strategicMerge(shape.item, stored, item) : item;
  }
  return inOrder(merged, given, kept, keyOf);
}

type KeyReader = (item: unknown) => string;

function keyReader({ node: { patchMergeKey } }: Shape): KeyReader {
  if (!patchMergeKey) return goJson;
  return (item) => {
    const key = getOwn(item, patchMergeKey);
    if (key !== undefined) return goJson(key);
    throw new PatchError(`map: ${goText(item)} does not contain declared merge key: ${patchMergeKey}`);
  };
}

/** Where each key first stands. */
function positionsOf(items: unknown[], keyOf: KeyReader): Map<string, number> {
  return new Map(items.map((item, index): [string, number] => [keyOf(item), index]).reverse());
}

/** The items that `order` names come in its order. Another goes ahead of one only if it was stored ahead of it. */
function inOrder(items: unknown[], order: unknown[], stored: unknown[], keyOf: KeyReader): unknown[] {
  const [wanted, before] = [positionsOf(order, keyOf), positionsOf(stored, keyOf)];
  const rank = (positions: Map<string, number>, item: unknown): number => positions.get(keyOf(item)) ?? -1;
  const named = items.filter((item) => wanted.has(keyOf(item))).sort((a, b) => rank(wanted, a) - rank(wanted, b));
  const others = items.filter((item) => !wanted.has(keyOf(item))).sort((a, b) => rank(before, a) - rank(before, b));
  const sorted: unknown[] = [];
  let next = 0;
  for (const item of named) {
    while (next < others.length && rank(before, others[next]) < rank(before, item)) sorted.push(others[next++]);
    sorted.push(item);
  }
  return [...sorted, ...others.slice(next)];
}
