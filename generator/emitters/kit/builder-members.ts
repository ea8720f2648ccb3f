import { type BuilderMembers, builderMembers } from "../../../runtime/builder-names.js";
import { objectWithin, resolve } from "../../model/query.js";
import type { Definition, ObjectType, Type } from "../../model/types.js";

/** The builder members of an object's fields. `runtime/builder.ts` finds the same from the table. */
export function builderMembersOf(object: ObjectType, definition: Definition): Map<string, BuilderMembers> {
  const isRoot = object === definition.root;
  const fields = object.fields.map(({ name, type }) => ({
    name,
    mixin: takesMixin(resolve(type, definition)),
    enter: canEnter(objectWithin(type, definition)) && !(isRoot && (name === "apply" || name === "build")),
  }));
  return builderMembers(fields);
}

function takesMixin(type: Type): boolean {
  if (type.type !== "object") return type.type === "list" || type.type === "map";
  return type.fields.length === 0 && type.preserveUnknown === true && !type.metadata;
}

export function canEnter(object: ObjectType | undefined): boolean {
  if (!object || object.setWhole) return false;
  return object.metadata ? object.metadata === "object" : object.fields.length > 0;
}

/** Whether a definition's value has `builder`. */
export function hasBuilder({ root }: Definition): boolean {
  return root.type === "object" && root.fields.length > 0;
}
