// From objects to sets of fields, and back.
import { isObject, setOwn, type PlainObject } from "../objects.js";
import { childOf, fieldSet, type FieldSet, isEmpty, LEAF, mapChildren, NO_FIELDS } from "./field-set.js";
import type { Shape } from "./shape.js";
import { isEqual } from "./values.js";

export interface FieldComparison {
  /** Added or modified. */
  changed: FieldSet;
  removed: FieldSet;
}

const SAME: FieldComparison = { changed: NO_FIELDS, removed: NO_FIELDS };

/** The fields that applying a value claims. A declared object or list is only the way to them. */
export function fieldsOf(shape: Shape, value: unknown, isMember: boolean = false): FieldSet {
  const parts = shape.partsOf(value);
  if (!parts) return LEAF;
  const children = Array.from(parts, ([step, [part, ...repeats]]): [string, FieldSet] => {
    const isClaimed = !isDeclared(shape, step) || (isObject(part) && Object.keys(part).length === 0);
    return [step, repeats.length > 0 ? LEAF : fieldsOf(shape.at(step), part, isClaimed)];
  });
  return fieldSet(isMember, children);
}

/** Adds the declared objects and lists that lie on the way to a set's members. */
export function withParents(shape: Shape, set: FieldSet, isMember: boolean = false): FieldSet {
  if (set.children.size === 0) return set;
  return mapChildren(set, isMember || set.isMember, (child, step) =>
    withParents(shape.at(step), child, isDeclared(shape, step)),
  );
}

/** `undefined` stands for a value that is not there. */
export function compare(shape: Shape, before: unknown, after: unknown): FieldComparison {
  if (isEqual(before, after)) return SAME;
  const [old, parts] = [shape.partsOf(before), shape.partsOf(after)];
  if (!old?.size && !parts?.size) {
    return after === undefined ? { changed: NO_FIELDS, removed: LEAF } : { changed: LEAF, removed: NO_FIELDS };
  }
  const changed: [string, FieldSet][] = [];
  const removed: [string, FieldSet][] = [];
  for (const step of new Set([...(old?.keys() ?? []), ...(parts?.keys() ?? [])])) {
    const inner = compareParts(shape.at(step), old?.get(step) ?? [], parts?.get(step) ?? []);
    changed.push([step, inner.changed]);
    removed.push([step, inner.removed]);
  }
  const isReplaced = before !== null && (!old || !parts) && after !== null && after !== undefined;
  return {
    changed: fieldSet(before === undefined || isReplaced, changed),
    removed: fieldSet(after === undefined, removed),
  };
}

/** Items that repeat a key count as one value, which has no parts. */
function compareParts(shape: Shape, before: unknown[], after: unknown[]): FieldComparison {
  if (before.length < 2 && after.length < 2) return compare(shape, before[0], after[0]);
  if (isEqual(before, after)) return SAME;
  return {
    changed: after.length > 1 ? LEAF : compare(shape, undefined, after[0]).changed,
    removed: before.length < 2 ? compare(shape, before[0], undefined).removed : after.length < 2 ? LEAF : NO_FIELDS,
  };
}

/** A copy without some fields. An object or list that loses its last part becomes null, as on the server. */
export function removeFields(shape: Shape, value: unknown, set: FieldSet): unknown {
  if (isEmpty(set)) return value;
  if (Array.isArray(value)) {
    const items = (shape.hasItems ? value : []).flatMap((item: unknown) => {
      const inner = childOf(set, shape.stepOf(item));
      return inner.isMember ? [] : [removeFields(shape.item, item, inner)];
    });
    return items.length > 0 ? items : null;
  }
  if (!isObject(value)) return value;
  const copy: PlainObject = {};
  for (const name of shape.hasFields ? Object.keys(value) : []) {
    const inner = childOf(set, `f:${name}`);
    if (!inner.isMember) setOwn(copy, name, removeFields(shape.field(name), value[name], inner));
  }
  return Object.keys(copy).length > 0 ? copy : null;
}

/** Whoever owned a part of a value that the schema has since made atomic owns all of it. */
export function fittedTo(shape: Shape, set: FieldSet): FieldSet {
  if (set.children.size === 0) return set;
  if (!shape.hasFields && !shape.hasItems) return LEAF;
  return mapChildren(set, set.isMember, (child, step) => fittedTo(shape.at(step), child));
}

function isDeclared(shape: Shape, step: string): boolean {
  return step.startsWith("f:") && shape.declares(step.slice(2));
}
