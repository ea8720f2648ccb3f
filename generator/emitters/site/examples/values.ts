import { setOwn } from "../../../../runtime/objects.js";
import { mustBeGiven, resolve } from "../../../model/query.js";
import type {
  Constraints,
  Definition,
  Field,
  Json,
  ListType,
  MapType,
  ObjectType,
  StringType,
  Type,
} from "../../../model/types.js";
import { numbersFor, stringsFor } from "./placeholders.js";

export type JsonObject = { [key: string]: Json };

/** A list or map that may be empty is given an entry, to show its form, down to this depth. */
const DEEPEST_COURTESY_ENTRY = 8;
const MOST_ENTRIES = 100;

/** Where a value goes. */
export interface ValueSlot {
  definition: Definition;
  /** What placeholders are named after. */
  name: string;
  /** Above zero in the later items of a list, so that they differ from the first. */
  variant: number;
  /** The types being filled in around it. */
  enclosing: Type[];
  /** How many more values may be made. Shared types can require more than anyone would read. */
  allowance: { values: number };
}

/** Small values that fit a type as far as its own keywords tell, the best first. `extra` narrows the constraints. */
export function* valuesFor(declared: Type, slot: ValueSlot, extra: Constraints = {}): Generator<Json, void> {
  const type = resolve(declared, slot.definition);
  if (!slot.enclosing.includes(type) && slot.allowance.values-- > 0) {
    const inner = { ...slot, enclosing: [...slot.enclosing, type] };
    for (const constraints of readings({ ...type.constraints, ...extra }))
      yield* valuesWithin(type, constraints, inner);
  }
  if (declared.nullable || type.nullable) yield null;
}

export function valueFor(type: Type, slot: ValueSlot): Json | undefined {
  const [first] = valuesFor(type, slot);
  return first;
}

/** The constraints, with `allOf` folded in, once for each branch of `oneOf` or `anyOf`. */
function readings(constraints: Constraints): Constraints[] {
  const all = (constraints.allOf ?? []).reduce(combined, constraints);
  const branches = all.oneOf ?? all.anyOf ?? [];
  return branches.length > 0 ? branches.map((branch) => combined(all, branch)) : [all];
}

function combined(base: Constraints, branch: Constraints): Constraints {
  return { ...base, ...branch, required: [...(base.required ?? []), ...(branch.required ?? [])] };
}

function* valuesWithin(type: Type, constraints: Constraints, slot: ValueSlot): Generator<Json, void> {
  const { name, variant } = slot;
  if (constraints.enum) return yield* rotated(constraints.enum, variant);
  switch (type.type) {
    case "string":
      return yield* stringsOfType(type, constraints, slot);
    case "integer":
    case "number":
      return yield* numbersFor(name, constraints, type.type === "integer", variant);
    case "intOrString":
      yield* numbersFor(name, constraints, true, variant);
      return yield* stringsFor(name, constraints, variant);
    case "quantity":
      return yield* [`${variant + 1}`, `${variant + 1}Gi`];
    case "boolean":
      return yield* rotated([true, false], variant);
    case "list":
      if (type.tuple?.prefix.length) {
        const { prefix, rest = type.items } = type.tuple;
        const length = Math.min(constraints.minItems ?? 0, slot.allowance.values);
        const items = Array.from({ length }, (_, index) => valueFor(prefix[index] ?? rest, slot));
        if (items.every((item) => item !== undefined)) yield items;
        return;
      }
      return yield* listsFor(type, constraints, slot);
    case "map":
      return yield* mapsFor(type, constraints, slot);
    case "object":
      return yield* objectsFor(type, constraints, slot);
    case "union":
      for (const member of type.members) yield* valuesFor(member, slot, withTags(resolve(member, slot.definition)));
      return;
    default:
      if ("never" in type) return;
      yield* objectsFor({ type: "object", fields: [] }, constraints, slot);
      yield* stringsFor(name, constraints, variant);
      yield* numbersFor(name, constraints, false, variant);
  }
}

function* stringsOfType(
  type: StringType,
  constraints: Constraints,
  { name, variant }: ValueSlot,
): Generator<string, void> {
  const { listed, expects } = type;
  // Protocol buffers give each enum a first value that stands for none.
  yield* rotated(listed?.values.filter((value) => !/UNSPECIFIED|UNKNOWN/i.test(value)) ?? [], variant);
  const format = expects === "ip-range" ? "cidr" : expects;
  yield* stringsFor(name, format ? { format, ...constraints } : constraints, variant);
}

/** A field that has only one value tells a union's members apart, even where it is optional. */
function withTags(member: Type): Constraints {
  if (member.type !== "object") return {};
  const tags = member.fields.filter(({ type }) => type.constraints?.enum?.length === 1).map(({ name }) => name);
  return { required: [...(member.constraints?.required ?? []), ...tags] };
}

function rotated<Item>(items: Item[], by: number): Item[] {
  const start = by % items.length;
  return [...items.slice(start), ...items.slice(0, start)];
}

