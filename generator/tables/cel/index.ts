import type { CelRule, Expression } from "../../../runtime/cel/rule.js";
import type { PartRef } from "../parts.js";
import type { Rule } from "../../model/types.js";
import { analyze, type Analysis, type PatternHelp } from "./analyze.js";
import { CORE_PART, isFunction } from "./catalog.js";
import { parseFieldPath } from "./field-path.js";
import { parseCel as parse } from "../../../runtime/cel/parse.js";

/** Parses CEL with the functions that rules have. Throws an Error that gives the cause and its place. */
export function parseCel(source: string): Expression {
  return parse(source, isFunction);
}

const compiled = new Map<string, CelRule>();

/** A rule as the runtime takes it. Equal rules give the same object. Throws an Error whose message is the cause. */
export function compileRule(rule: Rule, help: PatternHelp = {}): CelRule {
  const { message, messageExpression, reason, fieldPath, optionalOldSelf } = rule;
  const key = JSON.stringify([rule.rule, message, messageExpression, reason, fieldPath, optionalOldSelf]);
  let result = compiled.get(key);
  if (!result) compiled.set(key, (result = compile(rule, {})));
  return result.unchecked && (help.self ?? help.hasCompiler) ? compile(rule, help) : result;
}

function compile(
  { rule, message, messageExpression, reason, fieldPath, optionalOldSelf }: Rule,
  help: PatternHelp,
): CelRule {
  const { expression, readsOldSelf, unchecked } = analyze(parseCel(rule), help);
  const wording = messageExpression?.trim() ? analyzeMessage(messageExpression) : undefined;
  const result: CelRule = unchecked || !message?.trim() ? { rule: rule.trim() } : {};
  if (unchecked) {
    result.unchecked = unchecked;
  } else {
    result.test = expression;
    if (message?.trim()) result.message = message.trim();
    // The verdict does not depend on the wording, so `message` stands in for an expression that cannot be evaluated.
    if (wording && !wording.unchecked) result.messageExpression = wording.expression;
    if (reason && reason !== "Invalid") result.reason = reason;
    if (fieldPath) result.fieldPath = parseFieldPath(fieldPath);
  }
  if (readsOldSelf) result.transition = true;
  if (optionalOldSelf) result.optionalOldSelf = true;
  return result;
}

function analyzeMessage(source: string): Analysis {
  try {
    return analyze(parseCel(source));
  } catch (cause) {
    throw new Error(`in messageExpression, ${(cause as Error).message}`, { cause });
  }
}

const neededParts = new WeakMap<CelRule, PartRef[]>();

/** The parts of the runtime that a rule needs: the rule step, and the libraries that it calls. */
export function celPartsOf(rule: CelRule): PartRef[] {
  let parts = neededParts.get(rule);
  if (!parts) {
    const called = [rule.test, rule.messageExpression].flatMap((expression) => analyze(expression ?? null).parts);
    parts = [...new Map([CORE_PART, ...called].map((part) => [part.name, part])).values()];
    neededParts.set(rule, parts);
  }
  return parts;
}

/** Why a rule cannot be checked offline, as a clause: "the pattern given to matches() is not a literal". */
export function uncheckedReason(rule: CelRule): string | undefined {
  return rule.unchecked;
}
