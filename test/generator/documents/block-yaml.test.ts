import { expect, test } from "@jest/globals";
import fc from "fast-check";
import { stringify } from "yaml";
import { readBlockYaml } from "../../../generator/documents/block-yaml.js";
import { READ_SETTINGS } from "../../../generator/documents/settings.js";
import { readValue } from "../../../runtime/yaml/read.js";
import { READINGS, REFUSALS, STRICT_REFUSALS, trickyObjects } from "../../support/yaml-cases.js";

const RUNS = { seed: 1, numRuns: 2000, unbiased: true };

const asText = (value) => JSON.stringify(value, (_, each) => (typeof each === "bigint" ? `${each}n` : each));

/** Whether the short way took the text. Where it does, the long way must agree, also on the order of keys. */
function isTaken(text) {
  const value = readBlockYaml(text);
  if (value === undefined) return false;
  let repeats = 0;
  const settings = { ...READ_SETTINGS, strict: true, onReplacedKey: () => repeats++ };
  expect([asText(value), repeats]).toEqual([asText(readValue({ text, line: 1, column: 1 }, settings)), 0]);
  return true;
}

const ORDINARY = `---
# A comment
kind: A # and another
"on": 'it''s'
spec:
  empty:
  none: {}
  list:
  - a: -1
    b: []
  - - 0x1F
    - http://a/#b
  - "one\\ttwo \\
    \\ three"
  folded: one
    two

    three
  literal: |-
    # one

      two: 2
  kept: |
    é
  indented:
    - yes
`;

test("what programs write takes the short way", () => {
  expect(isTaken(ORDINARY)).toBe(true);
});

test("the cases in which kubectl differs from YAML are read alike, or left to the full reader", () => {
  const taken = [...READINGS, ...REFUSALS, ...STRICT_REFUSALS].filter(([text]) => isTaken(`${text}\n`));
  expect(taken).not.toEqual([]);
});

test("nesting beyond the limit is left to the full reader", () => {
  const nested = (levels, leaf) => `a:\n${"- ".repeat(levels)}${leaf}\n`;
  const taken = [250, 253, 254, 255, 256, 257, 5000].flatMap((n) => ["b", "{}"].filter((x) => isTaken(nested(n, x))));
  expect(taken).not.toEqual([]);
});

const written = fc
  .tuple(trickyObjects, fc.boolean(), fc.constantFrom(0, 20), fc.constantFrom("PLAIN", "QUOTE_SINGLE", "BLOCK_LITERAL"))
  .map(([value, indentSeq, lineWidth, defaultStringType]) =>
    stringify(value, { indentSeq, lineWidth, minContentWidth: 0, defaultStringType, defaultKeyType: "PLAIN" }),
  );

const SNIPPETS = [
  ...` \n:#-'"\\|>[]{},?&*!%@~.a1\t\r\u00a0\u2028\u0085`,
  ...["", "  ", "\n\n", "\n  ", "\n    ", ": ", " #", "- ", "\n- ", "---", "\n...", "<<", "|-", "|+", "a: b", ".inf"],
];
const edits = fc.array(fc.tuple(fc.nat({ max: 9999 }), fc.nat({ max: 3 }), fc.constantFrom(...SNIPPETS)), {
  maxLength: 3,
});

test.each([
  ["a typical document", fc.constant(ORDINARY)],
  ["any value", written],
])("%s is read alike both ways, however it is damaged", (_name, documents) => {
  let taken = 0;
  const edit = (text, [place, removed, added]) => {
    const at = place % text.length;
    return text.slice(0, at) + added + text.slice(at + removed) || "\n";
  };
  fc.assert(
    fc.property(documents, edits, (text, changes) => void (taken += isTaken(changes.reduce(edit, text)))),
    RUNS,
  );
  expect(taken).toBeGreaterThan(RUNS.numRuns / 20);
});
