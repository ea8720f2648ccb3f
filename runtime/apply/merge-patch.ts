import { getOwn, isObject, setOwn, type PlainObject } from "../objects.js";

/** RFC 7386: a null removes a field, and a list is set whole. Neither value is changed. */
export function applyMergePatch(target: unknown, patch: unknown): unknown {
  if (Array.isArray(patch)) return patch.map((item) => applyMergePatch(undefined, item));
  if (!isObject(patch)) return patch;
  const merged: PlainObject = isObject(target) ? { ...target } : {};
  for (const [name, value] of Object.entries(patch)) {
    if (value === null) Reflect.deleteProperty(merged, name);
    else setOwn(merged, name, applyMergePatch(getOwn(merged, name), value));
  }
  return merged;
}
