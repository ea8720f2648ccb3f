import { isObject, setOwn } from "../../../runtime/objects.js";
import { leavesOf } from "../../base/values.js";
import { intern } from "../../base/memo.js";
import { compareText } from "../../base/order.js";
import type { Branch, Constraints, Json, Rule } from "../../model/types.js";
import { compileRule } from "../../tables/cel/index.js";
import { compilePattern } from "../../tables/pattern.js";
import type { Cursor } from "../cursor.js";

export interface ConstraintContext {
  /** Collects what cannot be checked. */
  unchecked: string[];
  /** Follows a `$ref` while `read` runs. Gives nothing for one that contains itself. */
  within?<Result>(cursor: Cursor, read: (target: Cursor) => Result): Result | undefined;
}

const BRANCH_TYPES = ["string", "integer", "number", "boolean", "array", "object"] as const;

const RULE_REASONS = {
  FieldValueInvalid: "Invalid",
  FieldValueForbidden: "Forbidden",
  FieldValueRequired: "Required",
  FieldValueDuplicate: "Duplicate",
} as const;

/** The keywords that test a value. `required` is left to the caller, who knows the declared fields. */
export function readConstraints(cursor: Cursor, context: ConstraintContext): Constraints {
  const constraints: Constraints = {};
  const schema = cursor.mapping();
  for (const keyword of Object.keys(schema)) {
    if (schema[keyword] === null) continue;
    switch (keyword) {
      case "enum": {
        const values = cursor.at(keyword).items();
        if (values.length > 0) constraints.enum = values.map((item) => toJson(item.value));
        break;
      }
      case "format":
        if (schema[keyword] !== "") constraints.format = cursor.at(keyword).text();
        break;
      case "pattern":
        readPattern(cursor.at(keyword), constraints);
        break;
      case "minLength":
      case "maxLength":
      case "minItems":
      case "maxItems":
      case "minProperties":
      case "maxProperties":
      case "minimum":
      case "maximum":
      case "multipleOf":
        constraints[keyword] = cursor.at(keyword).number();
        break;
      case "uniqueItems":
        if (cursor.at(keyword).flag()) constraints.uniqueItems = true;
        break;
      case "allOf":
      case "anyOf":
      case "oneOf":
      case "not":
        readLogic(keyword, cursor.at(keyword), constraints, context);
    }
  }
  if ("exclusiveMinimum" in schema) readExclusive(cursor.at("exclusiveMinimum"), "minimum", constraints);
  if ("exclusiveMaximum" in schema) readExclusive(cursor.at("exclusiveMaximum"), "maximum", constraints);
  return constraints;
}

function readPattern(cursor: Cursor, constraints: Constraints): void {
  const source = cursor.text();
  if (source === "") return;
  try {
    compilePattern(source);
    constraints.pattern = source;
  } catch (error) {
    const hint = "The API server would refuse it too. Use RE2 syntax, which has no lookaround or backreferences.";
    cursor.fail(`is not a valid pattern: ${(error as Error).message}`, hint);
  }
}

/** Kubernetes and OpenAPI 3.0 flag a bound as exclusive; OpenAPI 3.1 gives the bound itself. */
function readExclusive(cursor: Cursor, side: "minimum" | "maximum", constraints: Constraints): void {
  const flag = side === "minimum" ? "exclusiveMinimum" : "exclusiveMaximum";
  const inclusive = constraints[side];
  if (!cursor.exists || typeof cursor.value === "boolean") {
    if (cursor.flag() && inclusive !== undefined) constraints[flag] = true;
    return;
  }
  const bound = cursor.number();
  if (inclusive !== undefined && (side === "minimum" ? inclusive > bound : inclusive < bound)) return;
  constraints[side] = bound;
  constraints[flag] = true;
}

