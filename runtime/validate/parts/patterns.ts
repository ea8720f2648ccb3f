import { matches } from "../../pattern.js";
import type { Part } from "../part.js";

/** `pattern`. */
export const patterns: Part = {
  check: ({ pattern }) =>
    pattern &&
    ((value, run) =>
      typeof value !== "string" ||
      matches(pattern, value) ||
      run?.reject("Invalid", `must match ${pattern.source}`, value)),
};
