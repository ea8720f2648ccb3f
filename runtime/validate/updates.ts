// Pairs the nodes of an object with those of the stored one, and forgives the faults that an update leaves alone.
import { fingerprint, getOwn, isObject } from "../objects.js";
import { nodeOf, type SchemaNode } from "../schema.js";
import { schemaOfKey } from "./keywords.js";
import { isUndescribed } from "./reader.js";
import type { RunFinding } from "./run.js";

export type Pair = [node: SchemaNode, value: unknown, old: unknown];

// Both are keyed by the engine's own copies, which live for one call.
const itemsByKey = /* @__PURE__ */ new WeakMap<unknown[], Map<string | undefined, unknown>>();
const verdicts = /* @__PURE__ */ new WeakMap<object, boolean>();

/** A child with its stored counterpart. Fields pair by name and the items of a map list by key; nothing else pairs. */
export function childPair([node, value, old]: Pair, step: string | number): Pair | undefined {
  const child = getOwn(value, step);
  const schema = typeof step === "string" ? schemaOfKey(node, step) : node.items;
  const before =
    typeof step === "string" ? (isObject(old) ? getOwn(old, step) : undefined) : storedItem(node, child, old);
  if (!schema || child === undefined || before === undefined) return undefined;
  const childNode = nodeOf(schema);
  const lacksSchema = isUndescribed(childNode) || node.undeclared?.includes(step as string);
  return lacksSchema ? undefined : [childNode, child, before];
}

/** The item of a stored map list that has the same keys. */
export function storedItem({ listType, mapKeys = [] }: SchemaNode, item: unknown, old: unknown): unknown {
  if (listType !== "map" || !Array.isArray(old)) return undefined;
  const keyOf = (entry: unknown): string | undefined => {
    const values = mapKeys.map((key) => getOwn(entry, key) ?? null);
    return values.some((value) => typeof value === "object") ? undefined : fingerprint(values);
  };
  let index = itemsByKey.get(old);
  if (!index) {
    // Reversed, so that the first of two items with one key wins.
    index = new Map(old.map((entry): [string | undefined, unknown] => [keyOf(entry), entry]).reverse());
    index.delete(undefined);
    itemsByKey.set(old, index);
  }
  return index.get(keyOf(item));
}

/** The keys of an object, or the indexes of a list. */
export function stepsOf(value: unknown): (string | number)[] {
  return Array.isArray(value) ? [...value.keys()] : isObject(value) ? Object.keys(value) : [];
}

/** Equal, and paired throughout. So a map list may be reordered, and an object with a key that has no schema differs. */
export function isUnchanged(pair: Pair): boolean {
  const [node, value, old] = pair;
  if (typeof value !== "object" || value === null) return fingerprint(value) === fingerprint(old);
  let verdict = verdicts.get(value);
  if (verdict === undefined) {
    const steps = stepsOf(value);
    verdict =
      steps.length === 0 || (Array.isArray(value) && node.listType !== "map")
        ? fingerprint(value) === fingerprint(old)
        : steps.length === stepsOf(old).length &&
          steps.every((step) => {
            const child = childPair(pair, step);
            return child !== undefined && isUnchanged(child);
          });
    verdicts.set(value, verdict);
  }
  return verdict;
}

/** Records that a value counts as changed whatever it holds. */
export function markChanged(value: object): void {
  verdicts.set(value, false);
}

/** Whether a fault lies at or below a node that the update leaves unchanged. */
export function isRatcheted(root: Pair, { path, below }: RunFinding): boolean {
  let pair: Pair | undefined = root;
  for (const step of path.slice(0, path.length - below)) {
    pair = childPair(pair, step);
    if (!pair) return false;
    if (isUnchanged(pair)) return true;
  }
  return false;
}
