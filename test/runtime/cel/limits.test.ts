import { describe, expect, test } from "@jest/globals";
import fc from "fast-check";
import { CEL_PARTS } from "../../../runtime/cel/all.js";
import { parseSignature } from "../../../runtime/cel/library.js";
import { randomExpression, randomSource, randomValue, SUBJECT } from "../../support/cel-random.js";
import { object, resourceOf, validatorOf, versionedCrd, withRules } from "../../support/cel.js";
import { check, outcome } from "./support.js";

const INTS = { type: "array", items: "integer" };
const TEXT = { type: "string" };
const zeros = (length) => Array(length).fill(0);

describe("the server's cost limit", () => {
  test("rejects an expression that exceeds it, whatever surrounds it", () => {
    const rule = "self.all(x, self.all(y, x == y)) || true";
    expect(outcome(rule, zeros(400), INTS)).toBe("true");
    expect(outcome(rule, zeros(420), INTS)).toBe("the API server's cost limit for one expression is exceeded");
  });

  test("rejects an object whose rules exceed it together, and starts afresh for the next", () => {
    const rules = Array(11).fill("sets.contains(self, self)");
    const crd = versionedCrd(
      "Widget",
      object({ spec: withRules({ type: "array", items: { type: "integer" } }, ...rules) }),
    );
    const validate = validatorOf(crd);
    expect(validate(resourceOf(crd, { spec: zeros(999) })).issues).toMatchObject([
      { field: "spec", message: expect.stringContaining("cost limit for one object") },
    ]);
    expect(validate(resourceOf(crd, { spec: zeros(900) })).valid).toBe(true);
  });

  test.each(["size(lists.range(9223372036854775807)) > 0", "size(lists.range(5000).distinct()) > 0"])(
    "stops %s beforehand",
    (rule) => {
      expect(outcome(rule)).toContain("cost limit");
    },
  );
});

describe("work that the server prices too low ends as unchecked", () => {
  const long = "a".repeat(100_000);

  test.each([
    ["doubling a list", `[[1]]${".map(x, x + x)".repeat(60)}.size() > 0`, ""],
    ["comparing shared lists", `[[1]]${".map(x, [x, x])".repeat(60)}.all(x, x == x)`, ""],
    ["printing shared lists", `'%s'.format([[1]]${".map(x, [x, x])".repeat(60)}) != ''`, ""],
    ["squaring a string", "self.replace('', self) != ''", long],
    ["joining with a long separator", "self.split('').join(self) != ''", long],
    ["a quadratic search", "size(self.findAll('a*b|a')) > 0", long],
    [
      "a slow search for a part",
      "self.indexOf(self.substring(400000) + 'b' + self.substring(400000)) > 0",
      long.repeat(6),
    ],
    ["a huge quantity", "quantity(self).isLessThan(quantity('1'))", "1e2000000000"],
    ["a huge precision", "self.format([1.5]) != ''", "%.2000000000f"],
    ["a huge width", "self.format([1.5]) != ''", "%.2000000000e"],
  ])("%s", (_, rule, value) => {
    expect(check(rule, value, TEXT)).toMatchObject({ issues: [], warnings: [{ reason: "Unchecked" }] });
  });
});

describe("evaluation never throws", () => {
  test("at the deepest nesting that parses", () => {
    expect(outcome(`self${" + 1".repeat(490)} == 490`)).toBe("true");
    expect(outcome(`${"[1].all(x, ".repeat(249)}true${")".repeat(249)}`)).toBe("true");
    const wrapped = `.map(x, ${"[".repeat(200)}x${"]".repeat(200)})`;
    expect(outcome(`[1]${wrapped.repeat(200)}.all(x, x == x)`)).toBe("unchecked");
  });

  const LEAVES = [
    "self",
    "self.a",
    "0",
    "-1",
    "9223372036854775807",
    "2u",
    "0.5",
    "0.0 / 0.0",
    "''",
    "'%s%.9e'",
    "'1:2'",
    "'é😀'",
    String.raw`b'\xff'`,
    "true",
    "null",
    "[]",
    "{}",
    "type(1)",
    "optional.none()",
    "duration('-1h')",
    "timestamp(0)",
    "url('/')",
    "quantity('9E')",
    "ip('::')",
    "cidr('::/0')",
    "semver('1.0.0')",
    "format.uri()",
  ];
  const calls = CEL_PARTS.flatMap(({ celLibrary }) => Object.keys(celLibrary.functions).map(parseSignature)).filter(
    ({ name }) => /\w/.test(name),
  );
  const TEMPLATES = [
    "_ + _",
    "_ - _",
    "_ / _",
    "_ % _",
    "_ == _",
    "_ < _",
    "_ in _",
    "_ || _",
    "-_",
    "_ ? _ : _",
    "_[_]",
    "_[?_]",
    "_.?a",
    "has(_.a)",
    "[_, ?_]",
    "[_, _]",
    "{_: _}",
    "_.sum()",
    "_.or(_)",
    "_.map(x, _)",
    "_.optMap(x, _)",
    "_.sortBy(x, x)",
    "_.all(k, v, v == k)",
    "_.transformMapEntry(k, v, _)",
  ];
  for (const { name, parameters } of calls) {
    const holes = parameters.map((type) => (type === "regex" ? "'a*'" : "_"));
    TEMPLATES.push(name.startsWith(".") ? `_${name}(${holes.slice(1)})` : `${name}(${holes})`);
  }

  test("for any call on any values", () => {
    const random = randomSource(1);
    const build = (depth) =>
      depth && random.chance(70)
        ? random.pick(TEMPLATES).replace(/(?<![a-z])_/g, () => `(${build(depth - 1)})`)
        : random.pick(LEAVES);
    const schemas = [
      INTS,
      { ...INTS, listType: "set" },
      { ...INTS, items: "object", listType: "map", mapKeys: ["a"] },
      { type: "object", additionalProperties: INTS },
      { type: "string", format: "date-time" },
      {},
    ];
    const outcomes = new Set();
    for (const value of fc.sample(fc.jsonValue({ maxDepth: 2 }), { seed: 1, numRuns: 8000 })) {
      const rule = `[${build(2)}].size() == 1`;
      const result = outcome(rule, value ?? [], random.pick(schemas));
      if (result === "unchecked") throw new Error(`Gave up on ${rule} for ${JSON.stringify(value)}`);
      outcomes.add(result);
    }
    expect([...outcomes]).toEqual(expect.arrayContaining(["true", "no such overload"]));
  });

  test("and a well-typed rule or its negation holds, unless both are errors", () => {
    const random = randomSource(2);
    const tests = Array.from({ length: 150 }, () => randomExpression(random, "bool", 4));
    const rules = tests.flatMap((rule, index) =>
      [rule, `!${rule}`].map((text) => ({ rule: text, message: `rule ${index}` })),
    );
    const crd = versionedCrd("Widget", object({ spec: withRules(SUBJECT, ...rules) }));
    const validate = validatorOf(crd);
    for (let round = 0; round < 10; round++) {
      const messages = validate(resourceOf(crd, { spec: randomValue(random, SUBJECT) })).issues.map(
        ({ message }) => message,
      );
      const errors = messages.filter((message) => message.includes("evaluating rule"));
      expect(messages.length - errors.length / 2).toBe(tests.length);
    }
  });
});
