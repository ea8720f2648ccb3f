import type { SchemaNode } from "../schema.js";
import { work } from "./budget.js";
import { StacklessError } from "./stackless.js";

/** An `int` is a bigint and a `double` is a number. */
export type Value = null | boolean | string | bigint | number | Composite;

export type Composite = Tagged | List | Mapping | Optional;

/** A value that one primitive identifies. */
export type Tagged = Uint | Bytes | Duration | CelTimestamp | Opaque;

export interface Uint {
  type: "uint";
  value: bigint;
}

export interface Bytes {
  type: "bytes";
  /** A character for each byte. */
  value: string;
}

export interface Duration {
  type: "duration";
  /** Nanoseconds. */
  value: bigint;
}

export interface CelTimestamp {
  type: "timestamp";
  /** Nanoseconds since 1970. */
  value: bigint;
  /** Seconds east of UTC, as it was written. */
  offset: number;
}

/** A type, a compiled regex, data without a schema, or a library's own value. Equal ones have the same `value`. */
export interface Opaque {
  type: "type" | "regex" | "untyped" | "URL" | "Quantity" | "IP" | "CIDR" | "Format" | "Semver";
  value: string;
}

export interface List {
  type: "list";
  items: Slot[];
  /** Set for a list from the object, whose schema decides how it is compared and joined. */
  source?: ListSource;
}

export interface ListSource {
  data: unknown[];
  schema: SchemaNode;
  positions?: Map<string, number> | undefined;
}

/** A map, or an object with properties. */
export interface Mapping {
  type: "map";
  size: number;
  keys(): Value[];
  find(key: Value): Slot | undefined;
  source?: { data: { [key: string]: unknown }; schema: SchemaNode };
}

export interface Optional {
  type: "optional";
  value: Value | undefined;
}

/** An evaluation error. Rules absorb these freely, so it is not an `Error`, whose stack trace is slow to take. */
export class CelError extends StacklessError {
  constructor(message: string) {
    super();
    this.message = message;
  }
}

/** An evaluation error that no operator absorbs. */
export class FatalError extends CelError {}

/** A value, or the error that reading it raises. */
export type Slot = Value | CelError;

export const NO_OVERLOAD = "no such overload";
const STEPS_PER_ERROR = 20;

export function fail(message: string): never {
  work(STEPS_PER_ERROR);
  throw new CelError(message);
}

export function read<T>(slot: T | CelError): T {
  return slot instanceof CelError ? fail(slot.message) : slot;
}

/** Calls a function, and returns its evaluation error rather than throwing it. */
export function attempt<Argument, Result>(run: (argument: Argument) => Result, argument: Argument): Result | CelError {
  try {
    return run(argument);
  } catch (error) {
    if (error instanceof CelError && !(error instanceof FatalError)) return error;
    throw error;
  }
}

/** The name that signatures use. */
export function typeOf(value: Value): string {
  switch (typeof value) {
    case "object":
      return value?.type ?? "null_type";
    case "bigint":
      return "int";
    case "number":
      return "double";
    case "boolean":
      return "bool";
    default:
      return "string";
  }
}

export function isA<Type extends Composite["type"]>(value: Value, type: Type): value is Composite & { type: Type } {
  return typeof value === "object" && value?.type === type;
}

export function asBoolean(value: Value): boolean {
  return typeof value === "boolean" ? value : fail(NO_OVERLOAD);
}

export function int(value: bigint): bigint {
  return BigInt.asIntN(64, value) === value ? value : fail("integer overflow");
}

export function uint(value: bigint): Uint {
  return BigInt.asUintN(64, value) === value ? { type: "uint", value } : fail("unsigned integer overflow");
}

export function list(items: Slot[]): List {
  return { type: "list", items };
}

export function optional(value?: Value): Optional {
  return { type: "optional", value };
}

/** A whole number of any numeric type, as a bigint. */
export function wholeNumber(value: Value): bigint | undefined {
  if (typeof value === "number") return Number.isInteger(value) ? BigInt(value) : undefined;
  return typeof value === "bigint" ? value : isA(value, "uint") ? value.value : undefined;
}

/** Of equal keys, the last one counts. */
export function mapping(entries: [Value, Slot][]): Mapping {
  const byKey = new Map(entries.map((entry) => [keyOf(entry[0]), entry]));
  return {
    type: "map",
    size: byKey.size,
    keys: () => Array.from(byKey.values(), ([key]) => key),
    find: (key) => byKey.get(keyOf(key))?.[1],
  };
}

/** What stands for a map key in a JavaScript `Map`. */
export function keyOf(key: Value): unknown {
  if (isA(key, "duration") || isA(key, "timestamp")) return `\0${key.type}${String(key.value)}`;
  return wholeNumber(key) ?? key;
}

const SURROGATE = /[\ud800-\udfff]/;

/** Whether each UTF-16 unit of a text is a whole code point. */
export function isNarrow(text: string): boolean {
  return !SURROGATE.test(text);
}

/** What `size()` gives, and 1 for a value that has none. */
export function sizeOf(value: Value): number {
  if (typeof value === "string") {
    if (isNarrow(value)) return value.length;
    work(value.length);
    return Array.from(value).length;
  }
  if (isA(value, "optional") && value.value !== undefined) return sizeOf(value.value);
  if (isA(value, "list")) return value.items.length;
  return isA(value, "map") ? value.size : isA(value, "bytes") ? value.value.length : 1;
}

export function cannotConvert(type: string): never {
  return fail(`type conversion error from 'string' to '${type}'`);
}
