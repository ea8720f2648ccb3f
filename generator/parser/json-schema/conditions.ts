// The keywords that test a value, and say nothing of its type.
import { compareText } from "../../base/order.js";
import { innerTypes } from "../../model/query.js";
import type { Branch, Conditions, Constraints, Type } from "../../model/types.js";
import { keywordsOf, type Node, picked } from "../linking/node.js";
import type { TypeReader } from "./reader.js";

const BOUNDS = [
  "enum",
  "format",
  "advisedFormat",
  "pattern",
  "minLength",
  "maxLength",
  "minimum",
  "maximum",
  "multipleOf",
  "minItems",
  "maxItems",
  "uniqueItems",
  "minProperties",
  "maxProperties",
] as const;

const OF_PRESENCE = new Set([
  "required",
  "allOf",
  "anyOf",
  "oneOf",
  "not",
  "properties",
  "type",
  "description",
  "title",
]);

export function boundsOf(node: Node): Constraints {
  const { minimum = -Infinity, maximum = Infinity, exclusiveMinimum, exclusiveMaximum } = node;
  return {
    ...(picked(node, [...BOUNDS]) as Pick<Node, (typeof BOUNDS)[number]>),
    ...(exclusiveMinimum !== undefined &&
      exclusiveMinimum >= minimum && { minimum: exclusiveMinimum, exclusiveMinimum: true }),
    ...(exclusiveMaximum !== undefined &&
      exclusiveMaximum <= maximum && { maximum: exclusiveMaximum, exclusiveMaximum: true }),
  };
}

/** Gives a type the tests that a node has. Those that only say which fields go together become its constraints. */
export function addConditions(type: Type, node: Node, reader: TypeReader): void {
  const conditions: Conditions = {};
  /** A schema that lost a keyword matches too much, and `not`, `if` or `oneOf` would then refuse valid values. */
  const loose = new Set<Type>();
  const read = (schema: Node): Type => {
    const branch = reader.readChild(schema);
    const types = new Set([branch]);
    for (const inner of types) {
      for (const child of innerTypes(inner)) types.add(child);
      if (!inner.unchecked) continue;
      loose.add(branch);
      type.unchecked = [...new Set([...(type.unchecked ?? []), ...inner.unchecked])];
    }
    return branch;
  };

  for (const keyword of ["allOf", "anyOf", "oneOf"] as const) {
    const schemas = node[keyword];
    if (!schemas) continue;
    if (schemas.every(isAboutPresence)) {
      (type.constraints ??= {})[keyword] = schemas.map(presenceBranch);
      continue;
    }
    const branches = schemas.map(read);
    if (keyword !== "oneOf" || !branches.some((branch) => loose.has(branch))) conditions[keyword] = branches;
    else (conditions.allOf ??= []).push({ type: "unknown", preserveUnknown: true, conditions: { anyOf: branches } });
  }
  if (node.not && isAboutPresence(node.not)) (type.constraints ??= {}).not = presenceBranch(node.not);
  else if (node.not) conditions.not = read(node.not);
  for (const key of ["if", "then", "else"] as const)
    if (node.condition?.[key]) conditions[key] = read(node.condition[key]);
  for (const key of ["not", "if"] as const) if (conditions[key] && loose.has(conditions[key])) delete conditions[key];

  if (node.dependents) conditions.dependents = node.dependents.map(([key, schema]) => ({ key, schema: read(schema) }));
  if (node.contains) conditions.contains = read(node.contains.schema);
  if (node.contains?.min !== undefined) conditions.minContains = node.contains.min;
  if (node.contains?.max !== undefined) conditions.maxContains = node.contains.max;
  for (const key of ["propertyNames", "unevaluatedProperties", "unevaluatedItems"] as const) {
    if (node[key]) conditions[key] = read(node[key]);
  }
  if (Object.keys(conditions).length > 0) type.conditions = conditions;
}

function isAboutPresence(node: Node): boolean {
  const { type = ["object"], properties = [], allOf = [], anyOf = [], oneOf = [], not } = node;
  return (
    keywordsOf(node).every((keyword) => OF_PRESENCE.has(keyword)) &&
    type.join() === "object" &&
    properties.every(([, schema]) => keywordsOf(schema).length === 0) &&
    [...allOf, ...anyOf, ...oneOf, ...(not ? [not] : [])].every(isAboutPresence)
  );
}

function presenceBranch(node: Node): Branch {
  const branch: Branch = {};
  if (node.type) branch.type = "object";
  if (node.required?.length) branch.required = node.required;
  if (node.properties?.length) {
    const names = node.properties.map(([name]) => name).sort(compareText);
    branch.properties = names.map((name) => ({ name, branch: {} }));
  }
  for (const key of ["allOf", "anyOf", "oneOf"] as const) if (node[key]) branch[key] = node[key].map(presenceBranch);
  if (node.not) branch.not = presenceBranch(node.not);
  return branch;
}
