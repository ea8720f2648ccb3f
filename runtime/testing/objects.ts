// Objects as the cluster holds them. None is changed once it is stored.
import type { OwnerReference, StringMap } from "../metadata.js";
import { getOwn, isObject, setOwn, type PlainObject } from "../objects.js";

export interface ClusterMetadata extends PlainObject {
  name?: string | undefined;
  generateName?: string | undefined;
  namespace?: string | undefined;
  uid?: string | undefined;
  resourceVersion?: string | undefined;
  generation?: number | undefined;
  creationTimestamp?: string | undefined;
  deletionTimestamp?: string | undefined;
  deletionGracePeriodSeconds?: number | undefined;
  labels?: StringMap | undefined;
  annotations?: StringMap | undefined;
  finalizers?: string[] | undefined;
  ownerReferences?: OwnerReference[] | undefined;
  managedFields?: PlainObject[] | undefined;
}

export interface ClusterObject extends PlainObject {
  metadata: ClusterMetadata;
}

/** A copy with other metadata. `undefined` or an empty list removes a field. */
export function withMetadata(object: ClusterObject, changes: ClusterMetadata): ClusterObject {
  const entries = Object.entries({ ...object.metadata, ...changes });
  const kept = entries.filter(([, value]) => value !== undefined && !(Array.isArray(value) && value.length === 0));
  return { ...object, metadata: Object.fromEntries(kept) };
}

/** The value at a path such as `spec.replicas`, which may start with a dot. */
export function valueAt(object: unknown, path: string): unknown {
  return stepsOf(path).reduce((parent, key) => getOwn(parent, key), object);
}

export function numberAt(object: unknown, path: string): number {
  return Number(valueAt(object, path) ?? 0);
}

export function itemsAt(object: unknown, path: string): PlainObject[] {
  const items = valueAt(object, path);
  return Array.isArray(items) ? items.filter(isObject) : [];
}

/** A copy with a value at a path. `undefined` removes what is there. */
export function withValue<T extends PlainObject>(object: T, path: string, value: unknown): T {
  if (valueAt(object, path) === value) return object;
  const put = (parent: unknown, [key = "", ...rest]: string[]): PlainObject => {
    const copy = isObject(parent) ? { ...parent } : {};
    if (rest.length === 0 && value === undefined) Reflect.deleteProperty(copy, key);
    else setOwn(copy, key, rest.length > 0 ? put(getOwn(copy, key), rest) : value);
    return copy;
  };
  return put(object, stepsOf(path)) as T;
}

export function stepsOf(path: string): string[] {
  return path.replace(/^\./, "").split(".");
}

/** The server keeps times to the second. */
export function timestamp(milliseconds: number = Date.now()): string {
  return `${new Date(milliseconds).toISOString().slice(0, 19)}Z`;
}

export function randomText(alphabet: string, length: number): string {
  return Array.from({ length }, () => alphabet.charAt(Math.random() * alphabet.length)).join("");
}

export function newUid(): string {
  return [8, 4, 4, 4, 12].map((length) => randomText("0123456789abcdef", length)).join("-");
}
