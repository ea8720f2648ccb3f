import { getOwn, isObject } from "../../objects.js";
import { nodeOf, type Schema, type SchemaNode } from "../../schema.js";
import type { Check } from "../part.js";
import { type PlainJudge, type PlainPart, schemaOfItem } from "../plain/judge.js";
import { quote } from "../run.js";
import { demandsOn } from "./conditions.js";

/** `unevaluatedProperties` and `unevaluatedItems`: a schema for the children that no other keyword has looked at. */
export const unevaluated: PlainPart = {
  judge: (node, judge) =>
    (node.conditions?.unevaluatedProperties ?? node.conditions?.unevaluatedItems) && unevaluatedCheck(node, judge),
};

function unevaluatedCheck(node: SchemaNode, judge: PlainJudge): Check {
  return (value, run) => {
    const schema = restOf(node, value);
    if (!schema) return true;
    const applied = appliedNodes(node, value, judge);
    if (applied.some((other) => other !== node && restOf(other, value))) return true;
    const steps = Array.isArray(value) ? [...value.keys()] : Object.keys(value as object);
    const faulty = steps.filter((step) => {
      const child = getOwn(value, step);
      if (applied.some((other) => evaluates(other, step, child, judge))) return false;
      if (typeof step === "number" || !nodeOf(schema).never) return !judge.checkAt(step, schema, child, run);
      if (judge.refusesUnknown) run?.report("schema", "UnknownField", `unknown field ${quote(step)}`, step);
      return judge.refusesUnknown;
    });
    return faulty.length === 0;
  };
}

function restOf({ conditions }: SchemaNode, value: unknown): Schema | undefined {
  if (Array.isArray(value)) return conditions?.unevaluatedItems;
  return isObject(value) ? conditions?.unevaluatedProperties : undefined;
}

/** A node, and all that apply to the same value through it. A branch that the value does not fit does not count. */
function appliedNodes(top: SchemaNode, value: unknown, judge: PlainJudge): SchemaNode[] {
  const nodes = new Set([top]);
  for (const { allOf = [], anyOf = [], oneOf = [], conditions = {} } of nodes) {
    const branches = [anyOf, oneOf, conditions.anyOf ?? [], conditions.oneOf ?? [], conditions.if ?? []].flat();
    const fitting = branches.filter((branch) => judge.fits(branch, value));
    for (const schema of [...allOf, ...demandsOn(value, conditions, judge), ...fitting]) nodes.add(nodeOf(schema));
  }
  return [...nodes];
}

function evaluates(node: SchemaNode, step: string | number, child: unknown, judge: PlainJudge): boolean {
  if (typeof step === "string") return node.closed ?? judge.schemasOfKey(node, step).length > 0;
  const contains = node.conditions?.contains;
  return schemaOfItem(node, step) !== undefined || (contains !== undefined && judge.fits(contains, child));
}
