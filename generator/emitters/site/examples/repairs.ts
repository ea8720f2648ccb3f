import { getOwn, isObject, setOwn } from "../../../../runtime/objects.js";
import type { Path } from "../../../../runtime/result.js";
import type { Fault } from "../../../judge/types.js";
import { compileRule } from "../../../tables/cel/index.js";
import { resolve } from "../../../model/query.js";
import type { Constraints, Json, Type } from "../../../model/types.js";
import { suspectsOfBranches, suspectsOfRule, type Suspect } from "./suspects.js";
import { fieldSlot, itemSlot, typeOfKey, valueFor, valuesFor, type ValueSlot } from "./values.js";

/** A place in an example, which may be empty so far. */
export interface FilledSlot {
  value: Json | undefined;
  type: Type;
  slot: ValueSlot;
}

export type Obstacle = Pick<Fault, "field" | "path" | "reason" | "message" | "source">;

/** What to put in a place instead. `undefined` empties it. */
type Substitutes = (place: FilledSlot) => Iterable<Json | undefined>;

const MOST_VALUES_PER_CONSTRAINT = 6;

/** Copies of an example, each with one change that might settle an issue, the likeliest first. */
export function* repairsFor(root: FilledSlot, issue: Obstacle): Generator<Json> {
  const { suspects, isRule } = suspectsFor(root, issue);
  const everywhere = function* (change: (suspect: Suspect) => Substitutes): Generator<Json> {
    for (const suspect of suspects) {
      for (const value of changed(root, suspect.path, change(suspect))) if (value !== undefined) yield value;
    }
  };
  // A rule that misses a field could often be switched off instead, which would make a poor example.
  if (isRule) {
    yield* everywhere(() => addition);
    yield* piledAdditions(root, suspects);
  }
  yield* everywhere(({ constraintsToTry }) => replacement(constraintsToTry));
  yield* everywhere(() => removal);
}

/** A copy of an example with a value where it had none. */
export function withValueAt(root: FilledSlot, path: Path): Json | undefined {
  const [first] = changed(root, path, addition);
  return first;
}

/** For a rule that needs several fields at once, where adding one brings it no closer. */
function* piledAdditions(root: FilledSlot, suspects: Suspect[]): Generator<Json> {
  let { value } = root;
  for (const { path } of suspects) {
    const fuller = withValueAt({ ...root, value }, path);
    if (fuller !== undefined) yield (value = fuller);
  }
}

/** An issue may come from its own place, or from a rule or branch of anything around it. */
function suspectsFor(root: FilledSlot, issue: Obstacle): { suspects: Suspect[]; isRule: boolean } {
  const named: Suspect[] = [];
  const possible: Suspect[] = [];
  let place: FilledSlot | undefined = root;
  for (let depth = 0; place; depth++) {
    const base = issue.path.slice(0, depth);
    const placed = (suspects: Suspect[]): Suspect[] =>
      suspects.map((suspect) => ({ ...suspect, path: [...base, ...suspect.path] }));
    const { rules = [], constraints = {} } = resolve(place.type, place.slot.definition);
    for (const rule of rules) {
      const isNamed = issue.source?.[0] === compileRule(rule);
      (isNamed ? named : possible).unshift(...placed(suspectsOfRule(rule)));
    }
    possible.unshift(...placed(suspectsOfBranches(constraints)));
    const step = issue.path[depth];
    place = step === undefined ? undefined : placeWithin(place, step);
  }
  const isRule = named.length > 0;
  return { suspects: [...(isRule ? named : possible), { path: issue.path, constraintsToTry: [] }], isRule };
}

function* addition({ value, type, slot }: FilledSlot): Generator<Json | undefined, void> {
  if (value === undefined) yield valueFor(type, slot);
}

function* removal({ value }: FilledSlot): Generator<undefined> {
  if (value !== undefined) yield undefined;
}

function replacement(constraintsToTry: Constraints[]): Substitutes {
  return function* ({ type, slot }) {
    const resolved = resolve(type, slot.definition);
    const fitting = constraintsToTry.filter(
      (candidate) => candidate.enum?.every((value) => isOfType(value, resolved)) ?? true,
    );
    for (const candidate of [...fitting, {}]) {
      let remaining = resolved.constraints?.enum?.length ?? MOST_VALUES_PER_CONSTRAINT;
      for (const value of valuesFor(type, slot, candidate)) {
        yield value;
        if (--remaining === 0) break;
      }
    }
    // Differs from its like elsewhere, for rules about distinct values.
    yield valueFor(type, { ...slot, variant: slot.variant + 1 });
  };
}

function isOfType(value: Json, { type }: Type): boolean {
  if (Array.isArray(value)) return type === "list";
  if (type === "intOrString" || type === "quantity" || type === "unknown") return true;
  return typeof value === (type === "integer" ? "number" : type);
}

/** The values of `place` that result from a change below it. Missing parents are made on the way. */
function* changed(place: FilledSlot, [step, ...rest]: Path, change: Substitutes): Generator<Json | undefined, void> {
  if (step === undefined) return void (yield* change(place));
  const parent = place.value ?? valueFor(place.type, place.slot);
  const child = parent === undefined ? undefined : placeWithin({ ...place, value: parent }, step);
  if (!child) return;
  for (const value of changed(child, rest, change)) {
    if (Array.isArray(parent)) {
      yield parent.toSpliced(Number(step), 1, ...(value === undefined ? [] : [value]));
    } else if (isObject(parent)) {
      const copy = { ...parent };
      if (value === undefined) delete copy[step];
      else setOwn(copy, step, value);
      yield copy;
    }
  }
}

function placeWithin({ value, type: declared, slot }: FilledSlot, step: string | number): FilledSlot | undefined {
  const type = resolve(declared, slot.definition);
  const inner = getOwn(value, step) as Json | undefined;
  if (typeof step === "number") {
    return type.type === "list" ? { value: inner, type: type.items, slot: itemSlot(slot, step) } : undefined;
  }
  if (type.type === "map") return { value: inner, type: type.values, slot: { ...slot, name: "value" } };
  if (type.type !== "object") return undefined;
  return { value: inner, type: typeOfKey(type, step), slot: fieldSlot(type, step, slot) };
}
