import { fieldName, getOwn, isObject } from "../objects.js";
import type { Path } from "../result.js";
import { nodeOf, type Schema, type SchemaNode } from "../schema.js";
import { utf8Length } from "../validate/metadata.js";
import type { Part } from "../validate/part.js";
import { applyRules } from "../validate/rules.js";
import { storedItem } from "../validate/updates.js";
import { metered, OverBudget, startObject } from "./budget.js";
import { createCompiler } from "./compiler.js";
import { CORE } from "./core.js";
import { fromData, fromResource } from "./data.js";
import type { CelLibrary, CelPart, Evaluate, Frame } from "./library.js";
import type { CelRule, Expression, RuleFinding, RuleRun } from "./rule.js";
import { trimSpace } from "./text.js";
import { CelError, optional, type Slot } from "./values.js";

const MAX_MESSAGE_BYTES = 5120;

/** A node of the object, with its counterpart in the stored one. */
interface Place {
  schema: SchemaNode;
  value: unknown;
  /** Undefined where there is no counterpart. */
  old: unknown;
  parent?: Place;
  key?: string | number;
  isUnchanged?: boolean;
}

interface RuleStep {
  run: RuleRun;
  issues: RuleFinding[];
  warnings: RuleFinding[];
  evaluate(expression: Expression, self: Slot, oldSelf: Slot): Slot;
  /** The latest rule, which is the one to blame for a spent budget. */
  current?: { rule: CelRule; place: Place };
}

/** The rule step. Every kind that has rules needs it. */
export const celRules: CelPart = {
  checkRules: (subject, run) => {
    applyRules(checkRules, subject, run);
  },
  celLibrary: CORE,
};

export function checkRules(run: RuleRun): { issues: RuleFinding[]; warnings: RuleFinding[] } {
  const step: RuleStep = { issues: [], warnings: [], evaluate: evaluatorFor(run.parts), run };
  startObject();
  try {
    visit({ schema: run.schema, value: run.value, old: run.old }, step);
  } catch (error) {
    if (!(error instanceof OverBudget)) throw error;
    reportOverBudget(error, step);
  }
  return { issues: step.issues, warnings: step.warnings };
}

const evaluators = new WeakMap<Part[], RuleStep["evaluate"]>();

function evaluatorFor(parts: Part[]): RuleStep["evaluate"] {
  let evaluator = evaluators.get(parts);
  if (!evaluator) {
    const compiler = createCompiler(parts.flatMap((part: CelPart): CelLibrary | [] => part.celLibrary ?? []));
    const compiled = new Map<Expression, Evaluate>();
    evaluator = (expression, self, oldSelf) => {
      const evaluate = compiled.get(expression) ?? compiler.compile(expression);
      compiled.set(expression, evaluate);
      return metered(() => outcome(evaluate, [self, oldSelf]));
    };
    evaluators.set(parts, evaluator);
  }
  return evaluator;
}

function outcome(evaluate: Evaluate, frame: Frame): Slot {
  try {
    return evaluate(frame);
  } catch (error) {
    if (error instanceof CelError) return error;
    // A rule can build a value that is nested deeper than the stack allows.
    throw (error as Error).name === "RangeError" ? new OverBudget("steps") : error;
  }
}

const leadsToRules = new WeakMap<SchemaNode, boolean>();

/** Whether there may be rules at or below a schema. A function may be recursive, so it is not searched. */
function hasRules(schema: Schema | undefined): schema is Schema {
  if (typeof schema !== "object") return typeof schema === "function";
  let result = leadsToRules.get(schema);
  if (result === undefined) {
    const children = [schema.items, schema.additionalProperties, ...Object.values(schema.properties ?? {})];
    leadsToRules.set(schema, (result = Boolean(schema.rules) || children.some(hasRules)));
  }
  return result;
}

