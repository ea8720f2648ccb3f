import { spend, work } from "../budget.js";
import { compare, equal } from "../compare.js";
import { APPEND_COST, collect } from "../comprehensions.js";
import type { Bodies, CelPart, Loop } from "../library.js";
import { CelError, fail, isA, list, read, sizeOf, typeOf, type List, type Slot, type Value } from "../values.js";

/** One call, and one new list. */
const BASE_COST = 11;
const ORDERED_TYPES = ["int", "uint", "double", "bool", "string", "bytes", "duration", "timestamp"];

function slice({ items }: List, start: bigint, end: bigint): List {
  const call = `cannot slice(${String(start)}, ${String(end)})`;
  if (start < 0 || end < 0) fail(`${call}, negative indexes not supported`);
  if (start > end) fail(`${call}, start index must be less than or equal to end index`);
  if (end > items.length) fail(`${call}, list is length ${String(items.length)}`);
  return list(items.slice(Number(start), Number(end)));
}

function flatten({ items }: List, depth = BigInt(1)): List {
  if (depth < 0) fail("level must be non-negative");
  work(4 * items.length);
  const isNested = (item: Slot): item is List => depth > 0 && !(item instanceof CelError) && isA(item, "list");
  return list(items.flatMap((item) => (isNested(item) ? flatten(item, depth - BigInt(1)).items : [item])));
}

function range(length: bigint): List {
  const count = Math.max(0, Number(length));
  spend(BASE_COST + count);
  return list(Array.from({ length: count }, (_, index) => BigInt(index)));
}

function distinct({ items }: List): List {
  spend(pairwiseCost(items));
  const kept: Slot[] = [];
  for (const item of items) if (!kept.some((other) => equal(item, other) === true)) kept.push(item);
  return list(kept);
}

function sortByKeys(items: Slot[], keys: Value[]): List {
  spend(pairwiseCost(keys));
  const types = [...new Set(keys.map(typeOf))];
  if (types.length > 1) fail("list elements must have the same type");
  if (!types.every((type) => ORDERED_TYPES.includes(type))) fail("list elements must be comparable");
  const keyed = keys.map((key, index) => ({ key, item: items[index] as Slot }));
  return list(keyed.sort((left, right) => compare(left.key, right.key)).map(({ item }) => item));
}

function sortBy(loop: Loop, [key]: Bodies): List {
  return sortByKeys(loop.keys, collect(loop, undefined, APPEND_COST, key));
}

/** The price of comparing every item with every other. */
function pairwiseCost(items: Slot[]): number {
  return BASE_COST + Math.floor(items.length ** 2 * (typeof items[0] === "string" ? 2.1 : 2));
}

function resultCost(...argsAndResult: Value[]): number {
  return BASE_COST + sizeOf(argsAndResult.at(-1) as Value);
}

function flattenCost({ items }: List, depth: Value): number {
  return BASE_COST + items.length * (typeof depth === "bigint" ? Math.max(0, Number(depth)) : 1);
}

/** These charge before they run, as their price is what keeps them small. */
function prepaid(): number {
  return 0;
}

export const celExtendedLists: CelPart = {
  celLibrary: {
    functions: {
      "list.slice(int, int)": { run: slice, cost: resultCost },
      "list.flatten()": { run: flatten, cost: flattenCost },
      "list.flatten(int)": { run: flatten, cost: flattenCost },
      "list.reverse()": { run: ({ items }: List) => list([...items].reverse()), cost: resultCost },
      // No 1.34 server has this one. It shares a name with the last, so without it a newer rule would fail, not warn.
      "string.reverse()": { run: (text: string) => Array.from(text).reverse().join(""), cost: resultCost },
      "list.distinct()": { run: distinct, cost: prepaid },
      "list.sort()": { run: ({ items }: List) => sortByKeys(items, items.map(read)), cost: prepaid },
      "lists.range(int)": { run: range, cost: prepaid },
    },
    macros: { ".sortBy/3": { variables: 1, loop: sortBy } },
  },
};
