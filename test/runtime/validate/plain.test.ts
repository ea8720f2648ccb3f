import { expect, test } from "@jest/globals";
import { validatePlain } from "../../../runtime/validate/plain/index.js";
import { plainTableOf } from "../../support/tables.js";
import { brief, INTEGER, objectOf, STRING } from "./support.js";

const reference = (name) => ({ $ref: `#/components/schemas/${name}` });
const formatted = (format) => ({ ...STRING, format });

test.each([
  [STRING, ["a"], [null, undefined, 1]],
  [{ ...STRING, nullable: true, enum: ["a", null] }, ["a", null], ["b"]],
  [INTEGER, [1, 1e21, 2n ** 70n], [1.0000000001]],
  [{ type: "number", minimum: 0.5, enum: [0, 1] }, [1], [0, 1.5]],
  [{ type: "number", multipleOf: 0.1 }, [0.3, -0.7, 7, 0], [0.35]],
  [
    { type: "array", items: {}, uniqueItems: true },
    [[1, "1", null]],
    [
      [
        { a: 1, b: 2 },
        { b: 2, a: 1 },
      ],
    ],
  ],
  [formatted("hostname"), ["my-host"], ["a_b", ["a"]]],
  [formatted("byte"), ["", "YQ=="], ["YQ"]],
  [formatted("ipv4"), ["10.0.0.1"], ["010.0.0.1", "::ffff:1.2.3.4"]],
  [formatted("uri"), ["urn:a"], ["/path", "http://a/b c"]],
  [formatted("email"), ["a@b.c"], ["A <a@b.c>"]],
  [formatted("duration"), ["P1DT2H", "1h"], ["P", "3 days"]],
  [formatted("date-time"), ["2016-12-31T23:59:60Z"], ["2024-05-01T10:00:00+99:00"]],
  [{ oneOf: [INTEGER, { type: "number", minimum: 2 }, { type: "boolean" }] }, [1, 2.5, true], [3, 1.5, "a"]],
  [{ anyOf: [STRING, { type: "array", items: STRING }] }, ["a", ["a"]], [[1], {}]],
  [objectOf({ a: STRING }, { additionalProperties: false }), [{}], [{ a: null }, { b: 1 }]],
])("%j means what JSON Schema says", (schema, good, bad) => {
  const table = plainTableOf({ Root: objectOf({ value: schema }, { required: ["value"] }) });
  expect([...good, ...bad].filter((value) => validatePlain(table, { value }).valid)).toEqual(good);
});

test("evaluates rules", () => {
  const rules = { "x-kubernetes-validations": [{ rule: "self.a > 0" }] };
  const table = plainTableOf({ Root: objectOf({ inner: reference("Inner") }), Inner: objectOf({ a: INTEGER }, rules) });
  expect([1, 0].map((a) => brief(validatePlain(table, { inner: { a } }).issues))).toEqual([[], ["inner Invalid"]]);
});

test("keeps an undeclared field, and warns of it", () => {
  const result = validatePlain(plainTableOf({ Root: objectOf({ name: STRING }) }), { nmae: null });
  expect(result).toMatchObject({
    valid: true,
    value: { nmae: null },
    warnings: [{ message: expect.stringContaining('"name"?') }],
  });
});

test("defaults by the member of a union that fits, and blames the closest", () => {
  const pet = (kind, field) =>
    objectOf({ kind: { ...STRING, enum: [kind] }, [field]: { ...INTEGER, default: 9 } }, { required: ["kind"] });
  const table = plainTableOf({
    Root: { oneOf: [reference("Cat"), reference("Dog")] },
    Cat: pet("cat", "lives"),
    Dog: pet("dog", "tricks"),
  });
  expect(validatePlain(table, { kind: "dog" })).toMatchObject({ value: { kind: "dog", tricks: 9 }, warnings: [] });
  expect(brief(validatePlain(table, { kind: "dog", tricks: "many" }).issues)).toEqual([
    "Invalid",
    "tricks TypeInvalid",
  ]);
});

test("takes no longer for each level of a recursive union", () => {
  const member = (key) => objectOf({ next: reference("Root"), [key]: STRING }, { required: [key] });
  const table = plainTableOf({ Root: { oneOf: [member("a"), member("b")] } });
  let reads = 0;
  let value = { a: "end" };
  for (let depth = 0; depth < 100; depth++) {
    const next = value;
    value = Object.defineProperty({ b: "" }, "next", { enumerable: true, get: () => (reads++, next) });
  }
  expect([validatePlain(table, value).valid, reads]).toEqual([true, 100]);
});
