import { spend } from "../budget.js";
import { compare, equal } from "../compare.js";
import type { CelPart, CelCompiler, Evaluate } from "../library.js";
import type { Expression } from "../rule.js";
import { duration } from "../time.js";
import { attempt, fail, int, isA, NO_OVERLOAD, read, typeOf, uint } from "../values.js";
import type { Duration, List, Slot, Uint, Value } from "../values.js";
import { zeroOfItems } from "./item-type.js";
import { traversalCost } from "./traversal-cost.js";

/** A pair that has no order, as with NaN, counts as in order. */
function isAfter(left: Slot, right: Slot): boolean {
  return attempt(() => compare(read(left), read(right)), null) === 1;
}

function orderedItems({ items }: List): Value[] {
  return items.map((item) => read(item) ?? fail(NO_OVERLOAD));
}

function isSorted(values: List): boolean {
  return orderedItems(values).every((item, index, items) => index === 0 || !isAfter(items[index - 1] as Slot, item));
}

function extreme(values: List, name: "min" | "max"): Value {
  if (!values.items.length) fail(`${name} called on empty list`);
  return orderedItems(values).reduce((best, item) =>
    (name === "min" ? isAfter(best, item) : isAfter(item, best)) ? item : best,
  );
}

function positionOf({ items }: List, wanted: Value, direction: "indexOf" | "lastIndexOf"): bigint {
  return BigInt(items.map((item) => equal(item, wanted))[direction](true));
}

function add(total: Value, item: Value): Value {
  if (typeOf(total) !== typeOf(item)) fail(NO_OVERLOAD);
  if (typeof item === "bigint") return int((total as bigint) + item);
  if (typeof item === "number") return (total as number) + item;
  if (isA(item, "uint")) return uint((total as Uint).value + item.value);
  return isA(item, "duration") ? duration((total as Duration).value + item.value) : fail(NO_OVERLOAD);
}

/** A macro, because the sum of an empty list takes its type from the expression. */
function sum([target = null]: Expression[], compiler: CelCompiler): Evaluate {
  const evaluate = compiler.compile(target);
  return (frame) => {
    const value = evaluate(frame);
    if (!isA(value, "list")) return fail(NO_OVERLOAD);
    spend(traversalCost(value));
    if (!value.items.length) return zeroOfItems(target, compiler.variables, frame);
    const total = value.items.map(read).reduce(add);
    return ["int", "uint", "double", "duration"].includes(typeOf(total)) ? total : fail(NO_OVERLOAD);
  };
}

/** Kubernetes' own list functions. */
export const celLists: CelPart = {
  celLibrary: {
    functions: {
      "list.isSorted()": { run: isSorted, cost: traversalCost },
      "list.min()": { run: (items: List) => extreme(items, "min"), cost: traversalCost },
      "list.max()": { run: (items: List) => extreme(items, "max"), cost: traversalCost },
      "list.indexOf(any)": {
        run: (items: List, wanted: Value) => positionOf(items, wanted, "indexOf"),
        cost: traversalCost,
      },
      "list.lastIndexOf(any)": {
        run: (items: List, wanted: Value) => positionOf(items, wanted, "lastIndexOf"),
        cost: traversalCost,
      },
    },
    macros: { ".sum/1": { build: sum } },
  },
};
