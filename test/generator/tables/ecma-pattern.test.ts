import { expect, test } from "@jest/globals";
import fc from "fast-check";
import { backtrack } from "../../../runtime/validate/parts/backtracking.js";
import { compileEcmaPattern, ecmaFlags, matchesEcmaPattern } from "../../../generator/tables/ecma-pattern.js";

const TEXTS = [
  "",
  "a",
  "ab",
  "aab",
  "A1_",
  "a\n",
  "\r",
  "\u00a0",
  "\u2028",
  "\v",
  "é",
  "😀",
  "a-b",
  "]",
  "\x01",
  "{",
  "b",
];

test.each([
  ...["^\\s$", "^\\S$", "^.$", "a$", "^[^]$", "[]", "^[^\\s\\d]+$", "^\\p{Letter}+$", "^\\P{L}$", "\\cA", "\\u00e9"],
  ...["^\\u{1F600}$", "^(?<x>a){2,}b", "\\bb", "^a\\-b$", "^[\\w-.]+$", "\\_", "]", "{", "^(a|)*?b$", "^[\\b\\W]$"],
])("%s means what it does to JavaScript, in linear time", (source) => {
  const native = new RegExp(source, ecmaFlags(source));
  expect(compileEcmaPattern(source).pattern?.source).toBe(source);
  expect(TEXTS.filter((text) => matchesEcmaPattern(source, text))).toEqual(TEXTS.filter((text) => native.test(text)));
});

const { pattern } = fc.letrec((tie) => {
  const around = fc.constantFrom("(", "(?:", "(?=", "(?!", "(?<=", "(?<!");
  const atom = fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom("a", "b", ".", "[^a]", "😀", "\\1", "\\2", "^", "$", "\\b", "\\-"),
    fc.tuple(around, tie("pattern")).map(([start, inner]) => `${start}${inner})`),
  );
  const repeated = fc
    .tuple(atom, fc.constantFrom("", "", "", "*", "+?", "?", "{2}", "{0,2}?"))
    .map((parts) => parts.join(""));
  const sequence = fc.array(repeated, { maxLength: 3 }).map((parts) => parts.join(""));
  return { pattern: fc.array(sequence, { minLength: 1, maxLength: 2 }).map((parts) => parts.join("|")) };
});

test("what RE2 cannot hold means what it does to JavaScript", () => {
  const texts = fc.array(fc.string({ unit: fc.constantFrom("a", "b", "-"), maxLength: 5 }), { minLength: 8 });
  const agrees = (inner, samples) => {
    const source = `^(?=)(?:${inner})$`;
    const flags = ecmaFlags(source);
    fc.pre(flags !== undefined);
    const { regExp } = compileEcmaPattern(source);
    for (const text of [...samples, "😀", "a😀b"]) {
      const verdict = backtrack(regExp, text);
      if (verdict !== undefined) expect([text, verdict]).toEqual([text, new RegExp(source, flags).test(text)]);
    }
  };
  fc.assert(fc.property(pattern, texts, agrees), { seed: 1, numRuns: Number(process.env.CRD_GEN_RUNS ?? 1000) });
});

test("a long text is matched, and a costly one is given up", () => {
  const verdictOf = (source, text) => backtrack(compileEcmaPattern(source).regExp, text);
  expect(verdictOf("^(?!.*b).*$", "a".repeat(100_000))).toBe(true);
  expect([2000, 2001].map((length) => verdictOf("^a{0,2000}$", "a".repeat(length)))).toEqual([true, false]);
  expect(verdictOf("^(?=a)(a+)+$", `${"a".repeat(60)}!`)).toBeUndefined();
});

test.each(["(?i)a", "\\Aa\\z", "[[:alpha:]]", "\\pL", "(?P<a>b)", "("])("%s is not ECMA-262", (source) => {
  expect(ecmaFlags(source)).toBeUndefined();
});
