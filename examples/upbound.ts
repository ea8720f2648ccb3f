import { InstanceFromTemplate } from "../generated/samples/compute.gcp.m.upbound.io/v1beta1/InstanceFromTemplate.js";
import { Network } from "../generated/samples/compute.gcp.m.upbound.io/v1beta1/Network.js";
import { refTo } from "../generated/samples/index.js";

const network = Network.create({
  metadata: { name: "shop", namespace: "platform" },
  spec: { forProvider: { autoCreateSubnetworks: true } },
});

const unnamed = InstanceFromTemplate.create({
  metadata: { name: "web-1", namespace: "shop" },
  spec: {
    forProvider: {
      zone: "europe-west1-b",
      networkInterface: [{ networkRef: refTo(network) }],
      sourceInstanceTemplateSelector: { matchLabels: { role: "web" } },
    },
  },
});

const instance = InstanceFromTemplate.builder(unnamed).spec.forProvider.withName("web-1").build();
console.log(JSON.stringify([network, instance], null, 2));

// A CEL rule, and not the type, requires `name`.
const { issues } = InstanceFromTemplate.validate(unnamed);
for (const { message } of issues) console.log(message); // spec.forProvider.name is a required parameter
