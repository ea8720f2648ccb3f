import type { Path } from "./result.js";

export type PlainObject = { [key: string]: unknown };

/** Whether a value is an object other than an array. */
export function isObject(value: unknown): value is PlainObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** An object's own value for a key, so never the `constructor` that it inherits. */
export function getOwn<T>(object: { readonly [key: string]: T }, key: string): T | undefined;
export function getOwn(object: unknown, key: string | number): unknown;
export function getOwn(object: unknown, key: string | number): unknown {
  const isOwn = typeof object === "object" && object !== null && Object.hasOwn(object, key);
  return isOwn ? (object as PlainObject)[key] : undefined;
}

/** Sets a key. Plain assignment to `__proto__` would change the prototype instead. */
export function setOwn(object: object, key: string | number, value: unknown): void {
  if (key !== "__proto__") (object as PlainObject)[key] = value;
  else Object.defineProperty(object, key, { value, enumerable: true, writable: true, configurable: true });
}

/** A shallow copy that lacks some keys. */
export function without<T extends object>(object: T, ...keys: (keyof T)[]): T {
  const copy = { ...object };
  for (const key of keys) Reflect.deleteProperty(copy, key);
  return copy;
}

/** What stands for a value in JSON: the result of its class's `toJSON`, as for a Date, or else the value itself. */
export function serialized(value: unknown): unknown {
  if (typeof value !== "object" || value === null || Object.getPrototypeOf(value) === Object.prototype) return value;
  const { toJSON } = value as { toJSON?: unknown };
  return typeof toJSON === "function" ? toJSON.call(value) : value;
}

/** The class of an object whose content JSON would lose, such as `Promise` or `Map`. Nothing for any other. */
export function opaqueClassOf(object: object): string | undefined {
  if (Object.getPrototypeOf(object) === Object.prototype) return undefined;
  const name = Object.prototype.toString.call(object).slice("[object ".length, -1);
  return name === "Object" || name === "Array" || name === "Module" ? undefined : name;
}

const BLOB_CLASS = /^(Blob|File)$/;

export function isBlob(value: unknown): boolean {
  return isObject(value) && BLOB_CLASS.test(opaqueClassOf(value) ?? "");
}

/**
 * A deep copy made of plain objects and arrays. It drops `undefined` fields, turns a Date into its ISO string, and keeps
 * a Blob. What would become `{}`, such as a Promise or a Map, throws a TypeError.
 */
export function toPlain(value: unknown): unknown {
  return copyOf(value, "");
}

function copyOf(value: unknown, field: string): unknown {
  if (typeof value !== "object") return value;
  const source = serialized(value);
  if (Array.isArray(source)) return [...(source as unknown[])].map((item) => copyOf(item, field) ?? null);
  if (!isObject(source)) return source;
  const className = opaqueClassOf(source);
  if (className) {
    if (BLOB_CLASS.test(className)) return source;
    const advice = className === "Promise" ? "; is an await missing?" : "";
    throw new TypeError(`${field ? `the field ${field} holds` : "got"} a ${className}, which is not JSON${advice}`);
  }
  const copy: PlainObject = {};
  for (const key of Object.keys(source)) {
    const child = source[key];
    if (child !== undefined) setOwn(copy, key, copyOf(child, key));
  }
  return copy;
}

/** A text that two plain values share exactly when they are equal, whatever the order of their keys. */
export function fingerprint(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(fingerprint).join()}]`;
  if (!isObject(value)) return typeof value === "string" ? JSON.stringify(value) : String(value);
  const entries = Object.keys(value).map((key) => `${JSON.stringify(key)}:${fingerprint(value[key])}`);
  return `{${entries.sort().join()}}`;
}

/** A path as the API server writes it: `spec.rules[0].name`. */
export function fieldName(path: Readonly<Path>): string {
  return path
    .map((step, index) => (typeof step === "number" ? `[${String(step)}]` : index ? `.${step}` : step))
    .join("");
}
