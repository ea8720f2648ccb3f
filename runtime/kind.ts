import { startBuilder } from "./builder.js";
import type { Init, Kind, ListKind, Typed } from "./kind-types.js";
import { isObject, toPlain } from "./objects.js";
import { rootPointer } from "./pointer.js";
import type { ValidateOptions, ValidationResult } from "./result.js";
import type { Schema } from "./schema.js";
import type { KindBody, KindNames, KindTable } from "./table.js";
import { validateKind, validateList } from "./validate/index.js";
import { once, validatorOf } from "./validator.js";

type Names = Record<"group" | "version" | "kind" | "plural" | "scope", string>;

export function defineKind<T extends Typed, Builder, Plural extends string, Scope extends string>(
  names: KindNames,
  body: () => KindBody,
): Kind<T, Builder, Plural, Scope> {
  const table = once((): KindTable => ({ ...names, ...body() }));
  const schema = (): Schema => table().schema;
  const members = commonMembers<T, Plural, Scope>(names, schema, (value, options) =>
    validateKind(table(), value, options),
  );
  return Object.assign(members, {
    builder(start?: string | Init<T>): Builder {
      const init = typeof start === "object" ? start : { metadata: start === undefined ? {} : { name: start } };
      return startBuilder(schema(), members.create(init as Init<T>), members.parse) as Builder;
    },
    "~table": table,
  });
}

export function defineList<T extends Typed, Plural extends string, Scope extends string>(
  item: Names & { "~table": () => KindTable },
  kind: string = `${item.kind}List`,
): ListKind<T, Plural, Scope> {
  const table = item["~table"];
  const schema = once((): Schema => ({
    type: "object",
    properties: { items: { type: "array", items: table().schema } },
  }));
  return commonMembers({ ...item, kind }, schema, (value, options) => validateList(table(), value, options));
}

function commonMembers<T extends Typed, Plural extends string, Scope extends string>(
  { group, version, kind, plural, scope }: Names,
  schema: () => Schema,
  judge: (value: unknown, options?: ValidateOptions) => ValidationResult<unknown>,
): ListKind<T, Plural, Scope> {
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
    ...validatorOf<T>(judge, (value) => describe(kind, value)),
  };
  return members as unknown as ListKind<T, Plural, Scope>;
}

function describe(kind: string, value: unknown): string {
  const name = isObject(value) && isObject(value["metadata"]) && value["metadata"]["name"];
  return typeof name === "string" ? `${kind} ${JSON.stringify(name)}` : kind;
}
