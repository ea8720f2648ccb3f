// The four kinds of patch, as the server applies them. Tables need the facts that `SchemaBuilder` adds for merging.
import { isObject, type PlainObject } from "../objects.js";
import type { KindTable } from "../table.js";
import { printStep } from "./field-set.js";
import { merge, type Misfit, misfitsOf } from "./merge.js";
import { PatchError } from "./patch-error.js";
import { type Shape, shapeOf } from "./shape.js";

export { applyJsonPatch } from "./json-patch.js";
export { applyMergePatch } from "./merge-patch.js";
export { FailedTest, PatchError } from "./patch-error.js";

/** Server-side apply's merge alone, which removes nothing and knows no managers. Throws `PatchError`. */
export function mergeApplied(table: KindTable, live: PlainObject, config: PlainObject): PlainObject {
  const misfits = misfitsOf(shapeOf(table), config);
  if (misfits.length > 0) throw new PatchError(describeMisfits(misfits), true);
  return merge(shapeOf(table), live, config) as PlainObject;
}

/** The lists and objects of a configuration that would be set whole, such as `.spec.selector`. */
export function atomicFieldsOf(table: KindTable, config: PlainObject): string[] {
  const within = (shape: Shape, value: unknown, field: string): string[] => {
    const parts = shape.partsOf(value);
    if (!parts) return isObject(value) || Array.isArray(value) ? [field] : [];
    return Array.from(parts).flatMap(([step, [part]]) => within(shape.at(step), part, field + printStep(step)));
  };
  return within(shapeOf(table), config, "");
}

export function describeMisfits(misfits: Misfit[]): string {
  const lines = misfits.map(({ field, message }) => (field ? `${field}: ${message}` : message));
  return lines.length > 1 ? ["errors:", ...lines].join("\n  ") : lines.join();
}
