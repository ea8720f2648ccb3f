import { nearest } from "../../../runtime/suggest.js";
import type { Problem } from "./types.js";

/** What is wrong with the `apiVersion` and `kind` of an object, without which it has no schema. */
export function headerProblems(object: Record<string, unknown>): Problem[] {
  return ["apiVersion", "kind"].flatMap((field): Problem[] => {
    const value = object[field] ?? "";
    if (typeof value !== "string")
      return [{ field, path: [field], reason: "TypeInvalid", message: "must be a string" }];
    if (value) return [];
    const otherKeys = Object.keys(object).filter((key) => key !== field);
    const slip = nearest(field, otherKeys);
    const message = slip ? `is required; is ${JSON.stringify(slip)} meant to be it?` : "is required";
    return [{ field, path: [field], reason: "Required", message }];
  });
}