/** The sizes to try for a list or map. */
function sizesFor(least: number, most: number, slot: ValueSlot): number[] {
  if (least > 0) return least <= MOST_ENTRIES ? [least] : [];
  return most > 0 && slot.enclosing.length <= DEEPEST_COURTESY_ENTRY ? [1, 0] : [0];
}

export function itemSlot(slot: ValueSlot, index: number): ValueSlot {
  const name = slot.name.replace(/ies$/, "y").replace(/(?<=ss)es$|(?<![su])s$/, "");
  return { ...slot, name, variant: slot.variant + index };
}

function* listsFor(
  type: ListType,
  { minItems = 0, maxItems = Infinity }: Constraints,
  slot: ValueSlot,
): Generator<Json, void> {
  for (const length of sizesFor(minItems, maxItems, slot)) {
    // Later items of a keyed list need their keys, even those with a default, to differ from the first.
    const items = Array.from({ length }, (_, index) => {
      const [item] = valuesFor(
        type.items,
        itemSlot(slot, index),
        index && type.mapKeys ? { required: type.mapKeys } : {},
      );
      return item;
    });
    if (items.every((item) => item !== undefined)) yield items;
  }
}

function* mapsFor(type: MapType, constraints: Constraints, slot: ValueSlot): Generator<Json, void> {
  const { required = [], minProperties = 0, maxProperties = Infinity } = constraints;
  for (const size of sizesFor(Math.max(minProperties, required.length), maxProperties, slot)) {
    const keys = Array.from({ length: size }, (_, index) => required[index] ?? madeUpKey(index));
    yield* objectOf(keys, () => valueFor(type.values, { ...slot, name: "value" }));
  }
}

function madeUpKey(index: number): string {
  return index === 0 ? "my-key" : `my-key-${index + 1}`;
}

function* objectsFor(type: ObjectType, constraints: Constraints, slot: ValueSlot): Generator<Json, void> {
  const fields = fieldsOf(type);
  const declared = fields.map((field) => field.name);
  // A reference reads best by name, and says nothing when it is empty.
  const byName = type.reference && type.reference.by !== "selector" && declared.includes("name") ? ["name"] : [];
  // The server wants a range in one of `ipv4` and `ipv6`, though the schema requires neither.
  const range = fields.filter(({ type }) => type.type === "string" && type.expects === "ipv4-cidr");
  const telling = [...byName, ...range.map((field) => field.name)];
  const alternatives = (type.choice?.alternatives ?? [{ present: telling, absent: [] }]).toSorted(
    (a, b) => Number(b.present.includes("name")) - Number(a.present.includes("name")),
  );
  for (const { present, absent } of alternatives) {
    const wanted = new Set([...fields.filter(mustBeGiven).map((field) => field.name), ...present]);
    for (const key of constraints.required ?? []) if (!absent.includes(key)) wanted.add(key);
    const spare = declared.filter((key) => !absent.includes(key) && !wanted.has(key));
    const least = Math.min(constraints.minProperties ?? 0, MOST_ENTRIES);
    while (wanted.size < least) wanted.add(spare.shift() ?? madeUpKey(wanted.size));

    const keys = new Set([...declared.filter((key) => wanted.has(key)), ...wanted]);
    yield* objectOf([...keys], (key) => valueFor(typeOfKey(type, key), fieldSlot(type, key, slot)));
  }
}

/** The object, unless a key has no value. */
function* objectOf(keys: string[], valueOf: (key: string) => Json | undefined): Generator<Json, void> {
  const object: JsonObject = {};
  for (const key of keys) {
    const value = valueOf(key);
    if (value === undefined) return;
    setOwn(object, key, value);
  }
  yield object;
}

/** An object's fields, and the two that Kubernetes demands of an embedded resource. */
function fieldsOf({ fields, embeddedResource }: ObjectType): Field[] {
  if (!embeddedResource) return fields;
  const implied = Object.entries({ apiVersion: "v1", kind: "ConfigMap" }).map(([name, value]): Field => {
    const constrained = fields.find((field) => field.name === name && field.type.constraints);
    return { name, type: constrained?.type ?? only(value), required: true };
  });
  return [...implied, ...fields.filter(({ name }) => name !== "apiVersion" && name !== "kind")];
}

function only(text: string): Type {
  return { type: "string", constraints: { enum: [text] } };
}

export function typeOfKey(object: ObjectType, key: string): Type {
  const type = fieldsOf(object).find((field) => field.name === key)?.type ?? object.additional ?? { type: "string" };
  const target = object.reference?.targets[0];
  return target && key === "kind" && !type.constraints?.enum ? only(target.kind) : type;
}

/** A bare `name` is called after what it names: the target of a reference, an item of a list, or the resource. */
export function fieldSlot(object: ObjectType, key: string, slot: ValueSlot): ValueSlot {
  if (key === "metadata") return slot;
  const isItem = slot.enclosing.at(-2)?.type === "list";
  if (key !== "name" || !(object.reference || object.metadata || isItem)) return { ...slot, name: key };
  return { ...slot, name: object.reference?.targets[0]?.kind ?? slot.name.replace(/Ref(erence)?$/, "") };
}
