// Every recorded verdict of kube-apiserver 1.34.3, put to generated validators.
import { join } from "node:path";
import { afterAll, expect, test } from "@jest/globals";
import { compareWithRecord } from "../support/agreement.js";
import { corpusSet, verdicts } from "../support/corpus.js";
import { generatedProject, runProgram } from "../support/program.js";
import { FIXTURES } from "../support/project.js";

const LINES = {
  "config-connector": 3514,
  "crossplane-aws": 1508,
  "edge-cases": 171,
  "gateway-api": 2698,
  "upbound-gcp": 6922,
};

const report = [];

afterAll(() => void process.stdout.write(`${report.join("\n")}\n`));

function idOf({ object }) {
  return `${object.apiVersion}/${object.kind}`;
}

function programFor(ids) {
  return `
    import { readFileSync } from "node:fs";
    ${ids.map((id, index) => `import { ${id.split("/").at(-1)} as Kind${index} } from "./generated/${id}.js";`).join("\n")}
    const kinds = [${ids.map((_, index) => `Kind${index}`)}];
    const results = JSON.parse(readFileSync("lines.json", "utf8")).map(({ object, old }) => {
      const { valid, issues } = kinds.find((kind) => kind.is(object)).validate(object, { old });
      return { valid, issues };
    });
    console.log(JSON.stringify(results));`;
}

test.each(Object.entries(LINES))("%s", (set, count) => {
  const lines = verdicts(set);
  const schemas = set === "edge-cases" ? join(FIXTURES, "edge/probes.yaml") : join(corpusSet(set), "crds");
  const files = { "main.ts": programFor([...new Set(lines.map(idOf))]), "lines.json": JSON.stringify(lines) };
  const results = JSON.parse(runProgram(generatedProject([schemas, "--kubernetes-version", "1.34"], files)));

  const { wrongVerdicts, missedFields } = compareWithRecord(lines, results);
  const rejected = lines.filter(({ valid }) => !valid).length;
  report.push(
    `${set}: ${lines.length} objects, ${rejected} rejected; ${wrongVerdicts.length} other verdicts, ${missedFields.length} with a field not named`,
  );
  expect(results).toHaveLength(count);
  expect(wrongVerdicts).toEqual([]);
  expect(missedFields).toEqual([]);
});
