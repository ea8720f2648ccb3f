import type { ObjectType, Resource, Verb } from "../../model/types.js";
import type { Cursor } from "../cursor.js";
import { readType, type SchemaContext, withResourceFields } from "./schema.js";

/** What the server offers for every custom resource. */
export const ALL_VERBS: Verb[] = ["create", "delete", "deletecollection", "get", "list", "patch", "update", "watch"];

// Names become paths and identifiers, so they are checked before anything is made of them.

export function readGroup(cursor: Cursor): string {
  const subdomain = /^(?=.{1,253}$)[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$/;
  return cursor.matching(subdomain, "A group is a lowercase DNS name, such as example.com.");
}

export function readVersion(cursor: Cursor): string {
  const label = /^(?=.{1,63}$)[a-z]([-a-z0-9]*[a-z0-9])?$/;
  return cursor.matching(label, "A version is a lowercase DNS label, such as v1 or v1beta1.");
}

/** Underscores are let through: published CRDs have them. */
export function readKindName(cursor: Cursor): string {
  return cursor.matching(/^[A-Za-z][-\w]{0,126}$/, "Start with a letter, and use only letters, digits and hyphens.");
}

/** The top of a resource's schema. With no schema, a resource may hold anything. */
export function readResourceRoot(cursor: Cursor, context: SchemaContext): ObjectType {
  if (!cursor.exists) return { type: "object", fields: withResourceFields([]), preserveUnknown: true };
  const type = readType(
    cursor.at("type").exists ? cursor : cursor.holding({ ...cursor.mapping(), type: "object" }),
    context,
  );
  if (type.type !== "object") {
    return cursor.fail("must describe an object with fields", "Give it `type: object` and `properties`.");
  }
  const root: ObjectType = { ...type, fields: withResourceFields(type.fields) };
  // A schema that checks only a corner of the object must not make the rest unwritable.
  if (context.style === "keeping" && !root.fields.some((field) => field.name === "spec")) root.preserveUnknown = true;
  return root;
}

/** The names of a kind of which nothing else is known. */
export function guessedResource(kind: string): Resource {
  const singular = kind.toLowerCase();
  const names = { plural: guessPlural(singular), singular, listKind: `${kind}List`, shortNames: [], categories: [] };
  return { ...names, scope: "Namespaced", servedVersions: [] };
}

function guessPlural(singular: string): string {
  if (/(s|x|ch|sh)$/.test(singular)) return `${singular}es`;
  return /[^aeiou]y$/.test(singular) ? `${singular.slice(0, -1)}ies` : `${singular}s`;
}
