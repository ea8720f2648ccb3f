// Runs RE2 patterns in time linear in the text. A native RegExp has neither RE2's meaning nor that bound.
import type { Program } from "./pattern-program.js";
import { assertionsBetween, characterAt, consumes, decode, EDGE, follow, isMatch } from "./pattern-program.js";
import type { Pattern } from "./schema.js";

/** Where a match starts and ends, as indexes for `String.prototype.slice`. */
export type CodePointSpan = [start: number, end: number];

/** Hears of the work done on each character, and may throw to stop it. */
export type StepCounter = (steps: number) => void;

/** All the places that the program may be in after some text. */
interface State {
  addresses: number[];
  lastCharacter: number;
  /** The state after each ASCII character, or `true` once the pattern has matched. Filled in as texts need it. */
  next: (State | true | undefined)[];
  matchesAtEnd: boolean | undefined;
}

interface Machine extends Program {
  states: Map<string, State>;
  start: State;
}

/** Bounds the memory that one pattern holds. Beyond it, states are worked out afresh. */
const MAX_STATES = 2000;

const machines = /* @__PURE__ */ new WeakMap<Pattern, Machine>();

/** Whether the pattern matches anywhere in the text. */
export function matches(pattern: Pattern, text: string, count?: StepCounter): boolean {
  const machine = machineOf(pattern);
  let state = machine.start;
  for (let index = 0; index < text.length; index++) {
    const unit = text.charCodeAt(index);
    let next: State | true;
    if (unit < 128) {
      next = state.next[unit] ??= advance(machine, state, unit, count);
    } else {
      const character = characterAt(text, index);
      if (character > 0xffff) index++;
      next = advance(machine, state, character, count);
    }
    if (next === true) return true;
    state = next;
  }
  return (state.matchesAtEnd ??= advance(machine, state, EDGE) === true);
}

/** The leftmost match that starts at or after an index, with Perl's preferences among alternatives. */
export function find(pattern: Pattern, text: string, from: number = 0, count?: StepCounter): CodePointSpan | undefined {
  const machine = machineOf(pattern);
  let best: CodePointSpan | undefined;
  let threads: { address: number; start: number }[] = [];
  for (let index = from; index <= text.length && (!best || threads.length > 0);) {
    const character = characterAt(text, index);
    const assertions = assertionsBetween(characterAt(text, index - 1), character);
    if (!best) threads.push({ address: 0, start: index });
    const seen = new Set<number>();
    const survivors: typeof threads = [];
    running: for (const { address: origin, start } of threads) {
      for (const address of follow(machine, origin, assertions, seen)) {
        if (isMatch(machine, address)) {
          best = [start, index];
          break running;
        }
        if (consumes(machine, address, character)) survivors.push({ address: address + 1, start });
      }
    }
    count?.(seen.size + 1);
    threads = survivors;
    index += character > 0xffff ? 2 : 1;
  }
  return best;
}

/** Successive matches, up to `limit` unless that is negative. As in Go, an empty match right after another is skipped. */
export function findAll(pattern: Pattern, text: string, limit: number = -1, count?: StepCounter): CodePointSpan[] {
  const spans: CodePointSpan[] = [];
  for (let index = 0; spans.length !== limit;) {
    const span = find(pattern, text, index, count);
    if (!span) break;
    const [start, end] = span;
    if (end > start || start !== spans.at(-1)?.[1]) spans.push(span);
    index = end > start ? end : end + (characterAt(text, end) > 0xffff ? 2 : 1);
  }
  return spans;
}

function machineOf(pattern: Pattern): Machine {
  let machine = machines.get(pattern);
  if (!machine) machines.set(pattern, (machine = { ...decode(pattern), states: new Map(), start: newState([], EDGE) }));
  return machine;
}

function newState(addresses: number[], lastCharacter: number): State {
  return { addresses, lastCharacter, next: new Array<undefined>(128), matchesAtEnd: undefined };
}

function advance(machine: Machine, state: State, character: number, count?: StepCounter): State | true {
  const assertions = assertionsBetween(state.lastCharacter, character);
  const seen = new Set<number>();
  const addresses: number[] = [];
  for (const origin of [...state.addresses, 0]) {
    for (const address of follow(machine, origin, assertions, seen)) {
      if (isMatch(machine, address)) return true;
      if (consumes(machine, address, character)) addresses.push(address + 1);
    }
  }
  count?.(seen.size + 1);
  // Characters that assertions cannot tell apart lead to the same state.
  const key = `${String(assertionsBetween(character, EDGE))} ${addresses.join()}`;
  let next = machine.states.get(key);
  if (!next) {
    if (machine.states.size >= MAX_STATES) {
      machine.states.clear();
      machine.start = newState([], EDGE);
    }
    machine.states.set(key, (next = newState(addresses, character)));
  }
  return next;
}
