import { isDeepStrictEqual } from "node:util";
import { isObject } from "../../../runtime/objects.js";
import { ANNOTATION_KEYWORDS } from "../keywords.js";
import type { Cursor } from "../cursor.js";
import type { References } from "./references.js";

type RawSchema = Map<string, unknown>;

/** One schema that says what a schema, its `$ref` and its `allOf` say together. What clashes stays in its `allOf`. */
export function mergeAllOf(cursor: Cursor, references: References): Record<string, unknown> {
  const merged: RawSchema = new Map();
  const clashes: Record<string, unknown>[] = [];
  const included = new Set<string>();
  const ownAnnotations: RawSchema = new Map();

  const include = (part: Cursor, isInherited: boolean): void => {
    if (part.value === true) return;
    for (const [keyword, value] of part.entries()) {
      if (keyword === "$ref" || keyword === "allOf") continue;
      if (!isInherited && ANNOTATION_KEYWORDS.has(keyword) && !ownAnnotations.has(keyword)) {
        ownAnnotations.set(keyword, value.value);
      }
      if (!addKeyword(merged, keyword, value)) clashes.push({ [keyword]: value.value });
    }
    if (part.at("$ref").exists) {
      const target = references.target(part.at("$ref"));
      if (!included.has(target.id)) {
        included.add(target.id);
        include(target.cursor, true);
      }
    }
    for (const member of part.at("allOf").items()) include(member, isInherited);
  };

  include(cursor, false);
  if (clashes.length > 0) merged.set("allOf", clashes);
  return Object.fromEntries([...merged, ...ownAnnotations]);
}

/** Returns false when the keyword is there already, with a value that cannot be combined with this one. */
function addKeyword(merged: RawSchema, keyword: string, cursor: Cursor): boolean {
  const [known, value] = [merged.get(keyword), cursor.value];
  if (!merged.has(keyword)) merged.set(keyword, value);
  else if (keyword === "required") merged.set(keyword, [...cursor.holding(known).texts(), ...cursor.texts()]);
  else if (keyword === "properties") merged.set(keyword, mergeProperties(cursor.holding(known), cursor));
  else if (keyword === "type" || keyword === "enum") return narrow(merged, keyword, value);
  else if (keyword === "items") merged.set(keyword, both(known, value));
  else if (keyword === "additionalProperties" && isObject(known) && isObject(value))
    merged.set(keyword, both(known, value));
  else return ANNOTATION_KEYWORDS.has(keyword) || keyword.startsWith("x-") || isDeepStrictEqual(known, value);
  return true;
}

/** Keeps the types or values that both sides allow. Returns false when there are none. */
function narrow(merged: RawSchema, keyword: "type" | "enum", value: unknown): boolean {
  const [left, right] = [[merged.get(keyword)].flat(), [value].flat()];
  const common = left.flatMap((item) => {
    if (right.some((other) => isDeepStrictEqual(item, other))) return [item];
    const isNumeric = (name: unknown): boolean => name === "number" || name === "integer";
    return keyword === "type" && isNumeric(item) && right.some(isNumeric) ? ["integer"] : [];
  });
  if (common.length > 0) merged.set(keyword, keyword === "type" && common.length === 1 ? common[0] : common);
  return common.length > 0;
}

function mergeProperties(first: Cursor, second: Cursor): Record<string, unknown> {
  const properties = new Map(first.entries().map(([name, cursor]) => [name, cursor.value]));
  for (const [name, { value }] of second.entries()) {
    properties.set(name, properties.has(name) ? both(properties.get(name), value) : value);
  }
  return Object.fromEntries(properties);
}

function both(first: unknown, second: unknown): unknown {
  return isDeepStrictEqual(first, second) ? first : { allOf: [first, second] };
}
