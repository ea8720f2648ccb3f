import { expect, test } from "@jest/globals";
import { asFiles, chart, check, deployment, named } from "../../support/manifests.js";
import { crdGen, scratch } from "../../support/project.js";
import { crd, tarball } from "../../support/sources.js";

const yaml = (object) => asFiles({ object }).object;
const WEB = `{{- /* A comment\nof two lines. */}}\n${yaml(deployment({ tty: "often" }))}  replicas: {{ .Values.replicas }}\n`;

test("a finding is at its line of the template, and a chart that fails hides no other", async () => {
  const files = {
    ...chart("broken", { "a.yaml": 'kind: ConfigMap\nname: {{ required "give a name" .Values.name }}\n' }),
    ...chart(
      "shop",
      { "web.yaml": WEB, "maps.yaml": [named("v1", "ConfigMap", "a"), named("v1", "ConfigMap", "b", { dataa: 1 })] },
      "replicas: two\n",
    ),
  };
  const expected = [
    'broken/templates/a.yaml | name: {{ required "give a name" .Values.name }} | BuildFailed',
    "shop/templates/maps.yaml | dataa: 1 | UnknownField",
    "shop/templates/web.yaml | tty: often | TypeInvalid",
    "shop/values.yaml | replicas: two | TypeInvalid",
  ];
  expect((await check(files)).issues.sort()).toEqual(expected);
  expect((await check(files, { inputs: ["**/*.yaml"] })).issues.sort()).toEqual(expected);
  const { status, stdout } = crdGen(["validate", ".", "--reporter=sarif"], { cwd: scratch(files) });
  const uris = JSON.parse(stdout).runs[0].results.map(
    ({ locations }) => locations[0].physicalLocation.artifactLocation.uri,
  );
  expect([status, uris.filter((uri) => !(uri in files))]).toEqual([1, []]);
});

test("Helm is told the Kubernetes version and the kinds that are known", async () => {
  const behind = (condition, object) => `{{- if ${condition} }}\n${yaml(object)}{{- end }}\n`;
  const files = {
    "crds/widget.yaml": crd("Widget"),
    ...chart("shop", {
      "widget.yaml": behind(
        '.Capabilities.APIVersions.Has "example.com/v1/Widget"',
        named("example.com/v1", "Widget", "w", { spec: { sise: "a" } }),
      ),
      "map.yaml": behind('eq .Capabilities.KubeVersion.Minor "31"', named("v1", "ConfigMap", "a", { dataa: 1 })),
    }),
  };
  const options = { inputs: ["shop"], schema: ["crds"] };
  expect((await check(files, options)).issues).toEqual(["shop/templates/widget.yaml | sise: a | UnknownField"]);
  expect((await check(files, { ...options, kubernetesVersion: "1.31" })).issues).toHaveLength(2);
});

test("the same object from two templates is an issue", async () => {
  const { issues } = await check(chart("shop", { "a.yaml": deployment(), "b.yaml": deployment() }));
  expect(issues).toEqual(["shop/templates/b.yaml | name: web | Duplicate"]);
});

test.each(["stringData:\n  {hunter2}: a\n", "stringData:\n  a: *hunter2\n", "---\nhunter2\n"])(
  "Helm's complaint about %j quotes no Secret",
  async (text) => {
    const { results } = await check(chart("shop", { "a.yaml": yaml(named("v1", "Secret", "s")) + text }));
    expect(results[0].valid).toBe(false);
    expect(JSON.stringify(results)).not.toContain("hunter2");
  },
);

test("without Helm, the run exits 2 and says the way out, and still judges the rest", () => {
  const cwd = scratch({ ...chart("shop", { "web.yaml": WEB }), "a.yaml": yaml(deployment()) });
  const validate = (...flags) => crdGen(["validate", ".", ...flags], { cwd, env: { PATH: scratch() } });
  expect(validate()).toMatchObject({ status: 2, stdout: expect.stringMatching(/needs helm.*--ignore[^]*1 valid/) });
  expect(validate("--ignore=shop").status).toBe(0);
});

test("a chart whose subchart was not fetched says how to fetch it", () => {
  const files = chart("shop", { "a.yaml": named("v1", "ConfigMap", "a") });
  files["shop/Chart.yaml"] =
    "{ apiVersion: v2, name: shop, version: 1.0.0, dependencies: [{ name: db, version: 1.0.0 }] }";
  expect(crdGen(["validate", "."], { cwd: scratch(files) }).stdout).toMatch(
    /^shop\/Chart.yaml:1:1: error: chart shop cannot be installed: the subchart db is enabled, but missing in charts\/; run `helm dependency build`/,
  );
});

test("a version that the release no longer serves is not among Helm's capabilities", async () => {
  const budget = yaml(named("policy/v1beta1", "PodDisruptionBudget", "b"));
  const guarded = `{{- if .Capabilities.APIVersions.Has "policy/v1beta1" }}\n${budget}{{- end }}\n`;
  expect((await check(chart("shop", { "a.yaml": guarded, "b.yaml": deployment() }))).issues).toEqual([]);
  expect((await check(chart("shop", { "a.yaml": budget }))).issues).toHaveLength(1);
});

test("two hooks for different events may share a name", async () => {
  const hook = (event) => ({
    ...named("v1", "ConfigMap"),
    metadata: { name: "a", annotations: { "helm.sh/hook": event } },
  });
  expect((await check(chart("shop", { "a.yaml": [hook("pre-install"), hook("post-delete")] }))).issues).toEqual([]);
});

test("a packed chart is told the Kubernetes version too", () => {
  const cwd = scratch({
    "shop.tgz": tarball(chart("shop", { "a.yaml": deployment() }, "", { kubeVersion: "<1.32.0" })),
  });
  const statusAt = (release) => crdGen(["validate", "shop.tgz", `--kubernetes-version=${release}`], { cwd }).status;
  expect([statusAt("1.31"), statusAt("1.33") > 0]).toEqual([0, true]);
});

test("a chart hides no manifest beside its own files", async () => {
  const files = { ...chart("shop", { "a.yaml": deployment() }), "shop/deploy/b.yaml": deployment({ tty: 1 }) };
  expect((await check(files)).issues).toEqual(["shop/deploy/b.yaml | tty: 1 | TypeInvalid"]);
});
