import { expect, test } from "@jest/globals";
import { crdGen, readTree, scratch } from "../../../support/project.js";
import { integer, object, string } from "../../../support/schemas.js";

test("a JSON Schema's tuples, patterns and conditions are on its page, as are an API's operations", () => {
  const schema = object(
    {
      pair: { type: "array", prefixItems: [string, integer], minItems: 2, items: false },
      name: { ...string, pattern: "^(?!-)[a-z]+$" },
    },
    {
      required: ["pair", "name"],
      patternProperties: { "^x-": { ...string, description: "An extension." } },
      dependentRequired: { user: ["password"] },
      if: { required: ["user"] },
      then: { $ref: "#", description: "Never ends." },
    },
  );
  const api = { openapi: "3.0.3", paths: { "/pets": { get: { summary: "Lists pets." } } } };
  const cwd = scratch({ "values.schema.json": JSON.stringify(schema), "api.json": JSON.stringify(api) });
  expect(crdGen(["docs", "values.schema.json", "api.json", "-o", "site", "--markdown"], { cwd }).status).toBe(0);
  const pages = readTree(cwd);
  const shown = [
    "(item 2)",
    "not allowed",
    "keys matching",
    "An extension.",
    "(then)",
    "give `password` too",
    "Passes the validator",
  ];
  expect(shown.filter((text) => !pages["site/values/Values.md"].replaceAll("\\", "").includes(text))).toEqual([]);
  expect(pages["site/api/v1/operations.md"]).toMatch(/GET \/pets[^]*Lists pets\./);
});
