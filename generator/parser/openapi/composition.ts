import { isObject } from "../../../templates/runtime/objects.js";
import { LIMITS } from "../../limits.js";
import type { Type, UnionType } from "../../model/types.js";
import { ANNOTATION_KEYWORDS, STRUCTURE_KEYWORDS } from "../keywords.js";
import type { Place } from "../place.js";
import { annotate, anyValue, namesIntAndString, readType, type SchemaContext, type SchemaStyle } from "../schema.js";
import { tagOf } from "./discriminator.js";
import { mergeAllOf } from "./merge.js";
import { RecursiveMerges } from "./recursion.js";
import type { References } from "./references.js";

/** Turns the target of a `$ref` into a type: a reference to it, or something simpler. */
export type Referrer = (id: string, place: Place) => Type;

/** A context that also reads what OpenAPI has and CRDs lack: `$ref`, merging `allOf`, unions and lists of types. */
export function openApiContext(style: SchemaStyle, references: References, refer: Referrer): SchemaContext {
  const alreadyMerged = new WeakSet<object>();
  const merges = new RecursiveMerges(references);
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
      const reference = soleReference(place, references);
      if (reference) {
        const target = references.target(reference);
        const parts = [...place.at("allOf").items(), place];
        return parts.reduce((type, part) => annotate(type, part, context), refer(target.id, target.place));
      }
      if (style === "pruning" && !schema["$ref"]) return undefined;
      if ((schema["$ref"] || schema["allOf"]) && !alreadyMerged.has(schema)) {
        const merged = place.holding(mergeAllOf(place, references).schema);
        alreadyMerged.add(merged.mapping());
        const read = (): Type => readType(merged, context);
        return references.idAt(place) === undefined ? merges.typeOf(merged, read) : read();
      }
      return style === "plain" ? (readTypeList(place, context) ?? readUnion(place, context, references)) : undefined;
    },
  };
  return context;
}

/** The `$ref` of a schema that adds nothing to it but a description or default, with or without an `allOf` wrapper. */
function soleReference(place: Place, references: References): Place | undefined {
  if (!place.at("$ref").exists && !place.at("allOf").exists) return undefined;
  const members = place.at("allOf").items();
  if (!members.every(({ value }) => isObject(value))) return undefined;
  const said = [place, ...members].flatMap((part) =>
    restrictingKeywords(part)
      .filter((word) => part !== place || word !== "allOf")
      .map((word) => ({ word, value: part.at(word) })),
  );
  const reference = said.find(({ word }) => word === "$ref")?.value;
  if (!reference) return undefined;
  const repeatsType = (type: Place): boolean => type.value === references.target(reference).place.at("type").value;
  const addsNothing = said.every(({ word, value }) => value === reference || (word === "type" && repeatsType(value)));
  return addsNothing ? reference : undefined;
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
  const { enum: values } = place.mapping();
  const nullable = names.includes("null") && (!Array.isArray(values) || values.includes(null));
  return annotate(unionOf(members, nullable, false), place, context);
}

/** `oneOf` or `anyOf` over whole schemas. Over mere constraints, such as `required`, they stay constraints. */
function readUnion(place: Place, context: SchemaContext, references: References): Type | undefined {
  const keyword = place.at("oneOf").exists ? "oneOf" : "anyOf";
  const alternatives = place.at(keyword).items();
  if (!alternatives.some((alternative) => addsStructure(alternative, place))) return undefined;
  if (namesIntAndString(place.at(keyword).value)) return undefined;

  const shared = restrictingKeywords(place).filter((word) => word !== keyword);
  const base = Object.fromEntries(shared.map((word) => [word, place.mapping()[word]]));
  const ownId = references.idAt(place);
  const isBaseImplied = (member: Place): boolean =>
    shared.every((word) => word === "type" && (member.at("$ref").exists || member.at("type").exists)) ||
    (ownId !== undefined && member.at("$ref").exists && mergeAllOf(member, references).included.has(ownId));
  const members = alternatives
    .filter((member) => member.at("type").value !== "null")
    .map((member) => {
      const tag = tagOf(member, place.at("discriminator"), references);
      const additions = [...(isBaseImplied(member) ? [] : [base]), ...(tag ? [tag] : [])];
      if (additions.length === 0) return readType(member, context);
      const type = readType(member.holding({ allOf: [member.value, ...additions] }), context);
      if (type.type === "object" && member.at("$ref").exists) {
        type.variantOf = references.target(member.at("$ref")).id.replace(/^.*\//, "");
      }
      return type;
    });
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
