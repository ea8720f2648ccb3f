import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { update } from "../../../generator/commands/update/index.js";
import { resolveOutputs } from "../../../generator/config/index.js";
import { load, loadFiles } from "../../../generator/pipeline/load.js";
import { resolveSources } from "../../../generator/sources/index.js";
import { run, scratch, writeFiles } from "../../support/project.js";
import { crd, crdGenAsync, repository, serve, tarball } from "../../support/sources.js";

const when = (value, text) => `{{- if .Values.${value} }}\n${text}{{- end }}\n`;
const CHART = {
  "chart/Chart.yaml": `apiVersion: v2
name: shop
version: 1.2.3
annotations: { artifacthub.io/license: MIT }
dependencies: [{ name: sub, version: 0.1.0, condition: sub.enabled }]
`,
  "chart/values.yaml": "sub: { enabled: true }\ngroup: example.com\n",
  "chart/crds/plain.yaml": crd("Plain"),
  "chart/files/raw.txt": crd("Included"),
  "chart/templates/included.yaml": '{{ .Files.Get "files/raw.txt" }}',
  "chart/templates/two.yaml": `${crd("First", [], "{{ .Values.group }}")}---\n${crd("Second")}`,
  "chart/templates/optional.yaml": when("extra", crd("Extra")),
  "chart/templates/secret.yaml": "apiVersion: v1\nkind: Secret\nstringData: { key: {{ randAlpha 9 }} }\n",
  "chart/charts/sub/Chart.yaml": "apiVersion: v2\nname: sub\nversion: 0.1.0\n",
  "chart/charts/sub/crds/a.yaml": crd("SubPlain"),
  "chart/charts/sub/templates/b.yaml": crd("SubTemplate"),
};
const ALL = ["First", "Included", "Plain", "Second", "SubPlain", "SubTemplate"];
const kindsOf = (model) => model.definitions.map(({ kind }) => kind).sort();

test("a chart gives its crds/, templates and subcharts, as a folder, within a folder, or packed", async () => {
  const cwd = scratch(CHART);
  expect(run("helm", ["package", "chart"], { cwd, env: process.env }).status).toBe(0);
  for (const input of ["chart", ".", "shop-1.2.3.tgz"]) {
    const model = await load([input], { cwd });
    expect(kindsOf(model)).toEqual(ALL);
    expect(model.definitions[0].origin.source).toEqual({ name: "shop", version: "1.2.3", license: "MIT" });
  }
});

test("values come from files and flags, and are never read as options", async () => {
  const cwd = scratch({ ...CHART, "--a, b.yaml": "extra: true\ngroup: file.example.com\n" });
  const args = ["chart", "--values=--a, b.yaml", "--set", "group=flag.example.com", "--include", "Extra"];
  const { status } = await crdGenAsync([...args, "--include", "flag.example.com/v1/First"], { cwd });
  expect(status).toBe(0);
  expect(
    run("ls", ["generated/example.com/v1/Extra.ts", "generated/flag.example.com/v1/First.ts"], { cwd }).status,
  ).toBe(0);
  await expect(resolveSources(["chart"], { cwd, set: ["--help"] })).rejects.toThrow(/helm template failed/);
});

test("a pinned chart keeps its digest despite random output, and is pinned again when its values change", async () => {
  const repo = repository();
  repo.commit(CHART, "v1");
  const config = (values) => `version: 1
sources: { shop: { from: "${repo.url}@v1:chart", valuesFiles: [values.yaml], values: ${values} } }
outputs: [{ out: out, sources: [shop] }]`;
  const cwd = scratch({ "crd-gen.yaml": config("{}"), "values.yaml": "sub: { enabled: false }" });
  const kinds = async (options) => kindsOf(loadFiles((await resolveOutputs({ cwd, ...options })).outputs[0].files));

  expect(await kinds()).toEqual(ALL.slice(0, 4));
  process.env.CRD_GEN_CACHE_DIR = scratch();
  expect(await kinds({ frozen: true })).toEqual(ALL.slice(0, 4));
  writeFiles(cwd, { "crd-gen.yaml": config("{ sub: { enabled: true } }") });
  await expect(kinds({ frozen: true })).rejects.toThrow(/pin of "shop" was made before/);
  expect(await kinds()).toEqual(ALL);
});

