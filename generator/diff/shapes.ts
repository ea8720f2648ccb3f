// Changes to what sort of value a type is.

import { isDeepStrictEqual } from "node:util";
import { childTypes, type ResolvedType } from "../model/query.js";
import type { ListType, Type } from "../model/types.js";
import type { ListIdentity } from "./details.js";
import { breaks, loosens, mayNarrow, narrows, unless, widens, type Difference } from "./difference.js";
import { ruleThatReads } from "./observers.js";
import { ITEM, type ComparedTypes } from "./position.js";
import { sameItems } from "./sets.js";

type Sort = ResolvedType["type"];

/** The sorts that take every value of a sort. An object or list never widens: its named types and builders would go. */
const WIDER: Partial<Record<Sort, Sort[]>> = {
  integer: ["number", "intOrString", "quantity", "unknown"],
  number: ["quantity", "unknown"],
  string: ["intOrString", "unknown"],
  boolean: ["unknown"],
  intOrString: ["unknown"],
  quantity: ["unknown"],
};

const NAMES: Partial<Record<Sort, string>> = { intOrString: "int-or-string", list: "array", unknown: "any value" };

export function describeShape(type: Type): string {
  if (type.type === "named") return "object";
  if ("never" in type) return "no value";
  const name = NAMES[type.type] ?? type.type;
  const [inner] = type.type === "list" || type.type === "map" ? childTypes(type) : [];
  return inner && inner.type !== "named" ? `${name} of ${describeShape(inner)}` : name;
}

export function isWider(wide: ResolvedType, narrow: ResolvedType): boolean {
  if ("never" in wide || "never" in narrow) return !("never" in wide);
  return WIDER[narrow.type]?.includes(wide.type) ?? false;
}

export function changedShape(place: ComparedTypes): Difference {
  const { before, after } = place;
  const detail = { type: "type", before: describeShape(before), after: describeShape(after) } as const;
  if (isWider(after, before)) return unless(ruleThatReads(place), widens(detail));
  return isWider(before, after) && before.type !== "unknown" ? narrows(detail) : breaks(detail);
}

export function* compareListTypes(before: ListType, after: ListType, place: ComparedTypes): Iterable<Difference> {
  if (before.listType === after.listType && sameItems(before.mapKeys, after.mapKeys)) return;
  const detail = {
    type: "listType",
    before: identityOf(before),
    after: identityOf(after),
    demandsUnique: false,
  } as const;
  if (after.listType === undefined) {
    // Rules compare an atomic list in order, and its items have no old counterpart.
    const doubt =
      ruleThatReads(place, [ITEM]) ?? (hasRules(after.items) ? ({ type: "itemRules" } as const) : undefined);
    yield unless(doubt, loosens(detail));
  } else {
    const keepsOldKeys = before.mapKeys?.every((key) => after.mapKeys?.includes(key));
    const mayRefuseNothing = before.listType === "map" && (keepsOldKeys || after.listType === "set");
    yield mayRefuseNothing ? mayNarrow(detail) : narrows({ ...detail, demandsUnique: true });
  }
}

function identityOf({ listType, mapKeys = [] }: ListType): ListIdentity {
  return { listType: listType ?? "atomic", keys: mapKeys };
}

function hasRules(type: Type): boolean {
  return type.rules !== undefined || childTypes(type).some(hasRules);
}

/** Whether one JSON value could fit both types. */
export function mayOverlap(first: ResolvedType, second: ResolvedType): boolean {
  if (first.anyType || second.anyType || (first.nullable && second.nullable)) return true;
  const [firstValues, secondValues] = [first.constraints?.enum, second.constraints?.enum];
  if (first.type === "string" && second.type === "string" && firstValues && secondValues) {
    return firstValues.some((value) => secondValues.some((other) => isDeepStrictEqual(value, other)));
  }
  return jsonTypesOf(first).some((type) => jsonTypesOf(second).includes(type));
}

function jsonTypesOf({ type }: ResolvedType): string[] {
  if (type === "unknown" || type === "union") return ["string", "number", "boolean", "list", "object"];
  if (type === "intOrString" || type === "quantity") return ["string", "number"];
  return [type === "integer" ? "number" : type === "map" ? "object" : type];
}
