import { expect, test } from "@jest/globals";
import fc from "fast-check";
import { differingFields } from "../../../generator/plan/fields.js";
import { fieldName } from "../../../runtime/objects.js";

const listed = (before, after) =>
  differingFields(before, after).map((each) => [fieldName(each.path), each.before, each.after]);
const [a, b, c] = ["a", "b", "c"].map((name) => ({ name, value: 1 }));

test.each([
  ["a scalar", { x: { y: 1 } }, { x: { y: 2 } }, [["x.y", 1, 2]]],
  [
    "a field that comes, and one that goes",
    { x: 1 },
    { y: { z: 1 } },
    [
      ["y", undefined, { z: 1 }],
      ["x", 1, undefined],
    ],
  ],
  ["a null, which sets nothing", { x: null }, {}, []],
  ["a number that becomes text", { x: 1 }, { x: "1" }, [["x", 1, "1"]]],
  [
    "a named item before others",
    { x: [b, c] },
    { x: [a, b, { ...c, value: 2 }] },
    [
      ["x[0]", undefined, a],
      ["x[2].value", 1, 2],
    ],
  ],
  [
    "a named item in the place of another",
    { x: [a] },
    { x: [b] },
    [
      ["x[0]", a, undefined],
      ["x[0]", undefined, b],
    ],
  ],
  [
    "an argument",
    { x: ["-a", "-b", "-c"] },
    { x: ["-a", "-B", "-d", "-c"] },
    [
      ["x[1]", "-b", "-B"],
      ["x[2]", undefined, "-d"],
    ],
  ],
  ["an unnamed item's field", { x: [{ p: 1, q: 1 }] }, { x: [{ p: 1, q: 2 }] }, [["x[0].q", 1, 2]]],
])("lists %s", (_, before, after, expected) => {
  expect(listed(before, after)).toEqual(expected);
});

test("two values have differences exactly when they differ, order included", () => {
  const item = fc.oneof(fc.nat(2), fc.record({ name: fc.constantFrom("a", "b", "c"), value: fc.nat(1) }));
  const list = fc.oneof(fc.array(item, { maxLength: 4 }), fc.shuffledSubarray([a, b, c]));
  const property = fc.property(list, list, (before, after) => {
    expect(listed({ x: before }, { x: after }).length === 0).toBe(JSON.stringify(before) === JSON.stringify(after));
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});