test.each([
  ['{{ required "give a region" .Values.region }}', /helm template failed: .*give a region.*--set/s],
  [when("installCRDs", crd("Widget")), /renders nothing\n.*--set/],
])("explains a chart that needs values (%#)", async (template, message) => {
  const chart = scratch({ "Chart.yaml": "apiVersion: v2\nname: c\nversion: 1.0.0\n", "templates/a.yaml": template });
  await expect(resolveSources([join(chart, ".")])).rejects.toThrow(message);
});

test("a subchart that is turned off need not be there, and one that is on must", async () => {
  const repo = repository();
  repo.commit(Object.fromEntries(Object.entries(CHART).filter(([path]) => !path.includes("/charts/"))), "v1");
  const input = `${repo.url}@v1:chart`;
  expect(kindsOf(await load([input], { set: ["sub.enabled=false"] }))).toEqual(ALL.slice(0, 4));
  await expect(load([input])).rejects.toThrow(/subchart sub is enabled, but missing.*helm dependency build/s);
});

test("a chart's pin ignores a random caBundle and the layout, but not a change to a schema", async () => {
  const webhook = "{ strategy: Webhook, webhook: { clientConfig: { caBundle: {{ randAlpha 20 | b64enc }} } } }";
  const chart = (text) =>
    tarball({
      "c/Chart.yaml": "apiVersion: v2\nname: c\nversion: 1.0.0\n",
      "c/templates/a.yaml": `${text}  conversion: ${webhook}\n`,
    });
  const routes = { "/c.tgz": chart(crd("Widget")) };
  const { url } = await serve(routes);
  const cwd = scratch({ "crd-gen.yaml": `version: 1\noutputs: [{ out: out, sources: ["${url}/c.tgz"] }]` });
  const checkAfresh = () => crdGenAsync(["--check"], { cwd, env: { CRD_GEN_CACHE_DIR: scratch() } });
  expect(await crdGenAsync([], { cwd })).toMatchObject({ status: 0 });

  routes["/c.tgz"] = chart(`# A comment.\n${crd("Widget").replace("spec:", "\nspec:")}`);
  expect(await checkAfresh()).toMatchObject({ status: 0 });
  routes["/c.tgz"] = chart(crd("Widget", ["colour"]));
  expect(await checkAfresh()).toMatchObject({ status: 2, stderr: expect.stringContaining("do not match the digest") });
});

test("an older pin of a chart whose text varies is explained, and renewed without a false break", async () => {
  const repo = repository();
  const commit = repo.commit({
    "c/Chart.yaml": "apiVersion: v2\nname: c\nversion: 1.0.0\n",
    "c/templates/a.yaml": `${crd("Widget")}# {{ randAlpha 20 }}\n`,
  });
  const from = `${repo.url}@main:c`;
  const pin = { from, commit, version: "main", digest: `sha256:${"0".repeat(64)}` };
  const cwd = scratch({
    "crd-gen.yaml": `version: 1\nsources: { c: "${from}" }\noutputs: [{ out: out, sources: [c] }]`,
    "crd-gen.lock": JSON.stringify({ version: 1, sources: { c: pin } }),
  });
  await expect(resolveOutputs({ cwd })).rejects.toThrow(/covers the chart's text.*crd-gen update c/);
  expect(await update([], { cwd })).toMatchObject({ bump: "none", sources: [{ to: { digestOf: "meaning" } }] });
  await resolveOutputs({ cwd, frozen: true });
});
