// The keywords of a plain schema that test a value against other whole schemas, and give it neither fields nor defaults.
import { isObject } from "../../objects.js";
import type { SchemaConditions, Schema } from "../../schema.js";
import type { Check } from "../part.js";
import { adopt, type PlainJudge, type PlainPart } from "../plain/judge.js";
import type { Run } from "../run.js";
import { reportMisfit } from "./unions.js";

export const conditions: PlainPart = {
  judge: (node, judge) => node.conditions && conditionsCheck(node.conditions, judge),
};

function conditionsCheck(own: SchemaConditions, judge: PlainJudge): Check {
  const { anyOf, oneOf, not, contains, propertyNames } = own;
  const checks: Check[] = [
    (value, run) => demandsOn(value, own, judge).filter((schema) => !demand(schema, value, judge, run)).length === 0,
  ];
  if (anyOf) checks.push(choiceCheck(anyOf, false, judge));
  if (oneOf) checks.push(choiceCheck(oneOf, true, judge));
  if (not) {
    checks.push(
      (value, run) =>
        !judge.fits(not, value) || run?.report("schema", "Invalid", "must not fit the schema under `not`"),
    );
  }
  if (contains) checks.push(containsCheck(contains, own, judge));
  if (propertyNames) checks.push(namesCheck(propertyNames, judge));
  return (value, run) => checks.filter((check) => !check(value, run)).length === 0;
}

/** The schemas that this value must fit: `allOf`, `then` or `else`, and those that depend on its keys. */
export function demandsOn(value: unknown, own: SchemaConditions, judge: PlainJudge): Schema[] {
  const schemas = [...(own.allOf ?? [])];
  const consequence = own.if && (judge.fits(own.if, value) ? own.then : own.else);
  if (consequence) schemas.push(consequence);
  for (const { key, schema } of own.dependents ?? []) {
    if (isObject(value) && Object.hasOwn(value, key)) schemas.push(schema);
  }
  return schemas;
}

/** Such a schema speaks of some fields only, so its warnings of the others are left out. */
function demand(schema: Schema, value: unknown, judge: PlainJudge, run: Run | undefined): boolean {
  if (judge.fits(schema, value)) return true;
  if (run) adopt(faultsOf(schema, value, judge), run);
  return false;
}

function faultsOf(schema: Schema, value: unknown, judge: PlainJudge): Run["findings"] {
  return judge.findingsOf(schema, value).filter(({ stage }) => stage !== "warning");
}

function choiceCheck(branches: Schema[], isExclusive: boolean, judge: PlainJudge): Check {
  return (value, run) => {
    const fitting = branches.filter((branch) => judge.fits(branch, value)).length;
    if (isExclusive ? fitting === 1 : fitting > 0) return true;
    return run && reportMisfit(branches, isExclusive, fitting, value, judge, run);
  };
}

function containsCheck(
  schema: Schema,
  { minContains = 1, maxContains = Infinity }: SchemaConditions,
  judge: PlainJudge,
): Check {
  return (value, run) => {
    if (!Array.isArray(value)) return true;
    const count = value.filter((item) => judge.fits(schema, item)).length;
    if (count >= minContains && count <= maxContains) return true;
    const bound = count < minContains ? `at least ${String(minContains)}` : `at most ${String(maxContains)}`;
    return run?.report("schema", "Invalid", `${bound} of its items must fit \`contains\`, but ${String(count)} did`);
  };
}

function namesCheck(schema: Schema, judge: PlainJudge): Check {
  return (value, run) => {
    const misnamed = isObject(value) ? Object.keys(value).filter((key) => !judge.fits(schema, key)) : [];
    for (const key of run ? misnamed : []) {
      for (const { message } of faultsOf(schema, key, judge))
        run?.report("schema", "Invalid", `the key ${message}`, key);
    }
    return misnamed.length === 0;
  };
}
