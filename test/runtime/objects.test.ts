import { expect, test } from "@jest/globals";
import { fieldName, fingerprint, getOwn, toPlain } from "../../runtime/objects.js";
import { nearest } from "../../runtime/suggest.js";

test("toPlain gives what a client would send", () => {
  class Spec {
    time = new Date(0);
    absent = undefined;
    items = [undefined, 1n];
  }
  expect(toPlain(new Spec())).toStrictEqual({ time: "1970-01-01T00:00:00.000Z", items: [null, 1n] });
});

test("__proto__ and constructor are ordinary keys", () => {
  const copy = toPlain(JSON.parse('{"__proto__": {"a": 1}}'));
  expect([JSON.stringify(copy), copy.a, getOwn(copy, "constructor")]).toEqual([
    '{"__proto__":{"a":1}}',
    undefined,
    undefined,
  ]);
});

test("fingerprints ignore the order of keys, and nothing else", () => {
  expect(fingerprint({ a: 1, b: [2] })).toBe(fingerprint({ b: [2n], a: 1 }));
  const distinct = [1, "1", [1], ["1"], [1, 2], [2, 1], ["1,2"], null, "null", {}, [], { a: null }];
  expect(new Set(distinct.map(fingerprint)).size).toBe(distinct.length);
});

test("fieldName writes a path as the server does", () => {
  expect([["spec", "rules", 0, "name"], [0, "a"], []].map(fieldName)).toEqual(["spec.rules[0].name", "[0].a", ""]);
});

test.each([
  ["lables", "labels"],
  ["MAX_SIZE", "maxSize"],
  ["minSise", "minSize"],
  ["nme", "name"],
  ["colour", undefined],
  ["id", undefined],
])("the nearest word to %s is %s", (word, meant) => {
  expect(nearest(word, ["labels", "maxSize", "minSize", "name", "ip"])).toBe(meant);
});
