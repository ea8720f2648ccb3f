import type { Part } from "../part.js";

/** A plain schema's `pattern` that needs JavaScript's own engine, such as one with lookaround. */
export const nativePatterns: Part = {
  check({ regExp }) {
    if (!regExp) return undefined;
    const expression = new RegExp(regExp.source, regExp.flags);
    return (value, run) =>
      typeof value !== "string" ||
      expression.test(value) ||
      run?.reject("Invalid", `must match ${regExp.source}`, value);
  },
};
