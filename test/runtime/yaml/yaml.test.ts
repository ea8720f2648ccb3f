import { describe, expect, test } from "@jest/globals";
import fc from "fast-check";
import { fromYaml, toYaml, YamlError } from "../../../runtime/yaml/index.js";
import { splitDocuments } from "../../../runtime/yaml/split.js";
import { READINGS, REFUSALS, STRICT_REFUSALS, trickyObjects } from "../../support/yaml-cases.js";

test("toYaml writes a string of megabytes, as a value and as a key", () => {
  const long = `${"QUJD".repeat(1_250_000)}\n"\\ $& #: \x7f\x85\u2028\ufeff😀 `;
  const objects = [{ data: { a: long, b: [`b${long}`] } }, { [long]: { c: 1 } }];
  // A failing `toEqual` would print it all.
  expect(JSON.stringify(fromYaml(toYaml(objects))) === JSON.stringify(objects)).toBe(true);
});

describe("fromYaml", () => {
  test.each(READINGS)("reads %j", (text, value) => {
    expect(fromYaml(text)[0].v).toEqual(value);
  });

  test.each(REFUSALS)("refuses %j", (text, line, cause) => {
    expect(() => fromYaml(text)).toThrow(cause);
    expect(() => fromYaml(text)).toThrow(`line ${line},`);
  });

  test.each(STRICT_REFUSALS)("takes the YAML 1.2 of %j", (text) => {
    expect(fromYaml(text)[0]).toHaveProperty("v");
  });

  test.each([
    ["---\n# nothing\n--- # one\na: 1\n...\n---\n\n---\na: 2\n---", "separators"],
    ['{"a": 1}{"a": 0, "a": 2}', "a JSON stream"],
    ['{"a": 1}\n---\n{a: 2,}', "JSON among YAML"],
    ["\uFEFFa: 1\n---\n\uFEFFa: 2", "joined files with byte order marks"],
    ["%YAML 1.2\n---\na: 1\n\uFEFF---\r\na: 2", "a directive"],
  ])("splits %j (%s)", (text) => {
    expect(fromYaml(text)).toEqual([{ a: 1 }, { a: 2 }]);
  });

  test("keeps 64-bit integers exact, as bigints only beyond 2^53", () => {
    const numbers = "[9007199254740991, 9007199254740993, -9223372036854775808, 9223372036854775808, 1e17]";
    const values = [9007199254740991, 9007199254740993n, -(2n ** 63n), 2 ** 63, 1e17];
    expect(fromYaml(`v: ${numbers}\n---\n{"v": ${numbers}}`)).toEqual([{ v: values }, { v: values }]);
  });

  test.each(["__proto__: {a: 1}", '{"__proto__": {"a": 1}}', "<<: {__proto__: {a: 1}}"])(
    "reads %s as a key",
    (text) => {
      expect(Object.entries(fromYaml(text)[0])).toEqual([["__proto__", { a: 1 }]]);
    },
  );

  test("gives each alias a copy", () => {
    const [{ a, b }] = fromYaml("a: &x [{c: 1}]\nb: *x");
    a[0].c = 2;
    expect(b).toEqual([{ c: 1 }]);
  });

  test.each([
    ["JSON", (depth) => "[".repeat(depth) + "]".repeat(depth)],
    ["flow", (depth) => "{a: ".repeat(depth) + "1" + "}".repeat(depth)],
    ["block", (depth) => "- ".repeat(depth) + "1"],
    ["aliases", (depth) => `- &x ${"[".repeat(200)}${"]".repeat(200)}\n${"- ".repeat(depth - 200)}*x`],
  ])("bounds the nesting of %s", (_, nested) => {
    expect(fromYaml(nested(256))).toHaveLength(1);
    for (const depth of [257, 50_000]) expect(() => fromYaml(nested(depth))).toThrow(/limit of 256 levels/);
  });

  test("bounds the text that aliases repeat", () => {
    expect(() => fromYaml(`- &x ${"a".repeat(100_000)}\n${"- *x\n".repeat(1000)}`)).toThrow(/aliases expand beyond/);
  });

  test("throws nothing but YamlError, whatever the text", () => {
    const pieces = [..."\n\n \t\"'[]{},#|>\\a?!", ": ", "- ", "\n  ", "&a ", "*a", "<<: ", "---", "...", "\r"];
    const property = fc.property(fc.string({ unit: fc.constantFrom(...pieces), maxLength: 16 }), (text) => {
      try {
        fromYaml(text);
      } catch (error) {
        expect(error).toBeInstanceOf(YamlError);
      }
    });
    fc.assert(property, { seed: 1, numRuns: 3000 });
  });
});

test("documents and their positions do not depend on where a stream's chunks end", () => {
  const text = 'a: 1\r\n---\r\nb: "---"\n---\n{"c": "}\\""} {"d": {}}\n{"e": 1}\n---\n\uFEFFf: 1\n---';
  const whole = [...splitDocuments([text])];
  expect(whole.map(({ line, column }) => `${line}:${column}`)).toEqual(["1:1", "2:1", "4:1", "7:1", "8:1", "9:1"]);
  for (let cut = 0; cut <= text.length; cut++) {
    expect([...splitDocuments([text.slice(0, cut), text.slice(cut)])]).toEqual(whole);
  }
  expect([...splitDocuments(text)]).toEqual(whole);
});

describe("toYaml", () => {
  test("writes a resource as people do", () => {
    const shared = { on: "no", script: "a\nb\n" };
    const spec = { a: shared, b: [shared], empty: {}, at: new Date(0), gone: undefined, big: 2n ** 60n, mode: "0755" };
    expect(toYaml({ spec, metadata: { name: "x" }, kind: "Widget", apiVersion: "example.com/v1" }))
      .toBe(`apiVersion: example.com/v1
kind: Widget
metadata:
  name: x
spec:
  a:
    "on": "no"
    script: |
      a
      b
  b:
    - "on": "no"
      script: |
        a
        b
  empty: {}
  at: "1970-01-01T00:00:00.000Z"
  big: 1152921504606846976
  mode: "0755"
`);
  });

  test("takes several objects as arguments or as an array", () => {
    expect(toYaml({ a: 1 }, { a: 2 })).toBe("a: 1\n---\na: 2\n");
    expect(toYaml([{ a: 1 }, { a: 2 }])).toBe("a: 1\n---\na: 2\n");
    expect(toYaml([])).toBe("");
  });

  const cycle = { list: [] };
  cycle.list.push(cycle);
  test.each([
    [{ spec: { sizes: [NaN] } }, "NaN at spec.sizes[0]"],
    [{ labels: new Map() }, "a Map at labels"],
    [{ text: "\uD83D" }, "half of a surrogate pair at text"],
    [{ build() {} }, "call its build() first"],
    [cycle, "contains itself at list[0]"],
  ])("refuses what would be lost (%#)", (object, message) => {
    expect(() => toYaml(object)).toThrow(message);
  });

  test("is undone by fromYaml", () => {
    const property = fc.property(fc.array(trickyObjects, { maxLength: 3 }), (objects) => {
      expect(fromYaml(toYaml(objects))).toEqual(objects);
    });
    fc.assert(property, { seed: 1, numRuns: 1000 });
  });
});
