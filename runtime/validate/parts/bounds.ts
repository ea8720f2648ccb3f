import { fingerprint, isObject } from "../../objects.js";
import type { Reason } from "../../result.js";
import type { SchemaNode } from "../../schema.js";
import { INTEGER, isNearlyWhole, jsonTypeOf } from "../keywords.js";
import type { Check, Part } from "../part.js";
import type { Compiler } from "../reader.js";

/** `minLength` and `maxLength`, in code points. */
export const lengths: Part = {
  check: ({ minLength, maxLength }) =>
    sizeCheck(minLength, maxLength, "TooLong", "character", (value) =>
      typeof value === "string" ? countCodePoints(value) : undefined,
    ),
};

/** `minItems` and `maxItems`. */
export const itemCounts: Part = {
  check: ({ minItems, maxItems }) =>
    sizeCheck(minItems, maxItems, "TooMany", "item", (value) => (Array.isArray(value) ? value.length : undefined)),
};

/** `minProperties` and `maxProperties`. */
export const keyCounts: Part = {
  check: ({ minProperties, maxProperties }) =>
    sizeCheck(minProperties, maxProperties, "TooMany", "key", (value) =>
      isObject(value) ? Object.keys(value).length : undefined,
    ),
};

/** `minimum` and `maximum`. */
export const ranges: Part = { check: rangeCheck };

/** `multipleOf`. */
export const multiples: Part = { check: multipleCheck };

/** `uniqueItems`, which only plain OpenAPI has. */
export const uniqueItems: Part = {
  check: (node) =>
    node.uniqueItems &&
    ((value, run) => {
      const found = Array.isArray(value) ? repeats(value.map(fingerprint)) : [];
      for (const [index, first] of found) run?.report("schema", "Duplicate", `repeats item ${String(first)}`, index);
      return found.length === 0;
    }),
};

/** The index of each key that was there before, with that of its first occurrence. */
export function repeats(keys: (string | undefined)[]): [index: number, first: number][] {
  const firsts = new Map<string, number>();
  const found: [number, number][] = [];
  keys.forEach((key, index) => {
    if (key === undefined) return;
    const first = firsts.get(key);
    if (first === undefined) firsts.set(key, index);
    else found.push([index, first]);
  });
  return found;
}

function countCodePoints(text: string): number {
  let count = 0;
  for (let index = 0; index < text.length; index += (text.codePointAt(index) as number) > 0xffff ? 2 : 1) count++;
  return count;
}

function sizeCheck(
  least: number | undefined,
  most: number | undefined,
  tooLarge: Reason,
  unit: string,
  sizeOf: (value: unknown) => number | undefined,
): Check | undefined {
  if (least === undefined && most === undefined) return undefined;
  const counted = (count: number): string => `${String(count)} ${unit}${count === 1 ? "" : "s"}`;
  return (value, run) => {
    const size = sizeOf(value);
    if (size === undefined) return true;
    if (most !== undefined && size > most) {
      return run?.report("schema", tooLarge, `must have at most ${counted(most)}, not ${String(size)}`);
    }
    return (
      size >= (least ?? 0) ||
      run?.report("schema", "Invalid", `must have at least ${counted(least as number)}, not ${String(size)}`)
    );
  };
}

function isNumber(value: unknown): value is number | bigint {
  return typeof value === "number" || typeof value === "bigint";
}

function rangeCheck(node: SchemaNode, { flavor }: Compiler): Check | undefined {
  const { minimum, maximum, exclusiveMinimum, exclusiveMaximum } = node;
  if (minimum === undefined && maximum === undefined) return undefined;
  return (value, run) => {
    if (!isNumber(value)) return true;
    const round = flavor === "custom" && jsonTypeOf(value) === INTEGER ? toInt64 : Number;
    if (minimum !== undefined && (exclusiveMinimum ? value <= round(minimum) : value < round(minimum))) {
      return run?.reject(
        "Invalid",
        `must be ${exclusiveMinimum ? "greater than" : "at least"} ${String(minimum)}`,
        value,
      );
    }
    if (maximum !== undefined && (exclusiveMaximum ? value >= round(maximum) : value > round(maximum))) {
      if (round(maximum) < 0 && maximum > 0) {
        return run?.report(
          "schema",
          "Invalid",
          `cannot be an integer, as the schema's maximum overflows on the server`,
        );
      }
      return run?.reject("Invalid", `must be ${exclusiveMaximum ? "less than" : "at most"} ${String(maximum)}`, value);
    }
    return true;
  };
}

/** The server compares an integer with bounds that it has cut to 64-bit integers. On x86 one too large wraps around. */
function toInt64(bound: number): number {
  return Math.abs(bound) < 2 ** 63 ? Math.trunc(bound) : -(2 ** 63);
}

function multipleCheck({ multipleOf: factor }: SchemaNode, { flavor }: Compiler): Check | undefined {
  if (factor === undefined) return undefined;
  return (value, run) => {
    if (!isNumber(value)) return true;
    const isInteger = jsonTypeOf(value) === INTEGER;
    const demand = `must be a multiple of ${String(factor)}`;
    if (flavor === "custom" && isInteger && toInt64(factor) < 1) {
      return run?.reject("Invalid", `${demand}, which the server finds of no whole number`, value);
    }
    return isMultiple(value, factor, isInteger, flavor === "custom") || run?.reject("Invalid", demand, value);
  };
}

function isMultiple(value: number | bigint, factor: number, isInteger: boolean, asServer: boolean): boolean {
  if (factor <= 0) return false;
  if (isInteger && (asServer || Number.isInteger(factor)))
    return BigInt(value) % BigInt(Math.trunc(factor)) === BigInt(0);
  const number = Number(value);
  if (asServer) return isNearlyWhole(factor < 1 ? (1 / factor) * number : number / factor);
  // JSON Schema means decimal numbers, so the rounding of binary ones must not count: 0.3 is a multiple of 0.1.
  const quotient = number / factor;
  return Math.abs(quotient - Math.round(quotient)) <= 4 * Number.EPSILON * Math.abs(quotient);
}
