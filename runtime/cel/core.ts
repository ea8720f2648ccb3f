import { scanCost, spend } from "./budget.js";
import { compare, contains, equalOperands } from "./compare.js";
import { all, APPEND_COST, collect, exists, existsOne, transformList } from "./comprehensions.js";
import { concatenate } from "./keyed-lists.js";
import type { CelLibrary, CelCompiler, Evaluate } from "./library.js";
import { isConstant } from "./literals.js";
import type { Expression } from "./rule.js";
import { duration, timestamp } from "./time.js";
import { fail, int, isA, list, NO_OVERLOAD, read, sizeOf, uint } from "./values.js";
import type { Bytes, Duration, CelTimestamp, Uint, Value } from "./values.js";

/** The price of a call that reads its first argument once. */
export function firstArgumentCost(value: Value): number {
  return scanCost(sizeOf(value));
}

function comparisonCost(left: Value, right: Value): number {
  return scanCost(Math.min(sizeOf(left), sizeOf(right)));
}

function concatenationCost(left: Value, right: Value): number {
  return scanCost(sizeOf(left) + sizeOf(right));
}

function divide(left: bigint, right: bigint): bigint {
  return right ? left / right : fail("division by zero");
}

function remainder(left: bigint, right: bigint): bigint {
  return right ? left % right : fail("modulus by zero");
}

function size(value: Value): bigint {
  const hasSize = typeof value === "string" || isA(value, "list") || isA(value, "map") || isA(value, "bytes");
  return hasSize ? BigInt(sizeOf(value)) : fail(NO_OVERLOAD);
}

/** A constant list is searched for free, and an empty one without even evaluating the item. */
function membership([item, container]: Expression[], compiler: CelCompiler): Evaluate {
  const isFixed = Array.isArray(container) && container[0] === "@list" && isConstant(container);
  if (isFixed && container.length === 1) return () => false;
  const [evaluateItem, evaluateContainer] = [compiler.compile(item), compiler.compile(container)];
  return (frame) => {
    const wanted = evaluateItem(frame);
    const range = evaluateContainer(frame);
    if (!isFixed) spend(isA(range, "list") ? range.items.length : 1);
    if (isA(range, "list")) return contains(range, wanted);
    return isA(range, "map") ? read(range.find(wanted)) !== undefined : fail(NO_OVERLOAD);
  };
}

/** Operators, and what nearly every rule uses. Time is here because a schema's formats bring it in without a call. */
export const CORE: CelLibrary = {
  functions: {
    "!(bool)": (value: boolean) => !value,
    "==(any, any)": { run: (left: Value, right: Value) => read(equalOperands(left, right)), cost: comparisonCost },
    "!=(any, any)": { run: (left: Value, right: Value) => equalOperands(left, right) !== true, cost: comparisonCost },
    "<(any, any)": { run: (left: Value, right: Value) => compare(left, right) < 0, cost: comparisonCost },
    "<=(any, any)": { run: (left: Value, right: Value) => compare(left, right) <= 0, cost: comparisonCost },
    ">(any, any)": { run: (left: Value, right: Value) => compare(left, right) > 0, cost: comparisonCost },
    ">=(any, any)": { run: (left: Value, right: Value) => compare(left, right) >= 0, cost: comparisonCost },

    "-(int)": (value: bigint) => int(-value),
    "+(int, int)": (left: bigint, right: bigint) => int(left + right),
    "-(int, int)": (left: bigint, right: bigint) => int(left - right),
    "*(int, int)": (left: bigint, right: bigint) => int(left * right),
    "/(int, int)": (left: bigint, right: bigint) => int(divide(left, right)),
    // The remainder overflows wherever the quotient does.
    "%(int, int)": (left: bigint, right: bigint) =>
      right === BigInt(-1) ? int(-left) * BigInt(0) : remainder(left, right),

    "+(uint, uint)": (left: Uint, right: Uint) => uint(left.value + right.value),
    "-(uint, uint)": (left: Uint, right: Uint) => uint(left.value - right.value),
    "*(uint, uint)": (left: Uint, right: Uint) => uint(left.value * right.value),
    "/(uint, uint)": (left: Uint, right: Uint) => uint(divide(left.value, right.value)),
    "%(uint, uint)": (left: Uint, right: Uint) => uint(remainder(left.value, right.value)),

    "-(double)": (value: number) => -value,
    "+(double, double)": (left: number, right: number) => left + right,
    "-(double, double)": (left: number, right: number) => left - right,
    "*(double, double)": (left: number, right: number) => left * right,
    "/(double, double)": (left: number, right: number) => left / right,

    "+(duration, duration)": (left: Duration, right: Duration) => duration(left.value + right.value),
    "-(duration, duration)": (left: Duration, right: Duration) => duration(left.value - right.value),
    "+(duration, timestamp)": (span: Duration, time: CelTimestamp) => timestamp(time.value + span.value, time.offset),
    "+(timestamp, duration)": (time: CelTimestamp, span: Duration) => timestamp(time.value + span.value, time.offset),
    "-(timestamp, duration)": (time: CelTimestamp, span: Duration) => timestamp(time.value - span.value, time.offset),
    "-(timestamp, timestamp)": (left: CelTimestamp, right: CelTimestamp) => duration(left.value - right.value),

    "+(list, list)": concatenate,
    "+(string, string)": { run: (left: string, right: string) => left + right, cost: concatenationCost },
    "+(bytes, bytes)": {
      run: (left: Bytes, right: Bytes) => ({ type: "bytes", value: left.value + right.value }),
      cost: concatenationCost,
    },

    "size(any)": size,
    "any.size()": size,
    "string.startsWith(string)": {
      run: (text: string, start: string) => text.startsWith(start),
      cost: firstArgumentCost,
    },
    "string.endsWith(string)": { run: (text: string, end: string) => text.endsWith(end), cost: firstArgumentCost },
    "string.contains(string)": {
      run: (text: string, part: string) => text.includes(part),
      cost: (text: string, part: string) => firstArgumentCost(text) * firstArgumentCost(part),
    },
  },
  macros: {
    "in/2": { build: membership },
    ".all/3": { variables: 1, loop: all },
    ".exists/3": { variables: 1, loop: exists },
    ".exists_one/3": { variables: 1, loop: existsOne },

    ".map/3": { variables: 1, loop: transformList },
    ".map/4": { variables: 1, loop: transformList },
    ".filter/3": {
      variables: 1,
      loop: (loop, [test]) => list(collect(loop, test, APPEND_COST + 1, (_, key) => read(key))),
    },
  },
};
