// Comparing and printing JSON values as the server does.
import { escapeJson } from "../json.js";
import { getOwn, isObject } from "../objects.js";

export function isEqual(left: unknown, right: unknown): boolean {
  if (left === right) return true;
  if (Array.isArray(left)) {
    return Array.isArray(right) && left.length === right.length && left.every((item, at) => isEqual(item, right[at]));
  }
  if (!isObject(left) || !isObject(right)) return isNumeric(left) && isNumeric(right) && String(left) === String(right);
  const keys = Object.keys(left);
  return keys.length === Object.keys(right).length && keys.every((key) => isEqual(left[key], getOwn(right, key)));
}

export function isNumeric(value: unknown): value is number | bigint {
  return typeof value === "number" || typeof value === "bigint";
}

/** JSON as Go writes it: with sorted keys, and safe to put in HTML. */
export function goJson(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(goJson).join()}]`;
  if (typeof value === "string") return escapeJson(JSON.stringify(value), /[<>&\u2028\u2029]/g);
  if (!isObject(value)) return String(value);
  const keys = Object.keys(value).sort();
  return `{${keys.map((key) => `${goJson(key)}:${goJson(value[key])}`).join()}}`;
}

/** A value as Go's `%v` prints it. */
export function goText(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(goText).join(" ")}]`;
  if (!isObject(value)) return value === null ? "<nil>" : typeof value === "string" ? value : goJson(value);
  const keys = Object.keys(value).sort();
  return `map[${keys.map((key) => `${key}:${goText(value[key])}`).join(" ")}]`;
}

/** The type that Go decodes a value to. */
export function goTypeOf(value: unknown): string {
  if (isNumeric(value)) return Number.isInteger(Number(value)) ? "int64" : "float64";
  if (typeof value !== "object") return typeof value === "string" ? "string" : "bool";
  return value === null ? "<nil>" : Array.isArray(value) ? "[]interface {}" : "map[string]interface {}";
}

export function ascending<T>(left: T, right: T): number {
  return left < right ? -1 : left > right ? 1 : 0;
}
