import { isObject } from "../../../runtime/objects.js";
import { LIMITS } from "../../base/limits.js";
import { intern } from "../../base/memo.js";
import { compareText } from "../../base/order.js";
import type { Branch, Field, ListType, MapType, ObjectType, Type } from "../../model/types.js";
import { choiceOf } from "../choice.js";
import { type ConstraintContext, readConstraints, readRule, roundedIn, toJson } from "./constraints.js";
import { refuseMisspeltKeywords } from "./keywords.js";
import type { Cursor } from "../cursor.js";

/**
 * Whose rules a schema follows: a CRD that prunes, a v1beta1 CRD that keeps unknown fields,
 * or a kind written in Go.
 */
export type SchemaStyle = "pruning" | "keeping" | "builtin";

export interface SchemaContext extends Pick<ConstraintContext, "within"> {
  style: SchemaStyle;
  /** Reads what only OpenAPI documents have, such as `$ref`. Gives nothing for an ordinary schema. */
  readComposed?(cursor: Cursor): Type | undefined;
}

const SCALAR_NAMES = ["string", "integer", "number", "boolean"] as const;
const TYPE_NAMES = ["object", "array", ...SCALAR_NAMES] as const;

/** Decides what a schema means. */
export function readType(cursor: Cursor, context: SchemaContext): Type {
  const composed = context.readComposed?.(cursor);
  if (composed) return composed;
  const schema = cursor.mapping();
  const scalar = readBareScalar(schema);
  if (scalar) return scalar;
  if (schema["$ref"]) {
    cursor.at("$ref").fail("a CRD cannot use $ref", "Write the schema in place, or share it with a YAML anchor.");
  }
  refuseMisspeltKeywords(cursor);

  const type = readStructure(cursor, context);
  const unchecked: string[] = [];
  const constraints = readConstraints(cursor, {
    unchecked,
    ...(context.within && { within: context.within }),
  });
  if (type.type === "intOrString") dropIntOrStringSpelling(constraints);
  const undeclared = undeclaredRequired(cursor, type);
  if (undeclared.length > 0) constraints.required = undeclared;
  if (Object.keys(constraints).length > 0) type.constraints = constraints;
  if (unchecked.length > 0) type.unchecked = [...new Set(unchecked)];

  if (schema["x-kubernetes-validations"]) {
    const rules = cursor.at("x-kubernetes-validations").items().map(readRule);
    if (rules.length > 0) type.rules = rules;
  }
  if (type.type === "object" && type.constraints) {
    const choice = choiceOf(type, ({ required, type: own }) => required ?? own.default !== undefined);
    if (choice) type.choice = choice;
  }
  return annotate(type, cursor, context);
}

/** Most fields have nothing but a scalar type and a description. */
function readBareScalar(schema: Record<string, unknown>): Type | undefined {
  for (const key in schema) if (key !== "type" && key !== "description") return undefined;
  const { description = "" } = schema;
  const type = SCALAR_NAMES.find((name) => name === schema["type"]);
  if (!type || typeof description !== "string") return undefined;
  return description ? { type, description: intern(description) } : { type };
}

/** Adds what a schema says of any type: its description, default and nullability. */
export function annotate<Annotated extends Type>(type: Annotated, cursor: Cursor, context: SchemaContext): Annotated {
  const { description, title, nullable, default: fallback } = cursor.mapping();
  const text = description ? cursor.at("description").text() : typeof title === "string" && title;
  if (text) type.description = text;
  if (nullable && cursor.at("nullable").flag()) type.nullable = true;
  if (fallback !== undefined && fallback !== null && !(context.style === "builtin" && isGoZeroValue(fallback))) {
    type.default = toJson(fallback);
    const rounded = roundedIn(fallback);
    if (rounded) type.ignored = [`a default holds ${rounded}, which \`parse\` fills in rounded`];
  }
  if (type.type === "named") {
    const { "x-kubernetes-map-type": mapType, "x-kubernetes-patch-strategy": strategy } = cursor.mapping();
    if (mapType) type.atomic = mapType === "atomic";
    if (strategy === "replace") type.patchStrategy = [strategy];
  }
  return type;
}

/** Kubernetes publishes Go's zero values as defaults, even on required fields. Nothing applies them. */
function isGoZeroValue(value: unknown): boolean {
  return !value || (isObject(value) && Object.keys(value).length === 0);
}

function readStructure(cursor: Cursor, context: SchemaContext): Type {
  const schema = cursor.mapping();
  if (isIntOrString(cursor)) return { type: "intOrString" };
  const name = schema["type"] ? cursor.at("type").oneOf(TYPE_NAMES) : impliedTypeName(schema);
  if (name && name !== "object" && name !== "array") return { type: name };
  const type: Type = !name
    ? { type: "unknown" }
    : name === "array"
      ? readList(cursor, context)
      : readObject(cursor, context);
  if (name && !schema["type"] && (context.style === "pruning" || context.style === "keeping")) type.anyType = true;
  const isOpaque = type.type === "unknown" || (type.type === "object" && type.fields.length === 0 && !type.closed);
  if (cursor.at("x-kubernetes-preserve-unknown-fields").flag() || (isOpaque && context.style !== "pruning")) {
    type.preserveUnknown = true;
  }
  return type;
}

function impliedTypeName(schema: Record<string, unknown>): "object" | "array" | undefined {
  if (schema["properties"] || schema["additionalProperties"]) return "object";
  return schema["items"] ? "array" : undefined;
}

function isIntOrString(cursor: Cursor): boolean {
  const { format, type, anyOf, oneOf, "x-kubernetes-int-or-string": flag } = cursor.mapping();
  if (format === "int-or-string" || (flag && cursor.at("x-kubernetes-int-or-string").flag())) return true;
  return !type && namesIntAndString(anyOf ?? oneOf);
}

