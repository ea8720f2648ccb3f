import type { Expression } from "../../../../runtime/cel/rule.js";
import { isName, unescapeName } from "../../../../runtime/cel/syntax.js";
import type { Path } from "../../../../runtime/result.js";
import type { Branch, Constraints, Json, Rule } from "../../../model/types.js";
import { compileRule } from "../../../tables/cel/index.js";

/** A place that a failed check looks at, and constraints that might please the check there. */
export interface Suspect {
  path: Path;
  constraintsToTry: Constraints[];
}

/** A string that each of these CEL functions accepts. */
const ACCEPTED_BY: [RegExp, string][] = [
  [/^(isURL|url)$/, "https://example.com"],
  [/^(isIP|ip)$/, "192.0.2.1"],
  [/^(isCIDR|cidr)$/, "10.0.0.0/16"],
  [/^(isQuantity|quantity)$/, "1Gi"],
  [/^(isSemver|semver)$/, "1.0.0"],
  [/^duration$/, "1h"],
  [/^timestamp$/, "2030-01-01T00:00:00Z"],
  [/^(int|double)$/, "1"],
];

const MACROS = [".all", ".exists", ".exists_one", ".existsOne", ".filter", ".map"];

/** The places that a rule reads, those under `has()` first, each with all that the rule's constants suggest. */
export function suspectsOfRule(rule: Rule): Suspect[] {
  const tested: Path[] = [];
  const read: Path[] = [];
  const constraintsToTry: Constraints[] = [];

  const visit = (expression: Expression | undefined, scope: Map<string, Path>): void => {
    const path = pathOf(expression, scope);
    if (path) return void read.push(path);
    if (!Array.isArray(expression)) return void constraintsToTry.push(...constraintsFromConstant(expression));
    const [operator, ...operands] = expression;
    const [first, variable] = operands;
    const subject = pathOf(first, scope);
    if (subject && operator === "has") tested.push(subject);
    for (const [functions, text] of ACCEPTED_BY) if (functions.test(operator)) constraintsToTry.push({ enum: [text] });
    const bindsItem = subject && MACROS.includes(operator) && isName(variable);
    for (const operand of operands) visit(operand, bindsItem ? new Map(scope).set(variable, [...subject, 0]) : scope);
  };
  visit(compileRule(rule).test, new Map([["self", []]]));

  const paths = new Map([...tested, ...read].map((path) => [JSON.stringify(path), path]));
  return [...paths.values()].map((path) => ({ path, constraintsToTry }));
}

/** The path, from `self`, of a chain of field selections and constant indexes. */
function pathOf(expression: Expression | undefined, scope: Map<string, Path>): Path | undefined {
  if (isName(expression)) {
    const [variable = "", ...fields] = expression.split(".");
    return scope.get(variable)?.concat(fields.map(unescapeName));
  }
  if (!Array.isArray(expression)) return undefined;
  const [operator, target, step] = expression;
  if ((operator === "." || operator === ".?") && typeof step === "string") {
    return pathOf(target, scope)?.concat(step.split(".").map(unescapeName));
  }
  const key = operator === "[]" || operator === "[?]" ? constantOf(step) : undefined;
  return typeof key === "string" || typeof key === "number" ? pathOf(target, scope)?.concat(key) : undefined;
}

function constantOf(expression: Expression | undefined): Json | undefined {
  if (typeof expression === "string") return expression.startsWith("'") ? expression.slice(1, -1) : undefined;
  if (typeof expression !== "object" || expression === null) return expression;
  return "double" in expression ? Number(expression.double) : undefined;
}

function constraintsFromConstant(expression: Expression | undefined): Constraints[] {
  if (typeof expression === "object" && expression && "regex" in expression) {
    return [{ pattern: expression.regex.source }];
  }
  const value = constantOf(expression);
  if (typeof value === "string") {
    const texts = [value, `${value}example`, `example${value}`];
    return [...texts.map((text) => ({ enum: [text] })), { enum: [[value]] }, { required: [value] }];
  }
  if (typeof value !== "number") return [];
  return [value, value + 1, value - 1].flatMap((size) => [
    { enum: [size] },
    ...(size > 0 ? [{ minItems: size, minProperties: size, minLength: size, maxLength: size }] : []),
  ]);
}

/** The places that `allOf`, `anyOf`, `oneOf` and `not` speak of. */
export function suspectsOfBranches(
  { allOf = [], anyOf = [], oneOf = [], not }: Constraints,
  path: Path = [],
): Suspect[] {
  return [...allOf, ...anyOf, ...oneOf, ...(not ? [not] : [])].flatMap((branch) => suspectsOfBranch(branch, path));
}

function suspectsOfBranch(branch: Branch, path: Path): Suspect[] {
  return [
    ...(branch.properties ?? []).flatMap((property) => suspectsOfBranch(property.branch, [...path, property.name])),
    ...(branch.required ?? []).map((name) => ({ path: [...path, name], constraintsToTry: [] })),
    ...(branch.items ? suspectsOfBranch(branch.items, [...path, 0]) : []),
    ...suspectsOfBranches(branch, path),
    { path, constraintsToTry: [branch] },
  ];
}
