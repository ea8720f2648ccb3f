import { isObject } from "../../../templates/runtime/objects.js";
import { LIMITS } from "../../limits.js";
import type { Type, UnionType } from "../../model/types.js";
import { ANNOTATION_KEYWORDS, STRUCTURE_KEYWORDS } from "../keywords.js";
import type { Place } from "../place.js";
import { annotate, anyValue, namesIntAndString, readType, type SchemaContext, type SchemaStyle } from "../schema.js";
import { mergeAllOf } from "./merge.js";
import type { References } from "./references.js";

/** Turns the target of a `$ref` into a type: a reference to it, or something simpler. */
export type Referrer = (id: string, place: Place) => Type;

/** A context that also reads what OpenAPI has and CRDs lack: `$ref`, merging `allOf`, unions and lists of types. */
export function openApiContext(style: SchemaStyle, references: References, refer: Referrer): SchemaContext {
  const alreadyMerged = new WeakSet<object>();
  let schemasRead = 0;
  const count = (place: Place): void => {
    if (++schemasRead <= LIMITS.expandedSchemas) return;
    place.fail(`expands to more than ${LIMITS.expandedSchemas} schemas`, "Use plain $refs in place of nested allOf.");
  };

  const context: SchemaContext = {
    style,
    within(place, read) {
      count(place);
      const target = references.target(place.at("$ref"));
      return references.follow(target.id, () => read(target.place));
    },
    readComposed(place) {
      count(place);
      if (typeof place.value === "boolean")
        return place.value ? anyValue() : { type: "unknown", constraints: { not: {} } };
      const schema = place.mapping();
      const reference = soleReference(place);
      if (reference) {
        const target = references.target(reference);
        return annotate(refer(target.id, target.place), place, context);
      }
      if (style === "pruning" && !schema["$ref"]) return undefined;
      if ((schema["$ref"] || schema["allOf"]) && !alreadyMerged.has(schema)) {
        const { schema: merged, clashes } = mergeAllOf(place, references);
        if (clashes.length > 0) merged["allOf"] = clashes;
        alreadyMerged.add(merged);
        return readType(place.holding(merged), context);
      }
      return style === "plain" ? (readTypeList(place, context) ?? readUnion(place, context)) : undefined;
    },
  };
  return context;
}

/** The `$ref` of a schema that adds nothing to it but a description or default, with or without an `allOf` wrapper. */
function soleReference(place: Place): Place | undefined {
  const [keyword, ...others] = restrictingKeywords(place);
  if (others.length > 0) return undefined;
  if (keyword === "$ref") return place.at(keyword);
  const members = keyword === "allOf" ? place.at(keyword).items() : [];
  return members.length === 1 && members[0]?.at("$ref").exists ? soleReference(members[0]) : undefined;
}

function restrictingKeywords(place: Place): string[] {
  return Object.keys(place.mapping()).filter((word) => !ANNOTATION_KEYWORDS.has(word) && !word.startsWith("x-"));
}

/** OpenAPI 3.1's `type: [string, "null"]`. */
function readTypeList(place: Place, context: SchemaContext): Type | undefined {
  const declared = place.at("type");
  if (!Array.isArray(declared.value) && declared.value !== "null") return undefined;
  const names = declared.value === "null" ? ["null"] : declared.texts();
  const members = names
    .filter((name) => name !== "null")
    .map((type) => readType(place.holding({ ...place.mapping(), type }), context));
  return annotate(unionOf(members, names.includes("null"), false), place, context);
}

/** `oneOf` or `anyOf` over whole schemas. Over mere constraints, such as `required`, they stay constraints. */
function readUnion(place: Place, context: SchemaContext): Type | undefined {
  const keyword = place.at("oneOf").exists ? "oneOf" : "anyOf";
  const alternatives = place.at(keyword).items();
  if (!alternatives.some((alternative) => addsStructure(alternative, place))) return undefined;
  if (namesIntAndString(place.at(keyword).value)) return undefined;

  const shared = restrictingKeywords(place).filter((word) => word !== keyword);
  const base = Object.fromEntries(shared.map((word) => [word, place.mapping()[word]]));
  const isBaseImplied = (member: Place): boolean =>
    shared.every((word) => word === "type" && (member.at("$ref").exists || member.at("type").exists));
  const members = alternatives
    .filter((member) => member.at("type").value !== "null")
    .map((member) =>
      readType(isBaseImplied(member) ? member : member.holding({ allOf: [member.value, base] }), context),
    );
  return annotate(unionOf(members, members.length < alternatives.length, keyword === "oneOf"), place, context);
}

function addsStructure(alternative: Place, parent: Place): boolean {
  const schema = alternative.value;
  if (!isObject(schema)) return false;
  if (!parent.at("properties").exists) return [...STRUCTURE_KEYWORDS, "allOf", "const"].some((word) => word in schema);
  const declaresField = ([name]: [string, Place]): boolean => !parent.at("properties").at(name).exists;
  return "$ref" in schema || alternative.at("properties").entries().some(declaresField);
}

function unionOf(members: Type[], nullable: boolean, exclusive: boolean): Type {
  const union: UnionType = { type: "union", members, ...(exclusive && { exclusive }) };
  const [only = { type: "unknown", constraints: { enum: [null] } }] = members;
  const type: Type = members.length > 1 ? union : only;
  if (nullable) type.nullable = true;
  return type;
}
