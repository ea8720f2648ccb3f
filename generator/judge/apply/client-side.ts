// `kubectl apply` without `--server-side`, which patches in the manifest and removes what only its last one gave.
import { applyMergePatch } from "../../../runtime/apply/merge-patch.js";
import type { Shape } from "../../../runtime/apply/shape.js";
import { strategicMerge } from "../../../runtime/apply/strategic-merge.js";
import { goJson } from "../../../runtime/apply/values.js";
import { getOwn, isObject, type PlainObject } from "../../../runtime/objects.js";
import { listAt, mapAt } from "../../base/values.js";

/** These have the patch strategy `retainKeys`: they hold one of several choices, so they keep only what is given. */
const UNIONS = ["strategy", "volumes", "resourceClaims"];

export interface ThreeWays {
  /** The manifest that was applied before, if the object records one. */
  last: unknown;
  live: unknown;
  config: unknown;
}

/** Throws `PatchError` if an item lacks the key that it is merged by. */
export function mergeOnClient(shape: Shape, sides: ThreeWays, isBuiltin: boolean): PlainObject {
  const patch = patchOf(isBuiltin ? shape : undefined, sides, false);
  return isBuiltin ? strategicMerge(shape, mapAt(sides.live), patch) : mapAt(applyMergePatch(sides.live, patch));
}

/** A strategic merge patch or, with no shape, a JSON merge patch. */
function patchOf(shape: Shape | undefined, { last, live, config }: ThreeWays, isUnion: boolean): PlainObject {
  const given = mapAt(config);
  const entries = Object.keys(mapAt(last)).map((name): [string, unknown] => [name, null]);
  for (const [name, value] of Object.entries(given)) {
    const field = shape?.field(name);
    const sides = { last: getOwn(last, name), live: getOwn(live, name), config: value };
    const strategy = field?.node.patchStrategy;
    if (isObject(value) && isObject(sides.live) && strategy !== "replace") {
      entries.push([name, patchOf(field, sides, field !== undefined && UNIONS.includes(name))]);
    } else if (field && strategy === "merge" && Array.isArray(value) && Array.isArray(sides.live)) {
      entries.push(...listEntries(name, field, sides));
    } else entries.push([name, value]);
  }
  const retained = Object.keys(given).filter((name) => given[name] !== null);
  if (isUnion && retained.length > 0) entries.push(["$retainKeys", retained]);
  return Object.fromEntries(entries);
}

function listEntries(name: string, shape: Shape, sides: ThreeWays): [string, unknown][] {
  const { patchMergeKey } = shape.node;
  const keyOf = (item: unknown): string => goJson((patchMergeKey ? getOwn(item, patchMergeKey) : item) ?? null);
  const byKey = (list: unknown): Map<string, unknown> => new Map(listAt(list).map((item) => [keyOf(item), item]));
  const [last, live, config] = [byKey(sides.last), byKey(sides.live), byKey(sides.config)];
  const dropped = [...last].filter(([key]) => !config.has(key)).map(([, item]) => item);
  if (!patchMergeKey) {
    return [
      [name, sides.config],
      [`$deleteFromPrimitiveList/${name}`, dropped],
    ];
  }
  const items = listAt(sides.config).map((item) => {
    const key = keyOf(item);
    if (!live.has(key)) return item;
    return patchOf(shape.item, { last: last.get(key), live: live.get(key), config: item }, UNIONS.includes(name));
  });
  return [[name, [...items, ...dropped.map((item) => ({ ...mapAt(item), $patch: "delete" }))]]];
}
