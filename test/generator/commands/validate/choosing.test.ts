import { join } from "node:path";
import { describe, expect, test } from "@jest/globals";
import { Account } from "../../../../generator/judge/account.js";
import { REPORTERS } from "../../../../generator/reports/findings/index.js";
import { asFiles, check, deployment, named } from "../../../support/manifests.js";
import { crdGen, scratch } from "../../../support/project.js";
import { crdOf } from "../../../support/tables.js";

const BAD = named("v1", "ConfigMap", "a", { dataa: 1 });
const FILES = { "apps/web.yaml": deployment(), "apps/drafts/map.draft.yaml": BAD };

test.each([
  [{ skip: ["ConfigMap"] }, "ConfigMap"],
  [{ skip: ["core/v1/*"] }, "ConfigMap"],
  [{ skip: ["Secret,v1/ConfigMap"] }, "ConfigMap"],
  [{ ignore: ["drafts"] }, "ignored file"],
  [{ ignore: ["*.draft.yaml"] }, "ignored file"],
  [{ ignore: ["./apps/drafts/"] }, "ignored file"],
  [{ inputs: ["apps"], ignore: ["drafts/**"] }, "ignored file"],
  [{ inputs: ["!apps/**/*.draft.yaml", "apps/**/*.yaml"] }, "ignored file"],
])("%j passes over the draft, and says so", async (options, what) => {
  expect(await check(FILES, options)).toMatchObject({ results: [{ kind: "Deployment" }], skipped: [what] });
});

test("a file that is matched twice counts once", async () => {
  const { results } = await check(FILES, { inputs: ["apps", "./apps/web.yaml", "apps/*.yaml", "."] });
  expect(results.map(({ kind }) => kind).sort()).toEqual(["ConfigMap", "Deployment"]);
});

test("`Kind:` is a mistake, and not other YAML", async () => {
  const { issues, messages } = await check({ "a.yaml": "apiVersion: v1\nKind: ConfigMap\n" });
  expect([issues, messages]).toEqual([["a.yaml | apiVersion: v1 | Required"], expect.stringContaining('"Kind"')]);
});

test("a repeated environment variable or object is a warning, which fails only when strict", async () => {
  const env = [
    { name: "A", value: "1" },
    { name: "A", value: "2" },
  ];
  const files = { "a.yaml": [deployment({ env }), deployment()], "b.yaml": deployment() };
  const { warnings, results } = await check(files);
  expect(warnings).toEqual(["a.yaml | - name: A | Duplicate", "a.yaml | name: web | Duplicate"]);
  expect(results.map(({ valid }) => valid)).toEqual([true, true, true]);
  expect((await check(files, { strict: true })).results.map(({ valid }) => valid)).toEqual([false, false, true]);
});

test.each([
  [[{ type: "External", external: { metric: { name: "a" }, target: { type: "Value", value: "1" } } }], true],
  [undefined, false],
])("an autoscaler that goes to zero on the metrics %j is only warned of: %s", async (metrics, valid) => {
  const spec = {
    minReplicas: 0,
    maxReplicas: 1,
    scaleTargetRef: { apiVersion: "apps/v1", kind: "Deployment", name: "a" },
    metrics,
  };
  const { results, messages } = await check({
    "a.yaml": named("autoscaling/v2", "HorizontalPodAutoscaler", "h", { spec }),
  });
  expect([results[0].valid, messages.includes("HPAScaleToZero")]).toEqual([valid, valid]);
});

describe("a config with only `validate`", () => {
  const validate = {
    manifests: ["apps"],
    schemas: ["crds"],
    ignore: ["apps/drafts/**"],
    skip: ["Gadget"],
    vars: { N: 2, PAUSED: null },
  };
  const root = scratch(
    asFiles({
      ...FILES,
      "crd-gen.yaml": { version: 1, validate },
      "crds/widget.yaml": crdOf({}),
      "apps/more.yaml": [named("example.com/v1", "Widget", "w"), named("example.com/v1", "Gadget", "g")],
      "apps/web.yaml": deployment({}, {}, { replicas: "${N}", paused: "${PAUSED}" }),
    }),
  );
  const summary =
    /2 manifests: 2 valid.* Skipped: ignored file \(1\), Gadget \(1\)\. Unchecked: value with an unknown variable \(1\)\.\n$/;

  test.each([
    [".", "validate", 0, summary],
    ["apps/drafts", "validate --strict", 0, summary],
    [".", "validate --var N=two", 1, /spec.replicas.*comes from --var/],
    [".", "validate apps/more.yaml --schema crds --skip Widget", 0, /0 manifests/],
    [".", "validate --var a.b", 2, /NAME=VALUE/],
    [".", "generate", 2, /has no `outputs`/],
    [".", "--check", 0, /^$/],
  ])("in %s, `%s` exits %i", (folder, args, status, output) => {
    const result = crdGen(args.split(" "), { cwd: join(root, folder) });
    expect([result.status, result.stdout + result.stderr]).toEqual([status, expect.stringMatching(output)]);
  });
});

describe("no reporter prints a Secret's text that was indented into a key or a name", () => {
  const head = "apiVersion: v1\nkind: Secret\nmetadata:\n  name: s\n";
  test.each([
    `${head}stringData:\n  config: |\n    user: a\nhunter2: b\n`,
    `${head}stringData:\n  config: |\n  hunter2: 1\n`,
    `${head}stringData:\n  password:\n  hunter2:\n    a: b\n`,
    `${head}stringData:\n  my hunter2: a\n`,
    `${head}data:\n  config: |\n    YQ==\n  hunter2: not base64\n`,
    `${head}stringData:\n  a: |\n  hunter2: a\n  hunter2: b\n`,
    `${head}  hunter2: a\n`,
    `${head}    hunter2\n`,
    `${head}  annotations:\n    my hunter2: a\n`,
    `${head}  labels:\n    my hunter2: a\n`,
    "apiVersion: v1\nmetadata: {name: s}\nkind: Secret\n  hunter2\n",
  ])("%j", async (text) => {
    const { results, issues, warnings } = await check({ "a.yaml": text }, { skipUnknownKinds: false });
    expect(issues.length + warnings.length).toBeGreaterThan(0);
    const reports = Object.values(REPORTERS).map((create) => {
      const reporter = create();
      return results.map((result) => reporter.result(result)).join("") + reporter.end(new Account());
    });
    expect(JSON.stringify([results, reports])).not.toContain("hunter2");
  });

  test("but names a key that is plainly one", async () => {
    const { results } = await check({ "a.yaml": `${head}stringData:\n  port: 1\nimutable: true\n` });
    expect(results[0].issues.map(({ field }) => field)).toEqual(["stringData.port", "imutable"]);
  });
});

test("a values file beside its JSON Schema is told what validate is for", () => {
  const cwd = scratch({ "values.yaml": "replicas: 1", "values.schema.json": '{ "type": "object" }' });
  const { status, stdout } = crdGen(["validate", "values.yaml", "--schema=values.schema.json"], { cwd });
  expect([status, stdout]).toEqual([1, expect.stringContaining("judges only Kubernetes objects")]);
});
