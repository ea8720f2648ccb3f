// Which fields a CEL rule looks at, going by its text.
import type { Expression, RuleSource } from "../../runtime/cel/rule.js";
import { escapeName } from "../../runtime/cel/syntax.js";
import { isObject } from "../../runtime/objects.js";
import type { Path } from "../../runtime/result.js";
import { startsWith, valueAt } from "../base/values.js";

/** Whether a rule's answer may depend on the value at a path. A test for presence reads no value. */
export function readsValue([rule, self]: RuleSource, path: Path): boolean {
  const below = path.slice(self.length).map((step) => escapeName(String(step)));
  return startsWith(path, self) && selections(rule.test, false).some((fields) => startsWith(below, fields));
}

/** Whether a rule asks for a field that an object lacks, so that giving the field might satisfy it. */
export function lackedFields([rule, self]: RuleSource, object: unknown): Path[] {
  const child = (parent: unknown, field: string): string =>
    (isObject(parent) && Object.keys(parent).find((key) => escapeName(key) === field)) || field;
  return selections(rule.test, true)
    .map((fields) => fields.reduce((path, field) => [...path, child(valueAt(object, path), field)], self))
    .filter((path) => valueAt(object, path) === undefined);
}

/** The chains of fields that start at `self`: those under `has()`, or all the others. */
function selections(expression: Expression | undefined, wantsTested: boolean, isTested = false): string[][] {
  if (typeof expression === "string") {
    const [name, ...fields] = expression.split(".");
    return name === "self" && isTested === wantsTested ? [fields] : [];
  }
  if (!Array.isArray(expression)) return [];
  const [operator, ...operands] = expression;
  return operands.flatMap((operand) => selections(operand, wantsTested, operator === "has"));
}
