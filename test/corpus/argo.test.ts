import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { corpusSet } from "../support/corpus.js";
import { crdGen, scratch } from "../support/project.js";

const VALUES = "charts/app-config/values-production.yaml";

test("GOV.UK's production is judged whole, and its only finding is a value that was planted", () => {
  const cwd = scratch();
  cpSync(join(corpusSet("argo"), "govuk"), cwd, { recursive: true });
  const lines = readFileSync(join(cwd, VALUES), "utf8").split("\n");
  const planted = lines.findIndex((line) => /^ {6}replicaCount: /.test(line));
  writeFileSync(join(cwd, VALUES), lines.with(planted, "      replicaCount: several").join("\n"));
  const flags = ["--values", VALUES, "--offline", "--skip-unknown-kinds", "--reporter=json"];
  const { results } = JSON.parse(crdGen(["validate", "charts/app-config", ...flags], { cwd }).stdout);
  expect(results.filter(({ kind }) => kind === "Deployment")).toHaveLength(116);
  const findings = results.flatMap((result) =>
    [...result.issues, ...result.warnings].map(({ file = result.file, line }) => `${file}:${line}`),
  );
  expect(findings).toEqual([`${VALUES}:${planted + 1}`]);
});
