// What the server lets through, and its user will want to know.
import { fingerprint, getOwn, isObject } from "../../objects.js";
import type { Path } from "../../result.js";
import { nodeOf } from "../../schema.js";
import { schemaOfKey } from "../keywords.js";
import type { Part } from "../part.js";
import type { Run } from "../run.js";
import { stepsOf, storedItem, type Pair } from "../updates.js";

/** What the schema demands and the table could not hold. */
export const uncheckedNotes: Part = {
  check: ({ unchecked }) =>
    unchecked &&
    ((_value, run) => {
      for (const note of unchecked) run?.report("warning", "Unchecked", note);
      return true;
    }),
};

export const deprecatedFields: Part = {
  check: (node) =>
    node.deprecated &&
    ((value, run) => {
      for (const key of node.deprecated as string[]) {
        const given = getOwn(value, key);
        // A default is not the user's doing.
        if (given === undefined || fingerprint(given) === fingerprint(nodeOf(schemaOfKey(node, key) ?? {}).default))
          continue;
        run?.report("warning", "Deprecated", "is deprecated", key);
      }
      return true;
    }),
};

/** `format: int32`. Go cannot decode a built-in kind beyond it, and from 1.36 the server holds a custom resource to it. */
export const int32Range: Part = {
  check: ({ type, format }, { flavor, release }) =>
    format === "int32" || (type === "intOrString" && flavor === "builtin")
      ? (value, run) => {
          const isNumber = typeof value === "number" || typeof value === "bigint";
          if (!isNumber || (value >= -(2 ** 31) && value < 2 ** 31)) return true;
          const problem = "does not fit 32 bits";
          if (flavor === "builtin") return run?.report("decoding", "Invalid", problem + run.got(value));
          if (flavor === "custom" && type === "integer" && release >= 36) return run?.reject("Invalid", problem, value);
          run?.report("warning", "Invalid", `${problem}, so the program that reads it may fail${run.got(value)}`);
          return true;
        }
      : undefined,
};

/** Fields whose change the server accepts and the controller refuses. */
export const immutableFields: Part = {
  compare: (node, value, old, run) => {
    warnOfChanges([node, value, old], [], run);
  },
};

function warnOfChanges([node, value, old]: Pair, path: Path, run: Run): void {
  if (typeof value !== "object" || typeof old !== "object" || !value || !old) return;
  const changed = (node.immutable ?? []).filter(
    (key) => fingerprint(getOwn(value, key)) !== fingerprint(getOwn(old, key)),
  );
  for (const key of changed) {
    run.report("warning", "Immutable", "is immutable: the controller will refuse this change", ...path, key);
  }
  const steps = stepsOf(value);
  // Items without a key are only known to be the same ones while the list has just one.
  const isPositional = isObject(value) || (steps.length === 1 && stepsOf(old).length === 1);
  for (const step of steps) {
    const child = getOwn(value, step);
    const schema = typeof step === "string" ? schemaOfKey(node, step) : node.items;
    const before = node.listType === "map" ? storedItem(node, child, old) : isPositional && getOwn(old, step);
    if (schema && !changed.includes(step as string))
      warnOfChanges([nodeOf(schema), child, before], [...path, step], run);
  }
}
