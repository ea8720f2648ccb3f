import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { corpusSet, sharedPath } from "../support/corpus.js";
import { compileAndRun, generatedProject, typeErrors } from "../support/program.js";
import { crdGen, FIXTURES, readTree, scratch } from "../support/project.js";

/** These are no sets of CRDs or Kubernetes documents, and have tests of their own. */
const OTHER_SETS = ["argo", "crds-catalog", "gitops", "json-schema-suite", "openapi"];
const SETS = readdirSync(sharedPath("corpus"))
  .map((archive) => archive.replace(".tar.gz", ""))
  .filter((name) => !OTHER_SETS.includes(name));

test.each(SETS)("%s generates with no warning, and all of it compiles", (name) => {
  const set = corpusSet(name);
  const cwd = scratch({ "package.json": '{ "type": "module" }' });
  const input = existsSync(join(set, "crds")) ? join(set, "crds") : set;
  expect(crdGen([input], { cwd })).toMatchObject({ status: 0, stderr: "" });
  expect(typeErrors(cwd)).toBe("");
});

test.each([
  ["gateway-api", "crds"],
  ["kubernetes-1.34", "swagger.json"],
])("%s/%s compiles on the oldest compiler too", (name, input) => {
  const folder = generatedProject([join(corpusSet(name), input)]);
  expect(typeErrors(folder, { compiler: "oldest", resolution: "bundler" })).toBe("");
});

test("a provider gives the same bytes whatever the order of its files", () => {
  const folder = join(corpusSet("crossplane-aws"), "crds");
  const files = readdirSync(folder).map((name) => join(folder, name));
  const [forwards, backwards] = [files, files.toReversed()].map((inputs) => readTree(generatedProject(inputs)));
  expect(backwards).toEqual(forwards);
});

test("the five reference resources work from their upstream schemas", () => {
  const inputs = [
    join(corpusSet("config-connector"), "crds/*computetargetpools*"),
    join(corpusSet("upbound-gcp"), "crds/compute.gcp.m.upbound.io_instancefromtemplates.yaml"),
    join(corpusSet("crossplane-aws"), "crds/eks.aws.crossplane.io_nodegroups.yaml"),
    join(corpusSet("kubeform"), "crds/aws.kubeform.com_ec2fleet.yaml"),
    join(corpusSet("kubernetes-1.25"), "v3/apis__networking.k8s.io__v1alpha1_openapi.json"),
  ];
  const methods = readFileSync(join(FIXTURES, "nodegroup-builder-methods.txt"), "utf8").trim().split("\n").slice(1);
  const program = `
    import { same } from "./assert.js";
    import { Ec2Fleet } from "./generated/aws.kubeform.com/v1alpha1/Ec2Fleet.js";
    import { ComputeTargetPool } from "./generated/compute.cnrm.cloud.google.com/v1beta1/ComputeTargetPool.js";
    import { InstanceFromTemplate } from "./generated/compute.gcp.m.upbound.io/v1beta1/InstanceFromTemplate.js";
    import { NodeGroup } from "./generated/eks.aws.crossplane.io/v1alpha1/NodeGroup.js";
    import { ClusterCIDR, ClusterCIDRList } from "./generated/networking.k8s.io/v1alpha1/ClusterCIDR.js";

    const pool = ComputeTargetPool.builder("a").spec.withRegion("r").spec.withInstancesMixin([{ name: "vm" }]).build();
    same(pool.spec, { region: "r", instances: [{ name: "vm" }] });
    // @ts-expect-error
    same(ComputeTargetPool.validate(ComputeTargetPool.create({ ...pool, spec: { region: "r", instances: [{ name: "a", external: "b" }] } })).valid, false);

    const nameless = InstanceFromTemplate.create({ metadata: { name: "a" }, spec: { forProvider: {} } });
    same(InstanceFromTemplate.validate(nameless).issues.map(({ field }) => field), ["spec"]);
    same(InstanceFromTemplate.parse(InstanceFromTemplate.builder(nameless).spec.forProvider.withName("vm").build()).spec.managementPolicies, ["*"]);

    const fleet = Ec2Fleet.builder("a")
      .spec.providerRef.withName("aws")
      .spec.launchTemplateConfig.launchTemplateSpecification.withVersion("1")
      .spec.withTargetCapacitySpecification({ defaultTargetCapacityType: "spot", totalTargetCapacity: 2 })
      .build();
    same(fleet.spec?.launchTemplateConfig, [{ launchTemplateSpecification: [{ version: "1" }] }]);

    const cidr = ClusterCIDR.builder("a").spec.withPerNodeHostBits(8).spec.withIpv4("10.0.0.0/8").build();
    same([ClusterCIDR.scope, ClusterCIDR.plural, ClusterCIDRList.validate(ClusterCIDRList.create({ items: [cidr] })).valid], ["Cluster", "clustercidrs", true]);

    const policy = { resolution: "Optional" } as const;
    const ref = { name: "r", policy };
    const start = NodeGroup.builder({
      metadata: { name: "a" },
      spec: {
        forProvider: {
          region: "r", clusterNameRef: ref, nodeRoleRef: ref, subnetRefs: [ref], taints: [{ effect: "NO_EXECUTE" }],
          launchTemplate: { nameRef: ref, versionRef: ref }, remoteAccess: { sourceSecurityGroupRefs: [ref] },
        },
        providerConfigRef: ref, providerRef: ref,
        publishConnectionDetailsTo: { name: "p", configRef: ref },
        writeConnectionSecretToRef: { name: "s", namespace: "n" },
      },
    });
    const read = (object: unknown, path: string[]) => path.reduce((value, key) => (value as { [key: string]: unknown })[key], object);
    ${methods.map(checkOf).join("\n")}`;
  expect(methods.length).toBeGreaterThan(100);
  expect(compileAndRun(generatedProject(inputs), program)).toBe("");
});

const VALUES = [
  [/Timestamp/, "2030-01-02T03:04:05Z"],
  [/Seconds|Generation|Size|MaxUnavailable/, 3],
  [/Force|MatchControllerRef/, true],
  [/Annotations|Labels|Tags/, { key: "value" }],
  [/Finalizers/, ["example.com/hold"]],
  [/OwnerReferences/, [{ apiVersion: "v1", kind: "Pod", name: "p", uid: "1" }]],
  [/Taints/, [{ effect: "NO_SCHEDULE" }]],
  [/Refs/, [{ name: "other" }]],
  [/InstanceTypes|Subnets|SecurityGroups/, ["x"]],
  [/DeletionPolicy/, "Orphan"],
  [/CapacityType/, "SPOT"],
  [/Effect/, "NO_SCHEDULE"],
  [/Resolution/, "Required"],
  [/Resolve/, "Always"],
  [/./, "x"],
];

/** A statement that calls a builder method and finds its value in the field that the method is named for. */
function checkOf(method) {
  const steps = method.replaceAll("at(0)", "0").split(".");
  const [, name, isMixin] = /^with(\w+?)(Mixin)?$/.exec(steps.pop());
  const path = JSON.stringify([...steps, name[0].toLowerCase() + name.slice(1)]);
  const value = VALUES.find(([pattern]) => pattern.test(name))[1];
  const tail = isMixin && Array.isArray(value) ? ".slice(-1)" : "";
  return `same((read(start.${method}(${JSON.stringify(value)}).build(), ${path}) as unknown[])${tail}, ${JSON.stringify(value)});`;
}
