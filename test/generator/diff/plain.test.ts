import { expect, test } from "@jest/globals";
import { compare, object } from "./support.js";

const [STRING, INTEGER] = [{ type: "string" }, { type: "integer" }];
const api = (schemas, paths = {}) => ({
  openapi: "3.1.0",
  info: { title: "Pets", version: "1" },
  paths,
  components: { schemas },
});
const brief = ({ changes }) =>
  changes.map(({ field, message, breaks }) => [field, message.split(/[,;(]/)[0].trim(), ...breaks].join(" | "));

const tuple = (prefixItems, rest) => ({ type: "array", prefixItems, ...rest });
const patterned = (values, pattern = "^x-") => object({ a: STRING }, { patternProperties: { [pattern]: values } });
const conditional = (then) => object({ a: STRING }, { if: { required: ["a"] }, then });

test.each([
  [tuple([STRING, STRING]), tuple([STRING, INTEGER]), [/^\[1\] \| type .* writers \| readers$/]],
  [tuple([STRING]), tuple([STRING], { items: false }), [/^\[\*\] \| type .*no value \| writers/]],
  [patterned(STRING), patterned({ ...STRING, maxLength: 1 }), [/^\[\*\] \| maxLength .* writers$/]],
  [
    patterned(STRING),
    patterned(STRING, "^y-"),
    [/patternProperties added.*writers/, /patternProperties removed.*writers/],
  ],
  [object({ a: STRING }), conditional({ minProperties: 2 }), [/if added.* writers$/]],
  [conditional({ minProperties: 2 }), conditional({ minProperties: 3 }), [/if changed.* writers$/]],
  [conditional({ minProperties: 2 }), conditional({ minProperties: 2, description: "Two." }), []],
  [{ type: "array", contains: STRING }, { type: "array" }, [/contains removed$/]],
  [{ properties: { a: STRING } }, object({ a: STRING }), [/type added \| writers$/]],
])("%j to %j", (before, after, expected) => {
  const changes = brief(compare(api({ Pet: before }), api({ Pet: after }))).sort();
  expect(changes).toEqual(expected.map((pattern) => expect.stringMatching(pattern)));
});

test("a change behind a condition's $ref is a change to the condition", () => {
  const schemas = (Name) => api({ Pet: { not: { $ref: "#/components/schemas/Name" } }, Name });
  const result = compare(schemas({ ...STRING, maxLength: 1 }), schemas(STRING));
  expect(result.changes.filter(({ breaking }) => breaking)).toMatchObject([{ kind: "Pet", uncertain: true }]);
});

test("operations are compared, each part for those who use it", () => {
  const limit = { name: "limit", in: "query", schema: INTEGER };
  const paths = (parameter, others) => ({ "/pets": { get: { parameters: [parameter] }, ...others } });
  const before = api({}, paths(limit, { delete: {} }));
  expect(brief(compare(before, api({}, paths(limit, { delete: {}, put: {} }))))).toEqual([
    expect.not.stringMatching(/writers|readers/),
  ]);
  expect(brief(compare(before, api({}, paths({ ...limit, schema: { ...INTEGER, maximum: 9 } })))).sort()).toEqual([
    expect.stringMatching(/^\["DELETE \/pets"\] \| field removed \| writers/),
    expect.stringMatching(/^\["GET \/pets"\]\.query\.limit \| maximum .* writers$/),
  ]);
});

test("a webhook's request is read, and its response is written", () => {
  const hook = (schema) => {
    const message = { content: { "application/json": { schema } } };
    const parameters = [{ name: "n", in: "query", schema }];
    return api(
      {},
      { "/a": { post: { callbacks: { done: { url: { post: { parameters, responses: { 200: message } } } } } } } },
    );
  };
  const changes = brief(compare(hook({ type: "string" }), hook({ type: "string", maxLength: 3 })));
  expect(changes.filter((line) => line.endsWith("writers"))).toEqual([expect.stringContaining(".responses.200")]);
  expect(changes).toHaveLength(2);
});
