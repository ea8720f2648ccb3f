import { expect, test } from "@jest/globals";
import fc from "fast-check";
import { RE2JS } from "re2js";
import { compilePattern } from "../../generator/tables/pattern.js";
import { find, findAll, matches } from "../../runtime/pattern.js";

const LETTERS = ["a", "b", "A", "k", "K", "\u212a", "s", "ſ", "é", "É", "ς", "Σ", "1", "_", " ", "😀", "𐐀", "𐐨"];
const CLASSES = [
  ".",
  "\\d",
  "\\w",
  "\\W",
  "\\s",
  "\\pL",
  "\\p{Greek}",
  "\\PL",
  "[a-k]",
  "[^a]",
  "[[:upper:]]",
  "[😀-😎]",
  "\\n",
];
const ASSERTIONS = ["^", "$", "\\A", "\\z", "\\b", "\\B", "", "[^\\x00-\\x{10FFFF}]"];

const { expression } = fc.letrec((tie) => ({
  expression: fc.oneof(
    { maxDepth: 4 },
    fc.constantFrom(...LETTERS, ...CLASSES, ...ASSERTIONS),
    fc.array(tie("expression"), { minLength: 2, maxLength: 3 }).map((parts) => parts.join("")),
    fc.tuple(tie("expression"), tie("expression")).map(([left, right]) => `(${left}|${right})`),
    fc
      .tuple(tie("expression"), fc.constantFrom("*", "+", "?", "*?", "+?", "??", "{2}", "{0,2}", "{1,}"))
      .map(([inner, repeat]) => `(?:${inner})${repeat}`),
    fc.tuple(fc.constantFrom("i", "s", "m", "U"), tie("expression")).map(([flag, inner]) => `(?${flag}:${inner})`),
  ),
}));

const text = fc.array(fc.constantFrom(...LETTERS, "\n", "\u00a0"), { maxLength: 6 }).map((letters) => letters.join(""));

test("agrees with re2js on whether and where a pattern matches", () => {
  const property = fc.property(expression, fc.array(text, { minLength: 8, maxLength: 8 }), (source, texts) => {
    const pattern = compilePattern(source);
    const reference = RE2JS.compile(source);
    const theirs = texts.map((one) => {
      const matcher = reference.matcher(one);
      return matcher.find() ? [true, [matcher.start(), matcher.end()]] : [false, undefined];
    });
    expect(texts.map((one) => [matches(pattern, one), find(pattern, one)])).toEqual(theirs);
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});

test.each([
  ["^a+$", "aa\n", false],
  ["^\\s$", "\u00a0", false],
  ["^.$", "\r", true],
  ["^.$", "😀", true],
  ["^\\x{FFFD}$", "\ud83d", true],
  ["(?i)^k$", "\u212a", true],
  ["^[[:alpha:]]+\\z", "ab", true],
])("%s on %j gives %s, as in Go", (source, input, expected) => {
  expect(matches(compilePattern(source), input)).toBe(expected);
});

test.each([
  ["a*", "baaac", -1, ["", "aaa", ""]],
  ["", "😀", -1, ["", ""]],
  ["\\d+", "1 22 333", 2, ["1", "22"]],
  ["\\d+", "1", 0, []],
  ["^a", "aa", -1, ["a"]],
])("findAll(%j, %j, %d)", (source, input, limit, expected) => {
  expect(findAll(compilePattern(source), input, limit).map((span) => input.slice(...span))).toEqual(expected);
});

test("takes steps in proportion to the text, where backtracking would never end", () => {
  let steps = 0;
  expect(find(compilePattern("^(a+)+$"), `${"a".repeat(10_000)}b`, 0, (count) => (steps += count))).toBeUndefined();
  expect(steps).toBeLessThan(10_000 * 20);
});

test("stays right when a pattern has more states than are kept", () => {
  const pattern = compilePattern("a[ab]{14}$");
  const noise = Array.from({ length: 600 }, (_, index) => (index * 7919).toString(2)).join("");
  const start = noise.replaceAll("0", "a").replaceAll("1", "b");
  expect(["a", "b"].map((letter) => matches(pattern, start + letter + "b".repeat(14)))).toEqual([true, false]);
});

test("writes a repeated class once", () => {
  expect(JSON.stringify(compilePattern("^\\pL{1,253}$")).length).toBeLessThan(6000);
});

test.each(["(?=a)", "(a)\\1", "(", "a{1001}"])("refuses %s, which is not RE2", (source) => {
  expect(() => compilePattern(source)).toThrow(/invalid|missing/);
});
