// `allOf`, `anyOf`, `oneOf` and `not`. Their branches test a value that is already pruned and defaulted.
import { getOwn, isObject } from "../../objects.js";
import { nodeOf, type Schema, type SchemaNode } from "../../schema.js";
import { requiredCheck, schemaOfKey, typeCheck } from "../keywords.js";
import type { Check, Part } from "../part.js";
import type { Compiler } from "../reader.js";
import { Run } from "../run.js";
import { stepsOf } from "../updates.js";
import { describeChoice, describeRefusal, presenceKeys } from "./alternatives-wording.js";

const MAX_REMEMBERED_KEYS = 12;

export const alternatives: Part = { check: alternativesCheck };

function alternativesCheck(node: SchemaNode, compiler: Compiler): Check | undefined {
  const { allOf = [], anyOf, oneOf, not, union } = node;
  const checks = allOf.map((branch) => branchCheck(branch, compiler));
  if (anyOf?.length && !(union && !oneOf)) checks.push(choiceCheck(anyOf, false, compiler));
  if (oneOf?.length && !union) checks.push(choiceCheck(oneOf, true, compiler));
  if (not) {
    const fits = branchCheck(not, compiler);
    checks.push((value, run) => !fits(value) || run?.report("schema", "Invalid", describeRefusal(nodeOf(not))));
  }
  if (checks.length === 0) return undefined;
  const passes = allChecks(checks);
  const keys = !union && presenceKeys([...allOf, ...(anyOf ?? []), ...(oneOf ?? []), not ?? {}]);
  const quickly = keys && keys.length <= MAX_REMEMBERED_KEYS ? byPresence(keys, passes) : passes;
  return (value, run) => {
    if (quickly(value)) return true;
    if (!run) return false;
    const start = run.findings.length;
    passes(value, run);
    // An update is forgiven these faults only where this whole node is unchanged.
    for (const finding of run.findings.slice(start)) {
      finding.below = finding.path.length;
      finding.isByPresence = Boolean(keys);
    }
    return false;
  };
}

/** Most alternatives only say which fields go together, so the answer for each combination is worth keeping. */
function byPresence(keys: string[], passes: Check): Check {
  const answers: { [combination: number]: boolean } = [];
  return (value) => {
    if (!isObject(value)) return passes(value);
    let combination = 0;
    for (let index = 0; index < keys.length; index++)
      if (Object.hasOwn(value, keys[index] as string)) combination |= 1 << index;
    return (answers[combination] ??= passes(value) ?? false);
  };
}

function allChecks(checks: Check[]): Check {
  if (checks.length === 1) return checks[0] as Check;
  return (value, run) => {
    let passes = true;
    for (let index = 0; index < checks.length && (passes || run); index++)
      if (!(checks[index] as Check)(value, run)) passes = false;
    return passes;
  };
}

function branchCheck(schema: Schema, compiler: Compiler): Check {
  // Made on first use, because a plain schema's branch may lead back to itself.
  let check: Check | undefined;
  return (value, run) => {
    if (value === null && compiler.flavor !== "plain") {
      const node = nodeOf(schema);
      return (
        typeCheck(node, compiler)(value, run) &&
        (!node.enum?.length || compiler.enumCheck?.(node, compiler)?.(value, run))
      );
    }
    return (check ??= allChecks(branchChecks(nodeOf(schema), compiler)))(value, run);
  };
}

function branchChecks(node: SchemaNode, compiler: Compiler): Check[] {
  const checks = [requiredCheck(node) ?? [], compiler.checksOf(node)].flat();
  if (node.type || node.format) checks.unshift(typeCheck(node, compiler));
  for (const [key, schema] of Object.entries(node.properties ?? {})) {
    const check = branchCheck(schema, compiler);
    checks.push((value, run) => !isObject(value) || !Object.hasOwn(value, key) || checkAt(key, check, value[key], run));
  }
  if (node.items) {
    const check = branchCheck(node.items, compiler);
    checks.push(
      (value, run) =>
        !Array.isArray(value) || value.filter((item, index) => !checkAt(index, check, item, run)).length === 0,
    );
  }
  return checks;
}

function checkAt(step: string | number, check: Check, value: unknown, run: Run | undefined): boolean | undefined {
  const start = run?.findings.length ?? 0;
  const passes = check(value, run);
  run?.nest(start, step);
  return passes;
}

function choiceCheck(branches: Schema[], isExclusive: boolean, compiler: Compiler): Check {
  const checks = branches.map((branch) => branchCheck(branch, compiler));
  return (value, run) => {
    let fitting = 0;
    for (let index = 0; index < checks.length && (isExclusive || !fitting); index++)
      if ((checks[index] as Check)(value)) fitting++;
    if (fitting === 1) return true;
    if (!run) return false;
    const advice = describeChoice(branches.map(nodeOf), isExclusive, fitting);
    run.findings.push({
      stage: "schema",
      reason: "Invalid",
      message: advice,
      path: [],
      below: 0,
      ...(isObject(value) && { isChoice: true }),
    });
    if (fitting > 0) return false;
    // The server adds the faults of the closest branch. Those below this node name fields, and so are worth having.
    const closest = new Run(run.unknownFields, run.hidesValues);
    (checks[closestBranch(branches, value, compiler)] as Check)(value, closest);
    for (const finding of closest.findings) {
      if (finding.path.length === 0 && finding.reason === "Invalid" && isObject(value)) continue;
      // A choice inside this one has said so already.
      const note = finding.isByPresence === undefined ? " (for the closest alternative)" : "";
      run.findings.push({ ...finding, message: finding.message + note });
    }
    return false;
  };
}

function closestBranch(branches: Schema[], value: unknown, compiler: Compiler): number {
  const efforts = branches.map((branch) => effort(nodeOf(branch), value, compiler));
  return efforts.indexOf(Math.max(...efforts));
}

/** The server takes for closest the branch on which it did the most work. This weighs that work as it does. */
function effort(node: SchemaNode, value: unknown, compiler: Compiler): number {
  const typePoint = Number(typeCheck(node, compiler)(value));
  if (value === null) return typePoint;
  const format = compiler.formatOf(node);
  const isWalked = Array.isArray(value) || typeof value === "number";
  let points = (isWalked ? 6 : typeof value === "boolean" ? 4 : 5) + (node.type || format ? 1 + typePoint : 0);
  if (format && typeof value === "string") points++;
  for (const step of stepsOf(value)) {
    const child = typeof step === "string" ? schemaOfKey(node, step) : node.items;
    if (child) points += effort(nodeOf(child), getOwn(value, step), compiler);
  }
  const counted = [...(node.allOf ?? [])];
  for (const branches of [node.anyOf, node.oneOf]) {
    if (!branches?.length) continue;
    const fitting = branches.filter((branch) => branchCheck(branch, compiler)(value));
    if (fitting.length === 0) counted.push(branches[closestBranch(branches, value, compiler)] as Schema);
    else if (fitting.length === 1 || branches === node.anyOf) counted.push(fitting[0] as Schema);
  }
  return counted.reduce((sum, branch) => sum + effort(nodeOf(branch), value, compiler), points);
}
