import { expect, test } from "@jest/globals";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { compileRule, uncheckedReason } from "../../generator/tables/cel/index.js";
import { readDocuments } from "../../generator/documents/index.js";
import { corpusSet } from "../support/corpus.js";

/** The sets that have rules. */
const SETS = ["config-connector", "gateway-api", "gateway-api-previous", "upbound-gcp"];

function rulesIn(value) {
  if (typeof value !== "object" || value === null) return [];
  const own = value["x-kubernetes-validations"];
  return [...(Array.isArray(own) ? own : []), ...Object.values(value).flatMap(rulesIn)];
}

test("every rule of the corpus can be checked", () => {
  const rules = SETS.flatMap((set) => {
    const folder = join(corpusSet(set), "crds");
    return readdirSync(folder).flatMap((name) => {
      const bytes = readFileSync(join(folder, name));
      if (!bytes.includes("x-kubernetes-validations")) return [];
      const file = { name, content: { bytes }, size: bytes.length, explicit: true, source: { name: set } };
      return readDocuments(file).flatMap(({ value }) => rulesIn(value));
    });
  });
  const compiled = rules.map(({ rule, messageExpression, fieldPath }) =>
    compileRule({ rule, messageExpression, fieldPath }),
  );
  const distinct = new Set(compiled.map(({ rule }) => rule));

  expect(distinct.size).toBeGreaterThanOrEqual(134);
  expect(compiled.filter(uncheckedReason)).toEqual([]);
});