function readLogic(
  keyword: "allOf" | "anyOf" | "oneOf" | "not",
  cursor: Cursor,
  constraints: Constraints,
  context: ConstraintContext,
): void {
  const uncheckedBefore = context.unchecked.length;
  const branches = (keyword === "not" ? [cursor] : cursor.items()).map((item) => readBranch(item, context));
  // A branch that lost a keyword matches too much, and `not` or `oneOf` would then reject valid values.
  const isLoose = context.unchecked.length > uncheckedBefore;
  if (!branches[0] || (isLoose && keyword === "not")) return;
  if (keyword === "not") constraints.not = branches[0];
  else constraints[isLoose && keyword === "oneOf" ? "anyOf" : keyword] = branches;
}

function readBranch(cursor: Cursor, context: ConstraintContext): Branch {
  if (typeof cursor.value === "boolean") return cursor.value ? {} : { not: {} };
  if (cursor.at("$ref").exists && context.within) {
    const target = context.within(cursor, (inner) => readBranch(inner, context));
    if (!target) context.unchecked.push("a recursive $ref under allOf, anyOf, oneOf or not is not checked");
    return target ?? {};
  }
  const branch: Branch = readConstraints(cursor, context);
  const type = cursor.at("type");
  if (typeof type.value === "string" && type.value !== "null") branch.type = type.oneOf(BRANCH_TYPES);
  else if (type.exists) context.unchecked.push("a list of types under allOf, anyOf, oneOf or not is not checked");
  if (cursor.at("nullable").flag()) branch.nullable = true;
  const required = cursor.at("required").texts();
  if (required.length > 0) branch.required = required;
  const properties = cursor.at("properties").entries();
  if (properties.length > 0) {
    branch.properties = properties
      .sort(([a], [b]) => compareText(a, b))
      .map(([name, property]) => ({ name, branch: readBranch(property, context) }));
  }
  if (cursor.at("items").exists) {
    branch.items = readBranch(cursor.at("items"), context);
  }
  for (const keyword of ["additionalProperties", "x-kubernetes-validations"]) {
    if (cursor.at(keyword).exists) context.unchecked.push(`${keyword} under allOf, anyOf, oneOf or not is not checked`);
  }
  return branch;
}

export function readRule(cursor: Cursor): Rule {
  const rule: Rule = { rule: cursor.at("rule").text() };
  for (const key of ["message", "messageExpression", "fieldPath"] as const) {
    const text = cursor.at(key).optionalText();
    if (text) rule[key] = text;
  }
  if (cursor.at("reason").exists) {
    rule.reason = RULE_REASONS[cursor.at("reason").oneOf(Object.keys(RULE_REASONS) as (keyof typeof RULE_REASONS)[])];
  }
  if (cursor.at("optionalOldSelf").flag()) rule.optionalOldSelf = true;
  try {
    compileRule(rule);
  } catch (error) {
    cursor.fail(
      `is not valid CEL: ${(error as Error).message}`,
      "The API server would refuse it too. Correct the rule.",
    );
  }
  return rule;
}

/** The first integer in a value that `toJson` does not keep as it is written. */
export function roundedIn(value: unknown): string | undefined {
  for (const [, leaf] of leavesOf(value)) {
    if (typeof leaf === "bigint" && String(Number(leaf)) !== String(leaf)) return String(leaf);
    // Those past int64 were rounded when the file was read.
    if (typeof leaf === "number" && leaf >= 2 ** 63 && leaf <= 2 ** 64) return `an integer near ${leaf}`;
  }
  return undefined;
}

/** A copy with sorted keys, so that the same schema gives the same output however it was saved. */
export function toJson(value: unknown): Json {
  if (typeof value === "string") return intern(value);
  if (Array.isArray(value)) return value.map(toJson);
  if (!isObject(value)) return typeof value === "bigint" ? Number(value) : (value as Json);
  const copy: { [key: string]: Json } = {};
  for (const [key, item] of Object.entries(value).sort(([a], [b]) => compareText(a, b))) {
    setOwn(copy, key, toJson(item));
  }
  return copy;
}
