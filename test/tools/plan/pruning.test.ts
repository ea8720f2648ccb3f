import { expect, test } from "@jest/globals";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { plan } from "../../../generator/commands/plan/index.js";
import { application, asFiles, chart, flux, helmRelease, inNamespace, named, planOf } from "../../support/manifests.js";
import { writeFiles } from "../../support/project.js";
import { crd, repository } from "../../support/sources.js";

const withMetadata = (object, more) => ({ ...object, metadata: { ...object.metadata, ...more } });
const MAP = inNamespace(named("v1", "ConfigMap", "m"));
const CLAIM = inNamespace(
  named("v1", "PersistentVolumeClaim", "data", {
    spec: { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "1Gi" } } },
  }),
);
const OTHER = { "other.yaml": inNamespace(named("v1", "ConfigMap", "other")) };
const destroysClaim = async (before, after) =>
  (await planOf({ ...OTHER, ...before }, { ...OTHER, ...after })).changes.find(({ name }) => name === "data")?.destroys;

test.each([
  [true, { prune: true }],
  [false, { prune: false }],
  [true, { prune: false, deletionPolicy: "Delete" }],
  [false, { prune: true, deletionPolicy: "Orphan" }],
  [false, { prune: true, suspend: true }],
])("removing a Flux Kustomization destroys its claim: %s, with %j", async (destroys, spec) => {
  expect(await destroysClaim({ "ks.yaml": flux("a", "./a", spec), "a/a.yaml": CLAIM }, {})).toBe(destroys);
});

test.each([
  [{ "argocd.argoproj.io/sync-options": "Prune=false" }, false, true],
  [{ "argocd.argoproj.io/sync-options": "Delete=false" }, true, false],
  [{ "helm.sh/resource-policy": "keep" }, true, false],
])(
  "Argo CD, with %j, prunes a claim: %s, and deletes it with its Application: %s",
  async (annotations, ...expected) => {
    const rest = { "app.yaml": application("a", { path: "a" }), "a/m.yaml": MAP };
    const before = { ...rest, "a/a.yaml": withMetadata(CLAIM, { annotations }) };
    expect([await destroysClaim(before, rest), await destroysClaim(before, {})]).toEqual(expected);
  },
);

test.each([
  [true, ["resources-finalizer.argocd.argoproj.io"]],
  [false, []],
])("an Application that is pruned takes its claim along: %s", async (destroys, finalizers) => {
  const rest = { "root.yaml": application("root", { path: "apps" }), "apps/m.yaml": MAP };
  const child = withMetadata(application("a", { path: "a" }), { finalizers });
  expect(await destroysClaim({ ...rest, "apps/a.yaml": child, "a/a.yaml": CLAIM }, rest)).toBe(destroys);
});

test.each([true, false])("a release goes with its Kustomization only if that prunes: %s", async (prune) => {
  const release = { "a/hr.yaml": helmRelease("db", "db"), ...chart("db", { "a.yaml": CLAIM }) };
  const under = (name) => ({ "ks.yaml": flux(name, "./a", { prune }), ...release });
  expect(await destroysClaim(under("a"), {})).toBe(prune);
  expect(await destroysClaim(under("a"), under("renamed"))).toBe(prune || undefined);
});

test("a claim that moves between builds may be deleted by the old one", async () => {
  const holding = (folder) => ({
    "ks.yaml": [flux("a", "./a"), flux("b", "./b")],
    "a/m.yaml": MAP,
    "b/m.yaml": withMetadata(MAP, { name: "n" }),
    [`${folder}/data.yaml`]: CLAIM,
  });
  expect((await planOf(holding("a"), holding("b"))).listed).toEqual(["update PersistentVolumeClaim data DESTROYS"]);
});

test.each([
  [true, { releaseName: "other" }],
  [true, { storageNamespace: "other" }],
  [undefined, { releaseName: "db", storageNamespace: "shop" }],
])("Flux uninstalls a release: %s, for %j", async (destroys, spec) => {
  const files = (more) => ({ "hr.yaml": helmRelease("db", "db", more), ...chart("db", { "a.yaml": CLAIM }) });
  expect(await destroysClaim(files({}), files(spec))).toBe(destroys);
});

const listedAgainstMain = async (cwd) =>
  (await plan(["."], { old: ["git:main"], cwd, offline: true, skipUnknownKinds: true })).changes
    .map(({ action, name }) => `${action} ${name}`)
    .sort();

test.each([
  ["data.yaml", ["data"]],
  ["../base", ["data"]],
  ["ks.yaml", ["base", "data"]],
  ["hr.yaml", ["data", "db"]],
])("taking %s out of a kustomization deletes what it gave, though its files stay", async (entry, names) => {
  const files = {
    "data.yaml": { "prod/data.yaml": CLAIM },
    "../base": { "base/kustomization.yaml": { resources: ["a.yaml"] }, "base/a.yaml": CLAIM },
    "ks.yaml": { "prod/ks.yaml": flux("base", "./base"), "base/a.yaml": CLAIM },
    "hr.yaml": { "prod/hr.yaml": helmRelease("db", "db"), ...chart("db", { "a.yaml": CLAIM }) },
  }[entry];
  const listing = (...more) => asFiles({ "prod/kustomization.yaml": { resources: ["m.yaml", ...more] } });
  const { folder, commit } = repository();
  commit({ ...asFiles({ ...files, "prod/m.yaml": MAP }), ...listing(entry) });
  writeFiles(folder, listing());
  expect(await listedAgainstMain(folder)).toEqual(names.map((name) => `delete ${name}`));
  commit(listing());
  writeFiles(folder, listing(entry));
  expect(await listedAgainstMain(folder)).toEqual(names.map((name) => `create ${name}`));
});

test("a first kustomization, or a link to a folder, changes nothing", async () => {
  const { folder, commit } = repository();
  symlinkSync("apps", join(folder, "link"));
  commit(asFiles({ "apps/a.yaml": CLAIM }));
  expect(await listedAgainstMain(folder)).toEqual([]);
  writeFiles(folder, { "apps/kustomization.yaml": "resources: [a.yaml]" });
  expect(await listedAgainstMain(folder)).toEqual([]);
});

test.each([
  [{}, expect.stringContaining("is not applied")],
  [{ upgrade: { crds: "CreateReplace" } }, undefined],
])("says whether Flux updates a CRD from crds/, with %j", async (spec, consequence) => {
  const files = (...fields) => ({
    "hr.yaml": helmRelease("db", "db", spec),
    ...chart("db", { "a.yaml": MAP }),
    "db/crds/a.yaml": crd("Widget", fields),
  });
  const { changes } = await planOf(files("a"), files("a", "b"));
  expect(changes.map((change) => change.consequence)).toEqual([consequence]);
});

test("naming an Application's cluster another way moves nothing", async () => {
  const server = { server: "https://east.example", namespace: "shop" };
  const files = (destination) => ({
    "apps.yaml": [
      application("a", { path: "a" }, { destination }),
      application("b", { path: "b" }, { destination: server }),
    ],
    "a/a.yaml": CLAIM,
    "b/m.yaml": MAP,
  });
  expect(await destroysClaim(files(server), files({ name: "east", namespace: "shop" }))).toBeUndefined();
});

test.each([
  ["An Application", application("root", { path: "root" })],
  ["A Flux Kustomization", inNamespace(flux("flux-system", "./root"), "flux-system")],
])("%s that applies its own folder gives each object once", async (_, root) => {
  const before = { "root/root.yaml": root };
  expect((await planOf(before, { ...before, "root/m.yaml": MAP })).listed).toEqual(["create ConfigMap m"]);
});
