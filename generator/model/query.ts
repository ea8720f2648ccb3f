import { schemasIn } from "./plain.js";
import type { GroupKind } from "./facts.js";
import type { Definition, Field, NamedRef, ObjectType, Origin, SourceInfo, Type } from "./types.js";

type Identity = Pick<Definition, "group" | "version" | "kind">;

export type ResolvedType = Exclude<Type, NamedRef>;

/** The group as paths and globs spell it. */
export function groupName(group: string): string {
  return group || "core";
}

/** `<group>/<version>/<Kind>`: what `--include` matches, and the sort key of a model. A JSON Schema has no version. */
export function definitionId({ group, version, kind }: Identity): string {
  return [groupName(group), version, kind].filter(Boolean).join("/");
}

/** `<group>/<Kind>`: how a reference's target is spelled. */
export function formatGroupKind({ group, kind }: GroupKind): string {
  return `${groupName(group)}/${kind}`;
}

/** The targets that the compiler holds `refTo` to. A selector takes labels, and so has none. */
export function typedTargets({ reference }: ObjectType): string[] {
  return reference && reference.by !== "selector" ? reference.targets.map(formatGroupKind) : [];
}

export function apiVersionOf({ group, version }: Pick<Definition, "group" | "version">): string {
  return group && version ? `${group}/${version}` : group || version;
}

/** Follows `$ref`s. The result is the shared target: read the description and default from `type` first. */
export function resolve(type: Type, definition: Pick<Definition, "named">): ResolvedType {
  let current = type;
  while (current.type === "named") {
    const target = definition.named.get(current.id);
    if (!target) throw new Error(`The model has no type named ${current.id}`);
    current = target.type;
  }
  return current;
}

/** The object that a type is, or that its lists and maps hold. */
export function objectWithin(type: Type, definition: Pick<Definition, "named">): ObjectType | undefined {
  let seen: Type[] | undefined;
  let current = resolve(type, definition);
  while ((current.type === "list" || current.type === "map") && !seen?.includes(current)) {
    (seen ??= []).push(current);
    current = resolve(current.type === "list" ? current.items : current.values, definition);
  }
  return current.type === "object" ? current : undefined;
}

export function fieldOf(type: Type | undefined, name: string): Field | undefined {
  return type?.type === "object" ? type.fields.find((field) => field.name === name) : undefined;
}

/** The name of a scalar type that has nothing but a description, as most have. */
export function bareScalarOf(type: Type): "string" | "boolean" | "number" | "integer" | undefined {
  for (const key in type) if (key !== "type" && key !== "description") return undefined;
  const name = type.type;
  return name === "string" || name === "boolean" || name === "number" || name === "integer" ? name : undefined;
}

/** Required, with no default to fill it in. */
export function mustBeGiven(field: Field): boolean {
  return field.required === true && field.type.default === undefined;
}

/** The types directly inside a type. A `named` type has none. */
export function childTypes(type: Type): Type[] {
  switch (type.type) {
    case "list":
      if (!type.tuple) return [type.items];
      return [type.items, ...type.tuple.prefix, ...(type.tuple.rest ? [type.tuple.rest] : [])];
    case "map":
      return [type.values];
    case "union":
      return type.members;
    case "object": {
      const children = (type.patterns ? [...type.fields, ...type.patterns] : type.fields).map((entry) => entry.type);
      if (type.additional) children.push(type.additional);
      return children;
    }
    default:
      return [];
  }
}

/** Its children, and the types that its conditions test a value against. */
export function innerTypes(type: Type): Type[] {
  return type.conditions ? [...childTypes(type), ...schemasIn(type.conditions)] : childTypes(type);
}

/**
 * Visits every field of a definition, parents first. `path` holds field names alone, with no step for a list or map.
 * A named type is entered once, on the first path that reaches it.
 */
export function visitFields(
  definition: Pick<Definition, "root" | "named">,
  visit: (field: Field, path: string[], parent: ObjectType) => void,
): void {
  const entered = new Set<string>();
  const enter = (type: Type, path: string[]): void => {
    if (type.type === "named") {
      const target = definition.named.get(type.id);
      if (!target || entered.has(type.id)) return;
      entered.add(type.id);
      enter(target.type, path);
    } else if (type.type === "object") {
      for (const field of type.fields) {
        const fieldPath = [...path, field.name];
        visit(field, fieldPath, type);
        enter(field.type, fieldPath);
      }
      if (type.additional) enter(type.additional, path);
    } else {
      for (const child of childTypes(type)) enter(child, path);
    }
  };
  enter(definition.root, []);
}

/** Every type that a definition uses, parents first, through `$ref`s too. `staysInModule` stops at other definitions. */
export function reachableTypes(definition: Pick<Definition, "root" | "named">, staysInModule = false): Set<Type> {
  const types = new Set([definition.root]);
  for (const type of types) {
    const target = type.type === "named" ? definition.named.get(type.id) : undefined;
    if (staysInModule && target?.definedBy) continue;
    const inner = target ? [target.type] : innerTypes(type);
    for (const child of inner) types.add(child);
  }
  return types;
}

/** A definition's source. One without a version of its own takes the release that the document states. */
export function sourceOf({ source, release }: Origin): SourceInfo {
  return source.version === undefined && release ? { ...source, version: release } : source;
}
