import { expect, test } from "@jest/globals";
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

test.each(["^(?!a)", "(a)\\1", "^a{0,2000}$"])("%s is left to JavaScript", (source) => {
  expect(compileEcmaPattern(source)).toEqual({ regExp: { source, flags: "u" } });
});

test.each(["(?i)a", "\\Aa\\z", "[[:alpha:]]", "\\pL", "(?P<a>b)", "("])("%s is not ECMA-262", (source) => {
  expect(ecmaFlags(source)).toBeUndefined();
});
