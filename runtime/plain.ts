import { startBuilder } from "./builder.js";
import type { ObjectSchema, ValidatedSchema, ValueSchema } from "./kind-types.js";
import { toPlain } from "./objects.js";
import { rootPointer } from "./pointer.js";
import type { Table } from "./table.js";
import { hasPlainType, validatePlain } from "./validate/plain/index.js";
import { once } from "./once.js";
import { validatorOf } from "./validator.js";

export function defineValue<T, Valid = T>(name: string, body: () => Table): ValueSchema<T, Valid> {
  const table = once(body);
  const validator = validatorOf<Valid>(
    (value, options) => validatePlain(table(), value, options),
    () => name,
  );
  return {
    ...validator,
    create: (init) => toPlain(init) as T,
    is: (value): value is Valid => hasPlainType(table(), value),
    "~table": table,
  };
}

export function defineValidatedObject<T, Valid = T>(name: string, body: () => Table): ValidatedSchema<T, Valid> {
  const value = defineValue<T, Valid>(name, body);
  return { ...value, pointer: rootPointer<T>(() => value["~table"]().schema) };
}

export function defineObject<T, Builder, Valid = T>(name: string, body: () => Table): ObjectSchema<T, Builder, Valid> {
  const value = defineValidatedObject<T, Valid>(name, body);
  const check = (object: unknown): Valid => value.parse(object);
  return {
    ...value,
    builder: (start) => startBuilder(value["~table"]().schema, toPlain(start ?? {}), check) as Builder,
  };
}
