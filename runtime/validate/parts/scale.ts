import { getOwn, isObject, type PlainObject } from "../../objects.js";
import { INTEGER, jsonTypeOf } from "../keywords.js";
import type { Part } from "../part.js";
import type { Run } from "../run.js";

export const scalePaths: Part = { checkScale };

function checkScale(object: PlainObject, scale: { [role: string]: string }, run: Run): void {
  for (const [role, jsonPath] of Object.entries(scale)) {
    const path = jsonPath.split(".").slice(1);
    // Anything but an object on the way is handed down, to be refused in place of the value.
    const value = path.reduce<unknown>(
      (parent, key) =>
        isObject(parent) ? getOwn(parent, key) : parent === null || parent === undefined ? undefined : [],
      object,
    );
    const isSelector = role === "labelSelectorPath";
    const isCount = jsonTypeOf(value) === INTEGER && Number(value) >= 0 && Number(value) < 2 ** 31;
    if (value === undefined || (isSelector ? typeof value === "string" : isCount)) continue;
    const demand = isSelector ? "a string" : "an integer from 0 to 2147483647";
    run.report("object", "Invalid", `must be ${demand}, as the scale subresource reads it${run.got(value)}`, ...path);
  }
}
