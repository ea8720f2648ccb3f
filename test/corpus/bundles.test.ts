import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { buildSync } from "esbuild";
import { corpusSet } from "../support/corpus.js";
import { generatedProject } from "../support/program.js";
import { ROOT } from "../support/project.js";

const POOL = [join(ROOT, "schemas/samples/config-connector"), "--include", "ComputeTargetPool"];

function minifiedBytes(args, contents) {
  const stdin = { contents, resolveDir: join(generatedProject(args), "generated") };
  return buildSync({ stdin, bundle: true, minify: true, format: "esm", write: false }).outputFiles[0].contents.length;
}

const validating = (folder, kind) =>
  `import { ${kind} } from "./${folder}/${kind}"; export const check = (text) => ${kind}.parse(JSON.parse(text));`;

test("ComputeTargetPool with its validator bundles to at most 30 kB", () => {
  const app = validating("compute.cnrm.cloud.google.com/v1beta1", "ComputeTargetPool");
  expect(minifiedBytes(POOL, app)).toBeLessThanOrEqual(30_000);
});

test("HTTPRoute with its validator bundles to at most 73 kB", () => {
  const args = [join(corpusSet("gateway-api"), "crds"), "--include", "HTTPRoute"];
  expect(minifiedBytes(args, validating("gateway.networking.k8s.io/v1", "HTTPRoute"))).toBeLessThanOrEqual(73_000);
});

test("the client bundles without the code that validates, builds or merges", () => {
  const app = 'import { createClient } from "./client"; export const { get, list } = createClient({ baseUrl: "/" });';
  expect(minifiedBytes(POOL, app)).toBeLessThanOrEqual(17_000);
});
