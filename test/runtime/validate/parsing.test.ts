// What `parse` gives is valid and has its type, and `is` narrows only what has that type already.
import { expect, test } from "@jest/globals";
import { loadFiles } from "../../../generator/index.js";
import { hasPlainType, validatePlain } from "../../../runtime/validate/plain/index.js";
import { integer, list, object, sourceFile, string } from "../../support/schemas.js";
import { plainTableOf } from "../../support/tables.js";

const parse = (Root, value, others) => validatePlain(plainTableOf({ Root, ...others }), value, { "~typed": true });
const messagesOf = ({ issues }) => issues.map(({ field, message }) => `${field}: ${message}`);
const image = (rest) =>
  object({ tag: { ...string, default: "latest" }, digest: string, pull: { default: true } }, rest);

test.each([
  { oneOf: [{ required: ["tag"] }, { required: ["digest"] }] },
  { not: { required: ["tag", "digest"] } },
  { dependentRequired: { tag: ["name"] } },
  { if: { required: ["tag"] }, then: false },
  { propertyNames: { not: { const: "tag" } } },
])("a default that %j would refuse is left out, and the others are filled in", (rest) => {
  const values = Array.from({ length: 50 }, () => ({ digest: "a" }));
  expect(parse(list(image(rest)), values).value).toEqual(values.map(() => ({ digest: "a", pull: true })));
});

test("a default breaks nothing further up", () => {
  expect(parse(list(image(), { uniqueItems: true }), [{ pull: 1 }, { pull: 1, tag: "latest" }]).value[0]).toEqual({
    pull: 1,
  });
  const members = [image({ required: ["digest"] }), object({}, { required: ["tag"] })];
  expect(parse({ oneOf: members }, { digest: "a" }).value).toEqual({ digest: "a", pull: true });
  const rules = [{ rule: "!has(self.tag)" }];
  expect(parse(image({ "x-kubernetes-validations": rules }), {}).value).toEqual({});
});

test.each([
  { ...string, maxLength: 1, default: "long" },
  { ...integer, multipleOf: 2, default: 1 },
  { ...string, format: "ipv4", default: "localhost" },
])("the model has no default for %j", (Root) => {
  const text = JSON.stringify({ openapi: "3.1.0", components: { schemas: { Root } } });
  expect(loadFiles([sourceFile(text)]).definitions[0].root.default).toBeUndefined();
});

test("is takes nothing that only parse would make JSON", () => {
  const Root = object({ at: string, count: integer, tags: list({ type: ["string", "null"] }), any: {} });
  const values = [{ at: new Date(0) }, { count: 5n }, { tags: [undefined] }, { at: undefined, any: new Date(0) }];
  expect(values.map((value) => hasPlainType(plainTableOf({ Root }), value))).toEqual([false, false, false, true]);
  expect(values.slice(0, 3).map((value) => parse(Root, value).value)).toEqual([
    { at: "1970-01-01T00:00:00.000Z" },
    { count: 5 },
    { tags: [null] },
  ]);
});

test.each([
  [{ properties: { a: string } }, "text", ": must be an object, to have its type"],
  [
    object({ a: string }, { if: { required: ["a"] }, then: object({ b: string }) }),
    { b: 1 },
    "b: must be a string, not a number (1)",
  ],
  [integer, 2n ** 60n, ": is beyond 2^53, so a number would round it"],
])("parse refuses what is valid but lacks its type (%#)", (Root, value, message) => {
  expect(validatePlain(plainTableOf({ Root }), value).valid).toBe(true);
  expect(messagesOf(parse(Root, value))).toEqual([message]);
});

test("an integer that a number cannot hold is never passed over", () => {
  expect(parse(integer, 2 ** 53).warnings).toMatchObject([
    { message: expect.stringContaining("may have been rounded") },
  ]);
  const rootOf = (keyword) =>
    loadFiles([sourceFile(`{ "type": "integer", ${keyword} }`, "a.json")]).definitions[0].root;
  expect(rootOf('"default": 9007199254740993')).toEqual({
    type: "integer",
    ignored: [expect.stringContaining("9007199254740993")],
  });
  expect(rootOf('"const": 9007199254740993').unchecked).toEqual([
    expect.stringContaining("9007199254740993 is rounded"),
  ]);
});

test.each([
  [{ anyOf: [integer, { type: "null" }] }, integer, false],
  [{ ...integer, nullable: true }, integer, false],
  [{ type: ["integer", "null"] }, { not: { type: "null" } }, false],
  [{ oneOf: [integer, { type: "null" }] }, { enum: [1] }, false],
  [{ anyOf: [integer, { type: "null" }] }, { minimum: 1 }, true],
  [integer, { nullable: true }, true],
])("whether an allOf of %j and %j takes null is %s", (first, second, valid) => {
  expect(parse({ allOf: [first, second] }, null).valid).toBe(valid);
});

test("a wrong or missing tag names all the tags", () => {
  const piece = (shape) => object({ size: integer, shape: { const: shape } }, { required: ["shape"] });
  const Root = { oneOf: [piece("bowl"), { oneOf: [piece("vase"), piece("jug")] }, string] };
  expect([{ shape: "vaze" }, {}].flatMap((value) => messagesOf(parse(Root, value)))).toEqual([
    'shape: must be one of "bowl", "vase", "jug", got "vaze"; did you mean "vase"?',
    'shape: is required, as one of "bowl", "vase", "jug"',
  ]);
});

test("a pattern that takes too many steps is an issue, even under not", () => {
  const pattern = "^(?=a)(a+)+$";
  for (const Root of [{ pattern }, { not: { pattern } }]) {
    expect(messagesOf(parse(Root, `${"a".repeat(59)}!`))).toEqual([expect.stringContaining("limit of 160000 steps")]);
  }
});

test("a Promise or a Map is no object", () => {
  expect(messagesOf(parse(object({}), { a: new Map() }))).toEqual([expect.stringContaining("a holds a Map")]);
});

test("a nullable member lets no null past the type that stands beside its union", () => {
  const others = { File: { ...object({ name: string }), nullable: true }, Link: object({ url: string }) };
  const oneOf = Object.keys(others).map((name) => ({ $ref: `#/components/schemas/${name}` }));
  const takesNull = (rest) => parse({ oneOf, ...rest }, null, others).valid;
  expect([{ type: "object" }, { type: "object", nullable: true }, {}].map(takesNull)).toEqual([false, true, true]);
});
