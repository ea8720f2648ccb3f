import { getOwn } from "../objects.js";
import { work } from "./budget.js";
import { identify, schemaOfKey } from "./data.js";
import { positionsOf, valueKey } from "./keyed-lists.js";
import { CelError, fail, isA, isNarrow, NO_OVERLOAD, typeOf } from "./values.js";
import type { List, Mapping, Slot, Tagged, Value } from "./values.js";

/** Comparing collections from the object can meet an item that cannot be read. */
export type Equality = boolean | CelError;

/** CEL's `==`. */
export function equalOperands(left: Slot, right: Slot): Equality {
  return left === null || right === null ? left === right : equal(left, right);
}

/** The left side decides how collections are compared. One from the object takes null for an error. */
export function equal(left: Slot, right: Slot): Equality {
  work(typeof left === "string" ? 1 + left.length / 64 : 1);
  if (left instanceof CelError) return left;
  if (right instanceof CelError) return false;
  // The server compares data that has no schema by its raw value, so 1 is not the double 1.0.
  if (isA(left, "untyped") && typeof right !== "object")
    return !Number.isInteger(right) && left.value === identify(right);
  if (typeof left !== "object" || typeof right !== "object" || !left || left.type !== right?.type) {
    const [a, b] = [numberOf(left), numberOf(right)];
    if (a !== undefined && b !== undefined) return compareNumbers(a, b) === 0;
    const isFromObject = (isA(left, "list") || isA(left, "map")) && left.source;
    return isFromObject ? new CelError(NO_OVERLOAD) : left === right;
  }
  if (left.type === "list") return equalLists(left, right as List);
  if (left.type === "map") return equalMappings(left, right as Mapping);
  const other = (right as Partial<Tagged>).value;
  if (left.value === undefined || other === undefined) return left.value === other;
  return equal(left.value, other);
}

/** Whether every comparison holds. Collections from the object report an error, and computed ones overlook it. */
function everyEqual<T>(items: T[], isStrict: boolean, test: (item: T, index: number) => Equality): Equality {
  for (const [index, item] of items.entries()) {
    const result = test(item, index);
    if (isStrict ? result !== true : result === false) return result;
  }
  return true;
}

function equalLists({ items, source }: List, right: List): Equality {
  if (items.length !== right.items.length) return false;
  if (!source?.schema.listType) {
    return everyEqual(items, Boolean(source), (item, index) =>
      (source ? equal : equalOperands)(item, right.items[index] as Slot),
    );
  }
  const positions = positionsOf(source);
  return everyEqual(right.items, true, (item) => {
    const position = positions.get(valueKey(item, source.schema));
    return position !== undefined && (source.schema.listType === "set" || equal(items[position] as Slot, item));
  });
}

function equalMappings(left: Mapping, right: Mapping): Equality {
  if (left.size !== right.size) return false;
  const sameEntry = (key: Value): Equality => {
    const [mine, theirs] = [left.find(key), right.find(key)];
    return mine === undefined || theirs === undefined
      ? mine === theirs
      : (left.source ? equal : equalOperands)(mine, theirs);
  };
  if (!left.source) return everyEqual(left.keys(), false, sameEntry);
  const { data, schema } = left.source;
  return everyEqual(Object.keys(data), true, (key) => {
    if (schemaOfKey(schema, key)) return sameEntry(key);
    // A field without a schema counts only when both sides have it.
    const other = getOwn(right.source?.data, key);
    return other === undefined || identify(data[key]) === identify(other);
  });
}

/** CEL's `in`, for lists. */
export function contains({ items, source }: List, wanted: Value): boolean {
  let error: CelError | undefined;
  for (const item of items) {
    const result = source ? equal(item, wanted) : equal(wanted, item);
    if (result === true) return true;
    if (result && source) error ??= result;
  }
  return error ? fail(error.message) : false;
}

function numberOf(value: Value): number | bigint | undefined {
  return typeof value === "number" || typeof value === "bigint" ? value : isA(value, "uint") ? value.value : undefined;
}

export function order<T>(left: T, right: T): number {
  return left < right ? -1 : left > right ? 1 : left === right ? 0 : NaN;
}

/** Beside a double, an integer is rounded to one. */
function compareNumbers(left: number | bigint, right: number | bigint): number {
  return typeof left === typeof right ? order(left, right) : order(Number(left), Number(right));
}

/** By code point. JavaScript's own order puts U+FFFF after the emoji. */
function compareStrings(left: string, right: string): number {
  if (isNarrow(left) && isNarrow(right)) return order(left, right);
  let index = 0;
  while (index < left.length && left[index] === right[index]) index++;
  work(index);
  return order(left.codePointAt(index) ?? -1, right.codePointAt(index) ?? -1);
}

/** Negative, zero or positive. Fails for values that have no order between them. */
export function compare(left: Value, right: Value): number {
  const [a, b] = [numberOf(left), numberOf(right)];
  if (a !== undefined && b !== undefined) {
    const result = compareNumbers(a, b);
    return Number.isNaN(result) ? fail("NaN values cannot be ordered") : result;
  }
  const type = typeOf(left);
  if (type !== typeOf(right)) fail(NO_OVERLOAD);
  if (type === "string") return compareStrings(left as string, right as string);
  if (type === "bool") return order(left, right);
  if (!["bytes", "duration", "timestamp"].includes(type)) fail(NO_OVERLOAD);
  return order((left as Tagged).value, (right as Tagged).value);
}
