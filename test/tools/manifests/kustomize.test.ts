import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "@jest/globals";
import { asFiles, check, deployment, named } from "../../support/manifests.js";
import { crdGen, readTree, run, scratch } from "../../support/project.js";

const SERVICE = named("v1", "Service", "web", { spec: { selector: { app: "web" }, ports: [{ port: 80 }] } });
const patch = (spec) => named("apps/v1", "Deployment", "web", { spec });
const containers = (...items) => patch({ template: { spec: { containers: items } } });
const repository = (overlay = {}, files = {}) => ({
  "base/kustomization.yaml": { resources: ["web.yaml", "service.yaml"] },
  "base/web.yaml": deployment(),
  "base/service.yaml": SERVICE,
  "staging/kustomization.yaml": { resources: ["../base"], namespace: "staging" },
  "prod/kustomization.yaml": { resources: ["../base"], namespace: "prod", ...overlay },
  ...files,
});
const withPatch = (content) => repository({ patches: [{ path: "patch.yaml" }] }, { "prod/patch.yaml": content });

test("judges what each overlay builds, and no base, patch or component alone", async () => {
  const { results, issues, skipped } = await check(
    repository(
      { patches: [{ path: "patch.yaml" }] },
      {
        "base/web.yaml": deployment({ image: undefined }),
        "prod/patch.yaml": containers({ name: "web", image: "web:2" }),
        "staging/kustomization.yaml": { resources: ["../base"], namespace: "staging", components: ["../image"] },
        "image/kustomization.yaml": { kind: "Component", patches: [{ path: "patch.yaml" }] },
        "image/patch.yaml": containers({ name: "web", image: "web:3" }),
        "unused/kustomization.yaml": { kind: "Component", resources: ["half.yaml"] },
        "unused/half.yaml": patch({}),
      },
    ),
  );
  expect(issues).toEqual([]);
  expect(results.map(({ namespace, kind }) => `${namespace} ${kind}`).sort()).toEqual([
    "prod Deployment",
    "prod Service",
    "staging Deployment",
    "staging Service",
  ]);
  expect(skipped).toEqual(["unused component"]);
});

