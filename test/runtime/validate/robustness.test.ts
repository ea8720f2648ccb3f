import { runInNewContext } from "node:vm";
import { expect, test } from "@jest/globals";
import fc from "fast-check";
import { validateKind, validateList } from "../../../runtime/validate/index.js";
import { Random, randomCrd, randomValue } from "../../apiserver/schemas/random.js";
import { tableOf } from "../../support/tables.js";
import { brief, INTEGER, objectOf, sentences, specTable, STRING, validateSpec, widget } from "./support.js";

const ANYTHING = { "x-kubernetes-preserve-unknown-fields": true };

test("any value gets a verdict of its own, and is left as it was", () => {
  const random = new Random(1);
  const crds = Array.from({ length: 30 }, () => randomCrd(random, "Widget"));
  const kinds = crds.map((crd) => [tableOf(crd), crd.spec.versions[0].schema.openAPIV3Schema.properties.spec]);
  const key = fc.constantFrom(
    ..."a b c key name labels annotations finalizers ownerReferences __proto__ constructor toJSON".split(" "),
  );
  const junk = fc.anything({
    key,
    maxDepth: 3,
    withBigInt: true,
    withDate: true,
    withNullPrototype: true,
    withSparseArray: true,
    withMap: true,
  });
  const property = fc.property(
    fc.constantFrom(...kinds),
    fc.nat(),
    junk,
    junk,
    ([table, schema], seed, metadata, stray) => {
      const spec = randomValue(new Random(seed), schema, 0.1);
      const objects = [stray, widget({ spec }), widget({ spec: stray, metadata, status: stray })];
      const before = fc.stringify(objects);
      const results = objects.flatMap((object) =>
        [undefined, ...objects].map((old) => validateKind(table, object, { old })),
      );
      results.push(validateList(table, { items: objects }));
      expect(
        results.flatMap(({ issues }) => issues).filter(({ message }) => message.startsWith("cannot be read")),
      ).toEqual([]);
      expect(results.filter(({ valid, issues }) => valid === issues.length > 0)).toEqual([]);
      expect(fc.stringify(objects)).toBe(before);
    },
  );
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test("a value that cannot be read is an issue", () => {
  const cycle = {};
  cycle.left = cycle.right = cycle;
  let deep = [];
  for (let depth = 0; depth < 100_000; depth++) deep = [deep];
  const throwing = (thrown) => ({
    get a() {
      throw thrown;
    },
  });
  const values = [cycle, deep, throwing(new Error("not loaded")), throwing(null)];
  expect(values.flatMap((spec) => validateSpec(ANYTHING, spec).issues).map(({ message }) => message)).toEqual([
    "cannot be read: it contains itself, or is nested too deeply",
    "cannot be read: it contains itself, or is nested too deeply",
    "cannot be read: not loaded",
    "cannot be read",
  ]);
});

test("what JSON cannot hold is refused wherever it is", () => {
  expect(sentences(validateSpec(ANYTHING, { a: [NaN], b: () => 1, c: Symbol("c"), d: -Infinity }).issues)).toEqual([
    "spec.a[0]: must be a JSON value, not NaN",
    "spec.b: must be a JSON value, not a function",
    "spec.c: must be a JSON value, not a symbol",
    "spec.d: must be a JSON value, not -Infinity",
  ]);
});

test("an integer may be a bigint, up to 64 bits", () => {
  expect(validateSpec({ ...INTEGER, minimum: 1, multipleOf: 7 }, 2n ** 63n - 1n).value.spec).toBe(2n ** 63n - 1n);
  expect(brief(validateSpec(INTEGER, 2n ** 63n).issues)).toEqual(["spec TypeInvalid"]);
});

test("class instances, Dates and objects of another realm are read as a client would send them", () => {
  class Spec {
    time = runInNewContext("new Date(0)");
    inner = runInNewContext("({ a: 'b' })");
    unset = undefined;
  }
  Spec.prototype.inherited = 1;
  const schema = objectOf({ time: { ...STRING, format: "date-time" }, inner: objectOf({ a: STRING }) });
  expect(validateSpec(schema, new Spec()).value.spec).toStrictEqual({
    time: "1970-01-01T00:00:00.000Z",
    inner: { a: "b" },
  });
  expect(brief(validateSpec(schema, new Date()).issues)).toEqual(["spec TypeInvalid"]);
});

test("__proto__ and constructor are ordinary keys", () => {
  const table = specTable(
    JSON.parse(
      '{"type": "object", "required": ["constructor"], "properties": {"__proto__": {"type": "integer", "default": 1}, "constructor": {"type": "string"}}}',
    ),
  );
  expect(brief(validateKind(table, widget({ spec: { toString: 1 } })).issues)).toEqual([
    "spec.toString UnknownField",
    "spec.constructor Required",
  ]);
  expect(JSON.stringify(validateKind(table, widget({ spec: { constructor: "a" } })).value.spec)).toBe(
    '{"constructor":"a","__proto__":1}',
  );
  expect(JSON.stringify(validateSpec(ANYTHING, JSON.parse('{"__proto__": {"a": 1}}')).value.spec)).toBe(
    '{"__proto__":{"a":1}}',
  );
});

test.each([Promise.resolve({}), new Map([["a", "b"]]), new Set(["a"])])(
  "%p is not taken for an empty object",
  (value) => {
    const table = specTable(objectOf({ open: ANYTHING, closed: objectOf({}) }));
    const { issues } = validateKind(table, widget({ spec: { open: value, closed: value } }));
    expect(issues.map(({ field, reason }) => `${field} ${reason}`)).toEqual([
      "spec.open TypeInvalid",
      "spec.closed TypeInvalid",
    ]);
  },
);
