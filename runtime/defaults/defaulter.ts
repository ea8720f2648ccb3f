import type { Field } from "../builtin/field.js";
import { toPlain } from "../objects.js";

/** Sets the defaults of one struct. Zeros that Go cannot tell from nothing are gone by then. */
export type Defaulter = (struct: Field) => void;

/** By the name of a type. */
export interface Defaulters {
  [type: string]: Defaulter;
}

/** Gives each field that is not set a value. A key may be a dotted path, and an `undefined` value sets nothing. */
export function fill(struct: Field, values: { [path: string]: unknown }): void {
  for (const [path, value] of Object.entries(values)) {
    if (!struct.at(path).isSet) struct.at(path).set(toPlain(value));
  }
}

/** As `fill`, for fields that Go writes even when they are zero. */
export function fillZeros(struct: Field, values: { [path: string]: unknown }): void {
  for (const [path, value] of Object.entries(values)) if (!struct.at(path).isGiven) struct.at(path).set(value);
}

export function constants(values: { [path: string]: unknown }): Defaulter {
  return (struct) => {
    fill(struct, values);
  };
}

/** Adds the entries that a map lacks. */
export function fillEntries(map: Field, entries: Field[]): void {
  for (const { step, value } of entries) if (!map.child(step).isSet) map.child(step).set(value);
}
