// Changes to what sort of value a type is.

import { isDeepStrictEqual } from "node:util";
import { childTypes, type ResolvedType } from "../../model/query.js";
import type { ListType, Type } from "../../model/types.js";
import { breaks, loosens, mayNarrow, narrows, unless, widens, type Finding } from "./finding.js";
import { ruleThatReads } from "./observers.js";
import { ITEM, type Place } from "./place.js";
import { sameItems } from "./sets.js";
import { excerpt, someOf } from "./wording.js";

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

export function describeSort(type: Type): string {
  if (type.type === "named") return "object";
  const name = NAMES[type.type] ?? type.type;
  const [inner] = type.type === "list" || type.type === "map" ? childTypes(type) : [];
  return inner && inner.type !== "named" ? `${name} of ${describeSort(inner)}` : name;
}

export function isWider(wide: ResolvedType, narrow: ResolvedType): boolean {
  return WIDER[narrow.type]?.includes(wide.type) ?? false;
}

export function changedSort(place: Place): Finding {
  const { before, after } = place;
  const message = `type changed from ${describeSort(before)} to ${describeSort(after)}`;
  if (isWider(after, before)) return unless(ruleThatReads(place), widens(message));
  return isWider(before, after) && before.type !== "unknown" ? narrows(message) : breaks(message);
}

export function* compareListTypes(before: ListType, after: ListType, place: Place): Iterable<Finding> {
  if (before.listType === after.listType && sameItems(before.mapKeys, after.mapKeys)) return;
  const message = `list type changed from ${describeListType(before)} to ${describeListType(after)}`;
  if (after.listType === undefined) {
    // Rules compare an atomic list in order, and its items have no old counterpart.
    const doubt = ruleThatReads(place, [ITEM]) ?? (hasRules(after.items) ? "its items have CEL rules" : undefined);
    yield unless(doubt, loosens(`${message}: server-side apply now replaces it whole`));
  } else {
    const keepsOldKeys = before.mapKeys?.every((key) => after.mapKeys?.includes(key));
    const mayRefuseNothing = before.listType === "map" && (keepsOldKeys || after.listType === "set");
    yield mayRefuseNothing ? mayNarrow(message) : narrows(`${message}: items must now be unique`);
  }
}

function describeListType({ listType, mapKeys = [] }: ListType): string {
  return listType === "map" ? `map by ${someOf(mapKeys.map(excerpt))}` : (listType ?? "atomic");
}

function hasRules(type: Type): boolean {
  return type.rules !== undefined || childTypes(type).some(hasRules);
}

/** Whether one JSON value could fit both types. */
export function mayOverlap(first: ResolvedType, second: ResolvedType): boolean {
  if (first.nullable && second.nullable) return true;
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
