// What can be said of a CEL rule without an object to run it on.

import { append, cached } from "../base/lists.js";
import type { Expression } from "../../runtime/cel/rule.js";
import { isName, unescapeName } from "../../runtime/cel/syntax.js";
import type { Rule } from "../model/types.js";
import { compileRule, parseCel } from "../tables/cel/index.js";
import { ITEM, type Step } from "./position.js";

export function isTransition(rule: Rule): boolean {
  return compileRule(rule).transition === true;
}

/** A text that two rules share when they give the same verdicts, however they are laid out and worded. */
export function meaningOf(rule: Rule): string {
  return JSON.stringify([parseCel(rule.rule), rule.optionalOldSelf]);
}

export function namesField({ rule }: Rule, name: string): boolean {
  return rule.split(/\W+/).some((word) => unescapeName(word) === name);
}

/** False only when the rule cannot depend on the value that `steps` lead to from `self`. */
export function mayRead(rule: Rule, steps: Step[]): boolean {
  const reads = (expression: Expression, isPresenceTest: boolean): boolean => {
    if (Array.isArray(expression)) return expression.slice(1).some((part) => reads(part, expression[0] === "has"));
    const fields = fieldsOfSelf(expression);
    if (!fields || (isPresenceTest && fields.length < steps.length)) return false;
    return fields.every((field, index) => index >= steps.length || steps[index] === ITEM || steps[index] === field);
  };
  return reads(parseCel(rule.rule), false);
}

const rulesByField = new WeakMap<Rule[], Map<string | undefined, Rule[]>>();

/** Those of an object's rules that name a field, or use the object whole. It spares each field a look at every rule. */
export function rulesAbout(rules: Rule[], field: Step | undefined): Rule[] {
  if (typeof field !== "string" || rules.length === 0) return rules;
  const firstFields = (expression: Expression): (string | undefined)[] => {
    if (Array.isArray(expression)) return expression.slice(1).flatMap(firstFields);
    const fields = fieldsOfSelf(expression);
    return fields ? [fields[0]] : [];
  };
  const index = cached(rulesByField, rules, () => {
    const byField = new Map<string | undefined, Rule[]>();
    for (const rule of rules) for (const name of new Set(firstFields(parseCel(rule.rule)))) append(byField, name, rule);
    return byField;
  });
  return [...(index.get(field) ?? []), ...(index.get(undefined) ?? [])];
}

/** Whether a rule holds for every object that lacks some fields, as `!has(self.new) || …` does. */
export function holdsWithout(rule: Rule, isAbsent: (fields: string[]) => boolean): boolean {
  // Undefined stands for a value that depends on the object, and for an error.
  const truthOf = (expression: Expression | undefined): boolean | undefined => {
    if (typeof expression === "boolean") return expression;
    if (!Array.isArray(expression)) return undefined;
    const [operator, ...operands] = expression;
    if (operator === "has") {
      const fields = fieldsOfSelf(operands[0]);
      // With optionalOldSelf, `oldSelf` is not a record.
      return fields && !rule.optionalOldSelf && isAbsent(fields) ? false : undefined;
    }
    const truths = operands.map(truthOf);
    if (operator === "!") return truths[0] === undefined ? undefined : !truths[0];
    if (operator === "?:") return truths[0] === undefined ? undefined : truths[truths[0] ? 1 : 2];
    if (operator !== "&&" && operator !== "||") return undefined;
    const decisive = operator === "||";
    if (truths.includes(decisive)) return decisive;
    return truths.includes(undefined) ? undefined : !decisive;
  };
  return truthOf(parseCel(rule.rule)) === true;
}

/** For `self.a.b` or `oldSelf.a.b`, the properties `a` and `b`. */
function fieldsOfSelf(expression: Expression | undefined): string[] | undefined {
  const [variable, ...fields] = isName(expression) ? expression.split(".") : [];
  return variable === "self" || variable === "oldSelf" ? fields.map(unescapeName) : undefined;
}
