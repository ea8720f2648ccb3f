import type { Validator } from "./kind-types.js";
import { type ValidateOptions, ValidationError, type ValidationResult } from "./result.js";

const TYPED: ValidateOptions = { "~typed": true };

/** `validate`, `parse` and Standard Schema, from one function. `subject` names a value in errors. */
export function validatorOf<T>(
  judge: (value: unknown, options?: ValidateOptions) => ValidationResult<unknown>,
  subject: (value: unknown) => string,
): Validator<T> {
  const validate = judge as Validator<T>["validate"];
  return {
    validate,
    parse: (value, options) =>
      valueOrThrow(validate(value, options ? { ...options, ...TYPED } : TYPED), value, subject),
    "~standard": {
      version: 1,
      vendor: "crd-gen",
      validate(value) {
        const result = validate(value, TYPED);
        return result.valid ? { value: result.value } : { issues: result.issues };
      },
    },
  };
}

export function valueOrThrow<T>(result: ValidationResult<T>, value: unknown, subject: (value: unknown) => string): T {
  if (!result.valid) throw new ValidationError(subject(value), result.issues);
  return result.value;
}
