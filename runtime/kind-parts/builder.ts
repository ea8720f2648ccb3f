import { startBuilder } from "../builder.js";
import type { BuildOptions } from "../builder-types.js";
import type { BuiltKind, Init, KindTypes, Typed } from "../kind-types.js";
import { once } from "../once.js";
import type { Schema } from "../schema.js";
import type { Table } from "../table.js";
import { defineTypes, type Names } from "./types.js";

export function defineBuilt<T extends Typed, Builder, Plural extends string, Scope extends string, Facts>(
  names: Names,
  body: () => Table,
): BuiltKind<T, Builder, Plural, Scope, Facts> {
  const schema = once(() => body().schema);
  return withBuilder(defineTypes<T, Plural, Scope, Facts>(names, schema), schema);
}

/** `check` throws for an object that `build` must not return. */
export function withBuilder<T extends Typed, Kind extends Pick<KindTypes<T>, "create">>(
  kind: Kind & Pick<KindTypes<T>, "create">,
  schema: Schema,
  check?: (object: unknown, options?: BuildOptions) => unknown,
): Kind & { builder(start?: unknown): never } {
  return Object.assign(kind, {
    builder(start?: unknown): never {
      const init = typeof start === "object" ? start : { metadata: start === undefined ? {} : { name: start } };
      return startBuilder(schema, kind.create(init as Init<T>), check) as never;
    },
  });
}
