import { cached } from "../base/lists.js";
import type { Branch, Choice, Field, ObjectType } from "../model/types.js";

/** Which fields are present (true) or absent (false). */
type Case = Map<string, boolean>;
/** True when any of its cases holds. */
type Formula = Case[];

/** Past this a union helps nobody and slows the compiler. The validator still checks it all. */
const MAX_ALTERNATIVES = 64;

class TooManyAlternatives extends Error {}

/** A provider repeats a few formulas thousands of times. */
const solved = new Map<string, Choice | undefined>();

/** Reads an object's `oneOf`, `anyOf`, `allOf` and `not` over `required` as the sets of fields that may go together. */
export function choiceOf(object: ObjectType, isAlwaysThere: (field: Field) => unknown): Choice | undefined {
  const { allOf = [], anyOf, oneOf, not } = object.constraints ?? {};
  const fields = new Map(object.fields.map((field) => [field.name, field]));
  const candidates: Branch[] = [...allOf, anyOf ? { anyOf } : {}, oneOf ? { oneOf } : {}, not ? { not } : {}];
  const usable = candidates.filter((branch) => isAboutPresence(branch, fields));
  const alwaysThere = object.fields.filter(isAlwaysThere).map(({ name }) => name);
  const key = JSON.stringify([usable, alwaysThere]);
  return cached(solved, key, () => solve({ allOf: usable }, alwaysThere));
}

function solve(logic: Branch, alwaysThere: string[]): Choice | undefined {
  try {
    const cases = formulaOf(logic, (name) => [new Map(alwaysThere.includes(name) ? [] : [[name, true]])]);
    if (cases.length === 0 || cases.some((entry) => entry.size === 0)) return undefined;
    // Istio writes a lone optional field as "either it or not it".
    if (cases.every((entry) => entry.size === 1) && negate(cases).length === 0) return undefined;
    const names = (entry: Case, state: boolean): string[] =>
      [...entry.keys()].filter((name) => entry.get(name) === state).sort();
    return { alternatives: cases.map((entry) => ({ present: names(entry, true), absent: names(entry, false) })) };
  } catch (error) {
    if (error instanceof TooManyAlternatives) return undefined;
    throw error;
  }
}

const PRESENCE_KEYWORDS = new Set(["required", "allOf", "anyOf", "oneOf", "not", "properties", "type"]);

function isAboutPresence(branch: Branch, fields: Map<string, unknown>): boolean {
  const { required = [], allOf = [], anyOf = [], oneOf = [], not, properties = [], type = "object" } = branch;
  return (
    type === "object" &&
    Object.keys(branch).every((keyword) => PRESENCE_KEYWORDS.has(keyword)) &&
    required.every((name) => fields.has(name)) &&
    properties.every((property) => Object.keys(property.branch).length === 0) &&
    allOf.concat(anyOf, oneOf, not ?? []).every((inner) => isAboutPresence(inner, fields))
  );
}

function formulaOf(branch: Branch, present: (name: string) => Formula): Formula {
  const read = (inner: Branch): Formula => formulaOf(inner, present);
  const parts = [...(branch.required ?? []).map(present), ...(branch.allOf ?? []).map(read)];
  if (branch.anyOf) parts.push(simplify(branch.anyOf.flatMap(read)));
  if (branch.oneOf) parts.push(exactlyOne(branch.oneOf.map(read)));
  if (branch.not) parts.push(negate(read(branch.not)));
  return all(parts);
}

function exactlyOne(options: Formula[]): Formula {
  if (options.length > MAX_ALTERNATIVES) throw new TooManyAlternatives();
  const negated = options.map(negate);
  return simplify(options.flatMap((option, index) => all([option, ...negated.toSpliced(index, 1)])));
}

function negate(formula: Formula): Formula {
  return all(formula.map((entry) => [...entry].map(([name, state]) => new Map([[name, !state]]))));
}

function all(formulas: Formula[]): Formula {
  const both = (left: Formula, right: Formula): Formula =>
    simplify(left.flatMap((a) => right.filter((b) => agree(a, b)).map((b) => new Map([...a, ...b]))));
  return formulas.reduce<Formula>(both, [new Map<string, boolean>()]);
}

function agree(a: Case, b: Case): boolean {
  return [...b].every(([name, state]) => a.get(name) !== !state);
}

/** Drops each case that another already covers. */
function simplify(formula: Formula): Formula {
  const covers = (wide: Case, narrow: Case): boolean => [...wide].every(([name, state]) => narrow.get(name) === state);
  let kept: Formula = [];
  for (const entry of formula) {
    if (kept.some((other) => covers(other, entry))) continue;
    kept = [...kept.filter((other) => !covers(entry, other)), entry];
    if (kept.length > MAX_ALTERNATIVES) throw new TooManyAlternatives();
  }
  return kept;
}
