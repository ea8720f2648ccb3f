import { expect, test } from "@jest/globals";
import { crd, fieldAt, list, loadFirst, loadSample, notesAt, object, referenceAt, text } from "./support.js";

const reference = (description) => object({ name: text(), policy: object({}) }, { description });
const selector = object({ matchLabels: object({}) });

const managed = (id, parameters, others = [], spec = {}) =>
  loadFirst([crd(id, object({ forProvider: object(parameters), ...spec })), ...others.map((other) => crd(other))]);

test.each([
  ["gcp.upbound.io", "Reference to a Network in compute to populate network.", "compute.gcp.upbound.io/Network"],
  ["gcp.m.upbound.io", "References to Network in compute to populate network.", "compute.gcp.m.upbound.io/Network"],
  ["acme.example.com", "Reference to a Network in compute to populate network.", "compute.acme.example.com/Network"],
])("a provider at %s keeps to its own groups", async (provider, description, target) => {
  const networks = ["gcp.upbound.io", "gcp.m.upbound.io", "acme.example.com"].map((name) => `compute.${name}/Network`);
  const parameters = { network: text(), networkRef: reference(description), networkSelector: selector };
  const definition = await managed(`sql.${provider}/Database`, parameters, networks);
  expect(definition.family).toBe("Crossplane");
  expect(referenceAt(definition, "spec.forProvider.networkRef")).toBe(`name: ${target}`);
  expect(referenceAt(definition, "spec.forProvider.networkSelector")).toBe(`selector: ${target}`);
});

test.each([
  ["nodeRoleRef", "A reference to a Cluster.", "name: iam.aws.crossplane.io/Role"],
  ["clusterNameRef", "A reference to an API.", "name: eks.aws.crossplane.io/Cluster"],
  ["nameRef", "A reference to a LaunchTemplate.", "name: ec2.aws.crossplane.io/LaunchTemplate"],
  ["gatewayIdRef", "A reference to a LaunchTemplate.", "name:"],
  ["certificateRef", "A reference to a Certificate.", "name:"],
])("hand-written %s described as %j is %s", async (name, description, expected) => {
  const others = ["iam/Role", "eks/Cluster", "ecs/Cluster", "ec2/LaunchTemplate", "acm/Certificate", "iot/Certificate"];
  const ids = others.map((id) => id.replace("/", ".aws.crossplane.io/"));
  const definition = await managed("eks.aws.crossplane.io/Addon", { [name]: reference(description) }, ids);
  expect(referenceAt(definition, `spec.forProvider.${name}`)).toBe(expected);
});

test("the table needs no CRD of the target, unless the target may be another", async () => {
  const definition = await managed("eks.aws.crossplane.io/Addon", {
    nodeRoleRef: reference(),
    dbSubnetGroupNameRef: reference(),
    oldRoleRef: object({ name: text() }),
    oldRoleSelector: selector,
  });
  expect(referenceAt(definition, "spec.forProvider.nodeRoleRef")).toBe("name: iam.aws.crossplane.io/Role");
  expect(referenceAt(definition, "spec.forProvider.dbSubnetGroupNameRef")).toBe("name:");
  expect(referenceAt(definition, "spec.forProvider.oldRoleRef")).toBe("name:");
});

test("a value, its references and its selector name each other", async () => {
  const nodeGroup = await loadSample("NodeGroup");
  expect(notesAt(nodeGroup, "spec.forProvider.subnets")).toContain("`subnetRefs` or `subnetSelector`");
  expect(notesAt(nodeGroup, "spec.forProvider.subnetRefs")).toContain("`subnets`");
  expect(notesAt(nodeGroup, "spec.forProvider.subnetSelector")).toContain("`subnetRefs`");
  expect(referenceAt(nodeGroup, "spec.forProvider.subnetRefs")).toBe("name: ec2.aws.crossplane.io/Subnet");
});

test("a reference from before `policy` is known by its selector", async () => {
  const parameters = { networkRefs: list(object({ name: text() })), networkSelector: selector };
  const definition = await managed("compute.gcp.crossplane.io/Router", parameters, [
    "compute.gcp.crossplane.io/Network",
  ]);
  expect(referenceAt(definition, "spec.forProvider.networkRefs")).toBe("name: compute.gcp.crossplane.io/Network");
});

test("providerConfigRef points at the provider's own settings", async () => {
  const configs = ["gcp.m.upbound.io/ProviderConfig", "gcp.m.upbound.io/ClusterProviderConfig"];
  const spec = { providerConfigRef: object({ kind: text(), name: text() }) };
  const definition = await managed(
    "sql.gcp.m.upbound.io/User",
    {},
    [...configs, "gcp.upbound.io/ProviderConfig"],
    spec,
  );
  expect(referenceAt(definition, "spec.providerConfigRef")).toBe(`kind: ${configs.join(" ")}`);
});

test("a Secret that is read is a reference, and one that is written is not", async () => {
  const instance = await loadSample("InstanceFromTemplate");
  const path = "spec.forProvider.bootDisk.diskEncryptionKeyRawSecretRef";
  expect(referenceAt(instance, path)).toBe("secret: core/Secret");
  expect(notesAt(instance, path)).toContain("{ ...refTo(resource, { namespace: false }), key }");
  expect(referenceAt(instance, "spec.writeConnectionSecretToRef")).toBeUndefined();
});

test("a rule makes a parameter required in forProvider alone", async () => {
  const instance = await loadSample("InstanceFromTemplate");
  expect(fieldAt(instance, "spec.forProvider.name").requiredByRule).toMatch(/initProvider.*managementPolicies/);
  expect(fieldAt(instance, "spec.forProvider.name").required).toBeUndefined();
  expect(fieldAt(instance, "spec.forProvider.zone").requiredByRule).toBeUndefined();
  expect(fieldAt(instance, "spec.initProvider.name").requiredByRule).toBeUndefined();
  expect(notesAt(instance, "spec.initProvider")).toContain("only at creation");
});

test("annotations and deprecated fields", async () => {
  const nodeGroup = await loadSample("NodeGroup");
  expect(nodeGroup.annotations.map(({ key }) => key)).toContain("crossplane.io/external-name");
  expect(fieldAt(nodeGroup, "spec.providerRef").deprecated).toBe("Use `providerConfigRef`.");
});
