import { expect, test } from "@jest/globals";
import { liveTable, schemaOf } from "../../../../generator/tables/index.js";
import { ALL_PARTS } from "../../../../runtime/all-parts.js";
import { validateKind } from "../../../../runtime/validate/index.js";
import { object, string } from "../../../support/schemas.js";
import { crdOf, definitionsIn } from "../../../support/tables.js";

/** The outcomes for a text that fits and one that does not: first in `validate`, then in generated code. */
function outcomes(rule, fields = {}) {
  const properties = { text: string, free: string, mode: { ...string, enum: ["^a+$", "^c+$"] } };
  const [definition] = definitionsIn(
    crdOf({ properties: { spec: object(properties, { "x-kubernetes-validations": [{ rule }] }) } }),
  );
  const live = liveTable(definition);
  return [live, { ...live, schema: schemaOf(definition), parts: ALL_PARTS }].map((table) =>
    ["aa", "zz"].map((text) => {
      const spec = { text, free: "^a+$", mode: "^a+$", ...fields };
      const { valid, warnings } = validateKind(table, {
        apiVersion: "example.com/v1",
        kind: "Widget",
        metadata: { name: "a" },
        spec,
      });
      return warnings[0]?.reason ?? valid;
    }),
  );
}

test.each([
  "self.text.matches(has(self.free) ? '^a+$' : '^b+$')",
  "self.text.matches('^' + (has(self.free) ? 'a' : 'b') + '+$')",
  "self.text.matches({'aa': '^a+$', 'zz': '('}[self.text])",
  "['^a+$', '^b+$'].exists(pattern, self.text.matches(pattern))",
  "self.text.matches(self.mode)",
])("%s has few patterns, so it is checked everywhere", (rule) => {
  expect(outcomes(rule)).toEqual([
    [true, false],
    [true, false],
  ]);
});

test.each(["self.text.matches(self.free)", "[self].all(self, self.text.find(self.mode) != '')"])(
  "%s is checked by validate alone",
  (rule) => {
    expect(outcomes(rule)).toEqual([
      [true, false],
      ["Unchecked", "Unchecked"],
    ]);
  },
);

test("a pattern that is no regex is an error of the rule", () => {
  expect(outcomes("self.text.matches(self.free)", { free: "(" })[0]).toEqual([false, false]);
});
