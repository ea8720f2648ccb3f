// Server-side apply's merge of a configuration into a live object.
import { getOwn, isObject, setOwn, type PlainObject } from "../objects.js";
import type { Path } from "../result.js";
import { printStep } from "./field-set.js";
import type { Shape } from "./shape.js";
import { goText, goTypeOf, isNumeric } from "./values.js";

/** Neither value is changed, and the result shares parts with both. */
export function merge(shape: Shape, live: unknown, config: unknown): unknown {
  if (config === undefined) return live;
  // A null says nothing of the parts that are there.
  if (config === null) return shape.partsOf(live)?.size ? live : null;
  if (Array.isArray(config) && Array.isArray(live) && shape.hasItems) return mergeItems(shape, live, config);
  if (!isObject(config) || !isObject(live) || !shape.hasFields) return config;
  const merged: PlainObject = { ...live };
  for (const name of Object.keys(config)) {
    setOwn(merged, name, merge(shape.field(name), getOwn(live, name), config[name]));
  }
  return merged;
}

/** Applied items keep their order. Each other item stays ahead of the applied ones that it was ahead of, if it can. */
function mergeItems(shape: Shape, live: unknown[], config: unknown[]): unknown[] {
  const stored = shape.partsOf(live) ?? new Map<string, unknown[]>();
  const steps = config.map((item) => shape.stepOf(item));
  const applied = steps.map((step, index) => {
    const [only, ...repeats] = stored.get(step) ?? [];
    return merge(shape.item, repeats.length > 0 ? undefined : only, config[index]);
  });
  const positions = new Map(steps.map((step, index): [string, number] => [step, index]));
  const shared = steps.filter((step) => stored.has(step)).reverse();
  const runs: unknown[][] = [];
  let taken = 0;
  for (const item of live) {
    const step = shape.stepOf(item);
    const position = positions.get(step);
    if (position === undefined) runs.push([item]);
    else if (step === shared.at(-1)) {
      shared.pop();
      runs.push(applied.slice(taken, position + 1));
      taken = position + 1;
    }
  }
  return [...runs, applied.slice(taken)].flat();
}

/** A reason for which a configuration cannot be merged. */
export interface Misfit {
  path: Path;
  /** As the server writes it: `.spec.ports[name="web"].port`. */
  field: string;
  message: string;
  /** Set on an item that repeats an earlier one: the fields in which they agree, or none in a set. */
  repeatedKeys?: string[];
}

/** What keeps a value from being merged, in the server's words. A stored list may repeat a key. */
export function misfitsOf(shape: Shape, value: unknown, allowsRepeats: boolean = false): Misfit[] {
  const misfits: Misfit[] = [];
  const visit = (shape: Shape, value: unknown, path: Path, field: string): void => {
    const message = value === null ? undefined : typeMisfit(shape, value);
    if (message) misfits.push({ path, field, message });
    else if (Array.isArray(value)) visitItems(shape, value, path, field);
    else if (isObject(value)) {
      for (const name of Object.keys(value)) {
        const place = { path: [...path, name], field: `${field}.${name}` };
        if (shape.allows(name)) visit(shape.field(name), value[name], place.path, place.field);
        else return void misfits.push({ ...place, message: "field not declared in schema" });
      }
    }
  };
  const visitItems = (shape: Shape, items: unknown[], path: Path, field: string): void => {
    const seen = new Set<string>();
    for (const [index, item] of items.entries()) {
      const fail = (message: string): void => void misfits.push({ path: [...path, index], field, message });
      const keyless = shape.hasItems && keyMisfit(shape, item);
      if (keyless) {
        fail(`element ${String(index)}: ${keyless}`);
        return;
      }
      const step = shape.hasItems ? printStep(shape.stepOf(item)) : `[${String(index)}]`;
      if (seen.has(step) && !allowsRepeats) {
        misfits.push({
          path: [...path, index],
          field,
          message: `duplicate entries for key ${step}`,
          repeatedKeys: shape.keys,
        });
      }
      seen.add(step);
      visit(shape.item, item, [...path, index], field + step);
    }
  };
  visit(shape, value, [], "");
  return misfits;
}

/** Where an apply leaves a null that a custom resource's schema refuses. Any other write would drop it. */
export function strayNullsIn(shape: Shape, value: unknown, path: Path = []): Path[] {
  const { type, nullable, default: fallback } = shape.node;
  if (value === null) return type && !nullable && fallback === undefined ? [path] : [];
  if (Array.isArray(value))
    return value.flatMap((item, index) => (item === null ? [] : strayNullsIn(shape.item, item, [...path, index])));
  const names = isObject(value) ? Object.keys(value) : [];
  return names.flatMap((name) =>
    name === "metadata" && shape.node.embeddedResource
      ? []
      : strayNullsIn(shape.field(name), getOwn(value, name), [...path, name]),
  );
}

function typeMisfit({ node: { type, format } }: Shape, value: unknown): string | undefined {
  const isScalar = typeof value !== "object";
  if (type === "object") return isObject(value) ? undefined : `expected map, got &{${goText(value)}}`;
  if (type === "array") return Array.isArray(value) ? undefined : `expected list, got &{${goText(value)}}`;
  if (type === "boolean") return typeof value === "boolean" ? undefined : `expected boolean, got &{${goText(value)}}`;
  if (type === "integer" || type === "number") {
    return isNumeric(value) ? undefined : `expected numeric (int or float), got ${goTypeOf(value)}`;
  }
  if (type === "string" && (!format || format === "byte")) {
    return typeof value === "string"
      ? undefined
      : `expected string, got &value.valueUnstructured{Value:${goText(value)}}`;
  }
  return isScalar || !type || type === "intOrString" ? undefined : `expected any scalar, got &{${goText(value)}}`;
}

function keyMisfit(shape: Shape, item: unknown): string | undefined {
  if (shape.keys.length === 0) {
    if (typeof item !== "object") return undefined;
    if (Array.isArray(item)) return "not supported: associative list with lists as elements";
    return `associative list without keys has an element that's ${item ? "a map type" : "an explicit null"}`;
  }
  if (!isObject(item)) {
    return `associative list with keys may not have ${item === null ? "a null element" : "non-map elements"}`;
  }
  if (Object.keys(shape.keysOf(item)).length > 0) return undefined;
  const keys = shape.keys.map((key) => JSON.stringify(key)).join(" ");
  return `associative list with keys has an element that omits all key fields [${keys}] (and doesn't have default values for any key fields)`;
}
