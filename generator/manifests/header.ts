import { nearest } from "../../runtime/suggest.js";
import { getOwn } from "../../runtime/objects.js";
import type { Issue } from "../../runtime/result.js";

/** What is wrong with the `apiVersion` and `kind` of an object, without which it has no schema. */
export function headerIssues(object: unknown): Issue[] {
  return ["apiVersion", "kind"].flatMap((field): Issue[] => {
    const value = getOwn(object, field) ?? "";
    if (typeof value !== "string")
      return [{ field, path: [field], reason: "TypeInvalid", message: "must be a string" }];
    if (value) return [];
    const otherKeys = Object.keys(object ?? {}).filter((key) => key !== field);
    const slip = nearest(field, otherKeys);
    const message = slip ? `is required; is ${JSON.stringify(slip)} meant to be it?` : "is required";
    return [{ field, path: [field], reason: "Required", message }];
  });
}
