import { spend, work } from "./budget.js";
import { afresh } from "./keyed-lists.js";
import type { Bodies, CelCompiler, Comprehension, Evaluate, Frame, Loop } from "./library.js";
import { isConstant, LIST_COST } from "./literals.js";
import type { Expression } from "./rule.js";
import { asBoolean, attempt, CelError, fail, isA, list, NO_OVERLOAD, read, type Slot, type Value } from "./values.js";

/** What the server charges for adding one item to a result, which it does by way of a list of one. */
export const APPEND_COST = 12;

export function compileComprehension(
  macro: Comprehension,
  [target, ...rest]: Expression[],
  compiler: CelCompiler,
): Evaluate {
  const { variables, loop: run } = macro;
  const range = compiler.compile(target);
  const inner = compiler.declare(rest.slice(0, variables) as string[]);
  const bodies = rest.slice(variables).map((body) => inner.compile(body)) as Bodies;
  const slot = compiler.variables.length;
  const last = rest.at(-1) ?? null;
  return (frame) => {
    const loop = startLoop(range(frame), variables, frame, slot);
    spend(1);
    return run(loop, bodies, last);
  };
}

function startLoop(range: Value, variables: 1 | 2, frame: Frame, slot: number): Loop {
  if (!isA(range, "list") && !isA(range, "map")) return fail(NO_OVERLOAD);
  const isPlainList = range.type === "list" && variables === 1;
  const keys =
    range.type === "map" ? range.keys() : isPlainList ? range.items : range.items.map((_, index) => BigInt(index));
  if (!isPlainList) work(keys.length);
  return {
    keys,
    enter(index) {
      work(1);
      const key = (frame[slot] = afresh(keys[index] as Slot));
      if (variables === 2)
        frame[slot + 1] = afresh(range.type === "map" ? range.find(key as Value) : range.items[index]) ?? null;
      return frame;
    },
  };
}

export function all(loop: Loop, [test]: Bodies): boolean {
  return quantify(loop, test, false);
}

export function exists(loop: Loop, [test]: Bodies): boolean {
  return quantify(loop, test, true);
}

/** `all` stops at the first false and `exists` at the first true, which also outweighs any error. */
function quantify({ keys, enter }: Loop, test: Evaluate, deciding: boolean): boolean {
  const roundCost = deciding ? 4 : 3;
  const decide = (frame: Frame): boolean => asBoolean(test(frame));
  let error: CelError | undefined;
  for (let index = 0; index < keys.length; index++) {
    spend(roundCost);
    const result = attempt(decide, enter(index));
    if (result === deciding) {
      if (index + 1 < keys.length) spend(roundCost - 1);
      return deciding;
    }
    if (result instanceof CelError) error ??= result;
  }
  return read(error ?? !deciding);
}

export function existsOne({ keys, enter }: Loop, [test]: Bodies): boolean {
  const count = keys.filter((_, index) => asBoolean(test(enter(index)))).length;
  spend(1 + 2 * count);
  return count === 1;
}

/** Collects `transform` of each round that passes `test`. */
export function collect<T>(
  loop: Loop,
  test: Evaluate | undefined,
  cost: number,
  transform: (frame: Frame, key: Slot) => T,
): T[] {
  const results: T[] = [];
  loop.keys.forEach((key, index) => {
    const frame = loop.enter(index);
    if (test && !asBoolean(test(frame))) return;
    spend(cost);
    results.push(transform(frame, key));
  });
  return results;
}

/** `map` and `transformList`, whose transform may have a filter before it. */
export function transformList(loop: Loop, bodies: Bodies, transform: Expression): Value {
  const cost = isConstant(transform) ? APPEND_COST - LIST_COST : APPEND_COST;
  return list(collect(loop, bodies.at(-2), cost, bodies.at(-1) as Evaluate));
}
