import { work } from "../budget.js";
import { all, collect, exists, existsOne, transformList } from "../comprehensions.js";
import type { Bodies, CelPart, Evaluate, Loop } from "../library.js";
import { fail, isA, mapping, NO_OVERLOAD, read, type Slot, type Value } from "../values.js";

const INSERT_COST = 2;

function transformMap(loop: Loop, bodies: Bodies): Value {
  const transform = bodies.at(-1) as Evaluate;
  return mapping(collect(loop, bodies.at(-2), INSERT_COST + 1, (frame, key) => [read(key), transform(frame)]));
}

function transformMapEntry(loop: Loop, bodies: Bodies): Value {
  const transform = bodies.at(-1) as Evaluate;
  const entries = collect(loop, bodies.at(-2), INSERT_COST, (frame) => {
    const part = transform(frame);
    if (!isA(part, "map")) return fail(NO_OVERLOAD);
    work(8 * part.size);
    return part.keys().map((key): [Value, Slot] => [key, part.find(key) as Slot]);
  }).flat();
  const merged = mapping(entries);
  return merged.size === entries.length ? merged : fail("insert failed: a key already exists");
}

/** Comprehensions over a map's keys and values, or a list's indexes and items. */
export const celTwoVariable: CelPart = {
  celLibrary: {
    functions: {},
    macros: {
      ".all/4": { variables: 2, loop: all },
      ".exists/4": { variables: 2, loop: exists },
      ".existsOne/4": { variables: 2, loop: existsOne },
      ".exists_one/4": { variables: 2, loop: existsOne },
      ".transformList/4": { variables: 2, loop: transformList },
      ".transformList/5": { variables: 2, loop: transformList },
      ".transformMap/4": { variables: 2, loop: transformMap },
      ".transformMap/5": { variables: 2, loop: transformMap },
      ".transformMapEntry/4": { variables: 2, loop: transformMapEntry },
      ".transformMapEntry/5": { variables: 2, loop: transformMapEntry },
    },
  },
};
