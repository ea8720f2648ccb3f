import { definedKinds } from "../defined-kinds.js";
import type { KindTypes, Typed } from "../kind-types.js";
import { isObject, toPlain } from "../objects.js";
import { rootPointer } from "../pointer.js";
import type { Schema } from "../schema.js";

export type Names = Record<"group" | "version" | "kind" | "plural" | "scope", string>;

/** A kind's constants, `create`, `is` and `pointer`. The pointer needs a schema only for fields named `at` or `last`. */
export function defineTypes<T extends Typed, Plural extends string, Scope extends string, Facts>(
  { group, version, kind, plural, scope }: Names,
  schema: Schema = {},
): KindTypes<T, Plural, Scope, Facts> {
  const apiVersion = group ? `${group}/${version}` : version;
  const members = {
    apiVersion,
    kind,
    group,
    version,
    plural,
    scope,
    // Given twice, so that they come first and cannot be overridden.
    create: (init: object): object =>
      Object.assign({ apiVersion, kind, ...(toPlain(init) as object) }, { apiVersion, kind }),
    is: (value: unknown): boolean => isObject(value) && value["apiVersion"] === apiVersion && value["kind"] === kind,
    pointer: rootPointer<T>(schema),
  };
  definedKinds.set(`${apiVersion} ${kind}`, members);
  return members as unknown as KindTypes<T, Plural, Scope, Facts>;
}

export function defineListTypes<T extends Typed, Plural extends string, Scope extends string>(
  item: Names,
  kind = `${item.kind}List`,
  itemSchema: Schema = {},
): KindTypes<T, Plural, Scope> {
  return defineTypes({ ...item, kind }, { properties: { items: { items: itemSchema } } });
}
