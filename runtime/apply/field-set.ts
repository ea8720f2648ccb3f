// A set of paths into an object, which `managedFields` writes as `fieldsV1`.
import { parseJson } from "../json.js";
import { isObject, type PlainObject } from "../objects.js";
import { ascending, goJson, isNumeric } from "./values.js";

/**
 * A step is `f:` and a field's name, `k:` and the keys of a list's item, or `v:` and an item of a set. No set holds a
 * child that is empty, and none is changed once it is made.
 */
export interface FieldSet {
  readonly isMember: boolean;
  readonly children: ReadonlyMap<string, FieldSet>;
}

export const NO_FIELDS: FieldSet = { isMember: false, children: /* @__PURE__ */ new Map() };
export const LEAF: FieldSet = { isMember: true, children: /* @__PURE__ */ new Map() };

export function fieldSet(isMember: boolean, children: [string, FieldSet][]): FieldSet {
  const kept = children.filter(([, child]) => !isEmpty(child));
  return kept.length > 0 ? { isMember, children: new Map(kept) } : isMember ? LEAF : NO_FIELDS;
}

/** The set of one path of field names. */
export function fieldAt(names: string[]): FieldSet {
  return names.reduceRight((child, name) => fieldSet(false, [[`f:${name}`, child]]), LEAF);
}

export function isEmpty({ isMember, children }: FieldSet): boolean {
  return !isMember && children.size === 0;
}

export function childOf(set: FieldSet, step: string): FieldSet {
  return set.children.get(step) ?? NO_FIELDS;
}

export function union(left: FieldSet, right: FieldSet): FieldSet {
  if (isEmpty(left) || isEmpty(right)) return isEmpty(left) ? right : left;
  const children = new Map(left.children);
  for (const [step, child] of right.children) children.set(step, union(childOf(left, step), child));
  return { isMember: left.isMember || right.isMember, children };
}

export function intersection(left: FieldSet, right: FieldSet): FieldSet {
  if (isEmpty(right)) return NO_FIELDS;
  return mapChildren(left, left.isMember && right.isMember, (child, step) => intersection(child, childOf(right, step)));
}

export function difference(left: FieldSet, right: FieldSet): FieldSet {
  if (isEmpty(right)) return left;
  return mapChildren(left, left.isMember && !right.isMember, (child, step) => difference(child, childOf(right, step)));
}

/** Takes out the members of `roots`, and all that lies below them. */
export function withoutTrees(set: FieldSet, roots: FieldSet): FieldSet {
  if (roots.isMember || isEmpty(roots)) return roots.isMember ? NO_FIELDS : set;
  return mapChildren(set, set.isMember, (child, step) => withoutTrees(child, childOf(roots, step)));
}

export function mapChildren(
  set: FieldSet,
  isMember: boolean,
  change: (child: FieldSet, step: string) => FieldSet,
): FieldSet {
  return fieldSet(
    isMember,
    Array.from(set.children, ([step, child]): [string, FieldSet] => [step, change(child, step)]),
  );
}

export function toFieldsV1({ isMember, children }: FieldSet): PlainObject {
  const fields: PlainObject = isMember && children.size > 0 ? { ".": {} } : {};
  for (const step of Array.from(children.keys()).sort()) fields[step] = toFieldsV1(children.get(step) ?? LEAF);
  return fields;
}

/** Throws for a step that is not JSON where it should be. */
export function fromFieldsV1(fields: unknown, isRoot: boolean = true): FieldSet {
  const entries = isObject(fields) ? Object.entries(fields) : [];
  const children = entries
    .filter(([step]) => /^[fkv]:/.test(step))
    .map(([step, child]): [string, FieldSet] => [
      step.startsWith("f:") ? step : step.slice(0, 2) + goJson(valueOfStep(step)),
      fromFieldsV1(child, false),
    ]);
  return fieldSet(!isRoot && (entries.length === 0 || entries.some(([step]) => step === ".")), children);
}

/** Every member as its steps, in the server's order: a set's own members come before those further down. */
export function pathsOf(set: FieldSet): string[][] {
  const steps = Array.from(set.children.keys()).sort((a, b) => compareValues(valueOfStep(a), valueOfStep(b)));
  return [
    ...steps.filter((step) => childOf(set, step).isMember).map((step) => [step]),
    ...steps.flatMap((step) => pathsOf(childOf(set, step)).map((rest) => [step, ...rest])),
  ];
}

/** A step as the server's messages have it: `.image`, `[name="web"]` or `[="a"]`. */
export function printStep(step: string): string {
  if (step.startsWith("f:")) return `.${step.slice(2)}`;
  const value = valueOfStep(step);
  const print = (key: unknown): string => (typeof key === "string" ? JSON.stringify(key) : goJson(key));
  if (step.startsWith("v:") || !isObject(value)) return `[=${print(value)}]`;
  const keys = Object.entries(value).map(([name, key]) => `${name}=${print(key)}`);
  return `[${keys.join()}]`;
}

function valueOfStep(step: string): unknown {
  return step.startsWith("f:") ? step.slice(2) : (parseJson(`[${step.slice(2)}]`) as unknown[])[0];
}

function compareValues(left: unknown, right: unknown): number {
  if (isObject(left) && isObject(right)) {
    const others = Object.entries(right).flat();
    const orders = Object.entries(left)
      .flat()
      .map((item, index) => compareValues(item, others[index]));
    return orders.find((order) => order !== 0) ?? orders.length - others.length;
  }
  return isNumeric(left) && isNumeric(right) ? ascending(left, right) : ascending(String(left), String(right));
}
