import { isDeepStrictEqual } from "node:util";
import { isObject } from "../../../templates/runtime/objects.js";
import { ANNOTATION_KEYWORDS } from "../keywords.js";
import type { Place } from "../place.js";
import type { References } from "./references.js";

type RawSchema = Map<string, unknown>;

/** One schema that says what a schema, its `$ref` and its `allOf` say together. Clashing keywords stay in `clashes`. */
export function mergeAllOf(
  place: Place,
  references: References,
): { schema: Record<string, unknown>; clashes: Record<string, unknown>[] } {
  const merged: RawSchema = new Map();
  const clashes: Record<string, unknown>[] = [];
  const included = new Set<string>();

  const include = (part: Place, isInherited: boolean): void => {
    if (part.value === true) return;
    for (const [keyword, value] of part.entries()) {
      if (keyword === "$ref" || keyword === "allOf") continue;
      // A base that lists its subtypes says nothing new to one of them.
      if (isInherited && (keyword === "oneOf" || keyword === "anyOf") && listsSubtype(value)) continue;
      if (!addKeyword(merged, keyword, value)) clashes.push({ [keyword]: value.value });
    }
    if (part.at("$ref").exists) {
      const target = references.target(part.at("$ref"));
      if (!included.has(target.id)) {
        included.add(target.id);
        include(target.place, true);
      }
    }
    for (const member of part.at("allOf").items()) include(member, isInherited);
  };
  const listsSubtype = (alternatives: Place): boolean =>
    alternatives.items().some((alternative) => {
      const id = alternative.at("$ref").exists && references.target(alternative.at("$ref")).id;
      return id !== false && (included.has(id) || references.isFollowing(id));
    });

  include(place, false);
  return { schema: Object.fromEntries(merged), clashes };
}

/** Returns false when the keyword is there already, with a value that cannot be combined with this one. */
function addKeyword(merged: RawSchema, keyword: string, place: Place): boolean {
  const [known, value] = [merged.get(keyword), place.value];
  if (!merged.has(keyword)) merged.set(keyword, value);
  else if (keyword === "required") merged.set(keyword, [...place.holding(known).texts(), ...place.texts()]);
  else if (keyword === "properties") merged.set(keyword, mergeProperties(place.holding(known), place));
  else if (keyword === "items") merged.set(keyword, both(known, value));
  else if (keyword === "additionalProperties" && isObject(known) && isObject(value))
    merged.set(keyword, both(known, value));
  else return ANNOTATION_KEYWORDS.has(keyword) || keyword.startsWith("x-") || isDeepStrictEqual(known, value);
  return true;
}

function mergeProperties(first: Place, second: Place): Record<string, unknown> {
  const properties = new Map(first.entries().map(([name, place]) => [name, place.value]));
  for (const [name, { value }] of second.entries()) {
    properties.set(name, properties.has(name) ? both(properties.get(name), value) : value);
  }
  return Object.fromEntries(properties);
}

function both(first: unknown, second: unknown): unknown {
  return isDeepStrictEqual(first, second) ? first : { allOf: [first, second] };
}
