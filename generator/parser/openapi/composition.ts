import { isObject } from "../../../runtime/objects.js";
import { LIMITS } from "../../base/limits.js";
import type { Type, UnionType } from "../../model/types.js";
import { ANNOTATION_KEYWORDS, STRUCTURE_KEYWORDS } from "../keywords.js";
import type { Cursor } from "../cursor.js";
import { annotate, anyValue, namesIntAndString, readType, type SchemaContext, type SchemaStyle } from "../schema.js";
import { tagOf } from "./discriminator.js";
import { mergeAllOf } from "./merge.js";
import { RecursiveMerges } from "./recursion.js";
import type { References } from "./references.js";

/** Turns the target of a `$ref` into a type: a reference to it, or something simpler. */
export type Referrer = (id: string, cursor: Cursor) => Type;

/** A context that also reads what OpenAPI has and CRDs lack: `$ref`, merging `allOf`, unions and lists of types. */
export function openApiContext(style: SchemaStyle, references: References, refer: Referrer): SchemaContext {
  const alreadyMerged = new WeakSet<object>();
  const merges = new RecursiveMerges(references);
  let schemasRead = 0;
  const count = (cursor: Cursor): void => {
    if (++schemasRead <= LIMITS.expandedSchemas) return;
    cursor.fail(`expands to more than ${LIMITS.expandedSchemas} schemas`, "Use plain $refs in place of nested allOf.");
  };

  const context: SchemaContext = {
    style,
    within(cursor, read) {
      count(cursor);
      const target = references.target(cursor.at("$ref"));
      return references.follow(target.id, () => read(target.cursor));
    },
    readComposed(cursor) {
      count(cursor);
      if (typeof cursor.value === "boolean")
        return cursor.value ? anyValue() : { type: "unknown", constraints: { not: {} } };
      const schema = cursor.mapping();
      const reference = soleReference(cursor, references);
      if (reference) {
        const target = references.target(reference);
        const parts = [...cursor.at("allOf").items(), cursor];
        return parts.reduce((type, part) => annotate(type, part, context), refer(target.id, target.cursor));
      }
      if (style === "pruning" && !schema["$ref"]) return undefined;
      if ((schema["$ref"] || schema["allOf"]) && !alreadyMerged.has(schema)) {
        const merged = cursor.holding(mergeAllOf(cursor, references).schema);
        alreadyMerged.add(merged.mapping());
        const read = (): Type => readType(merged, context);
        return references.idAt(cursor) === undefined ? merges.typeOf(merged, read) : read();
      }
      return style === "plain" ? (readTypeList(cursor, context) ?? readUnion(cursor, context, references)) : undefined;
    },
  };
  return context;
}

/** The `$ref` of a schema that adds nothing to it but a description or default, with or without an `allOf` wrapper. */
function soleReference(cursor: Cursor, references: References): Cursor | undefined {
  if (!cursor.at("$ref").exists && !cursor.at("allOf").exists) return undefined;
  const members = cursor.at("allOf").items();
  if (!members.every(({ value }) => isObject(value))) return undefined;
  const said = [cursor, ...members].flatMap((part) =>
    restrictingKeywords(part)
      .filter((word) => part !== cursor || word !== "allOf")
      .map((word) => ({ word, value: part.at(word) })),
  );
  const reference = said.find(({ word }) => word === "$ref")?.value;
  if (!reference) return undefined;
  const repeatsType = (type: Cursor): boolean => type.value === references.target(reference).cursor.at("type").value;
  const addsNothing = said.every(({ word, value }) => value === reference || (word === "type" && repeatsType(value)));
  return addsNothing ? reference : undefined;
}

function restrictingKeywords(cursor: Cursor): string[] {
  return Object.keys(cursor.mapping()).filter((word) => !ANNOTATION_KEYWORDS.has(word) && !word.startsWith("x-"));
}

/** OpenAPI 3.1's `type: [string, "null"]`. */
function readTypeList(cursor: Cursor, context: SchemaContext): Type | undefined {
  const declared = cursor.at("type");
  if (!Array.isArray(declared.value) && declared.value !== "null") return undefined;
  const names = declared.value === "null" ? ["null"] : declared.texts();
  const members = names
    .filter((name) => name !== "null")
    .map((type) => readType(cursor.holding({ ...cursor.mapping(), type }), context));
  const { enum: values } = cursor.mapping();
  const nullable = names.includes("null") && (!Array.isArray(values) || values.includes(null));
  return annotate(unionOf(members, nullable, false), cursor, context);
}

/** `oneOf` or `anyOf` over whole schemas. Over mere constraints, such as `required`, they stay constraints. */
function readUnion(cursor: Cursor, context: SchemaContext, references: References): Type | undefined {
  const keyword = cursor.at("oneOf").exists ? "oneOf" : "anyOf";
  const alternatives = cursor.at(keyword).items();
  if (!alternatives.some((alternative) => addsStructure(alternative, cursor))) return undefined;
  if (namesIntAndString(cursor.at(keyword).value)) return undefined;

  const shared = restrictingKeywords(cursor).filter((word) => word !== keyword);
  const base = Object.fromEntries(shared.map((word) => [word, cursor.mapping()[word]]));
  const ownId = references.idAt(cursor);
  const isBaseImplied = (member: Cursor): boolean =>
    shared.every((word) => word === "type" && (member.at("$ref").exists || member.at("type").exists)) ||
    (ownId !== undefined && member.at("$ref").exists && mergeAllOf(member, references).included.has(ownId));
  const members = alternatives
    .filter((member) => member.at("type").value !== "null")
    .map((member) => {
      const tag = tagOf(member, cursor.at("discriminator"), references);
      const additions = [...(isBaseImplied(member) ? [] : [base]), ...(tag ? [tag] : [])];
      if (additions.length === 0) return readType(member, context);
      const type = readType(member.holding({ allOf: [member.value, ...additions] }), context);
      if (type.type === "object" && member.at("$ref").exists) {
        type.variantOf = references.target(member.at("$ref")).id.replace(/^.*\//, "");
      }
      return type;
    });
  return annotate(unionOf(members, members.length < alternatives.length, keyword === "oneOf"), cursor, context);
}

function addsStructure(alternative: Cursor, parent: Cursor): boolean {
  const schema = alternative.value;
  if (!isObject(schema)) return false;
  if (!parent.at("properties").exists) return [...STRUCTURE_KEYWORDS, "allOf", "const"].some((word) => word in schema);
  const declaresField = ([name]: [string, Cursor]): boolean => !parent.at("properties").at(name).exists;
  return "$ref" in schema || alternative.at("properties").entries().some(declaresField);
}

function unionOf(members: Type[], nullable: boolean, exclusive: boolean): Type {
  const union: UnionType = { type: "union", members, ...(exclusive && { exclusive }) };
  const [only = { type: "unknown", constraints: { enum: [null] } }] = members;
  const type: Type = members.length > 1 ? union : only;
  if (nullable) type.nullable = true;
  return type;
}
