import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { validateKind } from "../../../runtime/validate/index.js";
import { compareWithRecord } from "../../support/agreement.js";
import { FIXTURES } from "../../support/project.js";
import { tableOf } from "../../support/tables.js";

test("gives kube-apiserver's recorded verdict on each edge case, and names its fields", () => {
  const read = (name) => readFileSync(join(FIXTURES, "edge", name), "utf8");
  const table = tableOf(read("probes.yaml"));
  const lines = read("verdicts.jsonl")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  const results = lines.map(({ object, old }) => validateKind(table, object, { old }));
  expect(lines).toHaveLength(171);
  expect(compareWithRecord(lines, results)).toEqual({ wrongVerdicts: [], missedFields: [] });
});
