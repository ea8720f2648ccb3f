// Changes to the keywords that only plain schemas have.

import { isDeepStrictEqual } from "node:util";
import type { SchemaConditions } from "../../runtime/schema.js";
import { mapConditions } from "../model/plain.js";
import { reachableTypes, type ResolvedType } from "../model/query.js";
import type { Definition, ListType, ObjectType, Type } from "../model/types.js";
import { breaks, cosmetic, loosens, mayBreak, mayNarrow, narrows, widens, type Difference } from "./difference.js";
import { type ComparedDefinitions, type ComparedTypes, ITEM, type Step } from "./position.js";

/** The parts of `Conditions` that work together, by the keyword that names them. */
const GROUPS: [keyword: string, parts: (keyof SchemaConditions)[]][] = [
  ["allOf", ["allOf"]],
  ["anyOf", ["anyOf"]],
  ["oneOf", ["oneOf"]],
  ["not", ["not"]],
  ["if", ["if", "then", "else"]],
  ["dependencies", ["dependents"]],
  ["contains", ["contains", "minContains", "maxContains"]],
  ["propertyNames", ["propertyNames"]],
  ["unevaluatedProperties", ["unevaluatedProperties"]],
  ["unevaluatedItems", ["unevaluatedItems"]],
];

const PROSE = new Set(["description", "notes", "ignored", "deprecated"]);

export function* comparePlainKeywords(
  { before, after }: ComparedTypes,
  pair: ComparedDefinitions,
): Iterable<Difference> {
  if (pair.after.flavor !== "plain") return;
  const [wasRefused, isRefused] = ["never" in before, "never" in after];
  if (wasRefused !== isRefused) {
    const types = { before: wasRefused ? "no value" : "any value", after: isRefused ? "no value" : "any value" };
    if (before.type === after.type) yield (isRefused ? breaks : widens)({ type: "type", ...types });
  }
  if (before.type === after.type && before.anyType !== after.anyType) {
    yield (after.anyType ? loosens : narrows)({
      type: "branches",
      keywords: ["type"],
      how: after.anyType ? "removed" : "added",
    });
  }
  const [oldFormat, format] = [before.constraints?.advisedFormat, after.constraints?.advisedFormat];
  if (oldFormat !== format) yield cosmetic({ type: "format", before: oldFormat, after: format, checked: false });

  const [old, current] = [meaningOf(before, pair.before), meaningOf(after, pair.after)];
  for (const [keyword, parts] of GROUPS) {
    const [was, is] = [old, current].map((conditions) => parts.some((part) => part in conditions));
    if (parts.every((part) => isDeepStrictEqual(old[part], current[part]))) continue;
    const how = was ? (is ? "changed" : "removed") : "added";
    yield (how === "removed" ? loosens : mayNarrow)({ type: "branches", keywords: [keyword], how });
  }
}

/** Each schema of some conditions as text, with all that it refers to and none of its prose. */
function meaningOf({ conditions = {} }: ResolvedType, { named }: Definition): SchemaConditions<string> {
  return mapConditions(conditions, (root) => {
    const targets = [...reachableTypes({ root, named })].flatMap((type) => (type.type === "named" ? type.id : []));
    const types = [root, ...[...new Set(targets)].map((id) => named.get(id)?.type)];
    return JSON.stringify(types, (key, value: unknown) => (PROSE.has(key) ? undefined : value));
  });
}

/** The items of two lists that stand in the same place: each position of a tuple, and then the rest. */
export function pairedItems(before: ListType, after: ListType): [Step, Type, Type][] {
  const at = ({ tuple, items }: ListType, index: number): Type => tuple?.prefix[index] ?? tuple?.rest ?? items;
  const length = Math.max(before.tuple?.prefix.length ?? 0, after.tuple?.prefix.length ?? 0);
  return Array.from({ length: length + 1 }, (_, index) => [
    index < length ? index : ITEM,
    at(before, index),
    at(after, index),
  ]);
}

/** The values of the patterns that two objects share. */
export function pairedPatterns(before: ObjectType, after: ObjectType): [Type, Type][] {
  const old = new Map(before.patterns?.map(({ pattern, type }) => [pattern, type]));
  return (after.patterns ?? []).flatMap(({ pattern, type }) => {
    const earlier = old.get(pattern);
    return earlier ? [[earlier, type]] : [];
  });
}

/** A pattern that comes or goes moves keys between schemas, and changes the object's index signature. */
export function* comparePatternKeys(before: ObjectType, after: ObjectType): Iterable<Difference> {
  const shared = pairedPatterns(before, after).length;
  const keywords = ["patternProperties"];
  if ((before.patterns?.length ?? 0) > shared) yield mayBreak({ type: "branches", keywords, how: "removed" });
  if ((after.patterns?.length ?? 0) > shared) yield mayBreak({ type: "branches", keywords, how: "added" });
}