function namesIntAndString(branches: unknown): boolean {
  if (!Array.isArray(branches) || branches.length !== 2) return false;
  const spelled = branches.map((branch) =>
    isObject(branch) && Object.keys(branch).length === 1 ? branch["type"] : "",
  );
  return spelled.includes("integer") && spelled.includes("string");
}

/** The branches and the format only repeat what the type says. */
function dropIntOrStringSpelling(constraints: Branch): void {
  if (constraints.format === "int-or-string") delete constraints.format;
  if (namesIntAndString(constraints.anyOf)) delete constraints.anyOf;
  if (namesIntAndString(constraints.oneOf)) delete constraints.oneOf;
  if (constraints.allOf?.length === 1 && namesIntAndString(constraints.allOf[0]?.anyOf)) delete constraints.allOf;
}

function readList(cursor: Cursor, context: SchemaContext): ListType {
  const items = cursor.at("items");
  if (!items.exists && context.style === "pruning" && !cursor.at("x-kubernetes-preserve-unknown-fields").flag()) {
    items.fail("is missing", "The API server needs a schema for the items of every array.");
  }
  const list: ListType = { type: "list", items: items.exists ? readChild(items, context) : anyValue() };
  const listType = cursor.at("x-kubernetes-list-type");
  const declared = listType.exists ? listType.oneOf(["atomic", "set", "map"]) : "atomic";
  if (declared !== "atomic") list.listType = declared;
  if (declared === "map") {
    const keys = cursor.at("x-kubernetes-list-map-keys");
    list.mapKeys = keys.texts();
    if (list.mapKeys.length === 0) keys.fail("is missing", "A list of type map names the fields that key its items.");
  }
  const { "x-kubernetes-patch-strategy": strategy, "x-kubernetes-patch-merge-key": mergeKey } = cursor.mapping();
  if (typeof strategy === "string") list.patchStrategy = strategy.split(/[,|]/);
  if (typeof mergeKey === "string") list.patchMergeKey = mergeKey;
  if (list.patchStrategy && listType.value === "atomic") list.atomic = true;
  return list;
}

function readObject(cursor: Cursor, context: SchemaContext): ObjectType | MapType {
  const required = new Set(cursor.at("required").texts());
  const fields = cursor
    .at("properties")
    .entries()
    .sort(([a], [b]) => compareText(a, b))
    .map(([name, property]) => readField(name, property, required, context));
  const merging = cursor.at("x-kubernetes-map-type").value === "atomic" && ({ atomic: true } as const);
  const object: ObjectType = { type: "object", fields, ...merging };
  const additional = cursor.at("additionalProperties");
  if (additional.value === false) {
    if (!cursor.at("patternProperties").exists) object.closed = true;
  } else if (additional.exists) {
    const values = additional.value === true ? untypedValue(context) : readChild(additional, context);
    if (fields.length === 0) return { type: "map", values, ...merging };
    object.additional = values;
  }
  if (cursor.at("x-kubernetes-embedded-resource").flag()) {
    object.embeddedResource = true;
    object.fields = withResourceFields(fields);
    const undeclared = object.fields.map(({ name }) => name).filter((name) => !cursor.at("properties").at(name).exists);
    if (undeclared.length > 0) object.undeclared = undeclared;
  }
  return object;
}

function readField(name: string, cursor: Cursor, required: Set<string>, context: SchemaContext): Field {
  const field: Field = { name, type: readChild(cursor, context) };
  if (required.has(name)) field.required = true;
  if (cursor.at("deprecated").value === true) field.deprecated = "The schema marks this field as deprecated.";
  return field;
}

let depth = 0;

/** Files are bounded in depth, but `$ref`s that are merged in place are not. */
function readChild(cursor: Cursor, context: SchemaContext): Type {
  if (depth > LIMITS.nesting) {
    cursor.fail(`nests more than ${LIMITS.nesting} schemas deep`, "Give the schema that repeats a name, and use $ref.");
  }
  depth++;
  try {
    return readType(cursor, context);
  } finally {
    depth--;
  }
}

export function anyValue(): Type {
  return { type: "unknown", preserveUnknown: true };
}

function untypedValue(context: SchemaContext): Type {
  return context.style === "pruning" ? { type: "unknown" } : anyValue();
}

function undeclaredRequired(cursor: Cursor, type: Type): string[] {
  if (!cursor.mapping()["required"]) return [];
  const declared = new Set(type.type === "object" ? type.fields.map((field) => field.name) : []);
  const names = new Set(cursor.at("required").texts());
  return [...names].filter((name) => !declared.has(name)).sort(compareText);
}

/** Puts `apiVersion`, `kind` and `metadata` first, declared or not: the server always knows them. */
export function withResourceFields(fields: Field[]): Field[] {
  const rest = new Map(fields.map((field) => [field.name, field]));
  const take = (name: string, fallback: Type): Field => {
    const field = rest.get(name) ?? { name, type: fallback };
    rest.delete(name);
    return field;
  };
  const header = [take("apiVersion", { type: "string" }), take("kind", { type: "string" })];
  const metadata = take("metadata", { type: "object", fields: [] });
  return [...header, { ...metadata, type: asObjectMeta(metadata.type) }, ...rest.values()];
}

function asObjectMeta(declared: Type): ObjectType {
  const metadata: ObjectType = declared.type === "object" ? { ...declared } : { type: "object", fields: [] };
  delete metadata.preserveUnknown;
  return { ...metadata, metadata: "object" };
}
