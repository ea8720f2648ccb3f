// The patterns that RE2 cannot hold, such as those with lookaround. JavaScript's own engine could take years on a short
// text and cannot be stopped, so it is given only single characters, and the steps between them are counted.
import type { BacktrackingPattern, PatternStep } from "../../schema.js";
import type { Part } from "../part.js";

const STEPS_PER_CHARACTER = 1000;
const STEPS_AT_LEAST = 100_000;

export const backtrackingPatterns: Part = {
  check: ({ regExp }) =>
    regExp &&
    ((value, run) => {
      if (typeof value !== "string") return true;
      const verdict = backtrack(regExp, value);
      if (verdict !== undefined) return verdict || run?.reject("Invalid", `must match ${regExp.source}`, value);
      const problem = `matching ${regExp.source} takes more than the limit of ${String(limitFor(value))} steps`;
      // Under `not` or `oneOf`, taking this for a mismatch could pass the value.
      if (!run) throw new RangeError(problem);
      return run.report("schema", "Invalid", problem);
    }),
};

function limitFor(text: string): number {
  return STEPS_AT_LEAST + STEPS_PER_CHARACTER * text.length;
}

const atoms = /* @__PURE__ */ new WeakMap<PatternStep, RegExp>();

/** Whether a pattern matches anywhere in a text. Nothing when that takes too many steps. */
export function backtrack({ steps, flags }: BacktrackingPattern, text: string): boolean | undefined {
  let budget = limitFor(text);
  /** The starts and ends of groups, and the counts and starts of repeats. */
  const registers: (number | undefined)[] = [];
  /** What going back restores: a register's earlier value, or a place to go on from. */
  const trail: ({ register: number; value: number | undefined } | { address: number; position: number })[] = [];

  const set = (register: number, value: number | undefined): true => {
    trail.push({ register, value: registers[register] });
    registers[register] = value;
    return true;
  };

  function run(address: number, position: number): boolean {
    const floor = trail.length;
    const moveTo = (next: number | undefined): boolean => next !== undefined && (position = next) >= 0;
    const perform = (step: PatternStep): boolean => {
      switch (step[0]) {
        case "atom":
          return moveTo(pastAtom(step, step[1], flags, text, position));
        case "either":
          return trail.push({ address: step[1], position }) > 0;
        case "jump":
          return (address = step[1]) >= 0;
        case "mark":
          return set(step[1], position);
        case "clear":
          return set(step[1], undefined);
        case "same": {
          const [start, end] = [registers[step[1]], registers[step[1] + 1]];
          const group = start === undefined || end === undefined ? "" : text.slice(start, end);
          budget -= group.length >> 4;
          if (step[2]) return text.endsWith(group, position) && moveTo(position - group.length);
          return text.startsWith(group, position) && moveTo(position + group.length);
        }
        case "look": {
          const isFound = run(address, position);
          address = step[1];
          return isFound !== step[2];
        }
        case "repeat": {
          const [, counter, min, max, isGreedy, exit] = step;
          const count = registers[counter] ?? 0;
          if (count === max) address = exit;
          else if (count >= min) {
            trail.push({ address: isGreedy ? exit : address, position });
            if (!isGreedy) address = exit;
          }
          return true;
        }
        case "again": {
          const [, counter, min, start] = step;
          const count = registers[counter] ?? 0;
          address = start;
          // A round that is not required must take something.
          return (count < min || registers[counter + 1] !== position) && set(counter, count + 1);
        }
        case "match":
          return true;
      }
    };

    while (budget-- > 0) {
      const step = steps[address++] as PatternStep;
      if (step[0] === "match") {
        // A lookaround keeps its groups, but is never tried another way.
        for (const entry of trail.splice(floor)) if ("register" in entry) trail.push(entry);
        return true;
      }
      for (let isFailing = !perform(step); isFailing;) {
        const entry = trail.length > floor ? trail.pop() : undefined;
        if (!entry) return false;
        if ("register" in entry) registers[entry.register] = entry.value;
        else [address, position, isFailing] = [entry.address, entry.position, false];
      }
    }
    return false;
  }

  for (let start = 0; start <= text.length && budget > 0; start += flags && isPair(text, start) ? 2 : 1) {
    if (run(0, start)) return true;
  }
  return budget > 0 ? false : undefined;
}

/** An atom that looks behind captures what it passes. */
function pastAtom(
  step: PatternStep,
  source: string,
  flags: string,
  text: string,
  position: number,
): number | undefined {
  let atom = atoms.get(step);
  if (!atom) atoms.set(step, (atom = new RegExp(source, `${flags}y`)));
  atom.lastIndex = position;
  const found = atom.exec(text);
  return found ? atom.lastIndex - (found[1]?.length ?? 0) : undefined;
}

function isPair(text: string, index: number): boolean {
  return (text.codePointAt(index) ?? 0) > 0xffff;
}
