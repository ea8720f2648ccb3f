import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { toYaml } from "../../runtime/yaml/index.js";
import { compareWithRecord } from "../support/agreement.js";
import { corpusSet, verdicts } from "../support/corpus.js";
import { crdGen, FIXTURES, scratch } from "../support/project.js";

function resultsOf(schema, lines) {
  const cwd = scratch({
    "new.yaml": toYaml(lines.map(({ object }) => object)),
    "old.yaml": toYaml(lines.flatMap(({ old }) => old ?? [])),
  });
  const args = [
    "validate",
    "new.yaml",
    "--schema",
    schema,
    "--old",
    "old.yaml",
    "--reporter",
    "json",
    "--kubernetes-version",
    "1.34",
  ];
  const { status, stdout, stderr } = crdGen(args, { cwd });
  if (status === 2) throw new Error(stderr);
  const { results } = JSON.parse(stdout);
  expect(results).toHaveLength(lines.length);
  expect(status).toBe(results.every(({ valid }) => valid) ? 0 : 1);
  return results;
}

test("crd-gen validate gives every recorded verdict, and names the fields that the server names", () => {
  const sets = ["config-connector", "upbound-gcp", "crossplane-aws", "gateway-api", "edge-cases"];
  const lines = [];
  const results = [];
  for (const set of sets) {
    const schema = set === "edge-cases" ? join(FIXTURES, "edge/probes.yaml") : join(corpusSet(set), "crds");
    const recorded = verdicts(set);
    // Updates share their names, so each needs a run of its own to meet the right stored object.
    const updates = recorded.filter(({ old }) => old).map((line) => [line]);
    for (const batch of [recorded.filter(({ old }) => !old), ...updates]) {
      lines.push(...batch);
      results.push(...resultsOf(schema, batch));
    }
  }
  expect(lines).toHaveLength(14_813);
  const { wrongVerdicts, missedFields } = compareWithRecord(lines, results);
  expect(wrongVerdicts.slice(0, 5)).toEqual([]);
  expect(missedFields.slice(0, 5)).toEqual([]);
});
