import type { ListKind, Typed, ValidatedKind } from "../kind-types.js";
import { getOwn } from "../objects.js";
import { once } from "../once.js";
import type { KindBody, KindNames, KindTable } from "../table.js";
import { validateKind, validateList } from "../validate/index.js";
import { validatorOf } from "../validator.js";
import { defineListTypes, defineTypes, type Names } from "./types.js";

export function defineValidated<T extends Typed, Plural extends string, Scope extends string, Facts>(
  names: KindNames,
  body: () => KindBody,
): ValidatedKind<T, Plural, Scope, Facts> {
  const table = once((): KindTable => ({ ...names, ...body() }));
  return Object.assign(
    defineTypes<T, Plural, Scope, Facts>(names, () => table().schema),
    validatorOf<T>((value, options) => validateKind(table(), value, options), describer(names.kind)),
    { "~table": table },
  );
}

export function defineList<T extends Typed, Plural extends string, Scope extends string>(
  item: Names & { "~table": () => KindTable },
  kind?: string,
): ListKind<T, Plural, Scope> {
  const table = item["~table"];
  const list = defineListTypes<T, Plural, Scope>(item, kind, () => table().schema);
  return Object.assign(
    list,
    validatorOf<T>((value, options) => validateList(table(), value, options), describer(list.kind)),
  );
}

/** What errors call an object of a kind. */
export function describer(kind: string): (value: unknown) => string {
  return (value) => {
    const name = getOwn(getOwn(value, "metadata"), "name");
    return typeof name === "string" ? `${kind} ${JSON.stringify(name)}` : kind;
  };
}