describe("a finding is at the line that set the field", () => {
  const json = (...operations) => ({
    patches: [{ target: { kind: "Deployment" }, patch: operations.map((text) => `- ${text}\n`).join("") }],
  });
  test.each([
    ["a patch's value", withPatch(patch({ replicas: "two" })), "prod/patch.yaml | replicas: two | TypeInvalid"],
    [
      "a patch's key",
      withPatch(containers({ name: "web", imagee: "x" })),
      "prod/patch.yaml | imagee: x | UnknownField",
    ],
    [
      "an item that a patch adds",
      withPatch(containers({ name: "side", image: "a", ports: [{ name: "p", containerPort: "x" }] })),
      "prod/patch.yaml | containerPort: x | TypeInvalid",
    ],
    ["a field that a patch removes", withPatch(patch({ selector: null })), "prod/patch.yaml | selector: null |"],
    [
      "an inline patch",
      repository({ patches: [{ patch: asFiles({ a: patch({ paused: 3 }) }).a }] }),
      "prod/kustomization.yaml | paused: 3 | TypeInvalid",
    ],
    [
      "a JSON patch",
      repository(json("op: add\n  path: /spec/replicas\n  value: two")),
      "prod/kustomization.yaml | value: two | TypeInvalid",
    ],
    ["a namespace", repository({ namespace: "Prod" }), "prod/kustomization.yaml | namespace: Prod | Invalid"],
    ["a prefix", repository({ namePrefix: "A_" }), "prod/kustomization.yaml | namePrefix: A_ | Invalid"],
    ["a label", repository({ labels: [{ pairs: { team: "a b" } }] }), "prod/kustomization.yaml | team: a b | Invalid"],
    [
      "a generator",
      repository({ configMapGenerator: [{ name: "A_b", literals: ["a=b"] }] }),
      "prod/kustomization.yaml | - name: A_b | Invalid",
    ],
    [
      "a base, though a patch moved its item",
      { ...withPatch(containers({ name: "side", image: "a" })), "base/web.yaml": deployment({ tty: "often" }) },
      "base/web.yaml | tty: often | TypeInvalid",
    ],
  ])("%s", async (_, files, expected) => {
    const { issues } = await check(files);
    expect(issues[0]?.replace(/"/g, "")).toContain(expected);
  });
});

describe("a build that fails is a finding, and the others still run", () => {
  const stranger = { ...patch({}), metadata: { name: "other" } };
  test.each([
    [repository({ resources: ["../base", "gone.yaml"] }), "prod/kustomization.yaml | - gone.yaml | BuildFailed"],
    [repository({ resourcez: [] }), "prod/kustomization.yaml | resourcez: [] | BuildFailed"],
    [
      repository(
        { resources: ["a.yaml"] },
        { "prod/a.yaml": "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata:\n  a: b\n  a: c\n" },
      ),
      "prod/a.yaml | a: c | BuildFailed",
    ],
    [withPatch(stranger), "prod/patch.yaml | name: other | BuildFailed"],
    [withPatch('spec:\n  a: "open\n'), 'prod/patch.yaml | a: "open | Unreadable'],
    [
      repository({ resources: ["../base", "again.yaml"] }, { "prod/again.yaml": SERVICE }),
      "prod/again.yaml | name: web | Duplicate",
    ],
    [
      repository({ resources: ["a.yaml"] }, { "prod/a.yaml": "apiVersion: v1\nKind: Service\nmetadata: {name: a}\n" }),
      "prod/a.yaml | apiVersion: v1 | BuildFailed",
    ],
    [
      repository({ resources: ["../loop"] }, { "loop/kustomization.yaml": { resources: ["../prod"] } }),
      /^(loop|prod)\/kustomization.yaml .* BuildFailed/,
    ],
  ])("%#", async (files, expected) => {
    const { issues, results } = await check(files);
    expect(issues).toEqual([
      expect.stringMatching(expected instanceof RegExp ? expected : expected.replace(/[|[\]]/g, "\\$&")),
    ]);
    expect(results.filter(({ namespace, valid }) => namespace === "staging" && valid)).toHaveLength(2);
  });

  test.each([
    { patches: [{ patch: "kind: Secret\nstringData: [hunter2\n" }] },
    { patches: [{ patch: "kind: Secret\nstringData: {a: hunter2}\n" }] },
    { secretGenerator: [{ name: "s", literals: ["hunter2"] }] },
    { secretGenerator: [{ name: "s", literals: ["a=hunter2", "a=hunter2"] }] },
    { secretGenerator: [{ name: "s", literals: "a=hunter2" }] },
    { resources: ["secret.yaml"] },
    { resources: ["twice.yaml"] },
  ])("without quoting a Secret: %j", async (overlay) => {
    const head = "apiVersion: v1\nkind: Secret\nmetadata:\n  name: s\n";
    const files = {
      "prod/secret.yaml": `${head}  annotations: hunter2\n  labels: [hunter2]\n  namespace: [hunter2]\n`,
      "prod/twice.yaml": `${head}stringData:\n  hunter2: a\n  hunter2: b\n`,
    };
    const { results } = await check(repository(overlay, files), { inputs: ["prod/kustomization.yaml"] });
    expect(results.some(({ valid }) => !valid)).toBe(true);
    expect(JSON.stringify(results)).not.toContain("hunter2");
  });
});

test("builds that share a base give what each gives alone", async () => {
  const overlays = ["a", "b", "c", "d", "e", "f"];
  const files = Object.fromEntries(
    overlays.map((name) => [
      `${name}/kustomization.yaml`,
      { resources: ["../base"], replicas: [{ name: "web", count: name === "c" ? -1 : 1 }] },
    ]),
  );
  const all = repository(
    { configMapGenerator: [{ name: "settings", literals: ["a=b"] }] },
    { ...files, "base/web.yaml": deployment({ tty: "often" }) },
  );
  const cwd = scratch(asFiles(all));
  const resultsOf = (...inputs) =>
    JSON.parse(crdGen(["validate", ...inputs, "--reporter=json"], { cwd }).stdout).results;
  const together = resultsOf(".");
  expect(together).toHaveLength(17);
  for (const name of ["c", "prod"]) expect(together.filter(({ build }) => build === name)).toEqual(resultsOf(name));
  expect(
    crdGen(["validate", ".", "--reporter=github"], { cwd }).stdout.match(/^::error file=base\/web.yaml.*tty/gm),
  ).toHaveLength(1);
  expect(readTree(cwd)).toEqual(asFiles(all));
});

test("an overlay lacks what only another overlay of its base has", async () => {
  const files = repository(
    { configMapGenerator: [{ name: "settings", literals: ["a=b"] }], namespace: undefined },
    {
      "base/web.yaml": deployment({ envFrom: [{ configMapRef: { name: "settings" } }] }),
      "staging/kustomization.yaml": { resources: ["../base"] },
    },
  );
  const { results } = await check(files, { checkReferences: true });
  expect(results.filter(({ valid }) => !valid)).toMatchObject([
    { build: expect.stringMatching(/staging$/), issues: [{ reason: "MissingReference" }] },
  ]);
});

test.each([
  [{ resources: ["http://127.0.0.1:1/base.yaml", "own.yaml"] }, /remote base/],
  [{ resources: ["own.yaml"], helmCharts: [{ name: "absent" }] }, /Helm chart that is not in the cache/],
])("what cannot be built here is judged as written, and said to be unchecked: %j", async (kustomization, why) => {
  const { issues, unchecked } = await check({
    "kustomization.yaml": kustomization,
    "own.yaml": deployment({ tty: 1 }),
  });
  expect(issues).toEqual(["own.yaml | tty: 1 | TypeInvalid"]);
  expect(unchecked).toEqual([expect.stringMatching(why)]);
});

test("runs no plugin", async () => {
  const annotations = { "config.kubernetes.io/function": "exec:\n  path: ./plugin.sh\n" };
  const files = asFiles({
    "kustomization.yaml": { resources: ["web.yaml"], generators: ["generator.yaml"] },
    "generator.yaml": { apiVersion: "example.com/v1", kind: "Generator", metadata: { name: "g", annotations } },
    "plugin.sh": '#!/bin/sh\ntouch "$(dirname "$0")/ran"\n',
    "web.yaml": deployment(),
  });
  const cwd = scratch(files);
  run("chmod", ["+x", "plugin.sh"], { cwd });
  const { status, stdout } = crdGen(["validate", ".", "--skip-unknown-kinds"], { cwd });
  expect([status, stdout]).toEqual([
    0,
    expect.stringContaining("Unchecked: kustomization that needs a kustomize plugin"),
  ]);
  expect(readTree(cwd)).toEqual(files);
});

test("uses kubectl where there is no kustomize, and with neither says what it could not build", () => {
  const [cwd, bin] = [scratch(asFiles(withPatch(patch({ replicas: "two" })))), scratch()];
  const validate = (...flags) => crdGen(["validate", ".", ...flags], { cwd, env: { PATH: bin } });
  expect(validate()).toMatchObject({
    status: 2,
    stdout: expect.stringMatching(/needs kustomize or kubectl.*--ignore[^]*2 builds could not run/),
  });
  symlinkSync(run("which", ["kubectl"]).stdout.trim(), join(bin, "kubectl"));
  expect(validate()).toMatchObject({ status: 1, stdout: expect.stringMatching(/^prod\/patch.yaml:\d+:3: error/m) });
});

test("a build lacks a file that its kustomization does not list, but not one that is applied on its own", async () => {
  const files = {
    "app/kustomization.yaml": { resources: ["web.yaml"] },
    "app/web.yaml": deployment({ envFrom: ["forgotten", "shared"].map((name) => ({ configMapRef: { name } })) }),
    "app/forgotten.yaml": named("v1", "ConfigMap", "forgotten"),
    "shared/map.yaml": named("v1", "ConfigMap", "shared"),
  };
  const { issues } = await check(files, { checkReferences: true });
  expect(issues).toEqual(["app/web.yaml | name: forgotten | MissingReference"]);
});

test.each([
  [{ transformers: ["settings.yaml"], generators: ["maps.yaml"] }, "prod/settings.yaml"],
  [{ transformers: ["../shared"], generators: ["maps.yaml"] }, "shared/settings.yaml"],
])("the files that a built-in transformer or generator names are part of the build (%#)", async (overlay, settings) => {
  const files = (replicas) =>
    repository(overlay, {
      ...(settings.startsWith("shared") && { "shared/kustomization.yaml": { resources: ["settings.yaml"] } }),
      [settings]: named("builtin", "PatchTransformer", "scale", { path: "scale.yaml" }),
      "prod/scale.yaml": patch({ replicas }),
      "prod/maps.yaml": named("builtin", "ConfigMapGenerator", "samples", { files: ["sample=sample.yaml"] }),
      "prod/sample.yaml": named("v1", "Pod", "half"),
    });
  expect((await check(files(2))).issues).toEqual([]);
  expect((await check(files("two"))).issues).toEqual(["prod/scale.yaml | replicas: two | TypeInvalid"]);
});

test("the cause of a failure under kubectl is not buried in its warnings or its log", () => {
  const bin = scratch({});
  symlinkSync(run("which", ["kubectl"]).stdout.trim(), join(bin, "kubectl"));
  const patchesJson6902 = [{ path: "ops.json", target: { version: "v1", kind: "Service", name: "web" } }];
  const cwd = scratch(asFiles(repository({ patchesJson6902 }, { "prod/ops.json": "[{op: remove, path: /spec}]" })));
  const { stdout } = crdGen(["validate", "."], { cwd, env: { ...process.env, PATH: bin } });
  expect(stdout).toMatch(/the build fails: trouble configuring .* object key string\n/);
});

test("a base written as user@host:path is a remote one", async () => {
  expect(
    (await check({ "kustomization.yaml": { resources: ["deploy@git.example:acme/base.git"] } })).unchecked,
  ).toEqual([expect.stringContaining("remote base")]);
});

test.each([
  { resources: ["../outside.yaml"] },
  { resources: ["link.yaml"] },
  { configMapGenerator: [{ name: "Wrong", files: ["../outside.yaml"] }] },
  { patches: [{ path: "../outside.yaml" }] },
])("nothing outside the repository is read: %j", (kustomization) => {
  const folder = scratch(
    asFiles({
      "outside.yaml": named("v1", "ConfigMap", "hunter2_"),
      "repo/.git/HEAD": "",
      "repo/kustomization.yaml": kustomization,
    }),
  );
  symlinkSync("../outside.yaml", `${folder}/repo/link.yaml`);
  const { status, stdout, stderr } = crdGen(["validate", "kustomization.yaml"], { cwd: `${folder}/repo` });
  expect([status, stdout]).toEqual([1, expect.stringContaining("outside the repository")]);
  expect(stdout + stderr).not.toContain("hunter2");
});

test("--old is built as the manifests are", async () => {
  const side = (name, app) => {
    const files = {
      "base/kustomization.yaml": { resources: ["web.yaml"] },
      "base/web.yaml": deployment(),
      "prod/kustomization.yaml": {
        resources: ["../base"],
        namePrefix: "p-",
        labels: [{ pairs: { app }, includeSelectors: true }],
      },
    };
    return Object.fromEntries(Object.entries(files).map(([path, content]) => [`${name}/${path}`, content]));
  };
  const issuesWith = async (app) =>
    (await check({ ...side("old", "a"), ...side("new", app) }, { inputs: ["new"], old: ["old"] })).results.flatMap(
      ({ issues }) => issues.map(({ field }) => field),
    );
  expect([await issuesWith("a"), await issuesWith("b")]).toEqual([[], ["spec.selector"]]);
});
