// A default must be a valid value of its schema, just as it is written.
import { ALL_PARTS } from "../../../runtime/all-parts.js";
import type { Field } from "../../../runtime/builtin/field.js";
import { fieldName, type PlainObject } from "../../../runtime/objects.js";
import type { Schema } from "../../../runtime/schema.js";
import { validateKind } from "../../../runtime/validate/index.js";
import { unlessBadInput } from "../../base/errors.js";
import { childTypes } from "../../model/query.js";
import { Cursor } from "../../parser/cursor.js";
import { readType } from "../../parser/kubernetes/schema.js";
import { SchemaBuilder } from "../../tables/schema-builder.js";
import type { Document } from "../../documents/index.js";
import { childrenOf } from "./structure.js";

/** The parser asks its document only where a fault lies, and those are told by path here. */
const NO_DOCUMENT = { file: "", locate: () => ({ line: 1, column: 1 }) } as unknown as Document;
const HOLDER = { group: "", version: "v1", kind: "Holder", plural: "holders", scope: "Cluster" } as const;

export function checkDefaults(root: Field): void {
  const schemas = [root];
  for (const schema of schemas) {
    if (schema.at("default").isSet) checkDefault(schema, schema.at("default"));
    const isResource = schema.at("x-kubernetes-embedded-resource").isGiven;
    // The server looks neither at the defaults of a map's values nor, in this way, at those of metadata.
    const isSkipped = (child: Field): boolean =>
      child.parent === schema ? child.step === "additionalProperties" : isResource && child.step === "metadata";
    schemas.push(...childrenOf(schema).filter((child) => !isSkipped(child)));
  }
}

function checkDefault(schema: Field, fallback: Field): void {
  const spec = tableSchemaOf(schema.value as PlainObject);
  if (!spec) return fallback.warn("Unchecked", "was not checked against its schema");
  const table = { ...HOLDER, schema: { type: "object", properties: { spec } } as const, parts: ALL_PARTS };
  const { issues } = validateKind(table, {
    apiVersion: "v1",
    kind: "Holder",
    metadata: { name: "a" },
    spec: fallback.value,
  });
  for (const { path, reason, message } of issues.filter((issue) => issue.reason !== "Duplicate")) {
    const within = fieldName(path.slice(1));
    fallback.fail(within ? `${within}: ${message}` : message, reason === "UnknownField" ? "Invalid" : reason);
  }
}

function tableSchemaOf(schema: PlainObject): Schema | undefined {
  return unlessBadInput(() => {
    const type = readType(new Cursor(NO_DOCUMENT, schema), { style: "pruning" });
    const types = [type];
    // The defaults within are not applied first.
    for (const inner of types) {
      delete inner.default;
      types.push(...childTypes(inner));
    }
    return new SchemaBuilder({ flavor: "custom", named: new Map() }).of(type);
  });
}
