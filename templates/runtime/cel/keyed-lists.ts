import { getOwn, isObject } from "../objects.js";
import type { SchemaNode } from "../schema.js";
import { work } from "./budget.js";
import { identify, fromArray } from "./data.js";
import { escapeName } from "./syntax.js";
import { CelError, fail, list, type List, type Slot } from "./values.js";

/** What a value becomes when it has no form as data. It equals nothing, and no schema can read it. */
const FOREIGN = undefined;

function toData(value: Slot): unknown {
  if (typeof value !== "object") return value;
  if (value === null || value instanceof CelError) return FOREIGN;
  return value.type === "list" || value.type === "map" ? value.source?.data : FOREIGN;
}

/** What identifies an item of a set or a map list, as it stands in the object. */
export function itemKey(item: unknown, { listType, mapKeys = [] }: SchemaNode): string {
  if (listType === "set") {
    return typeof item === "object" && item
      ? fail("internal error: a set of objects or lists has no keys")
      : identify(item);
  }
  // The server looks keys up by their escaped names, so one such as `namespace` always reads as missing.
  return isObject(item) ? identify(mapKeys.map((key) => getOwn(item, escapeName(key)) ?? null)) : "";
}

/** The same for an item that is already a CEL value. There, the double 1.0 does not match the 1 of the object. */
export function valueKey(item: Slot, schema: SchemaNode): string {
  return typeof item === "number" && Number.isInteger(item) ? `${item}.0` : itemKey(toData(item), schema);
}

/** CEL's `+`. A set gains the items it lacks, and a map list also takes the newer item for each key. */
export function concatenate(left: List, right: List): List {
  work(4 * (left.items.length + right.items.length));
  if (!left.source) return left.items.length ? list(left.items.concat(right.items)) : right;
  const { data, schema } = left.source;
  if (!schema.listType) return fromArray(data.concat(right.items.map(toData)), schema);

  const joined = [...data];
  const positions = new Map(data.map((item, index) => [itemKey(item, schema), index]));
  for (const item of right.items) {
    const key = valueKey(item, schema);
    const position = positions.get(key) ?? joined.length;
    if (schema.listType === "set") positions.set(key, position);
    joined[position] = toData(item);
  }
  return fromArray(joined, schema);
}
