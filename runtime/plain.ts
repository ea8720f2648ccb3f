import { startBuilder } from "./builder.js";
import type { ObjectSchema, ValueSchema } from "./kind-types.js";
import { toPlain } from "./objects.js";
import { rootPointer } from "./pointer.js";
import type { Schema } from "./schema.js";
import type { Table } from "./table.js";
import { validatePlain } from "./validate/plain/index.js";
import { once, validatorOf } from "./validator.js";

export function defineValue<T>(name: string, body: () => Table): ValueSchema<T> {
  const table = once(body);
  const validator = validatorOf<T>(
    (value, options) => validatePlain(table(), value, options),
    () => name,
  );
  return {
    ...validator,
    create: (init) => toPlain(init) as T,
    is: (value): value is T => validator.validate(value).valid,
    "~table": table,
  };
}

export function defineObject<T, Builder>(name: string, body: () => Table): ObjectSchema<T, Builder> {
  const value = defineValue<T>(name, body);
  const schema = (): Schema => value["~table"]().schema;
  return {
    ...value,
    builder: (start = {}) => startBuilder(schema(), toPlain(start), value.parse) as Builder,
    pointer: rootPointer<T>(schema),
  };
}
