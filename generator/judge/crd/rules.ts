// The `x-kubernetes-validations` of a CRD: their form, their types and their estimated cost.
import type { Field } from "../../../runtime/builtin/field.js";
import { oneOf, since } from "../../../runtime/builtin/rules.js";
import { isObject } from "../../../runtime/objects.js";
import { analyze } from "../../tables/cel/analyze.js";
import { parseFieldPath } from "../../tables/cel/field-path.js";
import { parseCel } from "../../tables/cel/index.js";
import {
  type CelType,
  describeType,
  estimate,
  REQUEST_BYTES,
  typeNamed,
  typeOfSchema,
} from "../../tables/cel/static/index.js";
import { childrenOf } from "./structure.js";

const RULE_BUDGET = 10_000_000;
const SCHEMA_BUDGET = 100_000_000;
const ADVICE =
  "give the lists, maps and strings that it reads, and the lists that hold it, a maxItems, maxProperties or maxLength";

/** A schema in its place. */
interface RuleSite {
  schema: Field;
  /** How many values of it one object can hold. Infinity below a list or map that has no bound. */
  count: number;
  /** It lies in a list whose items cannot be paired with those of the stored object. */
  isUnpaired: boolean;
}

export function checkRules(root: Field): void {
  const costs: [expression: Field, cost: number][] = [];
  const sites: RuleSite[] = [{ schema: root, count: 1, isUnpaired: false }];
  for (const site of sites) {
    const { schema, count, isUnpaired } = site;
    for (const entry of schema.at("x-kubernetes-validations").items)
      costs.push(...checkRule(entry, site, schema === root));
    for (const child of childrenOf(schema)) {
      const isItem = child.parent === schema && child.step === "items";
      const bound = schema.at(isItem ? "maxItems" : "maxProperties");
      const repeats = child.parent !== schema ? 1 : bound.isSet ? Math.max(0, bound.number) : Infinity;
      const below = count === Infinity || repeats === Infinity ? Infinity : count * repeats;
      sites.push({
        schema: child,
        count: below,
        isUnpaired: isUnpaired || (isItem && !schema.at("x-kubernetes-list-type").is("map")),
      });
    }
  }
  for (const [expression, cost] of costs) {
    if (cost > RULE_BUDGET)
      expression.fail(`may cost ${excess(cost, RULE_BUDGET)} what the server allows a rule: ${ADVICE}`, "Forbidden");
  }
  const total = costs.reduce((sum, [, cost]) => sum + cost, 0);
  if (total > SCHEMA_BUDGET)
    root.fail(
      `its rules together may cost ${excess(total, SCHEMA_BUDGET)} what the server allows a schema`,
      "Forbidden",
    );
}

function excess(cost: number, budget: number): string {
  return cost > 100 * budget ? "over 100 times" : `${(Math.ceil((10 * cost) / budget) / 10).toFixed(1)} times`;
}

/** Gives the cost of each expression that compiles. */
function checkRule(entry: Field, { schema, count, isUnpaired }: RuleSite, isRoot: boolean): [Field, number][] {
  const [rule, wording, optional] = [entry.at("rule"), entry.at("messageExpression"), entry.at("optionalOldSelf")];
  checkForm(entry, schema);
  if (!rule.text.trim()) return [];
  const self = typeOfSchema(schema.value, isRoot);
  if (!self) {
    entry.within.fail("cannot be compiled, as its schema does not give the value a type");
    return [];
  }
  const variables = { self, oldSelf: optional.isGiven ? typeNamed("optional", self) : self };
  const test = compile(rule, variables, "bool");
  if (!test) return [];
  if (test.readsOldSelf && isUnpaired) rule.fail("cannot read oldSelf within a list that is not of type map");
  if (!test.readsOldSelf && optional.isSet) optional.fail("must not be set, as the rule does not read oldSelf");
  const repeats = count === Infinity ? Math.floor(REQUEST_BYTES / (Number(self.leastBytes) + 1)) : count;
  const costs: [Field, number][] = [[rule, repeats && test.cost * repeats]];
  const message = wording.text.trim() ? compile(wording, variables, "string") : undefined;
  return message ? [...costs, [wording, message.cost]] : costs;
}

function checkForm(entry: Field, schema: Field): void {
  const [rule, message, path] = [entry.at("rule"), entry.at("message"), entry.at("fieldPath")];
  const hasBreak = ({ text }: Field): boolean => /[\r\n]/.test(text.trim());
  if (!rule.text.trim()) rule.fail("is required", "Required");
  for (const field of [message, entry.at("messageExpression")])
    if (field.isGiven && !field.text.trim()) field.fail("must not be blank");
  if (hasBreak(message)) message.fail("must be one line");
  if (hasBreak(rule) && !message.isGiven) message.fail("is required when the rule has several lines", "Required");
  if (path.isGiven && !fieldAt(schema, path.text))
    path.reject("must be the path of a field below this schema, such as .name or ['a.b']");
  entry.check({
    reason: oneOf("FieldValueInvalid", "FieldValueForbidden", "FieldValueRequired", "FieldValueDuplicate"),
    optionalOldSelf: since(30),
  });
}

function compile(
  source: Field,
  variables: Record<string, CelType>,
  result: string,
): { cost: number; readsOldSelf: boolean } | undefined {
  try {
    const expression = parseCel(source.text);
    const { readsOldSelf } = analyze(expression);
    const { type, cost } = estimate(expression, variables, source.release);
    if (type.name === result) return { cost, readsOldSelf };
    source.fail(`must give a ${result}, not ${describeType(type)}`);
  } catch (error) {
    source.fail(`does not compile: ${(error as Error).message}`);
  }
  return undefined;
}

/** The schema at a path such as `.spec.size`. */
export function fieldAt(schema: Field, path: string): Field | undefined {
  let steps: string[];
  try {
    steps = parseFieldPath(path);
  } catch {
    return undefined;
  }
  const found = steps.reduce(
    (from, step) =>
      from.at("properties").child(step).isSet ? from.at("properties").child(step) : from.at("additionalProperties"),
    schema,
  );
  return isObject(found.value) ? found : undefined;
}
