// The server's estimate of the most that a call can cost, from the most that its arguments can hold.
import type { CelType } from "./types.js";

/** What is known of an expression before it runs. */
export interface Estimate {
  type: CelType;
  cost: number;
  /** The most characters or items. Infinity when the server cannot tell. */
  size: number;
  /** The part of the schema that it reads, which bounds what lies within it. */
  source?: CelType | undefined;
  /** The items of a list that is written out. */
  items?: Estimate[];
  /** A literal's value. */
  constant?: string | number;
}

type Price = [cost: number, size?: number];

const SCALAR = /^(bool|int|uint|double|timestamp|duration|null)$/;
const SMALL = /^(IP|CIDR|Quantity|Semver|Format)$/;
/** The size that the server assumes for the pattern of a named format. */
const FORMAT_PATTERN = 128;

export function sizeOf(type: CelType, source?: CelType): number {
  const content = type.name === "optional" ? (type.of[0] ?? type) : type;
  return source?.most !== undefined && !SCALAR.test(type.name) ? source.most : SCALAR.test(content.name) ? 1 : Infinity;
}

/** Nothing times anything is nothing, even when the other is unknown. */
export function times(a: number, b: number): number {
  return a === 0 || b === 0 ? 0 : a * b;
}

function scan(size: number, passes: number = 1): number {
  return Math.ceil(size * 0.1 * passes);
}

function mayBeText({ type }: Estimate): boolean {
  return ["string", "bytes", "dyn"].includes(type.name);
}

/** The cost of a call without that of its arguments, and the size of its result where the server works that out. */
export function priceOf(name: string, args: Estimate[]): Price {
  const [first, second = first, third = second] = args;
  if (!first || !second || !third) return [1];
  const { size } = first;
  switch (name) {
    case "==":
    case "!=":
      if (args.some(({ type, source }) => type.name === "dyn" && !source)) return [0];
      return [SMALL.test(first.type.name) ? 1 : scan(Math.min(size, second.size))];
    case "<":
    case "<=":
    case ">":
    case ">=":
      return [mayBeText(first) && mayBeText(second) ? scan(Math.min(size, second.size)) : 1];
    case "+":
      if (mayBeText(first) && mayBeText(second)) return [scan(size + second.size), size + second.size];
      return first.type.name === "list" ? [1, size + second.size] : [1];
    case "in":
      return [second.type.name === "map" ? 1 : second.size];
    case "bytes":
      return first.type.name === "bytes" ? [1] : [scan(size), 4 * size];
    case "string":
      return first.type.name === "bytes" || first.type.name === "dyn" ? [scan(size), size] : [1];
    case ".startsWith":
    case ".endsWith":
      return [scan(second.size)];
    case ".contains":
      return [times(scan(size), scan(second.size))];
    case ".matches":
    case ".find":
    case ".findAll":
      return [times(scan(size + 1), Math.ceil(second.size / 4)), size];
    case ".isSorted":
    case ".sum":
    case ".min":
    case ".max":
    case ".indexOf":
    case ".lastIndexOf": {
      const [item] = first.type.of;
      const isText = item?.name === "string" || item?.name === "bytes";
      return [item ? times(size, 1 + (isText ? scan(sizeOf(item, first.source?.of[0])) : 0)) : scan(size)];
    }
    case ".lowerAscii":
    case ".upperAscii":
    case ".substring":
    case ".trim":
    case "url":
      return [scan(size), size];
    case "strings.quote":
      return [scan(size), 2 * size + 2];
    case ".replace": {
      const shortest = typeof second.constant === "string" ? second.size : 0;
      const grown = shortest === 0 ? size + times(size + 1, third.size) : times(Math.ceil(size / shortest), third.size);
      return [scan(size, 2), shortest > 0 && third.size <= shortest ? size : grown];
    }
    case ".split":
      return [scan(size, 2), args.length > 2 && typeof third.constant === "number" ? third.constant : size];
    case ".join": {
      const items = times(size, sizeOf(first.type.of[0] ?? first.type, first.source?.of[0]));
      const joined = items + (args.length > 1 ? times(Math.max(0, size - 1), second.size) : 0);
      return [scan(joined), joined];
    }
    case ".format":
    case "cidr":
    case "ip":
    case "isIP":
    case "isCIDR":
    case "quantity":
    case "isQuantity":
    case "semver":
    case "isSemver":
      return [scan(size)];
    case "ip.isCanonical":
      return [scan(size, 2)];
    case ".containsIP":
    case ".containsCIDR":
      return [(name === ".containsIP" ? 4 : 7) + (mayBeText(second) ? scan(second.size) : 0)];
    case ".validate":
      return [scan(second.size) * (FORMAT_PATTERN / 4)];
    case "sets.contains":
    case "sets.intersects":
    case "sets.equivalent":
      return [1 + times(size, second.size) * (name === "sets.equivalent" ? 2 : 1)];
    default:
      return [1];
  }
}
