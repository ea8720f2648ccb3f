// The schemas whose values are of one type.
import { compareText } from "../../base/order.js";
import type { Field, ListType, MapType, ObjectType, Type } from "../../model/types.js";
import { choiceOf } from "../choice.js";
import { anyValue, withResourceFields } from "../kubernetes/schema.js";
import { addConditions, boundsOf } from "./conditions.js";
import { branchesOf, type Entries, keywordsOf, type Node, picked, type TypeName } from "../linking/node.js";
import type { TypeReader } from "./reader.js";
import { namesIntAndString } from "./unions.js";

const OF_OBJECTS: (keyof Node)[] = ["properties", "patternProperties", "additionalProperties"];
const OF_LISTS: (keyof Node)[] = ["items", "prefixItems"];

export function readStructure(given: Node, reader: TypeReader): Type {
  const node = simplified(given);
  const has = (keywords: (keyof Node)[]): boolean => keywords.some((keyword) => keyword in node);
  const name = node.type?.[0] ?? (has(OF_OBJECTS) ? "object" : has(OF_LISTS) ? "array" : undefined);
  const type = node.intOrString ? { type: "intOrString" as const } : readOfType(name, node, reader);
  // The type says what the author had in mind, but only `type` refuses a value of another.
  if (name && !node.type && !node.intOrString) {
    type.anyType = true;
    if (name === "object" && has(OF_LISTS)) node.allOf = [...(node.allOf ?? []), picked(node, OF_LISTS)];
  }

  if (type.type === "string" && node.binary) type.binary = true;
  const keys =
    node.propertyNames && reader.merge(node.propertyNames).node.enum?.filter((key) => typeof key === "string");
  if (keys?.length && (type.type === "map" || type.type === "object")) type.keys = keys;

  const constraints = boundsOf(node);
  const declared = new Set(type.type === "object" ? type.fields.flatMap((field) => field.name) : []);
  const undeclared = [...new Set(node.required)].filter((key) => !declared.has(key)).sort(compareText);
  if (undeclared.length > 0) constraints.required = undeclared;
  if (Object.keys(constraints).length > 0) type.constraints = constraints;
  if (node.rules) type.rules = node.rules;
  addConditions(type, node, reader);
  const choice = type.type === "object" && type.constraints && choiceOf(type, ({ required }) => required);
  return choice ? Object.assign(type, { choice }) : type;
}

/** A copy that says the same in the keywords that types are made from. */
function simplified(given: Node): Node {
  const node = { ...given };
  if (!node.type && namesIntAndString(node)) {
    node.intOrString = true;
    delete node.anyOf;
    delete node.oneOf;
  }
  // With no other schema to evaluate anything, "unevaluated" is "additional".
  if (branchesOf(node).length > 0) return node;
  if (node.unevaluatedProperties) node.additionalProperties ??= node.unevaluatedProperties;
  delete node.unevaluatedProperties;
  if (node.contains) return node;
  if (node.unevaluatedItems) node.items ??= node.unevaluatedItems;
  delete node.unevaluatedItems;
  return node;
}

function readOfType(name: TypeName | undefined, node: Node, reader: TypeReader): Type {
  if (name === "object") return readObject(node, reader);
  if (name === "array") return readList(node, reader);
  return name === undefined || name === "null" ? anyValue() : { type: name };
}

function readList({ items, prefixItems, listType, mapKeys }: Node, reader: TypeReader): ListType {
  const rest = items && reader.readChild(items);
  const list: ListType = { type: "list", items: rest && !prefixItems ? rest : anyValue() };
  if (prefixItems ?? !rest) {
    list.tuple = { prefix: (prefixItems ?? []).map((item) => reader.readChild(item)), ...(rest && { rest }) };
  }
  return { ...list, ...(listType && { listType }), ...(mapKeys && { mapKeys }) };
}