function visit(place: Place, step: RuleStep): void {
  const { schema, value, old } = place;
  if (value === null || value === undefined) return;
  if (schema.rules) checkNode(schema.rules, place, step);
  if (Array.isArray(value) && hasRules(schema.items)) {
    for (const [key, item] of value.entries()) {
      visit(
        { schema: nodeOf(schema.items), value: item, old: storedItem(schema, item, old), parent: place, key },
        step,
      );
    }
  } else if (isObject(value)) {
    for (const key of Object.keys(value)) {
      const child = getOwn(schema.properties ?? {}, key) ?? schema.additionalProperties;
      if (!hasRules(child)) continue;
      const oldChild = isObject(old) ? getOwn(old, key) : undefined;
      visit({ schema: nodeOf(child), value: value[key], old: oldChild, parent: place, key }, step);
    }
  }
}

function checkNode(rules: CelRule[], place: Place, step: RuleStep): void {
  const convert = step.run.isResource && !place.parent ? fromResource : fromData;
  const self = convert(place.value, place.schema);
  // A messageExpression sees `oldSelf` only where some rule of the node reads it.
  const hasOld = place.old !== undefined && place.old !== null && rules.some((rule) => rule.transition);
  const oldSelf = hasOld ? convert(place.old, place.schema) : undefined;
  for (const rule of rules) {
    if (rule.transition && !rule.optionalOldSelf && oldSelf === undefined) continue;
    step.current = { rule, place };
    checkRule(rule, place, step, self, oldSelf);
  }
}

function checkRule(rule: CelRule, place: Place, step: RuleStep, self: Slot, oldSelf: Slot | undefined): void {
  if (rule.test === undefined) {
    const message = `rule not checked, because ${String(rule.unchecked)}: ${nameOf(rule)}`;
    step.warnings.push({ ...locate(place), reason: "Unchecked", message });
    return;
  }
  const bareOldSelf = oldSelf ?? new CelError("no such attribute(s): oldSelf");
  const isWrapped = rule.optionalOldSelf && !(oldSelf instanceof CelError);
  const result = step.evaluate(rule.test, self, isWrapped ? optional(oldSelf) : bareOldSelf);
  if (result instanceof CelError) {
    const message = `${result.message} evaluating rule: ${nameOf(rule)}`;
    step.issues.push({ ...locate(place), reason: "Invalid", message, source: [rule, locate(place).path] });
  } else if (result !== true) {
    const computed = rule.messageExpression && step.evaluate(rule.messageExpression, self, bareOldSelf);
    const message = usableMessage(computed) ?? rule.message ?? `failed rule: ${nameOf(rule)}`;
    const isForgiven = !rule.transition && isRatcheted(place, step);
    const findings = isForgiven ? step.warnings : step.issues;
    findings.push({
      ...locate(place, rule.fieldPath),
      reason: rule.reason ?? "Invalid",
      message,
      source: [rule, locate(place).path],
    });
  }
}

function nameOf(rule: CelRule | undefined): string {
  return rule?.message ?? rule?.rule ?? "";
}

function usableMessage(computed: unknown): string | undefined {
  const text = typeof computed === "string" ? trimSpace(computed) : "";
  return text && !text.includes("\n") && utf8Length(text) <= MAX_MESSAGE_BYTES ? text : undefined;
}

/** An update is forgiven for what it left alone. A node without a counterpart goes by its nearest ancestor with one. */
function isRatcheted(place: Place, step: RuleStep): boolean {
  const { parent, key } = place;
  if (step.run.isResource && parent && !parent.parent && (key === "apiVersion" || key === "kind")) return false;
  if (place.old === undefined) return parent !== undefined && isRatcheted(parent, step);
  return (place.isUnchanged ??= step.run.unchanged(place.schema, place.value, place.old));
}

function locate(place: Place | undefined, fieldPath: Path = []): { field: string; path: Path } {
  const path = [...fieldPath];
  for (let node = place; node?.key !== undefined; node = node.parent) path.unshift(node.key);
  return { field: fieldName(path), path };
}

function reportOverBudget({ limit }: OverBudget, step: RuleStep): void {
  const location = locate(step.current?.place);
  const rule = nameOf(step.current?.rule);
  if (limit === "steps") {
    const message = `this rule and those after it were not checked, because they take too much work: ${rule}`;
    step.warnings.push({ ...location, reason: "Unchecked", message });
  } else {
    const message = `the API server's cost limit for one ${limit} is exceeded, so no further rules were run: ${rule}`;
    step.issues.push({ ...location, reason: "Invalid", message });
  }
}
