import { jsonPatch, setAt } from "../generated/samples/index.js";
import { ClusterCIDR } from "../generated/samples/networking.k8s.io/v1alpha1/ClusterCIDR.js";

const range = ClusterCIDR.create({
  metadata: { name: "edge", labels: { tier: "edge" } },
  spec: {
    ipv4: "10.8.0.0/16",
    perNodeHostBits: 8,
    nodeSelector: { nodeSelectorTerms: [{ matchExpressions: [{ key: "tier", operator: "In", values: ["edge"] }] }] },
  },
});
console.log(JSON.stringify([range], null, 2));

const { metadata, spec } = ClusterCIDR.pointer;
const patch = jsonPatch(ClusterCIDR).add(metadata.labels.at("example.com/owner"), "network").build();
console.log(JSON.stringify(patch)); // [{"op":"add","path":"/metadata/labels/example.com~1owner","value":"network"}]

// The schema calls this a plain string.
const { warnings } = ClusterCIDR.validate(setAt(range, spec.ipv4, "10.8.0.0/33"));
console.log(warnings.find(({ field }) => field === "spec.ipv4")?.reason); // Invalid
