// Lists from the object, which the server joins and compares through their data rather than their CEL values.
import { getOwn, isObject } from "../objects.js";
import type { SchemaNode } from "../schema.js";
import { work } from "./budget.js";
import { fromArray, identify } from "./data.js";
import { escapeName } from "./syntax.js";
import { CelError, FatalError, isA, list, type List, type ListSource, type Slot } from "./values.js";

/** Undefined for a value with no form as data, such as a timestamp. No schema can read that back. */
function toData(value: Slot): unknown {
  if (typeof value !== "object") return value;
  if (value === null || value instanceof CelError) return undefined;
  return value.type === "list" || value.type === "map" ? value.source?.data : undefined;
}

/** What identifies an item of a set or a map list. */
function dataKey(item: unknown, { listType, mapKeys = [] }: SchemaNode): string {
  if (listType === "set") {
    if (typeof item === "object" && item)
      throw new FatalError("the server cannot compare or join sets of objects or lists");
    return identify(item);
  }
  // The server looks keys up by their escaped names, so one such as `namespace` always reads as missing.
  return isObject(item) ? identify(mapKeys.map((key) => getOwn(item, escapeName(key)) ?? null)) : "";
}

/** The same for a CEL value. Neither the double 1.0 nor a timestamp matches the data that it came from. */
export function valueKey(item: Slot, schema: SchemaNode): string {
  if (typeof item === "number" && Number.isInteger(item)) return `${String(item)}.0`;
  const isTime = !(item instanceof CelError) && (isA(item, "timestamp") || isA(item, "duration"));
  return isTime ? `time ${String(item.value)}` : dataKey(toData(item), schema);
}

/** Where each key of a set or a map list is. */
export function positionsOf(source: ListSource): Map<string, number> {
  return (source.positions ??= new Map(source.data.map((item, index) => [dataKey(item, source.schema), index])));
}

/** A set as it is when newly read from the object, without what `concatenate` left in it. */
export function afresh<T extends Slot | undefined>(value: T): T {
  const source = (value as List | null | undefined)?.source;
  if (source?.schema.listType !== "set") return value;
  return { ...(value as List), source: { data: source.data, schema: source.schema } } as T;
}

/** CEL's `+`. A set gains the items it lacks, and a map list also takes the newer item for each key. */
export function concatenate({ items, source }: List, right: List): List {
  work(4 * (items.length + right.items.length));
  if (!source) return items.length ? list(items.concat(right.items)) : right;
  const { data, schema } = source;
  if (!schema.listType) return fromArray({ data: data.concat(right.items.map(toData)), schema });

  const joined = [...data];
  const positions = positionsOf(source);
  for (const item of right.items) {
    const key = valueKey(item, schema);
    const position = positions.get(key);
    if (position === undefined) {
      // The server marks the item as a member of the left set too, so a second `self + x` leaves it out.
      if (schema.listType === "set") positions.set(key, 0);
      joined.push(toData(item));
    } else if (schema.listType === "map") {
      joined[position] = toData(item);
    }
  }
  return fromArray({ data: joined, schema, positions: schema.listType === "set" ? new Map(positions) : undefined });
}
