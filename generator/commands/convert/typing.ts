// What the generated types allow. The server accepts a little more.

import { fieldOf, resolve, type ResolvedType } from "../../model/query.js";
import type { Definition, Field, ObjectType, Type } from "../../model/types.js";
import type { Path } from "../../../runtime/result.js";
import { isObject } from "../../../runtime/objects.js";

const ANYTHING: Type = { type: "unknown" };
const TEXT: Type = { type: "string" };
const FLAG: Type = { type: "boolean" };
const INTEGER: Type = { type: "integer" };
const TEXTS: Type = { type: "map", values: TEXT };

function objectOf(types: Record<string, Type>): ObjectType {
  return { type: "object", fields: Object.entries(types).map(([name, type]): Field => ({ name, type })) };
}

const OWNER = objectOf({
  apiVersion: TEXT,
  kind: TEXT,
  name: TEXT,
  uid: TEXT,
  controller: FLAG,
  blockOwnerDeletion: FLAG,
});

/** The runtime's `ObjectMeta`, with the values that the kind's typed annotations take. */
function objectMeta({ annotations = [] }: Definition): ObjectType {
  const known = annotations.map(({ key, values }): [string, Type] => [
    key,
    values ? { ...TEXT, constraints: { enum: values } } : TEXT,
  ]);
  return objectOf({
    name: TEXT,
    generateName: TEXT,
    namespace: TEXT,
    labels: TEXTS,
    annotations: { ...objectOf(Object.fromEntries(known)), additional: TEXT },
    finalizers: { type: "list", items: TEXT },
    ownerReferences: { type: "list", items: OWNER },
    uid: TEXT,
    resourceVersion: TEXT,
    generation: INTEGER,
    deletionGracePeriodSeconds: INTEGER,
    selfLink: TEXT,
  });
}

/** The type of a key or item of a value, or nothing when the generated type has no such key. */
export function typeWithin(parent: Type, step: string | number, definition: Definition): Type | undefined {
  const type = resolve(parent, definition);
  if (type.type === "list") return type.items;
  if (type.type === "map") return type.values;
  if (type.type !== "object") return ANYTHING;
  const object = type.metadata === "object" ? objectMeta(definition) : type;
  return fieldOf(object, String(step))?.type ?? (object.preserveUnknown ? ANYTHING : object.additional);
}

export function typeAt(definition: Definition, path: Path): ResolvedType | undefined {
  let type: Type | undefined = definition.root;
  for (const step of path) type &&= typeWithin(type, step, definition);
  return type && resolve(type, definition);
}

/** Whether the generated type takes a value, leaving aside what is inside it. */
export function takes(declared: Type, value: unknown, definition: Definition): boolean {
  const type = resolve(declared, definition);
  if (value === null && (declared.nullable || type.nullable)) return true;
  const literals = type.constraints?.enum;
  if (literals?.every((literal) => literal === null || typeof literal !== "object") && type.type !== "object") {
    return literals.some((literal) => literal === value) && (value !== null || type.type === "unknown");
  }
  switch (type.type) {
    case "unknown":
      return true;
    case "union":
      return type.members.some((member) => takes(member, value, definition));
    case "list":
      return Array.isArray(value);
    case "map":
    case "object":
      return isObject(value);
    case "integer":
      return typeof value === "number";
    case "intOrString":
    case "quantity":
      return typeof value === "number" || typeof value === "string";
    default:
      return typeof value === type.type;
  }
}