function readObject(node: Node, reader: TypeReader): ObjectType | MapType {
  const { properties = [], patternProperties = [], additionalProperties: additional } = node;
  const required = new Set(node.required);
  const fields = sorted(properties).map(([name, schema]) => readField(name, schema, required.has(name), reader));
  const object: ObjectType = { type: "object", fields };
  const patterns = sorted(patternProperties).map(([pattern, schema]) => ({ pattern, type: reader.readChild(schema) }));
  const [onlyPattern] = patterns.length === 1 && fields.length === 0 && !reader.isOpenApi ? patterns : [];
  if (onlyPattern?.pattern && additional?.never && !node.propertyNames) {
    // As a map, a builder can enter it by key.
    node.propertyNames = { pattern: onlyPattern.pattern };
    return { type: "map", values: onlyPattern.type };
  }
  if (patterns.length > 0) object.patterns = patterns;

  if (additional?.never) object.closed = true;
  else if (additional) {
    const values = reader.readChild(additional, "additionalProperties");
    if (fields.length + patterns.length === 0) return { type: "map", values };
    object.additional = values;
  } else if (fields.length > 0) {
    fields.push(...conditionalFields(node, reader));
  }
  const takesOthers = node.unevaluatedProperties !== undefined && !node.unevaluatedProperties.never;
  const isOpaque = fields.length + patterns.length === 0;
  if (node.preserveUnknown ?? (!object.closed && (isOpaque || takesOthers))) object.preserveUnknown = true;
  return node.embeddedResource ? { ...object, embeddedResource: true, fields: withResourceFields(fields) } : object;
}

function readField(name: string, schema: Node, isRequired: boolean, reader: TypeReader): Field {
  const field: Field = { name, type: reader.readChild(schema, name) };
  const [readOnly, writeOnly] = [reader.flagOf(schema, "readOnly"), reader.flagOf(schema, "writeOnly")];
  const only = readOnly ? "response" : writeOnly ? "request" : undefined;
  if (only) {
    field.only = { direction: only, ...(isRequired && { required: true }) };
    field.notes = [
      readOnly ? "Read-only: sent in responses, not in requests." : "Write-only: sent in requests, not in responses.",
    ];
  }
  // OpenAPI requires such a field in one direction only, and this type serves both.
  if (isRequired && !(only && reader.isOpenApi)) makeRequired(field);
  if (schema.deprecated) field.deprecated = "The schema marks this field as deprecated.";
  return field;
}

/** Outside Kubernetes a default does not stand in for a required field, so it is only worth a mention. */
export function makeRequired(field: Field): void {
  const { default: suggested, ...type } = field.type;
  field.required = true;
  if (suggested === undefined) return;
  field.type = type;
  field.notes = [...(field.notes ?? []), `It must be given, though the schema suggests ${JSON.stringify(suggested)}.`];
}

/** Types are closed, so a key that only `required` or a branch such as `then` names could otherwise not be written. */
function conditionalFields(node: Node, reader: TypeReader): Field[] {
  const found = new Map<string, Node[]>((node.required ?? []).toSorted(compareText).map((name) => [name, []]));
  const branches = new Set(branchesOf(node));
  for (const branch of branches) {
    for (const [name, schema] of branch.properties ?? []) found.set(name, [...(found.get(name) ?? []), schema]);
    for (const name of branch.required ?? []) found.set(name, found.get(name) ?? []);
    const target = branch.$ref === undefined ? undefined : reader.targets.get(branch.$ref)?.node;
    for (const inner of [...branchesOf(branch), ...(target ? [target] : [])]) branches.add(inner);
  }
  for (const [name] of node.properties ?? []) found.delete(name);
  return [...found].map(([name, schemas]) => {
    // A schema under `if` picks some of a field's values, and does not say what the others are.
    const isTested = node.condition?.if.properties?.some(([tested]) => tested === name);
    const usable = isTested ? [] : schemas.filter((schema) => !schema.never && keywordsOf(schema).length > 0);
    const type = reader.readBorrowed(usable, name);
    delete type.default;
    return { name, type, conditional: true, ...(node.required?.includes(name) && { required: true }) };
  });
}

function sorted(entries: Entries): Entries {
  return entries.toSorted(([a], [b]) => compareText(a, b));
}
