import { contains } from "../compare.js";
import type { CelPart } from "../library.js";
import { attempt, read, type List } from "../values.js";

function containsAll(whole: List, part: List): boolean {
  return part.items.every((item) => contains(whole, read(item)));
}

function intersects(left: List, right: List): boolean {
  return left.items.some((item) => attempt((wanted) => contains(right, read(wanted)), item) === true);
}

function pairs(left: List, right: List): number {
  return left.items.length * right.items.length;
}

export const celSets: CelPart = {
  celLibrary: {
    functions: {
      "sets.contains(list, list)": { run: containsAll, cost: (left: List, right: List) => 1 + pairs(left, right) },
      "sets.intersects(list, list)": { run: intersects, cost: (left: List, right: List) => 1 + pairs(left, right) },
      "sets.equivalent(list, list)": {
        run: (left: List, right: List) => containsAll(left, right) && containsAll(right, left),
        cost: (left: List, right: List) => 1 + 2 * pairs(left, right),
      },
    },
  },
};
