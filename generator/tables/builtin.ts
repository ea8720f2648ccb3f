import { NEWEST_RELEASE } from "../../runtime/release.js";
import { apiVersionOf } from "../model/query.js";
import { minorOf } from "../model/releases.js";
import type { Definition } from "../model/types.js";
import type { PartRef } from "./parts.js";

/** By API version: each kind, then the module under runtime/builtin that checks it, and its export where the name differs. */
const CHECKED: [apiVersions: string, kinds: Record<string, string>][] = [
  [
    "v1",
    {
      ConfigMap: "config",
      Endpoints: "services",
      LimitRange: "quotas",
      Namespace: "cluster",
      Node: "cluster",
      PersistentVolume: "storage",
      PersistentVolumeClaim: "storage",
      Pod: "pods",
      PodTemplate: "pods podTemplateKind",
      ReplicationController: "workloads",
      ResourceQuota: "quotas",
      Secret: "config",
      Service: "services",
      ServiceAccount: "cluster",
    },
  ],
  [
    "admissionregistration.k8s.io/v1 admissionregistration.k8s.io/v1beta1 admissionregistration.k8s.io/v1alpha1",
    {
      ValidatingAdmissionPolicy: "admission",
      ValidatingAdmissionPolicyBinding: "admission",
      MutatingAdmissionPolicy: "admission",
      MutatingAdmissionPolicyBinding: "admission",
    },
  ],
  [
    "admissionregistration.k8s.io/v1",
    {
      MutatingWebhookConfiguration: "admission webhookConfiguration",
      ValidatingWebhookConfiguration: "admission webhookConfiguration",
    },
  ],
  ["apiextensions.k8s.io/v1", { CustomResourceDefinition: "definitions" }],
  ["apiregistration.k8s.io/v1", { APIService: "cluster apiService" }],
  [
    "apps/v1",
    {
      ControllerRevision: "workloads",
      DaemonSet: "workloads",
      Deployment: "workloads",
      ReplicaSet: "workloads",
      StatefulSet: "workloads",
    },
  ],
  ["autoscaling/v1 autoscaling/v2 autoscaling/v2beta2", { HorizontalPodAutoscaler: "scaling" }],
  ["batch/v1 batch/v1beta1", { CronJob: "jobs", Job: "jobs" }],
  ["certificates.k8s.io/v1", { CertificateSigningRequest: "certificates" }],
  ["coordination.k8s.io/v1", { Lease: "cluster" }],
  ["discovery.k8s.io/v1", { EndpointSlice: "services" }],
  [
    "flowcontrol.apiserver.k8s.io/v1 flowcontrol.apiserver.k8s.io/v1beta3 flowcontrol.apiserver.k8s.io/v1beta2",
    { FlowSchema: "flow-control", PriorityLevelConfiguration: "flow-control" },
  ],
  ["networking.k8s.io/v1", { Ingress: "networking", IngressClass: "networking", NetworkPolicy: "networking" }],
  [
    "networking.k8s.io/v1 networking.k8s.io/v1beta1 networking.k8s.io/v1alpha1",
    {
      ClusterCIDR: "networking clusterCidr",
      IPAddress: "networking ipAddressKind",
      ServiceCIDR: "networking serviceCidr",
    },
  ],
  ["node.k8s.io/v1", { RuntimeClass: "cluster" }],
  ["policy/v1 policy/v1beta1", { PodDisruptionBudget: "scaling" }],
  [
    "rbac.authorization.k8s.io/v1",
    { ClusterRole: "rbac", ClusterRoleBinding: "rbac", Role: "rbac", RoleBinding: "rbac" },
  ],
  [
    "resource.k8s.io/v1 resource.k8s.io/v1beta2",
    { DeviceClass: "devices", ResourceClaim: "devices", ResourceClaimTemplate: "devices" },
  ],
  ["scheduling.k8s.io/v1", { PriorityClass: "cluster" }],
  [
    "storage.k8s.io/v1 storage.k8s.io/v1beta1",
    {
      CSIDriver: "storage csiDriver",
      CSINode: "storage csiNode",
      CSIStorageCapacity: "storage csiStorageCapacity",
      StorageClass: "storage",
      VolumeAttachment: "storage",
      VolumeAttributesClass: "storage",
    },
  ],
];

/** The part that holds the checks of a built-in kind, or that says that it has none. */
export function builtinPartOf(definition: Definition): PartRef | undefined {
  const { flavor, group, kind } = definition;
  if (flavor !== "builtin") return undefined;
  const apiVersion = apiVersionOf(definition);
  const [, kinds] =
    CHECKED.find(([versions, kinds]) => Object.hasOwn(kinds, kind) && versions.split(" ").includes(apiVersion)) ?? [];
  const [module, name = kind.charAt(0).toLowerCase() + kind.slice(1)] = kinds?.[kind]?.split(" ") ?? [];
  if (module) return { module: `builtin/${module}`, name };
  return {
    module: "builtin/unchecked",
    name: /^auth(entic|oriz)ation\./.test(group) ? "uncheckedReview" : "uncheckedKind",
  };
}

/** The release that a table states, as the checks count releases. */
export function releaseOf({ flavor, kubernetesVersion, origin }: Definition): { release?: number } {
  if (!kubernetesVersion) return {};
  const release = minorOf(kubernetesVersion);
  if (flavor !== "builtin") return release < NEWEST_RELEASE ? { release } : {};
  // Beyond the newest release, the checks leave enums to the schema. Upstream's has none of its own.
  return { release: origin.source.name === "kubernetes" ? Math.min(release, NEWEST_RELEASE) : release };
}
