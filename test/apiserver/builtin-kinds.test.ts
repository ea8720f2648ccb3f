// Edits every field of every checked kind, and compares the server's verdicts with ours.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { recordVerdicts } from "../../scripts/record/recorder.js";
import { compareWithRecord, judgeEach } from "../support/agreement.js";
import { startApiServer } from "../support/apiserver.js";
import { examplesOf } from "../support/builtin.js";
import { ROOT, run, scratch } from "../support/project.js";
import { sourceFile } from "../support/schemas.js";

async function disagreements(version, examples, everyField) {
  const server = await startApiServer({ version });
  try {
    // 1.25 is not shipped, and does not say that its document is JSON, so that arrives as text.
    const files = version === "1.25" ? [sourceFile((await server.request("GET", "/openapi/v2")).body)] : [];
    const lines = await recordVerdicts(server, { crds: [], examples }, { seed: 1, everyField, log() {} });
    const { wrongVerdicts } = compareWithRecord(lines, await judgeEach(lines, { files }));
    return { count: lines.length, wrongVerdicts };
  } finally {
    await server.stop();
  }
}

test("1.34 on built-in kinds and CRDs", async () => {
  const { count, wrongVerdicts } = await disagreements(
    "1.34",
    [...examplesOf("builtin"), ...examplesOf("definitions")],
    1,
  );
  expect(count).toBeGreaterThan(2000);
  expect(wrongVerdicts.filter(({ issues }) => issues.length > 0)).toEqual([]);
  expect(wrongVerdicts.length / count).toBeLessThan(0.01);
});

test("1.25 on ClusterCIDR", async () => {
  const { count, wrongVerdicts } = await disagreements(
    "1.25",
    examplesOf("builtin").filter(({ kind }) => kind === "ClusterCIDR"),
    20,
  );
  expect(count).toBeGreaterThan(200);
  expect(wrongVerdicts).toEqual([]);
});

test("the shipped data of 1.34 is what its server publishes", () => {
  const folder = scratch();
  const server = join(process.env.CRD_GEN_K8S_BIN, "kube-apiserver");
  expect(
    run(process.execPath, [join(ROOT, "scripts/add-release.js"), server, "--folder", "."], { cwd: folder }).status,
  ).toBe(0);
  const rowsIn = (folder) => {
    const { kinds } = JSON.parse(readFileSync(join(folder, "releases.json"), "utf8"));
    const types = readFileSync(join(folder, "types.jsonl"), "utf8").trim().split("\n").map(JSON.parse);
    return [...kinds, ...types]
      .filter(({ releases }) => releases.includes("1.34"))
      .map((row) => ({ ...row, releases: [] }));
  };
  expect(rowsIn(folder)).toEqual(rowsIn(join(ROOT, "schemas/kubernetes")));
});
