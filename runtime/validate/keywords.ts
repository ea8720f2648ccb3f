// The keywords that nearly every kind uses. The rest are in parts.
import { getOwn, isObject, opaqueClassOf } from "../objects.js";
import type { SchemaNode, SchemaType } from "../schema.js";
import type { Check } from "./part.js";
import type { Compiler } from "./reader.js";

// The types of JSON value, as bits.
export const STRING: number = 1;
export const BOOLEAN: number = 2;
export const INTEGER: number = 4;
export const FLOAT: number = 8;
export const ARRAY: number = 16;
export const OBJECT: number = 32;
export const NULL: number = 64;

const INT64_LIMIT = 2 ** 63;

/** The type that Go reads a value's JSON as, or 0 when it has no JSON. */
export function jsonTypeOf(value: unknown): number {
  if (typeof value === "string") return STRING;
  if (value === null) return NULL;
  if (typeof value === "object") return Array.isArray(value) ? ARRAY : opaqueClassOf(value) ? 0 : OBJECT;
  if (typeof value === "boolean") return BOOLEAN;
  if (typeof value === "bigint") return BigInt.asIntN(64, value) === value ? INTEGER : FLOAT;
  if (!Number.isFinite(value)) return 0;
  return Number.isInteger(value) && Math.abs(value as number) < INT64_LIMIT ? INTEGER : FLOAT;
}

function describeType(type: SchemaType | undefined): [types: number, name: string] {
  switch (type) {
    case "string":
      return [STRING, "a string"];
    case "boolean":
      return [BOOLEAN, "a boolean"];
    case "integer":
      return [INTEGER, "an integer"];
    case "number":
      return [INTEGER | FLOAT, "a number"];
    case "array":
      return [ARRAY, "a list"];
    case "object":
      return [OBJECT, "an object"];
    case "intOrString":
      return [INTEGER | STRING, "an integer or a string"];
    case "quantity":
      return [INTEGER | FLOAT | STRING, "a quantity"];
    default:
      return [STRING | BOOLEAN | INTEGER | FLOAT | ARRAY | OBJECT | NULL, "a JSON value"];
  }
}

/** The JSON types that a node takes. */
export function jsonTypesOf(node: SchemaNode, compiler: Compiler): number {
  const type = node.anyType ? undefined : node.type;
  let [types] = describeType(type);
  // Where a CRD names a format, the server's type check lets strings and lists by, and needs a type for all else.
  if (compiler.flavor === "custom" && compiler.formatOf(node)) {
    if (!type) types = STRING | ARRAY | NULL;
    else if (!(types & INTEGER)) types |= STRING | ARRAY;
  }
  return node.nullable || compiler.flavor === "builtin" ? types | NULL : types;
}

/** The server takes a positive number a hair above a whole one for that whole number. */
export function isNearlyWhole(number: number): boolean {
  const whole = Math.trunc(number);
  if (Math.abs(number) > Number.MAX_SAFE_INTEGER) return false;
  return number === whole || (whole > 0 && (number - whole) / (number + whole) < 1e-9);
}

export function typeCheck(node: SchemaNode, compiler: Compiler): Check {
  const { flavor } = compiler;
  const types = jsonTypesOf(node, compiler);
  return (value, run) => {
    const jsonType = jsonTypeOf(value);
    if (jsonType & types) return true;
    if (jsonType === FLOAT && types & INTEGER && flavor !== "builtin") {
      if ((flavor === "custom" ? isNearlyWhole : Number.isInteger)(Number(value))) return true;
    }
    if (!run) return false;
    const [, expected] = describeType(node.type ?? (types & OBJECT ? undefined : "string"));
    const isScalar = (jsonType & (STRING | BOOLEAN | INTEGER | FLOAT)) !== 0;
    const given =
      jsonType === ARRAY
        ? "a list"
        : jsonType === OBJECT
          ? "an object"
          : jsonType
            ? `a ${typeof value}`
            : nameOf(value);
    const message = `must be ${expected}, not ${jsonType === NULL ? "null" : given}`;
    const shown = isScalar ? run.got(value).replace(/^, got ([^]*)/, " ($1)") : "";
    return run.report(flavor === "builtin" || !jsonType ? "decoding" : "schema", "TypeInvalid", message + shown);
  };
}

function nameOf(notJson: unknown): string {
  if (isObject(notJson)) return `a ${opaqueClassOf(notJson) ?? "object"}`;
  return typeof notJson === "number" || notJson === undefined ? String(notJson) : `a ${typeof notJson}`;
}

export function requiredCheck({ required }: SchemaNode): Check | undefined {
  if (!required?.length) return undefined;
  return (value, run) => {
    let passes = true;
    if (!isObject(value)) return passes;
    for (const key of required) {
      if (Object.hasOwn(value, key)) continue;
      if (!run) return false;
      passes = run.report("schema", "Required", "is required", key);
    }
    return passes;
  };
}

/** The schema of an object's key, declared or not. */
export function schemaOfKey(node: SchemaNode, key: string): SchemaNode["additionalProperties"] {
  return (node.properties ? getOwn(node.properties, key) : undefined) ?? node.additionalProperties;
}
