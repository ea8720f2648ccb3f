import { isObject } from "../../../runtime/objects.js";
import { LIMITS } from "../../base/limits.js";
import type { Type } from "../../model/types.js";
import { ANNOTATION_KEYWORDS } from "../keywords.js";
import type { Cursor } from "../cursor.js";
import { annotate, anyValue, readType, type SchemaContext, type SchemaStyle } from "./schema.js";
import { mergeAllOf } from "./merge.js";
import { RecursiveMerges } from "./recursion.js";
import type { References } from "./references.js";

/** Turns the target of a `$ref` into a type: a reference to it, or something simpler. */
export type Referrer = (id: string, cursor: Cursor) => Type;

/** A context that also reads what Kubernetes' OpenAPI documents have and CRDs lack: `$ref`, and merging `allOf`. */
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
        const merged = cursor.holding(mergeAllOf(cursor, references));
        alreadyMerged.add(merged.mapping());
        const read = (): Type => readType(merged, context);
        return references.idAt(cursor) === undefined ? merges.typeOf(merged, read) : read();
      }
      return undefined;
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
