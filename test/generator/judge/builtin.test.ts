import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { validateManifests } from "../../../generator/commands/validate/index.js";
import { load } from "../../../generator/pipeline/load.js";
import { changed, examplesOf } from "../../support/builtin.js";
import { generatedProject, runProgram } from "../../support/program.js";
import { crdGen, ROOT, scratch } from "../../support/project.js";
import { integer, list, object, string, widgetCrd } from "../../support/schemas.js";

const example = (kind) => examplesOf("builtin").find((object) => object.kind === kind);
const named = (apiVersion, kind) => ({ apiVersion, kind, metadata: { name: "a" } });

async function resultOf(manifest, options = {}, files = {}) {
  const cwd = scratch({ "in.json": JSON.stringify(manifest), ...files });
  return [...(await validateManifests(["in.json"], { cwd, ...options }))][0];
}

test.each([
  ["batch/v1beta1", "CronJob", "1.29", "batch/v1beta1 CronJob was removed in Kubernetes 1.25; use batch/v1 CronJob"],
  ["policy/v1beta1", "PodSecurityPolicy", "1.34", "removed in Kubernetes 1.25, and has no successor"],
  ["apiextensions.k8s.io/v1beta1", "CustomResourceDefinition", "1.34", "removed in Kubernetes 1.22"],
  ["flowcontrol.apiserver.k8s.io/v1beta3", "FlowSchema", "v1.32.3", "removed in Kubernetes 1.32"],
  ["resource.k8s.io/v1", "DeviceClass", "1.33", "is served from Kubernetes 1.34 on"],
])(
  "%s %s on %s is an issue, even when unknown kinds are skipped",
  async (apiVersion, kind, kubernetesVersion, text) => {
    const { issues } = await resultOf(named(apiVersion, kind), { kubernetesVersion, skipUnknownKinds: true });
    expect(issues).toMatchObject([{ field: "apiVersion", message: expect.stringContaining(text) }]);
  },
);

test("a version that is due for removal is a warning", async () => {
  const manifest = { ...example("FlowSchema"), apiVersion: "flowcontrol.apiserver.k8s.io/v1beta3" };
  expect(await resultOf(manifest, { kubernetesVersion: "1.31" })).toMatchObject({
    valid: true,
    warnings: [{ reason: "Deprecated", message: expect.stringMatching(/removed in 1.32; use .*\/v1 FlowSchema/) }],
  });
});

test("an input that supplies the built-in kinds sets the release", async () => {
  const { issues } = await resultOf(example("DeviceClass"), { schema: ["kubernetes:1.31"] });
  expect(issues).toMatchObject([{ message: expect.stringContaining("and this is 1.31") }]);
});

test("a release that is not shipped is refused, with those that are", async () => {
  const hint = expect.stringMatching(/1.29, .*1.34.*--schema cluster:/);
  await expect(load(["kubernetes:1.12"])).rejects.toMatchObject({ details: { hint } });
  await expect(resultOf(example("Pod"), { kubernetesVersion: "1.3" })).rejects.toMatchObject({ details: { hint } });
});

test("the config's release counts, even as the number 1.30, and the flag wins", () => {
  const cwd = scratch({
    "crd-gen.yaml": "version: 1\nkubernetesVersion: 1.30\noutputs: [{ out: out, sources: [crd.json] }]\n",
    "crd.json": widgetCrd(object({})),
    "in.json": JSON.stringify(example("DeviceClass")),
  });
  expect(crdGen(["validate", "in.json"], { cwd })).toMatchObject({
    status: 1,
    stdout: expect.stringContaining("this is 1.30"),
  });
  expect(crdGen(["validate", "in.json", "--kubernetes-version", "1.34"], { cwd }).status).toBe(0);
});

test("a shipped kind has its facts, and a link in place of prose", async () => {
  const [{ kubernetesVersion, resource, root }] = (await load(["kubernetes:1.31"], { include: ["apps/v1/Deployment"] }))
    .definitions;
  expect([kubernetesVersion, resource.subresources, resource.verbs.length]).toEqual(["1.31", ["scale", "status"], 8]);
  expect(root.description).toBe(
    "See https://kubernetes.io/docs/reference/generated/kubernetes-api/v1.31/#deployment-v1-apps",
  );
});

test("generated code runs the same checks, whichever input supplied the kind", () => {
  const broken = changed(example("Deployment"), { "spec.template.metadata.labels.app": "other" });
  const main = `
    import { Deployment } from "./generated/apps/v1/Deployment.js";
    import { ClusterCIDR } from "./generated/networking.k8s.io/v1alpha1/ClusterCIDR.js";
    const range = ClusterCIDR.create({ metadata: { name: "a" }, spec: { ipv4: "10.0.0.0/24", perNodeHostBits: 9 } });
    const results = [Deployment.validate(${JSON.stringify(broken)}), ClusterCIDR.validate(range)];
    console.log(results.flatMap(({ issues, warnings }) => [...issues, ...warnings].map(({ field }) => field)).join());`;
  const inputs = [
    "kubernetes:1.31",
    join(ROOT, "schemas/samples/kubernetes"),
    "--include=**/Deployment",
    "--include=**/ClusterCIDR",
  ];
  expect(runProgram(generatedProject(inputs, { "main.ts": main })).trim()).toBe(
    "spec.template.metadata.labels,spec.perNodeHostBits",
  );
});

test("a broken pod template in a custom resource is a warning, in the fields that are present", async () => {
  const container = object({
    name: string,
    image: string,
    command: list(string),
    env: list(object({ name: string, value: string })),
    ports: list(object({ containerPort: integer })),
  });
  const template = object({ spec: object({ containers: list(container), volumes: list(object({ name: string })) }) });
  const spec = {
    template: { spec: { containers: [{ name: "Main" }] } },
    sidecars: [{ ports: [{ containerPort: 70000 }] }],
  };
  const crd = widgetCrd(object({ template, sidecars: list(container) }));
  const result = await resultOf(
    { ...named("example.com/v1", "Widget"), spec },
    { schema: ["crd.json"] },
    { "crd.json": crd },
  );
  expect(result.valid).toBe(true);
  expect(result.warnings.map(({ field }) => field)).toEqual([
    "spec.template.spec.containers[0].name",
    "spec.sidecars[0].ports[0].containerPort",
  ]);
});
