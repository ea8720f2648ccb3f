import { rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "@jest/globals";
import {
  application,
  asFiles,
  chart,
  deployment,
  flux,
  helmRelease,
  inNamespace,
  named,
  planOf,
} from "../../support/manifests.js";
import { crdGen, writeFiles } from "../../support/project.js";
import { repository } from "../../support/sources.js";

const annotated = (object, annotations) => ({ ...object, metadata: { ...object.metadata, annotations } });
const claim = (storageClassName) =>
  named("v1", "PersistentVolumeClaim", "data", {
    spec: { accessModes: ["ReadWriteOnce"], storageClassName, resources: { requests: { storage: "1Gi" } } },
  });
const MAP = named("v1", "ConfigMap", "m");

test("`--old git:main` builds the same inputs at that ref, from any folder", () => {
  const { folder, commit } = repository();
  commit(
    asFiles({
      "base/kustomization.yaml": { resources: ["a.yaml"] },
      "base/a.yaml": [deployment(), claim("a")],
      "prod/kustomization.yaml": { resources: ["../base"], namePrefix: "p-" },
    }),
  );
  const changes = (cwd, input) =>
    JSON.parse(crdGen(["plan", input, "--old=git:main", "--reporter=json"], { cwd }).stdout).changes.map(
      ({ action, name }) => `${action} ${name}`,
    );
  expect(changes(folder, ".")).toEqual([]);
  writeFiles(folder, asFiles({ "base/a.yaml": deployment({ image: "web:2" }) }));
  expect(changes(folder, ".")).toEqual(["update p-web", "delete p-data"]);
  expect(changes(join(folder, "prod"), ".")).toEqual(["update p-web", "delete p-data"]);
  writeFiles(folder, asFiles({ "extra/a.yaml": MAP }));
  expect(changes(folder, "extra")).toEqual(["create m"]);
  writeFiles(folder, { "prod/kustomization.yaml": "resources: []" });
  expect(changes(folder, "prod")).toEqual(["delete p-web", "delete p-data"]);
});

describe("at a git ref", () => {
  const changesIn = (cwd, ...inputs) => {
    const { stdout, stderr, status } = crdGen(["plan", ...inputs, "--old=git:main", "--reporter=json"], { cwd });
    return status === 0 ? JSON.parse(stdout).changes.map(({ action, name }) => `${action} ${name}`) : stderr;
  };

  test("an input that the change removes or empties is deleted, and one that never was is an error", () => {
    const { folder, commit } = repository();
    commit(asFiles({ "apps/a.yaml": MAP, "data/a.yaml": claim("a"), "data/README.md": "" }));
    rmSync(join(folder, "data/a.yaml"));
    expect(changesIn(folder, "data")).toEqual(["delete data"]);
    rmSync(join(folder, "data"), { recursive: true });
    expect(changesIn(folder, "data")).toEqual(["delete data"]);
    expect(changesIn(folder, "apps", "data/*.yaml")).toEqual(["delete data"]);
    expect(changesIn(folder, "dada")).toContain("dada: no such file or folder");
  });

  test("the old side is what the old config deployed", () => {
    const { folder, commit } = repository();
    const config = (validate) => asFiles({ "crd-gen.yaml": { version: 1, validate } });
    const objects = { "apps/a.yaml": { ...MAP, data: { a: "x${A}" } }, "data/a.yaml": claim("a") };
    commit({ ...asFiles(objects), ...config({ manifests: ["apps", "data"], vars: { A: "one" } }) });
    writeFiles(folder, config({ manifests: ["apps", "data"], ignore: ["data"], vars: { A: "two" } }));
    expect(changesIn(folder)).toEqual(["update m"]);
    expect(changesIn(folder, "--var=A=three")).toEqual([]);
    rmSync(join(folder, "data"), { recursive: true });
    writeFiles(folder, config({ manifests: ["apps"], vars: { A: "one" } }));
    expect(changesIn(folder)).toEqual(["delete data"]);
    commit({ "crd-gen.yaml": "validate: [" });
    writeFiles(folder, config({ manifests: ["apps"] }));
    expect(changesIn(folder)).toEqual([]);
  });
});

describe("what a chart makes at random", () => {
  const files = (values) => ({
    ...chart("shop", {
      "a.yaml": `{{- $ca := genCA "shop" 1 }}
apiVersion: v1
kind: Secret
metadata: { name: s }
data:
  password: {{ randAlphaNum 12 | b64enc }}
  url: {{ printf "db://u:%s@%s" (randAlphaNum 12) .Values.host | b64enc }}
  given: {{ .Values.password | b64enc }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: m
  annotations: { at: {{ now | quote }}, id: {{ uuidv4 }}, odd: {{ randAscii 9 | quote }} }
data:
  ca: {{ $ca.Cert | quote }}
  config: |
    token: {{ randAlphaNum 8 }}
    port: {{ .Values.port }}
---
apiVersion: v1
kind: ConfigMap
metadata: { name: "job-{{ randAlphaNum 8 | lower }}" }
`,
    }),
    "release.yaml": helmRelease("shop", "shop", {
      values: { host: "first.example", port: 80, password: "hunter1", ...values },
    }),
  });

  test.each([
    [{}, []],
    [{ other: 1 }, ["update HelmRelease shop spec.values.other"]],
    [{ port: 81 }, ["update HelmRelease shop spec.values.port", "update ConfigMap m data.config"]],
    [{ host: "second.example" }, ["update HelmRelease shop spec.values.host", "update Secret s data.url"]],
    [{ password: "hunter2" }, ["update HelmRelease shop spec.values.password", "update Secret s data.given"]],
  ])("is no change, and hides none: %j", async (values, expected) => {
    const { listed, reports } = await planOf(files({}), files(values));
    expect(listed).toEqual(expected);
    expect(reports.join()).not.toContain("hunter");
  });
});

test("what `helmCharts`, or a value that is run as a template, make at random is no change", async () => {
  const withData = (a) =>
    chart("k/charts/shop", {
      "a.yaml": `{ apiVersion: v1, kind: ConfigMap, metadata: { name: m }, data: { a: {{ ${a} | quote }}, b: {{ .Values.b }} } }`,
    });
  const built = (b) => ({
    ...withData("randAlpha 9"),
    "k/kustomization.yaml": { helmCharts: [{ name: "shop", releaseName: "shop", valuesInline: { b } }] },
  });
  const released = (b) => ({
    ...withData("tpl .Values.a ."),
    "hr.yaml": helmRelease("shop", "k/charts/shop", { values: { a: "{{ randAlpha 9 }}", b } }),
  });
  for (const files of [built, released])
    expect((await planOf(files("one"), files("two"))).listed.at(-1)).toBe("update ConfigMap m data.b");
});

describe("a deployer", () => {
  const underFlux = (objects, spec) => ({
    "ks.yaml": flux("apps", "./apps", { targetNamespace: "shop", ...spec }),
    "apps/a.yaml": [MAP, ...objects],
  });
  const underHelm = (objects) => ({
    "hr.yaml": helmRelease("shop", "shop"),
    ...chart("shop", { "a.yaml": [MAP, ...objects] }),
  });
  const underArgo = (objects) => ({
    "app.yaml": application("shop", { path: "apps" }),
    "apps/a.yaml": [MAP, ...objects],
  });

  test.each(
    [
      [true, underFlux, {}, { prune: true }],
      [false, underFlux, {}, { prune: false }],
      [false, underFlux, { "kustomize.toolkit.fluxcd.io/prune": "disabled" }],
      [true, underFlux, { "helm.sh/resource-policy": "keep" }],
      [true, underHelm, {}],
      [false, underHelm, { "helm.sh/resource-policy": "keep" }],
      [true, underArgo, {}],
      [false, underArgo, { "argocd.argoproj.io/sync-options": "Prune=false" }],
    ].map(([destroys, under, marks, spec = {}]) => [destroys, under, marks, spec]),
  )("destroys a claim that has left its build: %s (%#)", async (destroys, under, marks, spec) => {
    const { changes } = await planOf(under([annotated(claim("a"), marks)], spec), under([], spec));
    expect(changes).toMatchObject([{ action: "delete", name: "data", destroys }]);
  });

  test("that forces an update replaces the object, which destroys a claim", async () => {
    const planWith = (force) => planOf(underFlux([claim("a")], { force }), underFlux([claim("b")], { force }));
    expect(await planWith(false)).toMatchObject({
      exitCode: 1,
      listed: ["update PersistentVolumeClaim data spec.storageClassName"],
    });
    expect(await planWith(true)).toMatchObject({
      exitCode: 0,
      listed: ["update PersistentVolumeClaim data spec.storageClassName DESTROYS"],
    });
  });

  test("makes a hook anew, so its Job may change", async () => {
    const job = (image, marks) =>
      annotated(
        named("batch/v1", "Job", "j", {
          spec: { template: { spec: { restartPolicy: "Never", containers: [{ name: "a", image }] } } },
        }),
        marks,
      );
    const exitWith = async (marks) =>
      (await planOf(underHelm([job("a:1", marks)]), underHelm([job("a:2", marks)]))).exitCode;
    expect([await exitWith({}), await exitWith({ "helm.sh/hook": "pre-upgrade" })]).toEqual([1, 0]);
  });

  test("that is removed takes its objects with it", async () => {
    const rest = { "other.yaml": inNamespace(named("v1", "ConfigMap", "other")) };
    const { listed } = await planOf({ ...underHelm([claim("a")]), ...rest }, rest);
    expect(listed).toContain("delete PersistentVolumeClaim data DESTROYS");
  });

  test("whose new chart cannot be had offline is not taken to delete the old one's objects", async () => {
    const remote = application("shop", { repoURL: "https://charts.example", chart: "shop", targetRevision: "1.0.0" });
    const { listed, summary } = await planOf(underArgo([claim("a")]), { "app.yaml": remote });
    expect(listed).toEqual([expect.stringMatching(/^update Application/)]);
    expect(summary).toContain("may still deploy (2)");
  });
});

describe("a Secret's value among a release's values", () => {
  const files = (expression, values) => ({
    ...chart("shop", {
      "a.yaml": `{ apiVersion: v1, kind: Secret, metadata: { name: s }, stringData: { a: {{ ${expression} | quote }} } }`,
    }),
    "app.yaml": application("shop", { path: "shop", helm: { values } }),
  });

  test.each(['htpasswd "u" .Values.a', ".Values.a | bcrypt"])(
    "is hidden where a salt hides its change: %s",
    async (expression) => {
      const { reports } = await planOf(files(expression, "a: hunter1\n"), files(expression, "a: hunter2\n"));
      expect(reports.join()).not.toContain("hunter");
    },
  );

  test("is hidden when it only moves, or shares its line with a change", async () => {
    const hashed = (helm) => ({
      ...files(".Values.a | sha256sum"),
      "app.yaml": application("shop", { path: "shop", helm }),
    });
    for (const helm of [{ valuesObject: { a: "hunter1", b: "two" } }, { values: "{ a: hunter1, b: two }" }]) {
      const { reports } = await planOf(hashed({ values: "{ a: hunter1, b: one }" }), hashed(helm));
      expect(reports[0]).toContain("two");
      expect(reports.join()).not.toContain("hunter");
    }
  });

  test("is hidden beside a change when the chart cannot be had, and shown where it makes no Secret", async () => {
    const remote = { repoURL: "https://charts.example", chart: "shop", targetRevision: "1.0.0" };
    const reportWith = async (source) => {
      const [before, after] = [1, 2].map((b) => ({
        ...chart("shop", { "a.yaml": MAP }),
        "app.yaml": application("shop", { ...source, helm: { values: `a: hunter1\nb: ${b}\n` } }),
      }));
      return (await planOf(before, after)).reports.join();
    };
    expect(await reportWith(remote)).not.toContain("hunter");
    expect(await reportWith({ path: "shop" })).toContain("hunter");
  });

  test.each([".Values.a", ".Values.a | sha256sum"])("is hidden when it changes: %s", async (expression) => {
    const { listed, reports } = await planOf(files(expression, "a: hunter1\n"), files(expression, "a: hunter2\n"));
    expect(listed).toEqual(["update Application shop spec.source.helm.values", "update Secret s data.a"]);
    expect(reports.join()).not.toContain("hunter");
  });

  test.each([
    [".Values.a", "a: |\n  hunter1\n  hunter2\n"],
    [".Values.a | toJson", "a:\n  - hunter one\n"],
    [".Values.a | urlquery", "a: hunter@1\n"],
    [".Values.password | sha256sum", "password: hunter1\n"],
    [".Values.a | sha256sum", "a: hunter1\n"],
    [".Values.a.c | sha256sum", "a: { c: 'hunter one' }\n"],
  ])("is hidden when the line beside it changes: %s", async (expression, text) => {
    const { reports } = await planOf(files(expression, `${text}b: 1\n`), files(expression, `${text}b: 2\n`));
    expect(reports[0]).toContain("b: 2");
    expect(reports.join()).not.toContain("hunter");
  });
});

test("a built Secret names the keys that changed", async () => {
  const files = (stringData) => ({
    "kustomization.yaml": { resources: ["a.yaml"] },
    "a.yaml": named("v1", "Secret", "s", { stringData }),
  });
  const listed = async (...both) => (await planOf(...both.map(files))).listed;
  expect(await listed({ a: "hunter1" }, { b: "hunter2" })).toEqual(["update Secret s data.b data.a"]);
  expect(await listed({ key: "one\ntwo\n" }, { key: "two\none\n" })).toEqual(["update Secret s data.key"]);
});
