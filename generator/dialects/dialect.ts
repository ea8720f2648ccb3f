import type { Annotation, GroupKind, Reference } from "../model/facts.js";
import { fieldOf, objectWithin } from "../model/query.js";
import type { Definition, Field, ObjectType } from "../model/types.js";
import type { KindIndex } from "./kinds.js";

/** One family's conventions. To add a family, write one of these and list it in `index.ts`. */
export interface Dialect {
  /** The name that documentation shows. */
  family: string;
  recognizes(definition: Definition): boolean;
  annotations?(definition: Definition): Annotation[];
  /** Adds facts to the kind as a whole. */
  readKind?(definition: Definition): void;
  /** Adds facts to one field. It may see the same field again, and must then change nothing. */
  readField(site: FieldSite): void;
}

/** A field in its place. */
export interface FieldSite {
  field: Field;
  /** Field names from the root, this one's last. */
  path: string[];
  parent: ObjectType;
  /** The object that the field is, or that its lists and maps hold. */
  object: ObjectType | undefined;
  definition: Definition;
  kinds: KindIndex;
}

export const SECRET: GroupKind = { group: "", kind: "Secret" };

export function addNote(field: Field, note: string): void {
  if (!field.notes?.includes(note)) field.notes = [...(field.notes ?? []), note];
}

export function hasFields(object: ObjectType | undefined, ...names: string[]): object is ObjectType {
  return object !== undefined && names.every((name) => fieldOf(object, name) !== undefined);
}

/** The object at a path of field names, looking through lists and maps. */
export function objectAt(definition: Definition, ...path: string[]): ObjectType | undefined {
  return path.reduce(
    (parent, name) => {
      const field = fieldOf(parent, name);
      return field && objectWithin(field.type, definition);
    },
    objectWithin(definition.root, definition),
  );
}

/** Whether a group is a domain or lies under it. */
export function isUnder(group: string, domain: string): boolean {
  return group === domain || group.endsWith(`.${domain}`);
}

/** Marks the field's object as a reference. Where `refTo(resource)` alone would not fit it, a note says what does. */
export function markReference({ field, object, definition }: FieldSite, reference: Reference): void {
  if (!object) return;
  object.reference = reference;

  const namespace = fieldOf(object, "namespace");
  const options = [
    ...(namespace?.required ? ["namespace: true"] : []),
    ...(!namespace && definition.resource?.scope === "Namespaced" ? ["namespace: false"] : []),
    ...["group", "apiGroup", "apiVersion"]
      .filter((name) => fieldOf(object, name))
      .map((name) => `groupAs: "${name}"`)
      .slice(0, 1),
  ];
  if (options.length === 0) return;
  const call = `${reference.by === "kind" ? "kindRefTo" : "refTo"}(resource, { ${options.join(", ")} })`;
  addNote(field, `To point at an object in code, use \`${fieldOf(object, "key") ? `{ ...${call}, key }` : call}\`.`);
}
