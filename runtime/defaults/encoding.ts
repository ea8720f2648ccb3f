// A built-in object passes through Go's structs, which drop some zero values and write out others.
import { getOwn, isObject, setOwn, type PlainObject } from "../objects.js";
import type { Json } from "../schema.js";
import { GO_STRUCTS } from "./go-types.js";
import { canonicalQuantity } from "./quantity.js";

/** How Go writes a type. Unless it says otherwise, `null`, `""` and `[]` are dropped, and `false`, `0` and `{}` are kept. */
export interface GoStruct {
  /** The type of each field that is a struct, a quantity or a time, or a list of those. */
  fields?: { [key: string]: string };
  /** The same for the values of maps. */
  maps?: { [key: string]: string };
  /** What is written for a field that was left out. */
  always?: { [key: string]: Json };
  keepsEmpty?: string[];
  dropsZero?: string[];
}

/** A copy of a value as Go would write it after reading it. What does not fit its type stays as it is. */
export function encoded(value: unknown, type: string | undefined, isResource: boolean = false): unknown {
  if (type === undefined || value === null) return value;
  if (Array.isArray(value)) return value.map((item) => encoded(item ?? {}, type));
  if (type === "Quantity") return canonicalQuantity(value, isResource);
  if (type === "Time" || type === "MicroTime") return inUtc(value, type === "MicroTime");
  const struct = getOwn(GO_STRUCTS, type);
  if (!struct || !isObject(value)) return value;
  const { fields = {}, maps = {}, always = {} } = struct;
  const copy: PlainObject = {};
  const keys = Object.keys(value);
  for (const key of Object.keys(always)) if (!Object.hasOwn(value, key)) keys.push(key);
  for (const key of keys) {
    const given = getOwn(value, key) ?? undefined;
    const field = given === undefined || isOmitted(given, key, struct) ? getOwn(always, key) : given;
    if (field === undefined) continue;
    const isMap = isObject(field) && (Object.hasOwn(maps, key) || struct.dropsZero?.includes(key));
    if (isMap) setOwn(copy, key, encodedMap(field, getOwn(maps, key), type));
    else if (Object.hasOwn(fields, key)) setOwn(copy, key, encoded(field, fields[key]));
    else setOwn(copy, key, Array.isArray(field) ? field.map((item: unknown) => item ?? "") : field);
  }
  return copy;
}

function isOmitted(value: unknown, key: string, { keepsEmpty, dropsZero }: GoStruct): boolean {
  if (value === "" || (Array.isArray(value) && value.length === 0)) return !keepsEmpty?.includes(key);
  const isZero = value === false || value === 0 || (isObject(value) && Object.keys(value).length === 0);
  return isZero && dropsZero?.includes(key) === true;
}

function encodedMap(map: PlainObject, type: string | undefined, owner: string): PlainObject {
  const zero = type === undefined ? "" : type === "Quantity" ? "0" : {};
  const isResource = owner.startsWith("core.");
  return Object.fromEntries(Object.entries(map).map(([key, value]) => [key, encoded(value ?? zero, type, isResource)]));
}

function inUtc(value: unknown, hasMicroseconds: boolean): unknown {
  if (typeof value !== "string" || Number.isNaN(Date.parse(value))) return value;
  const fraction = hasMicroseconds ? (/\.\d{6}/.exec(value)?.[0] ?? ".000000") : "";
  return `${new Date(value).toISOString().slice(0, 19)}${fraction}Z`;
}

/** Calls `visit` on each struct within a value, outermost first. */
export function visitStructs(value: unknown, type: string, visit: (struct: PlainObject, type: string) => void): void {
  if (Array.isArray(value)) for (const item of value) visitStructs(item, type, visit);
  if (!isObject(value)) return;
  visit(value, type);
  const { fields = {} } = getOwn(GO_STRUCTS, type) ?? {};
  for (const key of Object.keys(value)) {
    const inner = getOwn(fields, key);
    if (inner) visitStructs(value[key], inner, visit);
  }
}
