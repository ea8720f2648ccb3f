import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { application, asFiles, chart, check, helmRelease, named } from "../../support/manifests.js";
import { scratch } from "../../support/project.js";

const SHOP = chart("shop", { "a.yaml": named("v1", "ConfigMap", "a") });
const using = (file) => ({ "app.yaml": application("shop", { path: "shop", helm: { valueFiles: [file] } }) });

test.each(["shop/values.yaml", "shop/values-prod.yaml"])("a syntax error in %s is found there", async (file) => {
  const files = { ...SHOP, "shop/values-prod.yaml": "", [file]: "a:\n  b: 1\n c: 2\n", ...using("values-prod.yaml") };
  expect((await check(files)).issues).toEqual([`${file} | c: 2 | Unreadable`]);
});

test("a values file that is not UTF-8 is not taken for an empty one", async () => {
  const files = { ...SHOP, ...using("values-prod.yaml") };
  const cwd = scratch(asFiles(files));
  writeFileSync(join(cwd, "shop/values-prod.yaml"), Buffer.from("a: café\n", "latin1"));
  expect((await check(files, { cwd })).messages).toContain("UTF-8");
});

test("a values file that nothing uses is counted", async () => {
  const files = { ...SHOP, "shop/values-prod.yaml": "a: 1" };
  expect((await check(files)).skipped).toEqual(["values file that no release uses"]);
  expect((await check(files, { values: ["shop/values-prod.yaml"] })).skipped).toEqual([]);
  expect((await check({ ...files, ...using("values-prod.yaml") })).skipped).toEqual(["Application"]);
});

test("what a template renders must have a kind", async () => {
  expect((await check(chart("shop", { "a.yaml": "spec: { replicas: 1 }\n" }))).exitCode).toBe(1);
});

test("a template that cannot be parsed fails, though some values are unknown", async () => {
  const release = helmRelease("shop", "shop", { valuesFrom: [{ kind: "Secret", name: "elsewhere" }] });
  expect((await check({ ...chart("shop", { "a.yaml": "{{ if }}" }), "hr.yaml": release })).issues).toEqual([
    "hr.yaml | chart: | BuildFailed",
  ]);
});

test("a chart that a plugin renders is not judged alone", async () => {
  const needy = chart("shop", { "a.yaml": '{{ required "give a name" .Values.name }}' });
  expect((await check({ ...needy, "app.yaml": application("shop", { path: "shop", plugin: {} }) })).issues).toEqual([]);
});
