// A change that refuses nothing by itself can still alter the value that some check around it is given.
// These functions name such a check, or return undefined when there is none.

import type { ResolvedType } from "../model/query.js";
import type { Branch, Rule } from "../model/types.js";
import { allBranches } from "./branches.js";
import { mayRead, rulesAbout } from "./cel.js";
import type { Doubt } from "./details.js";
import { fieldText, ITEM, type ComparedTypes, type Step } from "./position.js";

/** A place around a value, with the steps down to it. They are unknown when a `$ref` lies between. */
interface Surrounding {
  place: ComparedTypes;
  steps: Step[] | undefined;
}

/** A CEL rule that can see the value at a place, or at `below` it. */
export function ruleThatReads(
  place: ComparedTypes,
  below: Step[] = [],
  counts: (rule: Rule) => boolean = () => true,
): Doubt | undefined {
  const reader = surroundings(place, below).find(({ place: { after }, steps }) =>
    rulesAbout(after.rules ?? [], steps?.[0]).some((rule) => counts(rule) && (!steps || mayRead(rule, steps))),
  );
  return reader && { type: "rule", at: fieldText(reader.place.path) };
}

/** A keyword around a value that can tell whether the value is there. */
export function keywordThatSees(place: ComparedTypes, below: Step[] = []): Doubt | undefined {
  for (const { place: around, steps } of surroundings(place, below)) {
    if (steps?.length === 0) continue;
    const { constraints = {} } = around.after;
    if (constraints.enum) return { type: "enum", at: fieldText(around.path) };
    if (constraints.maxProperties !== undefined && (!steps || steps.length === 1)) {
      return { type: "maxProperties", at: fieldText(around.path) };
    }
    if (allBranches(constraints).some((branch) => !steps || branchSees(branch, steps))) {
      return { type: "branch", at: fieldText(around.path) };
    }
    if (around.contested) return { type: "picksMember" };
  }
  return undefined;
}

/** A list whose items are told apart by the value at a place. */
export function listThatCompares(place: ComparedTypes): Doubt | undefined {
  const list = surroundings(place, []).find(({ place: { after, path } }) => {
    const [item, field] = place.path.slice(path.length);
    if (after.type !== "list" || item === undefined) return false;
    if (after.listType === "set" || after.constraints?.uniqueItems) return true;
    return after.mapKeys?.some((key) => field === undefined || key === field);
  });
  return list && { type: "duplicates", at: fieldText(list.place.path) };
}

/** Whether anything at or around a place looks at the values inside it, at any depth. */
export function isObserved(place: ComparedTypes): boolean {
  return surroundings(place, []).some(({ place: { after } }) => looksInside(after));
}

function looksInside(type: ResolvedType): boolean {
  const { constraints = {} } = type;
  const isSet = type.type === "list" && type.listType === "set";
  const hasLimit = constraints.maxProperties !== undefined;
  return Boolean(
    type.rules || constraints.enum || constraints.uniqueItems || isSet || hasLimit || allBranches(constraints).length,
  );
}

function surroundings(place: ComparedTypes, below: Step[]): Surrounding[] {
  const path = [...place.path, ...below];
  const found: Surrounding[] = [];
  let isPastReference = false;
  for (let around: ComparedTypes | undefined = place; around; around = around.parent) {
    found.push({ place: around, steps: isPastReference ? undefined : path.slice(around.path.length) });
    if (around.shared && around.path.length < path.length) isPastReference = true;
  }
  return found;
}

function branchSees(branch: Branch, steps: Step[]): boolean {
  const [step, ...rest] = steps;
  if (step === undefined || branch.enum || branch.uniqueItems) return true;
  if (allBranches(branch).some((inner) => branchSees(inner, steps))) return true;
  const matches = (name: string): boolean => step === ITEM || step === name;
  const countsKeys = branch.minProperties !== undefined || branch.maxProperties !== undefined;
  if (rest.length === 0 && (countsKeys || branch.required?.some(matches))) return true;
  const children = (branch.properties ?? []).filter(({ name }) => matches(name)).map((property) => property.branch);
  if (step === ITEM && branch.items) children.push(branch.items);
  return children.some((child) => branchSees(child, rest));
}
