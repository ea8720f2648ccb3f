import { isObject, setOwn } from "../../templates/runtime/objects.js";
import { compareText } from "../model/query.js";
import type { Branch, Constraints, Json, Rule } from "../model/types.js";
import { compileRule } from "./cel/index.js";
import { compilePattern } from "./pattern.js";
import type { Place } from "./place.js";

export interface ConstraintContext {
  /** A plain OpenAPI document may use what Kubernetes would refuse. */
  isPlain: boolean;
  /** Collects what cannot be checked. */
  unchecked: string[];
  /** Follows a `$ref` while `read` runs. Gives nothing for one that contains itself. */
  within?<Result>(place: Place, read: (target: Place) => Result): Result | undefined;
}

const BRANCH_TYPES = ["string", "integer", "number", "boolean", "array", "object"] as const;

const RULE_REASONS = {
  FieldValueInvalid: "Invalid",
  FieldValueForbidden: "Forbidden",
  FieldValueRequired: "Required",
  FieldValueDuplicate: "Duplicate",
} as const;

/** The keywords that test a value. `required` is left to the caller, who knows the declared fields. */
export function readConstraints(place: Place, context: ConstraintContext): Constraints {
  const constraints: Constraints = {};
  const schema = place.mapping();
  for (const keyword of Object.keys(schema)) {
    if (schema[keyword] === null && keyword !== "const") continue;
    switch (keyword) {
      case "enum": {
        const values = place.at(keyword).items();
        if (values.length > 0) constraints.enum = values.map((item) => toJson(item.value));
        break;
      }
      case "format":
        if (schema[keyword] !== "") constraints.format = place.at(keyword).text();
        break;
      case "pattern":
        readPattern(place.at(keyword), constraints, context);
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
        constraints[keyword] = place.at(keyword).number();
        break;
      case "uniqueItems":
        if (place.at(keyword).flag()) constraints.uniqueItems = true;
        break;
      case "allOf":
      case "anyOf":
      case "oneOf":
      case "not":
        readLogic(keyword, place.at(keyword), constraints, context);
        break;
      case "const":
      case "if":
      case "contains":
      case "dependencies":
      case "dependentRequired":
      case "dependentSchemas":
      case "patternProperties":
      case "prefixItems":
      case "propertyNames":
      case "unevaluatedItems":
      case "unevaluatedProperties":
        // The API server has none of these, so in a CRD they never reach it.
        if (!context.isPlain) break;
        if (keyword === "const") constraints.enum = [toJson(schema[keyword])];
        else context.unchecked.push(`the keyword ${keyword} is not checked`);
    }
  }
  if (context.isPlain && Array.isArray(schema["items"])) context.unchecked.push("a list of items is not checked");
  if ("exclusiveMinimum" in schema) readExclusive(place.at("exclusiveMinimum"), "minimum", constraints);
  if ("exclusiveMaximum" in schema) readExclusive(place.at("exclusiveMaximum"), "maximum", constraints);
  return constraints;
}

/** A tuple's `items` is a list of schemas, or holds only for what follows its `prefixItems`. */
export function isTuple(place: Place): boolean {
  return place.at("prefixItems").exists || Array.isArray(place.at("items").value);
}

function readPattern(place: Place, constraints: Constraints, context: ConstraintContext): void {
  const source = place.text();
  if (source === "") return;
  try {
    compilePattern(source);
    constraints.pattern = source;
  } catch (error) {
    const hint = "The API server would refuse it too. Use RE2 syntax, which has no lookaround or backreferences.";
    if (!context.isPlain) place.fail(`is not a valid pattern: ${(error as Error).message}`, hint);
    context.unchecked.push(`the pattern ${source} is not RE2 syntax, so it is not checked`);
  }
}

