import { fingerprint, getOwn, isObject } from "../../objects.js";
import type { SchemaNode } from "../../schema.js";
import type { Check, Part } from "../part.js";
import type { Compiler } from "../reader.js";
import { repeats } from "./bounds.js";

/** `x-kubernetes-list-type`: no two items of a set are equal, and no two of a map have the same keys. */
export const listTypes: Part = { check: listTypeCheck };

function listTypeCheck({ listType, mapKeys = [] }: SchemaNode, { flavor }: Compiler): Check | undefined {
  // For a built-in kind the list type only guides merging: a Pod may well name one variable twice.
  if (!listType || flavor === "builtin") return undefined;
  // The server takes a null item for one that has none of the keys.
  const keyOf = (item: unknown): string | undefined =>
    item === null || isObject(item) ? fingerprint(mapKeys.map((key) => getOwn(item, key))) : undefined;
  const problem = listType === "set" ? "repeats" : `has the same ${mapKeys.join(" and ")} as`;
  return (value, run) => {
    if (!Array.isArray(value)) return true;
    const stray = listType === "map" ? value.findIndex((item) => item !== null && !isObject(item)) : -1;
    if (stray >= 0)
      run?.report("lists", "Invalid", `must be an object, as the list is keyed by ${mapKeys.join(" and ")}`, stray);
    const found = value.length > 1 ? repeats(value.map(listType === "set" ? fingerprint : keyOf)) : [];
    for (const [index, first] of found) run?.report("lists", "Duplicate", `${problem} item ${String(first)}`, index);
    return stray < 0 && found.length === 0;
  };
}
