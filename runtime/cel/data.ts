import { fingerprint, getOwn, isObject } from "../objects.js";
import { nodeOf, type SchemaNode } from "../schema.js";
import { isUndescribed } from "../validate/reader.js";
import { work } from "./budget.js";
import { unescapeName, escapeName } from "./syntax.js";
import { parseDuration, parseSpelledDuration, parseTimestamp } from "./time.js";
import { CelError, NO_OVERLOAD, type List, type ListSource, type Mapping, type Slot, type Value } from "./values.js";

const STEPS_PER_ITEM = 4;

/** Data as the CEL value that its schema makes of it. */
export function fromData(data: unknown, schema: SchemaNode): Slot {
  if (data === null)
    return schema.nullable ? null : new CelError("invalid data, got null for schema with nullable=false");
  switch (schema.type) {
    case "object":
      return isObject(data) ? fromObject(data, schema) : mismatch("an object");
    case "array":
      return Array.isArray(data) ? fromArray({ data, schema }) : mismatch("a list");
    case "string":
      return typeof data === "string" ? fromString(data, schema.format) : mismatch("a string");
    case "boolean":
      return typeof data === "boolean" ? data : mismatch("a bool");
    case "number":
      return typeof data === "number" || typeof data === "bigint" ? Number(data) : mismatch("a number");
    case "integer":
      return integerOf(data) ?? mismatch("an int");
    case "intOrString":
    case "quantity":
      return typeof data === "string" ? data : (integerOf(data) ?? mismatch("an int or a string"));
    default:
      return { type: "untyped", value: identify(data) };
  }
}

/** The metadata that a manifest decides. The server carries the rest over from the stored object. */
const WRITTEN_METADATA = ["name", "generateName", "labels", "annotations", "finalizers", "ownerReferences"];

/** A whole Kubernetes object. What the server fills in is left out, so that it does not upset `self == oldSelf`. */
export function fromResource(data: unknown, schema: SchemaNode): Slot {
  const entries = Object.entries(getOwn(data, "metadata") ?? {});
  const metadata = Object.fromEntries(entries.filter(([key]) => WRITTEN_METADATA.includes(key)));
  return fromData({ ...(data as object), metadata }, { ...schema, embeddedResource: true });
}

function mismatch(expected: string): CelError {
  return new CelError(`invalid data, expected ${expected}`);
}

/** The server reads a large number by the digits that JSON prints for it, which are not always its exact value. */
function integerOf(data: unknown): bigint | undefined {
  if (Number.isSafeInteger(data)) return BigInt(data as number);
  if (typeof data !== "bigint" && !(Number.isInteger(data) && Math.abs(data as number) < 2 ** 63)) return undefined;
  const value = BigInt(String(data));
  return BigInt.asIntN(64, value) === value ? value : undefined;
}

/** A text that equal data share. */
export function identify(data: unknown): string {
  const text = fingerprint(data);
  work(STEPS_PER_ITEM + text.length);
  return text;
}

function fromString(text: string, format: string | undefined): Slot {
  const value = format === undefined ? text : decode(text, format);
  return value ?? new CelError(`Invalid ${String(format)} formatted string`);
}

function decode(text: string, format: string): Value | undefined {
  work(text.length);
  switch (format) {
    case "date":
      return parseTimestamp(`${text}T00:00:00Z`);
    case "date-time":
      return parseTimestamp(text || "1970-01-01T00:00:00Z") ?? parseTimestamp(`${text}Z`);
    case "duration": {
      const value = parseDuration(text) ?? parseSpelledDuration(text);
      return value === undefined ? undefined : { type: "duration", value };
    }
    case "byte":
      return decodeBase64(text.replace(/[\r\n]/g, ""));
    default:
      return text;
  }
}

/** The server checks `format: byte` with the standard alphabet, yet decodes it with the URL-safe one. */
function decodeBase64(text: string): Value | undefined {
  if (text.length % 4 || !/^[\w-]*={0,2}$/.test(text)) return undefined;
  const alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
  let value = "";
  let bits = 0;
  for (let index = 0; index < text.length && text[index] !== "="; index++) {
    bits = (bits << 6) | alphabet.indexOf(text.charAt(index));
    if (index % 4) value += String.fromCharCode((bits >> (6 - 2 * (index % 4))) & 0xff);
  }
  return { type: "bytes", value };
}

export function fromArray(source: ListSource): List {
  const { data, schema } = source;
  work(data.length * STEPS_PER_ITEM);
  const itemSchema = nodeOf(schema.items ?? {});
  return { type: "list", items: data.map((item) => fromData(item, itemSchema)), source };
}

/** Whether rules see an object as a map, whose keys are taken as they are, rather than as a record of fields. */
export function isMapSchema(schema: SchemaNode): boolean {
  const { additionalProperties: values, properties, embeddedResource } = schema;
  return values !== undefined && !isUndescribed(nodeOf(values)) && !properties && !embeddedResource;
}

const METADATA: SchemaNode = { type: "object", metadata: "object" };

/** The schema of an object's key, as far as rules can see it. */
export function schemaOfKey(schema: SchemaNode, key: string): SchemaNode | undefined {
  if (schema.embeddedResource && key === "metadata") return METADATA;
  const builtIn = schema.embeddedResource ? ["apiVersion", "kind"] : schema.metadata ? ["name", "generateName"] : [];
  const declared = builtIn.includes(key) ? "string" : getOwn(schema.properties ?? {}, key);
  const found = isMapSchema(schema) ? schema.additionalProperties : declared;
  return found && nodeOf(found);
}

function fromObject(data: { [key: string]: unknown }, schema: SchemaNode): Mapping {
  const isMap = isMapSchema(schema);
  const names = Object.keys(data);
  let converted: Map<string, Slot | undefined> | undefined;
  work(names.length);

  function convert(name: string): Slot | undefined {
    const child = getOwn(data, name);
    const childSchema = schemaOfKey(schema, name);
    return childSchema && child !== undefined && (isMap || child !== null) ? fromData(child, childSchema) : undefined;
  }

  return {
    type: "map",
    size: names.length,
    source: { data, schema },
    keys: () => (isMap ? names : names.filter((name) => schemaOfKey(schema, name)).map(escapeName)),
    find(key) {
      if (typeof key !== "string") return new CelError(NO_OVERLOAD);
      if (!(converted ??= new Map()).has(key)) converted.set(key, convert(isMap ? key : unescapeName(key)));
      return converted.get(key);
    },
  };
}