/** Kubernetes and OpenAPI 3.0 flag a bound as exclusive; OpenAPI 3.1 gives the bound itself. */
function readExclusive(place: Place, side: "minimum" | "maximum", constraints: Constraints): void {
  const flag = side === "minimum" ? "exclusiveMinimum" : "exclusiveMaximum";
  const inclusive = constraints[side];
  if (!place.exists || typeof place.value === "boolean") {
    if (place.flag() && inclusive !== undefined) constraints[flag] = true;
    return;
  }
  const bound = place.number();
  if (inclusive !== undefined && (side === "minimum" ? inclusive > bound : inclusive < bound)) return;
  constraints[side] = bound;
  constraints[flag] = true;
}

function readLogic(
  keyword: "allOf" | "anyOf" | "oneOf" | "not",
  place: Place,
  constraints: Constraints,
  context: ConstraintContext,
): void {
  const uncheckedBefore = context.unchecked.length;
  const branches = (keyword === "not" ? [place] : place.items()).map((item) => readBranch(item, context));
  // A branch that lost a keyword matches too much, and `not` or `oneOf` would then reject valid values.
  const isLoose = context.unchecked.length > uncheckedBefore;
  if (!branches[0] || (isLoose && keyword === "not")) return;
  if (keyword === "not") constraints.not = branches[0];
  else constraints[isLoose && keyword === "oneOf" ? "anyOf" : keyword] = branches;
}

function readBranch(place: Place, context: ConstraintContext): Branch {
  if (typeof place.value === "boolean") return place.value ? {} : { not: {} };
  if (place.at("$ref").exists && context.within) {
    const target = context.within(place, (inner) => readBranch(inner, context));
    if (!target) context.unchecked.push("a recursive $ref under allOf, anyOf, oneOf or not is not checked");
    return target ?? {};
  }
  const branch: Branch = readConstraints(place, context);
  const type = place.at("type");
  if (typeof type.value === "string" && type.value !== "null") branch.type = type.oneOf(BRANCH_TYPES);
  else if (type.exists) context.unchecked.push("a list of types under allOf, anyOf, oneOf or not is not checked");
  if (place.at("nullable").flag()) branch.nullable = true;
  const required = place.at("required").texts();
  if (required.length > 0) branch.required = required;
  const properties = place.at("properties").entries();
  if (properties.length > 0) {
    branch.properties = properties
      .sort(([a], [b]) => compareText(a, b))
      .map(([name, property]) => ({ name, branch: readBranch(property, context) }));
  }
  if (place.at("items").exists && !(context.isPlain && isTuple(place))) {
    branch.items = readBranch(place.at("items"), context);
  }
  for (const keyword of ["additionalProperties", "x-kubernetes-validations"]) {
    if (place.at(keyword).exists) context.unchecked.push(`${keyword} under allOf, anyOf, oneOf or not is not checked`);
  }
  return branch;
}

export function readRule(place: Place): Rule {
  const rule: Rule = { rule: place.at("rule").text() };
  for (const key of ["message", "messageExpression", "fieldPath"] as const) {
    const text = place.at(key).optionalText();
    if (text) rule[key] = text;
  }
  if (place.at("reason").exists) {
    rule.reason = RULE_REASONS[place.at("reason").oneOf(Object.keys(RULE_REASONS) as (keyof typeof RULE_REASONS)[])];
  }
  if (place.at("optionalOldSelf").flag()) rule.optionalOldSelf = true;
  try {
    compileRule(rule);
  } catch (error) {
    place.fail(
      `is not valid CEL: ${(error as Error).message}`,
      "The API server would refuse it too. Correct the rule.",
    );
  }
  return rule;
}

/** A copy with sorted keys, so that the same schema gives the same output however it was saved. */
export function toJson(value: unknown): Json {
  if (Array.isArray(value)) return value.map(toJson);
  if (!isObject(value)) return typeof value === "bigint" ? Number(value) : (value as Json);
  const copy: { [key: string]: Json } = {};
  for (const [key, item] of Object.entries(value).sort(([a], [b]) => compareText(a, b))) {
    setOwn(copy, key, toJson(item));
  }
  return copy;
}
