import { findAll, matches } from "../../pattern.js";
import type { Pattern } from "../../schema.js";
import { scanCost, work } from "../budget.js";
import type { CelPart } from "../library.js";
import { list, sizeOf, type List, type Opaque } from "../values.js";

interface Regex extends Opaque {
  pattern: Pattern;
}

function cost(text: string, { value: source }: Regex): number {
  return scanCost(1 + sizeOf(text)) * Math.ceil(sizeOf(source) / 4);
}

/** A step of the matcher takes a few of ours. */
function countSteps(steps: number): void {
  work(2 * steps);
}

function test(text: string, { pattern }: Regex): boolean {
  work(text.length / 4);
  return matches(pattern, text, countSteps);
}

function found(text: string, { pattern }: Regex, limit = BigInt(-1)): string[] {
  return findAll(pattern, text, Number(limit), countSteps).map((span) => text.slice(...span));
}

function foundList(text: string, regex: Regex, limit?: bigint): List {
  return list(found(text, regex, limit));
}

export const celRegex: CelPart = {
  celLibrary: {
    functions: {
      "matches(string, regex)": test,
      "string.matches(regex)": { run: test, cost },
      "string.find(regex)": { run: (text: string, regex: Regex) => found(text, regex, BigInt(1))[0] ?? "", cost },
      "string.findAll(regex)": { run: foundList, cost },
      "string.findAll(regex, int)": { run: foundList, cost },
    },
  },
};
