import type { Pattern } from "../../runtime/schema.js";
import { re2js } from "../base/on-demand.js";

/** An instruction of re2js. These are its internals, which is why its version is pinned. */
interface Re2Instruction {
  op: number;
  out: number;
  arg: number;
  runes: ArrayLike<number>;
}

interface Re2Program {
  inst: Re2Instruction[];
  start: number;
}

const OPCODES = {
  alternative: 1,
  alternativeMatch: 2,
  capture: 3,
  assertion: 4,
  fail: 5,
  match: 6,
  nothing: 7,
  anyCharacter: 10,
  anyButNewline: 11,
} as const;

const FOLD_CASE = 1;
const LAST_CODE_POINT = 0x10ffff;

const compiled = new Map<string, Pattern>();

/** Compiles an RE2 pattern for the runtime's matcher. Throws an Error that says why, when it is not RE2. */
export function compilePattern(source: string): Pattern {
  let pattern = compiled.get(source);
  if (!pattern) compiled.set(source, (pattern = { source, ...encode(programOf(source)) }));
  return pattern;
}

function programOf(source: string): Re2Program {
  const { RE2JS } = re2js();
  try {
    return RE2JS.compile(source).re2().prog as Re2Program;
  } catch (error) {
    throw new Error((error as Error).message.replace(/^error parsing regexp: /, ""), { cause: error });
  }
}

/** Lays the instructions out so that each is followed by its successor, and writes each class once. */
function encode({ inst: instructions, start }: Re2Program): Omit<Pattern, "source"> {
  const classes = new Map<string, number>();
  const addresses = new Map<number, number>();
  const words: (string | { operation: "s" | "j"; target: number })[] = [];

  const skipIdle = (from: number): number => {
    let index = from;
    while (isIdle(instructions[index]!)) index = instructions[index]!.out;
    return index;
  };
  const consume = (ranges: number[]): string => {
    const text = encodeClass(ranges);
    if (!classes.has(text)) classes.set(text, classes.size);
    return `c${classes.get(text)!.toString(36)}`;
  };

  const pending = [skipIdle(start)];
  for (let index = pending.pop(); index !== undefined; index = pending.pop()) {
    while (!addresses.has(index)) {
      addresses.set(index, words.length);
      const instruction: Re2Instruction = instructions[index]!;
      const { op, arg } = instruction;
      if (op === OPCODES.match || op === OPCODES.fail) {
        words.push(op === OPCODES.match ? "m" : consume([]));
        break;
      }
      if (op === OPCODES.alternative || op === OPCODES.alternativeMatch) {
        pending.push(skipIdle(arg));
        words.push({ operation: "s", target: skipIdle(arg) });
      } else {
        words.push(op === OPCODES.assertion ? `a${arg.toString(36)}` : consume(rangesOf(instruction)));
      }
      index = skipIdle(instruction.out);
      if (addresses.has(index)) words.push({ operation: "j", target: index });
    }
  }

  const program = words.map((word) =>
    typeof word === "string" ? word : word.operation + addresses.get(word.target)!.toString(36),
  );
  return { program: program.join(" "), classes: [...classes.keys()] };
}

function isIdle({ op }: Re2Instruction): boolean {
  return op === OPCODES.capture || op === OPCODES.nothing;
}

/** The characters that an instruction takes, as pairs of first and last. */
function rangesOf({ op, arg, runes }: Re2Instruction): number[] {
  if (op === OPCODES.anyCharacter) return [0, LAST_CODE_POINT];
  if (op === OPCODES.anyButNewline) return [0, 9, 11, LAST_CODE_POINT];
  if (runes.length !== 1) return Array.from(runes);
  const character = runes[0]!;
  return arg & FOLD_CASE && character !== LAST_CODE_POINT ? casesOf(character) : [character, character];
}

/** re2js spells out the cases of a class but not of a lone character, so it is given one with a second member. */
function casesOf(character: number): number[] {
  const { inst } = programOf(`(?i)[\\x{${character.toString(16)}}\\x{${LAST_CODE_POINT.toString(16)}}]`);
  const ranges = Array.from(inst.find(({ runes }) => runes.length > 0)!.runes);
  return ranges.length > 2 ? ranges.slice(0, -2) : [character, character];
}

function encodeClass(ranges: number[]): string {
  const flips = ranges.map((codePoint, index) => codePoint + (index % 2));
  return flips.map((flip, index) => (flip - (flips[index - 1] ?? 0)).toString(36)).join(" ");
}
