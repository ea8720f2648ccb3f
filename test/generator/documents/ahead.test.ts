import { availableParallelism } from "node:os";
import { setTimeout as pause } from "node:timers/promises";
import { expect, test } from "@jest/globals";
import { parseAhead } from "../../../generator/documents/ahead.js";
import { streamDocuments } from "../../../generator/documents/index.js";

/** Each with whether the second thread may answer for it. */
const TEXTS = [
  ["kind: A\nspec: { on: yes, n: 0x10, f: 1.50, __proto__: 1, s: '\\ud800' }\n", true],
  ["# none\n---\nkind: A\n---\n---\nkind: List\nitems: [{ kind: B }, [{ kind: C }]]\n", true],
  ['{"kind": "PodList", "apiVersion": "v1", "items": [{}]}{"kind": "B"}', true],
  ["a: &a { b: 1 }\r\nc: *a\r\nd: { <<: *a }\r\n", true],
  ["kind: A\nkind: B\n", false],
  ["big: 9007199254740993\n", false],
  ["kind: A\n---\na: [\n", false],
  ['a: "\\/"\n', false],
  [`kind: List\nitems:\n${`- { kind: A, text: ${"a".repeat(100_000)} }\n`.repeat(11)}`, false],
  ["last: 1\n", true],
];

const fileOf = (text) => ({ name: "a.yaml", size: text.length, content: { path: "a.yaml", kept: { text } } });
const read = (file, strict) =>
  [...streamDocuments(file, { strict })].map((each) =>
    each instanceof Error
      ? each.message
      : [
          JSON.stringify(each.value, (_, value) => (typeof value === "bigint" ? `${value}n` : value)),
          each.source,
          each.prefix,
          each.mayRepeatKeys,
          each.locate(["kind"]),
        ],
  );

test("a second thread changes no document", async () => {
  const files = TEXTS.map(([text]) => fileOf(text));
  parseAhead(files);
  const isParsed = ({ content }) => content.kept.values?.() !== undefined;
  const hasSecondCore = availableParallelism() > 1;
  while (hasSecondCore && !isParsed(files.at(-1))) await pause(10);
  expect(files.map(isParsed)).toEqual(TEXTS.map(([, isPlain]) => isPlain && hasSecondCore));
  for (const strict of [true, false])
    expect(files.map((file) => read(file, strict))).toEqual(TEXTS.map(([text]) => read(fileOf(text), strict)));
});
