import type { Validator } from "./kind-types.js";
import { type ValidateOptions, ValidationError, type ValidationResult } from "./result.js";

/** `validate`, `parse` and Standard Schema, from one function. `subject` names a value in errors. */
export function validatorOf<T>(
  judge: (value: unknown, options?: ValidateOptions) => ValidationResult<unknown>,
  subject: (value: unknown) => string,
): Validator<T> {
  const validate = judge as Validator<T>["validate"];
  return {
    validate,
    parse(value, options) {
      const result = validate(value, options);
      if (!result.valid) throw new ValidationError(subject(value), result.issues);
      return result.value;
    },
    "~standard": {
      version: 1,
      vendor: "crd-gen",
      validate(value) {
        const result = validate(value);
        return result.valid ? { value: result.value } : { issues: result.issues };
      },
    },
  };
}

/** Puts off the work of making a value until it is first needed. */
export function once<T>(make: () => T): () => T {
  let value: T | undefined;
  return () => (value ??= make());
}
