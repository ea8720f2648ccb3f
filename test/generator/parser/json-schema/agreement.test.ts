// The reader merges and rearranges schemas to make types of them. This holds the result to an independent validator.
import { expect, test } from "@jest/globals";
import { Ajv2020 } from "ajv/dist/2020.js";
import fc from "fast-check";
import { readJsonSchema } from "../../../../generator/parser/index.js";
import { schemaOf } from "../../../../generator/tables/index.js";
import { ALL_PARTS } from "../../../../runtime/all-parts.js";
import { hasPlainType, validatePlain } from "../../../../runtime/validate/plain/index.js";

const key = fc.constantFrom("a", "b", "ab");
const scalar = fc.constantFrom(null, true, 0, 1, 1.5, "", "a", "b");
const typeName = fc.constantFrom("object", "array", "string", "integer", "number", "null");
const few = (item) => fc.array(item, { minLength: 1, maxLength: 3 });
const keyed = (item) => fc.dictionary(key, item, { maxKeys: 2, noNullPrototype: true });
const value = (depth) =>
  depth ? fc.oneof(scalar, fc.array(value(depth - 1), { maxLength: 3 }), keyed(value(depth - 1))) : scalar;

// Ajv has faults of its own in `unevaluated*` and `contains`, so the JSON Schema Test Suite alone covers those.
function schema(depth, refers) {
  const leaves = {
    type: fc.oneof(typeName, fc.uniqueArray(typeName, { minLength: 2, maxLength: 3 })),
    enum: fc.uniqueArray(scalar, { minLength: 1, maxLength: 4 }),
    const: scalar,
    default: value(1),
    maxProperties: fc.nat(2),
    required: fc.uniqueArray(key, { maxLength: 2 }),
    minimum: fc.nat(2),
    exclusiveMinimum: fc.nat(1),
    maxItems: fc.nat(2),
    pattern: fc.constantFrom("^a", "b$"),
    dependentRequired: keyed(fc.uniqueArray(key, { maxLength: 1 })),
    ...(refers && { $ref: fc.constant("#/$defs/shared") }),
  };
  const inner = depth > 0 && fc.oneof({ weight: 9, arbitrary: schema(depth - 1, refers) }, fc.boolean());
  const single = "items additionalProperties propertyNames not if then else".split(" ").map((word) => [word, inner]);
  const nested = inner && {
    ...Object.fromEntries(single),
    ...Object.fromEntries(["allOf", "anyOf", "oneOf", "prefixItems"].map((word) => [word, few(inner)])),
    ...Object.fromEntries(["properties", "patternProperties", "dependentSchemas"].map((word) => [word, keyed(inner)])),
  };
  const keywords = Object.entries({ ...leaves, ...nested }).map(([word, values]) => ({
    weight: /^(type|default|properties|\w+Of)$/.test(word) ? 4 : 1,
    arbitrary: values.map((each) => [word, each]),
  }));
  return few(fc.oneof(...keywords)).map(Object.fromEntries);
}

test("verdicts on random schemas are Ajv's, and what is parsed stays valid", () => {
  const ajv = new Ajv2020({ strict: false, validateSchema: false, code: { optimize: false } });
  // It would track evaluated keys, and trips over itself in doing so.
  ajv.opts.unevaluated = false;
  const agrees = (top, shared, values) => {
    const whole = { ...top, $defs: { shared } };
    const table = { schema: schemaOf(readJsonSchema({ value: whole }, "Root")), parts: ALL_PARTS };
    const theirs = ajv.compile(whole);
    for (const each of values) {
      expect([each, validatePlain(table, each).valid]).toEqual([each, theirs(each)]);
      const parsed = validatePlain(table, each, { "~typed": true });
      if (parsed.valid)
        expect([parsed.value, theirs(parsed.value), hasPlainType(table, parsed.value)]).toEqual([
          parsed.value,
          true,
          true,
        ]);
    }
  };
  const values = fc.array(value(2), { minLength: 12, maxLength: 12 });
  fc.assert(fc.property(schema(2, true), schema(1, false), values, agrees), {
    seed: 1,
    numRuns: Number(process.env.CRD_GEN_RUNS ?? 500),
  });
});
