// A user's program. The test compiles it beside generated code, and runs one of its scenarios on a real server.

import { CustomObjectsApi, KubeConfig, KubernetesObjectApi, PatchStrategy } from "@kubernetes/client-node";
import { ObjectSerializer } from "@kubernetes/client-node/dist/serializer.js";
import { LimitRange } from "./builtin/core/v1/LimitRange.js";
import { NetworkPolicy } from "./builtin/networking.k8s.io/v1/NetworkPolicy.js";
import { Ec2Fleet } from "./generated/aws.kubeform.com/v1alpha1/Ec2Fleet.js";
import { ComputeTargetPool } from "./generated/compute.cnrm.cloud.google.com/v1beta1/ComputeTargetPool.js";
import { InstanceFromTemplate } from "./generated/compute.gcp.m.upbound.io/v1beta1/InstanceFromTemplate.js";
import { Network } from "./generated/compute.gcp.m.upbound.io/v1beta1/Network.js";
import { NodeGroup } from "./generated/eks.aws.crossplane.io/v1alpha1/NodeGroup.js";
import { jsonPatch, refTo, serverMetadata, type JsonPatchOperation } from "./generated/index.js";
import { ClusterCIDR } from "./generated/networking.k8s.io/v1alpha1/ClusterCIDR.js";

const { TEST_KUBECONFIG = "", SCENARIO = "" } = process.env;
const config = new KubeConfig();
config.loadFromFile(TEST_KUBECONFIG);
const client = KubernetesObjectApi.makeApiClient(config);
const customObjects = config.makeApiClient(CustomObjectsApi);

interface Kind<T> {
  apiVersion: string;
  kind: string;
  group: string;
  version: string;
  plural: string;
  scope: string;
  parse(value: unknown): T;
}

async function readAndPatch<T extends object>(resource: Kind<T>, name: string, body: JsonPatchOperation[]) {
  const { apiVersion, kind, group, version, plural, scope } = resource;
  const stored = resource.parse(await client.read({ apiVersion, kind, metadata: { name } }));
  const request = { group, version, plural, name, body };
  const patched = await (scope === "Cluster"
    ? customObjects.patchClusterCustomObject(request)
    : customObjects.patchNamespacedCustomObject({ ...request, namespace: "default" }));
  return { stored, metadata: serverMetadata(stored), patched: resource.parse(patched) };
}

function nodeGroup(name: string) {
  return NodeGroup.builder(name).spec.forProvider.withRegion("eu-west-1").spec.forProvider.withSubnets(["a"]);
}

function networkPolicy(name: string): NetworkPolicy {
  const from = [{ podSelector: { matchLabels: { app: "web" } } }];
  return NetworkPolicy.create({ metadata: { name }, spec: { podSelector: {}, ingress: [{ from }] } });
}

function limitRange(name: string): LimitRange {
  return LimitRange.create({ metadata: { name }, spec: { limits: [{ type: "Container", default: { cpu: "1" } }] } });
}

const scenarios: { [name: string]: () => Promise<unknown> } = {
  async ComputeTargetPool() {
    const backup = ComputeTargetPool.builder("backup").metadata.withNamespace("shared").spec.withRegion("a").build();
    const spec = { region: "europe-west1", backupTargetPoolRef: refTo(backup), instances: [{ name: "web-1" }] };
    await client.create(ComputeTargetPool.create({ metadata: { name: "web" }, spec }));
    const { instances } = ComputeTargetPool.pointer.spec;
    const patch = jsonPatch(ComputeTargetPool).add(instances.last, { external: "web-2" });
    return readAndPatch(ComputeTargetPool, "web", patch.build());
  },

  async InstanceFromTemplate() {
    const network = Network.create({ metadata: { name: "shop", namespace: "shared" }, spec: { forProvider: {} } });
    const forProvider = { name: "web-1", networkInterface: [{ networkRef: refTo(network) }] };
    await client.create(InstanceFromTemplate.create({ metadata: { name: "web" }, spec: { forProvider } }));
    const { name, hostname } = InstanceFromTemplate.pointer.spec.forProvider;
    return readAndPatch(InstanceFromTemplate, "web", jsonPatch(InstanceFromTemplate).copy(name, hostname).build());
  },

  async NodeGroup() {
    await client.create(nodeGroup("web").build());
    const { subnets, clusterName, region } = NodeGroup.pointer.spec.forProvider;
    const patch = jsonPatch(NodeGroup)
      .test(region, "eu-west-1")
      .add(subnets.last, "b")
      .add(subnets.last, "c")
      .move(subnets.at(0), clusterName)
      .remove(subnets.at(1));
    return readAndPatch(NodeGroup, "web", patch.build());
  },

  async Ec2Fleet() {
    const fleet = Ec2Fleet.builder("batch")
      .spec.withProviderRef({ name: "aws" })
      .spec.launchTemplateConfig.withLaunchTemplateSpecification({ version: "3" })
      .spec.withTargetCapacitySpecification({ defaultTargetCapacityType: "spot", totalTargetCapacity: 20 });
    await client.create(fleet.build());
    const { totalTargetCapacity } = Ec2Fleet.pointer.spec.targetCapacitySpecification.at(0);
    return readAndPatch(Ec2Fleet, "batch", jsonPatch(Ec2Fleet).replace(totalTargetCapacity, 30).build());
  },

  async ClusterCIDR() {
    const metadata = { name: "edge", labels: { tier: "edge" } };
    await client.create(ClusterCIDR.create({ metadata, spec: { ipv4: "10.8.0.0/16", perNodeHostBits: 8 } }));
    const patch = jsonPatch(ClusterCIDR).add(ClusterCIDR.pointer.metadata.labels.at("example.com/owner"), "network");
    return readAndPatch(ClusterCIDR, "edge", patch.build());
  },

  async patchStrategies() {
    await client.create(nodeGroup("strategies").build());
    const larger = nodeGroup("strategies").spec.forProvider.withDiskSize(100).build();
    const refusal = await client.patch(larger).catch((error) => error.code);
    const applied = await client.patch(larger, undefined, undefined, "test", true, PatchStrategy.ServerSideApply);
    return { refusal, applied };
  },

  async builtinAsIs() {
    await client.create(networkPolicy("as-is"));
    await client.create(limitRange("as-is"));
    const { apiVersion, kind, group, version, plural } = NetworkPolicy;
    const body = networkPolicy("custom-objects");
    await customObjects.createNamespacedCustomObject({ group, version, plural, namespace: "default", body });
    return NetworkPolicy.validate(await client.read({ apiVersion, kind, metadata: { name: "custom-objects" } }));
  },

  async builtinIntact() {
    const { apiVersion, kind, group, version } = NetworkPolicy;
    for (const model of [NetworkPolicy, LimitRange, { group, version, kind: "NetworkPolicyList" }]) {
      ObjectSerializer.registerModel(model, { serialize: (data) => data, deserialize: (data) => data });
    }
    await client.create(limitRange("intact"));
    const created = NetworkPolicy.parse(await client.create(networkPolicy("intact")));
    const { items } = await client.list<NetworkPolicy>(apiVersion, kind, "default");
    return { created, listed: items.find(({ metadata }) => metadata?.name === "intact") };
  },
};

console.log(JSON.stringify(await scenarios[SCENARIO]?.()));
