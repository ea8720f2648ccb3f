import { getOwn, isObject } from "../../runtime/objects.js";
import type { Path } from "../../runtime/result.js";
import type { Reference } from "../model/facts.js";
import { fieldOf, resolve } from "../model/query.js";
import type { Definition, ObjectType, Type } from "../model/types.js";

/** A reference that a manifest makes by name. What it leaves out is taken from the schema's defaults. */
export interface HeldReference {
  path: Path;
  reference: Reference;
  name: string;
  namespace?: string;
  kind?: string;
  /** From `group` or `apiVersion`. Empty for the core group. */
  group?: string;
}

/** The references by name in an object, valid or not. Its `status` holds none: a controller wrote that. */
export function referencesIn(definition: Definition, object: unknown): HeldReference[] {
  const found: HeldReference[] = [];
  const visit = (declared: Type, value: unknown, path: Path): void => {
    if (path[0] === "status") return;
    const type = resolve(declared, definition);
    if (type.type === "list" && Array.isArray(value)) {
      value.forEach((item, index) => visit(type.items, item, [...path, index]));
    } else if (type.type === "map" && isObject(value)) {
      for (const [key, entry] of Object.entries(value)) visit(type.values, entry, [...path, key]);
    } else if (type.type === "object" && isObject(value)) {
      const held = readReference(type, value, path);
      if (held) found.push(held);
      for (const [key, entry] of Object.entries(value)) {
        const field = fieldOf(type, key);
        if (field) visit(field.type, entry, [...path, key]);
      }
    }
  };
  visit(definition.root, object, []);
  return found;
}

function readReference(type: ObjectType, value: object, path: Path): HeldReference | undefined {
  const { reference } = type;
  if (!reference || reference.by === "selector") return undefined;
  const text = (key: string): string | undefined => {
    const field = fieldOf(type, key);
    const given = field && (getOwn(value, key) ?? field.type.default);
    return typeof given === "string" ? given : undefined;
  };
  const [name, namespace, kind] = [text("name"), text("namespace"), text("kind")];
  const group = text("group") ?? text("apiVersion")?.replace(/(?:^|\/)[^/]*$/, "");
  if (!name) return undefined;
  return {
    path,
    reference,
    name,
    ...(namespace && { namespace }),
    ...(kind && { kind }),
    ...(group !== undefined && { group }),
  };
}
