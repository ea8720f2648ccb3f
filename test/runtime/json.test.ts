import { expect, test } from "@jest/globals";
import fc from "fast-check";
import { parseJson, printJson } from "../../runtime/json.js";

test("every int64 is written back as it was read, and text that looks like one stays text", () => {
  const int64 = fc.bigInt({ min: -(2n ** 63n), max: 2n ** 63n - 1n });
  fc.assert(
    fc.property(int64, fc.string(), (number, text) => {
      const json = `{"a":[${number},0.12345678901234568],"b":${JSON.stringify(`${text}":${number},\\`)}}`;
      expect(printJson(parseJson(json))).toBe(json);
    }),
    { seed: 1 },
  );
});

test("only an integer that a number would change is a bigint", () => {
  expect(parseJson("[9007199254740992, 9007199254740993, 1000000000000000000]")).toEqual([
    2 ** 53,
    9007199254740993n,
    1e18,
  ]);
});
