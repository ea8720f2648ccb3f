import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "@jest/globals";
import { runProgram, typeErrors } from "../support/program.js";
import { ROOT, scratch } from "../support/project.js";

const EXPECTED_SPECS = {
  "config-connector.ts": { healthChecks: [{ httpHealthCheckRef: { name: "ping" } }] },
  "crossplane.ts": {
    forProvider: { nodeRoleRef: { name: "nodes" }, subnetRefs: [{ name: "private-0" }, { name: "private-1" }] },
  },
  "kubeform.ts": {
    launchTemplateConfig: [{ launchTemplateSpecification: [{ version: "3" }] }],
    spotOptions: [{ allocationStrategy: "diversified" }],
  },
  "kubernetes.ts": { ipv4: "10.8.0.0/16" },
  "upbound.ts": { forProvider: { networkInterface: [{ networkRef: { name: "shop", namespace: "platform" } }] } },
};

const WRONG_KINDS = `
import { ComputeTargetPool } from "./generated/samples/compute.cnrm.cloud.google.com/v1beta1/ComputeTargetPool.js";
import { InstanceFromTemplate } from "./generated/samples/compute.gcp.m.upbound.io/v1beta1/InstanceFromTemplate.js";
import type { Subnet } from "./generated/samples/ec2.aws.crossplane.io/v1beta1/Subnet.js";
import { NodeGroup } from "./generated/samples/eks.aws.crossplane.io/v1alpha1/NodeGroup.js";
import { Ec2Fleet } from "./generated/samples/aws.kubeform.com/v1alpha1/Ec2Fleet.js";
import { jsonPatch, refTo } from "./generated/samples/index.js";

declare const subnet: Subnet;
// @ts-expect-error: not a ComputeTargetPool
ComputeTargetPool.create({ metadata: { name: "a" }, spec: { region: "b", backupTargetPoolRef: refTo(subnet) } });
// @ts-expect-error: not a Role
NodeGroup.builder("a").spec.forProvider.withNodeRoleRef(refTo(subnet));
// @ts-expect-error: not a Network
InstanceFromTemplate.builder("a").spec.forProvider.networkInterface.at(0).withNetworkRef(refTo(subnet));
Ec2Fleet.builder("a").spec.withProviderRef(refTo({ apiVersion: "v1", kind: "Secret", metadata: { name: "b" } }));
// @ts-expect-error: not a Secret
Ec2Fleet.builder("a").spec.withProviderRef(refTo(subnet));
// @ts-expect-error: a pointer of another kind
jsonPatch(NodeGroup).remove(ComputeTargetPool.pointer.metadata.name);
// @ts-expect-error: not one of the annotation's values
ComputeTargetPool.builder("a").metadata.withAnnotations({ "cnrm.cloud.google.com/deletion-policy": "abandom" });
`;

const project = scratch({ "package.json": '{ "type": "module" }', "wrong-kinds.ts": WRONG_KINDS });
for (const folder of ["examples", "generated/samples"]) {
  cpSync(join(ROOT, folder), join(project, folder), { recursive: true });
}

test("the examples compile, and wrong kinds do not", () => {
  expect(
    typeErrors(project, { include: ["*.ts", "examples/*.ts", "generated"], options: { lib: ["es2022", "dom"] } }),
  ).toBe("");
});

describe.each(readdirSync(join(ROOT, "examples")).filter((name) => name.endsWith(".ts")))("%s", (name) => {
  const source = readFileSync(join(ROOT, "examples", name), "utf8");

  test("prints its objects, then what its comments promise", () => {
    const [objects, rest] = runProgram(project, `examples/${name}`).split(/(?<=^\]\n)/m);
    expect(JSON.parse(objects).at(-1).spec).toMatchObject(EXPECTED_SPECS[name]);
    const promised = Array.from(source.matchAll(/console\.log.*; \/\/ (.*)/g), ([, line]) => `${line}\n`);
    expect(rest ?? "").toBe(promised.join(""));
  });
});
