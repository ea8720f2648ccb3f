import type { Program } from "../../../../runtime/pattern-program.js";
import type { Pattern } from "../../../../runtime/schema.js";
import { consumes, decode, follow, isMatch } from "../../../../runtime/pattern-program.js";
import { compileEcmaPattern } from "../../../tables/ecma-pattern.js";
import { compilePattern } from "../../../tables/pattern.js";

const LONGEST_TEXT = 2048;
const MOST_TEXTS = 8;
const WORD = "example";
const DIGITS = "1234567890";
const FALLBACK_CHARACTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_./:";
/** Every assertion is taken to hold. The caller checks each text against the pattern. */
const ALL_ASSERTIONS = -1;

/** A plain schema's pattern need not be RE2. Any text may do for one that has no program; the validator has the last word. */
export function programOf(source: string): Pattern {
  try {
    return compilePattern(source);
  } catch {
    return compileEcmaPattern(source).pattern ?? compilePattern("");
  }
}

/** Texts that are likely to match a pattern, shortest first. `variant` picks other characters where there is a choice. */
export function* textsMatching(source: string, minLength: number, variant: number): Generator<string> {
  const program = decode(programOf(source));
  // For each place in the program, the first text of the current length that reaches it.
  let texts = new Map([[0, ""]]);
  for (let length = 0, found = 0; texts.size > 0 && length <= LONGEST_TEXT && found < MOST_TEXTS; length++) {
    const longer = new Map<number, string>();
    const seen = new Set<number>();
    for (const [origin, text] of texts) {
      for (const address of follow(program, origin, ALL_ASSERTIONS, seen)) {
        if (!isMatch(program, address)) {
          const character = characterFor(program, address, length + variant);
          if (character !== undefined) longer.set(address + 1, text + character);
        } else if (length >= minLength) {
          found++;
          yield text;
        } else if (length > 0) {
          // Enough for a pattern that is open at its end.
          yield text.padEnd(minLength, WORD);
        }
      }
    }
    texts = longer;
  }
}

/** Spells "example" or counts up where the pattern lets it. */
function characterFor(program: Program, address: number, position: number): string | undefined {
  const letter = WORD.charAt(position % WORD.length);
  const preferred = letter + letter.toUpperCase() + DIGITS.charAt(position % DIGITS.length) + FALLBACK_CHARACTERS;
  const familiar = [...preferred].find((character) => consumes(program, address, character.charCodeAt(0)));
  if (familiar !== undefined) return familiar;
  const first = program.classes[program.instructions[address]!.operand]?.[0];
  return first === undefined ? undefined : String.fromCodePoint(consumes(program, address, 32) ? 32 : first);
}
