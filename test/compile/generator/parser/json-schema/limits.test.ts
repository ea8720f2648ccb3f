import { expect, test } from "@jest/globals";
import { crdGen, scratch } from "../../../../support/project.js";
import { object, string } from "../../../../support/schemas.js";

test("a chain of allOf beyond the limit is refused by name", () => {
  const chain = Array.from({ length: 3000 }, (_, n) => [
    `S${n}`,
    { allOf: [{ $ref: `#/components/schemas/S${n + 1}` }, object({ [`f${n}`]: string })] },
  ]);
  const schemas = { ...Object.fromEntries(chain), S3000: { type: "object" } };
  const text = JSON.stringify({ openapi: "3.1.0", info: { title: "bakery", version: "1" }, components: { schemas } });
  const { status, stderr } = crdGen(["api.json"], { cwd: scratch({ "api.json": text }) });
  expect([status, stderr]).toEqual([2, expect.stringMatching(/api\.json.*limit of 1000000 schemas/)]);
});
