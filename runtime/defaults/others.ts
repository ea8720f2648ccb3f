// The defaults of every kind that has no pods.
import type { Field } from "../builtin/field.js";
import { constants, fill, fillEntries, fillZeros, type Defaulter, type Defaulters } from "./defaulter.js";

const RBAC = "rbac.authorization.k8s.io";

function serviceSpec(spec: Field): void {
  fill(spec, { type: "ClusterIP", sessionAffinity: "None" });
  const type = spec.at("type");
  if (spec.at("sessionAffinity").is("None")) spec.at("sessionAffinityConfig").set(undefined);
  else fill(spec, { "sessionAffinityConfig.clientIP.timeoutSeconds": 10800 });
  for (const port of spec.at("ports").items) fillZeros(port, { protocol: "TCP", targetPort: port.at("port").value });
  const isExposed = type.is("NodePort", "LoadBalancer") || (type.is("ClusterIP") && spec.at("externalIPs").isGiven);
  fill(spec, {
    externalTrafficPolicy: isExposed ? "Cluster" : undefined,
    internalTrafficPolicy: type.is("ExternalName") ? undefined : "Cluster",
    allocateLoadBalancerNodePorts: type.is("LoadBalancer") ? true : undefined,
  });
}

function secret(object: Field): void {
  for (const { step, text } of object.at("stringData").entries) object.at("data").child(step).set(toBase64(text));
  object.at("stringData").set(undefined);
  fill(object, { type: "Opaque" });
}

/** Of the text's UTF-8. Generated code cannot count on `Buffer` or `btoa`. */
function toBase64(text: string): string {
  const alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  const bytes = encodeURIComponent(text.replace(/[\ud800-\udfff]/gu, "\ufffd")).replace(/%(..)/g, (_, hex: string) =>
    String.fromCharCode(parseInt(hex, 16)),
  );
  return bytes.replace(/[^]{1,3}/g, (group) => {
    const bits = (group.charCodeAt(0) << 16) | (group.charCodeAt(1) << 8) | group.charCodeAt(2);
    const letters = [18, 12, 6, 0].map((shift) => alphabet.charAt((bits >> shift) & 63));
    return letters
      .join("")
      .slice(0, group.length + 1)
      .padEnd(4, "=");
  });
}

function limitRangeItem(item: Field): void {
  if (!item.at("type").is("Container")) return;
  fillEntries(item.at("default"), item.at("max").entries);
  fillEntries(item.at("defaultRequest"), [...item.at("default").entries, ...item.at("min").entries]);
}

function definitionSpec(spec: Field): void {
  const kind = spec.at("names.kind").text;
  fill(spec, {
    "names.singular": kind.toLowerCase(),
    "names.listKind": `${kind}List`,
    conversion: { strategy: "None" },
  });
}

function deviceRequest(request: Field): void {
  fill(request, { allocationMode: "ExactCount" });
  if (request.at("allocationMode").is("ExactCount")) fillZeros(request, { count: 1 });
}

function zeros(values: { [path: string]: unknown }): Defaulter {
  return (struct) => {
    fillZeros(struct, values);
  };
}

function admissionDefaults(): Defaulters {
  const matching = { matchPolicy: "Equivalent", namespaceSelector: {}, objectSelector: {} };
  const webhook = { ...matching, failurePolicy: "Fail", timeoutSeconds: 10 };
  return {
    "admissionregistration.v1.ValidatingWebhook": constants(webhook),
    "admissionregistration.v1.MutatingWebhook": constants({ ...webhook, reinvocationPolicy: "Never" }),
    "admissionregistration.v1.RuleWithOperations": constants({ scope: "*" }),
    "admissionregistration.v1.NamedRuleWithOperations": constants({ scope: "*" }),
    "admissionregistration.v1.ServiceReference": constants({ port: 443 }),
    "admissionregistration.v1.MatchResources": constants(matching),
    "admissionregistration.v1.ValidatingAdmissionPolicySpec": constants({ failurePolicy: "Fail" }),
    "admissionregistration.v1.MutatingAdmissionPolicySpec": constants({ failurePolicy: "Fail" }),
  };
}

export function otherDefaults(): Defaulters {
  const tcp = constants({ protocol: "TCP" });
  return {
    ...admissionDefaults(),
    "core.v1.ServiceSpec": serviceSpec,
    "core.v1.EndpointPort": tcp,
    "core.v1.Secret": secret,
    "core.v1.LimitRangeItem": limitRangeItem,
    "core.v1.Namespace": (object) => {
      const name = object.at("metadata.name");
      if (name.isSet) object.at("metadata.labels").child("kubernetes.io/metadata.name").set(name.value);
      fill(object, { "status.phase": "Active" });
    },
    "core.v1.NodeSpec": (spec) => {
      const range = spec.at("podCIDR");
      if (range.isSet && !spec.at("podCIDRs.0").is(range.value)) spec.at("podCIDRs").set([range.value]);
      fill(spec, { podCIDR: spec.at("podCIDRs.0").value });
    },
    "core.v1.PersistentVolume": constants({
      "spec.persistentVolumeReclaimPolicy": "Retain",
      "spec.volumeMode": "Filesystem",
      "status.phase": "Pending",
    }),
    "core.v1.PersistentVolumeClaim": constants({ "status.phase": "Pending" }),
    "core.v1.PersistentVolumeClaimSpec": constants({ volumeMode: "Filesystem" }),
    "apiextensions.v1.CustomResourceDefinitionSpec": definitionSpec,
    "apiextensions.v1.ServiceReference": constants({ port: 443 }),
    "apiregistration.v1.ServiceReference": constants({ port: 443 }),
    "discovery.v1.EndpointPort": constants({ name: "", protocol: "TCP" }),
    "flowcontrol.v1.FlowSchemaSpec": zeros({ matchingPrecedence: 1000 }),
    "flowcontrol.v1.LimitedPriorityLevelConfiguration": constants({ nominalConcurrencyShares: 30, lendablePercent: 0 }),
    "flowcontrol.v1.QueuingConfiguration": zeros({ handSize: 8, queues: 64, queueLengthLimit: 50 }),
    "networking.v1.IngressClassParametersReference": constants({ scope: "Cluster" }),
    "networking.v1.NetworkPolicyPort": tcp,
    "networking.v1.NetworkPolicySpec": (spec) => {
      fill(spec, { policyTypes: spec.at("egress").isGiven ? ["Ingress", "Egress"] : ["Ingress"] });
    },
    "rbac.v1.RoleRef": zeros({ apiGroup: RBAC }),
    "rbac.v1.Subject": (subject) => {
      if (subject.at("kind").is("User", "Group")) fill(subject, { apiGroup: RBAC });
    },
    "resource.v1.ExactDeviceRequest": deviceRequest,
    "resource.v1.DeviceSubRequest": deviceRequest,
    "resource.v1.DeviceToleration": constants({ operator: "Equal" }),
    "scheduling.v1.PriorityClass": constants({ preemptionPolicy: "PreemptLowerPriority" }),
    "storage.v1.StorageClass": constants({ reclaimPolicy: "Delete", volumeBindingMode: "Immediate" }),
    "storage.v1.CSIDriverSpec": constants({
      attachRequired: true,
      fsGroupPolicy: "ReadWriteOnceWithFSType",
      volumeLifecycleModes: ["Persistent"],
    }),
  };
}
