// The type of `self`, from a CRD's schema as it is written.
import { escapeName, RESERVED_WORDS } from "../../../../runtime/cel/syntax.js";
import { getOwn, isObject, type PlainObject } from "../../../../runtime/objects.js";
import { type CelType, typeNamed } from "./types.js";

/** The largest request that the server takes, which bounds whatever a schema leaves unbounded. */
export const REQUEST_BYTES: number = 3 * 2 ** 20;
const CONTENT_BYTES = REQUEST_BYTES - 2;

/** By format: the type, the most characters, and the fewest bytes. */
const FORMATS: Record<string, [string, number, number]> = {
  duration: ["duration", 32, 3],
  date: ["timestamp", 12, 12],
  "date-time": ["timestamp", 32, 21],
};

const STRING = { type: "string" };
const RESOURCE_FIELDS = {
  apiVersion: STRING,
  kind: STRING,
  metadata: { type: "object", properties: { name: STRING, generateName: STRING } },
};

const known = new WeakMap<PlainObject, CelType | undefined>();

/** Nothing for a schema that rules cannot see into, such as one with no type. */
export function typeOfSchema(schema: unknown, isRoot: boolean = false): CelType | undefined {
  if (!isObject(schema)) return undefined;
  if (!known.has(schema))
    known.set(schema, declare(schema, isRoot || schema["x-kubernetes-embedded-resource"] === true));
  return known.get(schema);
}

function declare(schema: PlainObject, isResource: boolean): CelType | undefined {
  const limit = (key: string): number | undefined =>
    typeof schema[key] === "number" ? Math.max(0, schema[key]) : undefined;
  const sized = (type: CelType, most: number, leastBytes: number): CelType => ({ ...type, most, leastBytes });
  const maxLength = limit("maxLength");
  // A character may take four bytes.
  const characters = maxLength === undefined ? undefined : 4 * maxLength;
  if (schema["x-kubernetes-int-or-string"]) return sized(typeNamed("dyn"), characters ?? CONTENT_BYTES, 1);
  switch (schema["type"]) {
    case "array": {
      const item = typeOfSchema(schema["items"]);
      return (
        item &&
        sized(
          typeNamed("list", item),
          limit("maxItems") ?? Math.floor(CONTENT_BYTES / (Number(item.leastBytes) + 1)),
          2,
        )
      );
    }
    case "object": {
      if (!isObject(schema["additionalProperties"])) return objectType(schema, isResource);
      const value = typeOfSchema(schema["additionalProperties"]);
      const most = limit("maxProperties") ?? Math.floor(CONTENT_BYTES / (Number(value?.leastBytes) + 6));
      return value && sized(typeNamed("map", sized(typeNamed("string"), 0, 2), value), most, 2);
    }
    case "string": {
      const format = getOwn(FORMATS, String(schema["format"]));
      if (format) return sized(typeNamed(format[0]), format[1], format[2]);
      if (schema["format"] === "byte") return sized(typeNamed("bytes"), maxLength ?? CONTENT_BYTES, 2);
      const members: unknown[] = Array.isArray(schema["enum"]) ? schema["enum"] : [];
      const longest = members.reduce<number>(
        (most, member) => Math.max(most, typeof member === "string" ? member.length : 0),
        0,
      );
      return sized(typeNamed("string"), characters ?? (members.length > 0 ? longest : CONTENT_BYTES), 2);
    }
    case "boolean":
      return sized(typeNamed("bool"), 0, 4);
    case "integer":
    case "number":
      return sized(typeNamed(schema["type"] === "integer" ? "int" : "double"), 0, 1);
    default:
      return undefined;
  }
}

function objectType(schema: PlainObject, isResource: boolean): CelType {
  const own = isObject(schema["properties"]) ? schema["properties"] : {};
  const declaresAll =
    ["name", "generateName"].every((key) => getOwn(getOwn(own["metadata"], "properties"), key)) &&
    own["kind"] &&
    own["apiVersion"];
  const properties = isResource && !declaresAll ? { ...own, ...RESOURCE_FIELDS } : own;
  const required = new Set(Array.isArray(schema["required"]) ? schema["required"] : []);
  const fields = new Map<string, CelType>();
  let leastBytes = 2;
  for (const [name, property] of Object.entries(properties)) {
    const type = typeOfSchema(property);
    if (!type) continue;
    fields.set(escapeName(name), type);
    if (RESERVED_WORDS.includes(name)) fields.set(name, type);
    if (required.has(name) && getOwn(property, "default") === undefined)
      leastBytes += name.length + Number(type.leastBytes) + 4;
  }
  return { name: "object", of: [], fields, most: 0, leastBytes };
}
