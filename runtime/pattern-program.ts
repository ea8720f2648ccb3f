import type { Pattern } from "./schema.js";

export interface Instruction {
  operation: string;
  operand: number;
}

export interface Program {
  instructions: Instruction[];
  /** For each class, the ascending code points at which membership flips. */
  classes: number[][];
}

/** Stands for the character before the first and after the last. */
export const EDGE: number = -1;

// RE2's assertion flags.
const LINE_START = 1;
const LINE_END = 2;
const TEXT_START = 4;
const TEXT_END = 8;
const WORD_BOUNDARY = 16;
const NO_WORD_BOUNDARY = 32;

const NEWLINE = 10;

export function decode(pattern: Pattern): Program {
  return {
    instructions: pattern.program
      .split(" ")
      .map((word) => ({ operation: word.charAt(0), operand: parseInt(word.slice(1), 36) })),
    classes: pattern.classes.map((distances) => {
      let codePoint = 0;
      return distances ? distances.split(" ").map((distance) => (codePoint += parseInt(distance, 36))) : [];
    }),
  };
}

/** The code point at an index. Half a surrogate pair reaches the server as the replacement character. */
export function characterAt(text: string, index: number): number {
  const character = text.codePointAt(index) ?? EDGE;
  return character >= 0xd800 && character <= 0xdfff ? 0xfffd : character;
}

/** The assertions that hold between two characters. */
export function assertionsBetween(before: number, after: number): number {
  return (
    (before === EDGE ? TEXT_START | LINE_START : before === NEWLINE ? LINE_START : 0) |
    (after === EDGE ? TEXT_END | LINE_END : after === NEWLINE ? LINE_END : 0) |
    (isWordCharacter(before) === isWordCharacter(after) ? NO_WORD_BOUNDARY : WORD_BOUNDARY)
  );
}

function isWordCharacter(character: number): boolean {
  return character < 128 && /\w/.test(String.fromCharCode(character));
}

/** The `c` and `m` instructions that can be reached from one without consuming, best first, but for those `seen`. */
export function follow(program: Program, from: number, assertions: number, seen: Set<number>): number[] {
  const reached: number[] = [];
  const pending = [from];
  for (let address = pending.pop(); address !== undefined; address = pending.pop()) {
    if (seen.has(address)) continue;
    seen.add(address);
    const { operation, operand } = program.instructions[address] as Instruction;
    if (operation === "j") pending.push(operand);
    else if (operation === "s") pending.push(operand, address + 1);
    else if (operation !== "a") reached.push(address);
    else if ((operand & ~assertions) === 0) pending.push(address + 1);
  }
  return reached;
}

export function isMatch(program: Program, address: number): boolean {
  return (program.instructions[address] as Instruction).operation === "m";
}

/** Whether the `c` instruction at an address takes a character. */
export function consumes(program: Program, address: number, character: number): boolean {
  const flips = program.classes[(program.instructions[address] as Instruction).operand] as number[];
  let low = 0;
  for (let high = flips.length; low < high;) {
    const middle = (low + high) >> 1;
    if ((flips[middle] as number) <= character) low = middle + 1;
    else high = middle;
  }
  return low % 2 === 1;
}
