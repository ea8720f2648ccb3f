import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { generatedProject, linkDependencies, runProgram, typeErrors } from "../support/program.js";
import { ROOT } from "../support/project.js";

const PROGRAM = `
import { ApiObject, Testing } from "cdk8s";
import { Ec2Fleet } from "./generated/aws.kubeform.com/v1alpha1/Ec2Fleet.js";
import { ComputeTargetPool } from "./generated/compute.cnrm.cloud.google.com/v1beta1/ComputeTargetPool.js";
import { InstanceFromTemplate } from "./generated/compute.gcp.m.upbound.io/v1beta1/InstanceFromTemplate.js";
import { NodeGroup } from "./generated/eks.aws.crossplane.io/v1alpha1/NodeGroup.js";
import { ClusterCIDR } from "./generated/networking.k8s.io/v1alpha1/ClusterCIDR.js";

const objects = [
  ComputeTargetPool.builder("a").metadata.withAnnotations({ "cnrm.cloud.google.com/project-id": "shop" }).spec.withRegion("b").build(),
  InstanceFromTemplate.builder("a").spec.forProvider.withName("b").build(),
  NodeGroup.builder("a").spec.forProvider.withRegion("b").build(),
  Ec2Fleet.create({ metadata: { name: "a" } }),
  ClusterCIDR.builder("a").spec.withPerNodeHostBits(8).spec.withIpv4("10.0.0.0/16").build(),
];
const chart = Testing.chart();
for (const object of objects) new ApiObject(chart, object.kind, object);
console.log(JSON.stringify({ objects, synthesized: Testing.synth(chart) }));
`;

test("cdk8s takes generated objects with no cast, and emits them unchanged", () => {
  const project = generatedProject([join(ROOT, "schemas/samples")], { "main.ts": PROGRAM });
  linkDependencies(project);
  expect(typeErrors(project, { options: { types: ["node"], skipLibCheck: true } })).toBe("");
  const { objects, synthesized } = JSON.parse(runProgram(project));
  expect(objects).toHaveLength(5);
  expect(synthesized).toEqual(objects);
});
