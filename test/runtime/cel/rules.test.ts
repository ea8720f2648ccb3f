import { describe, expect, test } from "@jest/globals";
import {
  INT,
  listOf,
  mapListOf,
  mapOf,
  object,
  resourceOf,
  STRING,
  validatorOf,
  versionedCrd,
  withRules,
} from "../../support/cel.js";

/** Issues and warnings for a `spec`, as lines. */
function findings(schema, spec, oldSpec) {
  const crd = versionedCrd("Widget", object({ spec: schema }));
  const old = oldSpec === undefined ? undefined : resourceOf(crd, { spec: oldSpec });
  const { issues, warnings } = validatorOf(crd)(resourceOf(crd, { spec }), old);
  const line = ({ field, reason, message }) => `${field}: ${reason}: ${message}`;
  return [...issues.map(line), ...warnings.map((warning) => `warning: ${line(warning)}`)];
}

describe("a failed rule", () => {
  const failing = { rule: "self.size < 0", message: "fixed" };

  test.each([
    [{ rule: "self.size < 0" }, "spec: Invalid: failed rule: self.size < 0"],
    [{ ...failing, reason: "FieldValueForbidden", fieldPath: ".size" }, "spec.size: Forbidden: fixed"],
    [{ ...failing, messageExpression: "' is ' + string(self.size)" }, "spec: Invalid: is 1"],
    [{ ...failing, messageExpression: "' '" }, "spec: Invalid: fixed"],
    [{ ...failing, messageExpression: String.raw`'a\nb'` }, "spec: Invalid: fixed"],
    [{ ...failing, messageExpression: "string(self.size / 0)" }, "spec: Invalid: fixed"],
    [
      { rule: "self.size / 0 > 0", reason: "FieldValueForbidden", fieldPath: ".size" },
      "spec: Invalid: division by zero evaluating rule: self.size / 0 > 0",
    ],
  ])("%j", (rule, expected) => {
    expect(findings(withRules(object({ size: INT }), rule), { size: 1 })).toEqual([expected]);
  });

  test("is reported at each item and map value, but not at a null", () => {
    const schema = mapOf(listOf(withRules({ ...INT, nullable: true }, { rule: "self > 0", message: "low" })));
    expect(findings(schema, { a: [1, 0], b: [null, -1] })).toEqual([
      "spec.a[1]: Invalid: low",
      "spec.b[1]: Invalid: low",
    ]);
  });
});

test("a rule that cannot be checked warns where it would have run, and never rejects", () => {
  const schema = withRules(STRING, "false && self.rhymes(self)", "self.rhymes(oldSelf)");
  expect(findings(schema, "a")).toEqual([
    "warning: spec: Unchecked: rule not checked, because it calls rhymes(), which crd-gen does not have in that form: false && self.rhymes(self)",
  ]);
  expect(findings(schema, "a", "b")).toHaveLength(2);
});

describe("an update", () => {
  const growing = mapListOf(["name"], {
    name: STRING,
    size: withRules(INT, { rule: "self >= oldSelf", message: "shrank" }),
  });
  const positive = withRules(INT, { rule: "self > 0", message: "low" });

  test("pairs the items of a map list by key", () => {
    const items = (...pairs) => pairs.map(([name, size]) => ({ name, size }));
    expect(findings(growing, items(["a", 1]))).toEqual([]);
    expect(findings(growing, items(["c", 0], ["b", 4], ["a", 1]), items(["a", 1], ["b", 5]))).toEqual([
      "spec[1].size: Invalid: shrank",
    ]);
  });

  test("is not needed with optionalOldSelf", () => {
    const schema = withRules(INT, { rule: "self > oldSelf.orValue(5)", optionalOldSelf: true, message: "low" });
    expect(findings(schema, 3)).toEqual(["spec: Invalid: low"]);
    expect(findings(schema, 3, 2)).toEqual([]);
  });

  test.each([
    ["an unchanged field", object({ a: positive, b: INT }), { a: 0, b: 1 }, { a: 0 }, "warning: spec.a: Invalid: low"],
    ["a changed field", object({ a: positive }), { a: 0 }, { a: -1 }, "spec.a: Invalid: low"],
    ["an item of an unchanged list", listOf(positive), [0, 1], [0, 1], "warning: spec[0]: Invalid: low"],
    ["an item of a changed list", listOf(positive), [0, 1], [0, 2], "spec[0]: Invalid: low"],
    ["a transition rule", withRules(INT, "self > oldSelf"), 1, 1, "spec: Invalid: failed rule: self > oldSelf"],
    ["an error", withRules(INT, "1 / self > 0"), 0, 0, "spec: Invalid: division by zero evaluating rule: 1 / self > 0"],
  ])("ratchets or not: %s", (_, schema, spec, oldSpec, expected) => {
    expect(findings(schema, spec, oldSpec)).toEqual([expect.stringContaining(expected)]);
    expect(findings(schema, spec, oldSpec)[0].startsWith("warning")).toBe(expected.startsWith("warning"));
  });
});
