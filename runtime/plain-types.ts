// The value of a plain schema that was generated without its validator.
import { startBuilder } from "./builder.js";
import type { BuiltSchema, SchemaTypes } from "./kind-types.js";
import { toPlain } from "./objects.js";
import { once } from "./once.js";
import { rootPointer } from "./pointer.js";
import type { Table } from "./table.js";

export function defineSchemaTypes<T>(body: () => Table = () => ({ schema: {} })): SchemaTypes<T> {
  const table = once(body);
  return { create: (init) => toPlain(init) as T, pointer: rootPointer<T>(() => table().schema), "~table": table };
}

export function defineBuiltObject<T, Builder>(body: () => Table): BuiltSchema<T, Builder> {
  const value = defineSchemaTypes<T>(body);
  return { ...value, builder: (start) => startBuilder(value["~table"]().schema, toPlain(start ?? {})) as Builder };
}
