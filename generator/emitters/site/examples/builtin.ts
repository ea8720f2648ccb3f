// Examples of the built-in kinds, whose schemas say too little of what the server demands or of what is useful.
import type { JsonObject } from "./values.js";

const labels = { app: "example" };
const containers = [{ name: "main", image: "example:1" }];
const template = { metadata: { labels }, spec: { containers } };
const workload = { spec: { selector: { matchLabels: labels }, template } };
const job = { spec: { template: { spec: { restartPolicy: "Never", containers } } } };
const roleRef = { apiGroup: "rbac.authorization.k8s.io", kind: "ClusterRole", name: "view" };
const storage = { storage: "1Gi" };
const accessModes = ["ReadWriteOnce"];
const spec = { type: "object", properties: { size: { type: "integer" } } };
const schema = { openAPIV3Schema: { type: "object", properties: { spec } } };
const subjects = [{ kind: "ServiceAccount", name: "example", namespace: "default" }];
const rules = [{ apiGroups: [""], resources: ["pods"], verbs: ["get", "list"] }];
const pod = { kind: "Pod", name: "my-pod", namespace: "default" };
const resourceAttributes = { namespace: "default", verb: "get", resource: "pods" };
const devices = { requests: [{ name: "gpu", exactly: { deviceClassName: "gpu.example.com" } }] };
const olderDevices = { requests: [{ name: "gpu", deviceClassName: "gpu.example.com" }] };
const scaleTargetRef = { apiVersion: "apps/v1", kind: "Deployment", name: "example" };
// The server parses these two, so they are real. Their keys were not kept.
const CERTIFICATE = `-----BEGIN CERTIFICATE-----
MIIBOjCB7aADAgECAhQENMpUuA0PmR3klFh74UZvSUJw8zAFBgMrZXAwEjEQMA4G
A1UEAwwHZXhhbXBsZTAgFw0yNjEyMjYxMDEyMDVaGA8yMTI2MTIwMjEwMTIwNVow
EjEQMA4GA1UEAwwHZXhhbXBsZTAqMAUGAytlcAMhADpbDhQFRqZ8op7lKdHY5bo/
g69ySnuedjYtITBigmFio1MwUTAdBgNVHQ4EFgQU2er3cGu5g/FV+kJXe7/K8IrF
17swHwYDVR0jBBgwFoAU2er3cGu5g/FV+kJXe7/K8IrF17swDwYDVR0TAQH/BAUw
AwEB/zAFBgMrZXADQQAldsDIv1OCz6h1vtuTE1/5SVpURFn+wy2gMRxbT1GFZeHo
r05L/+dnnkpEEIAFMvqK6QN5E1SXQApEz2Z//vUB
-----END CERTIFICATE-----
`;
const REQUEST = `-----BEGIN CERTIFICATE REQUEST-----
MIGRMEUCAQAwEjEQMA4GA1UEAwwHZXhhbXBsZTAqMAUGAytlcAMhACSW+LxMLEhL
+bD5M/ZcUL9ltlazpRnq5nzIB6dhqk8IoAAwBQYDK2VwA0EAa+DI96SfcHGl2TIM
4nN9PmZ+1rN+J0vUg5XgMUwEzyZRZVs5PUcHWMPRQ/rflKd5Jk/6pcCFniVXjMaW
VUfmAQ==
-----END CERTIFICATE REQUEST-----
`;
const resourceRules = [
  { apiGroups: ["apps"], apiVersions: ["v1"], operations: ["CREATE"], resources: ["deployments"] },
];
const webhooks = [
  {
    name: "webhook.example.com",
    clientConfig: { service: { name: "example", namespace: "default" } },
    rules: resourceRules,
    admissionReviewVersions: ["v1"],
    sideEffects: "None",
  },
];

/** By kind or, where versions differ, by `<apiVersion>/<kind>`. */
export const BUILTIN_EXAMPLES: Record<string, JsonObject> = {
  APIService: {
    metadata: { name: "v1.example.com" },
    spec: { group: "example.com", version: "v1", groupPriorityMinimum: 100, versionPriority: 10 },
  },
  Binding: { metadata: { name: "my-pending-pod" }, target: { kind: "Node", name: "example" } },
  CSIDriver: { metadata: { name: "csi.example.com" }, spec: { attachRequired: false } },
  CertificateSigningRequest: {
    spec: {
      signerName: "example.com/signer",
      usages: ["client auth"],
      request: btoa(REQUEST),
    },
  },
  ClusterCIDR: { spec: { ipv4: "10.0.0.0/16", perNodeHostBits: 8 } },
  ClusterRole: { rules },
  ClusterRoleBinding: { roleRef, subjects },
  ClusterTrustBundle: { spec: { trustBundle: CERTIFICATE } },
  ConfigMap: { data: { LOG_LEVEL: "info" } },
  ControllerRevision: { revision: 1, data: {} },
  CronJob: { spec: { schedule: "0 3 * * *", jobTemplate: job } },
  CustomResourceDefinition: {
    metadata: { name: "widgets.example.com" },
    spec: {
      group: "example.com",
      names: { kind: "Widget", plural: "widgets" },
      scope: "Namespaced",
      versions: [{ name: "v1", served: true, storage: true, schema }],
    },
  },
  DaemonSet: workload,
  Deployment: workload,
  DeviceClass: { spec: { selectors: [{ cel: { expression: "device.driver == 'gpu.example.com'" } }] } },
  DeviceTaintRule: {
    spec: { deviceSelector: { driver: "gpu.example.com" }, taint: { key: "example.com/broken", effect: "NoSchedule" } },
  },
  EndpointSlice: { addressType: "IPv4", endpoints: [{ addresses: ["10.0.0.1"] }] },
  Endpoints: { subsets: [{ addresses: [{ ip: "10.0.0.1" }], ports: [{ port: 80 }] }] },
  Event: {
    eventTime: "2030-01-01T00:00:00.000000Z",
    type: "Normal",
    reason: "Started",
    action: "Start",
    regarding: pod,
    reportingController: "example.com/controller",
    reportingInstance: "example",
  },
  "v1/Event": { involvedObject: pod, type: "Normal", reason: "Started", message: "The pod has started." },
  FlowSchema: { spec: { priorityLevelConfiguration: { name: "example" } } },
  HorizontalPodAutoscaler: { spec: { scaleTargetRef, maxReplicas: 5 } },
  IPAddress: { metadata: { name: "192.0.2.1" }, spec: { parentRef: { resource: "services", name: "example" } } },
  Ingress: { spec: { defaultBackend: { service: { name: "example", port: { number: 80 } } } } },
  IngressClass: { spec: { controller: "example.com/ingress" } },
  Job: job,
  Lease: { spec: { holderIdentity: "example", leaseDurationSeconds: 15 } },
  LeaseCandidate: {
    spec: {
      leaseName: "example",
      binaryVersion: "1.0.0",
      emulationVersion: "1.0.0",
      strategy: "OldestEmulationVersion",
    },
  },
  "coordination.k8s.io/v1alpha1/LeaseCandidate": {
    spec: {
      leaseName: "example",
      binaryVersion: "1.0.0",
      emulationVersion: "1.0.0",
      preferredStrategies: ["OldestEmulationVersion"],
    },
  },
  LimitRange: { spec: { limits: [{ type: "Container", default: { memory: "256Mi" } }] } },
  LocalSubjectAccessReview: { metadata: { namespace: "default" }, spec: { user: "example", resourceAttributes } },
  MutatingAdmissionPolicy: {
    spec: {
      matchConstraints: { resourceRules },
      reinvocationPolicy: "Never",
      mutations: [
        {
          patchType: "ApplyConfiguration",
          applyConfiguration: { expression: "Object{spec: Object.spec{replicas: 2}}" },
        },
      ],
    },
  },
  MutatingAdmissionPolicyBinding: { spec: { policyName: "example" } },
  MutatingWebhookConfiguration: { webhooks },
  Namespace: {},
  NetworkPolicy: { spec: { podSelector: { matchLabels: labels }, ingress: [{ ports: [{ port: 80 }] }] } },
  Node: { spec: { podCIDR: "10.1.0.0/24" } },
  PersistentVolume: { spec: { accessModes, capacity: storage, nfs: { server: "nfs.example.com", path: "/data" } } },
  PersistentVolumeClaim: { spec: { accessModes, resources: { requests: storage } } },
  Pod: { spec: { containers } },
  PodCertificateRequest: {
    spec: {
      signerName: "example.com/signer",
      podName: "my-pod",
      podUID: "my-pod-uid",
      serviceAccountName: "default",
      serviceAccountUID: "my-service-account-uid",
      nodeName: "example",
      nodeUID: "my-node-uid",
      // An Ed25519 key, and its signature of `podUID`, which the server verifies.
      pkixPublicKey: "MCowBQYDK2VwAyEAe3RMHGes7ktWEiaQenL8loDeBhI/XzxZ0yYaqdKsC/U=",
      proofOfPossession: "ANsXcM/6Sr3iEBBJU5yIAGMNlkT49AaUb5pMEmmma3+AogBT3TdFMiT3Ey6EHzQcqNmPoA1kHZXnBolH8qsxDg==",
    },
  },
  PodDisruptionBudget: { spec: { selector: { matchLabels: labels }, maxUnavailable: 1 } },
  PodTemplate: { template },
  PriorityLevelConfiguration: { spec: { type: "Limited", limited: { limitResponse: { type: "Reject" } } } },
  ReplicaSet: workload,
  ReplicationController: { spec: { template } },
  ResourceClaim: { spec: { devices } },
  "resource.k8s.io/v1alpha3/ResourceClaim": { spec: { devices: olderDevices } },
  "resource.k8s.io/v1beta1/ResourceClaim": { spec: { devices: olderDevices } },
  ResourceClaimTemplate: { spec: { spec: { devices } } },
  "resource.k8s.io/v1alpha3/ResourceClaimTemplate": { spec: { spec: { devices: olderDevices } } },
  "resource.k8s.io/v1beta1/ResourceClaimTemplate": { spec: { spec: { devices: olderDevices } } },
  ResourceQuota: { spec: { hard: { pods: "10" } } },
  ResourceSlice: {
    spec: {
      driver: "gpu.example.com",
      nodeName: "example",
      pool: { name: "example", generation: 1, resourceSliceCount: 1 },
    },
  },
  Role: { rules },
  RoleBinding: { roleRef, subjects },
  Secret: { stringData: { password: "my-password" } },
  SelfSubjectAccessReview: { metadata: {}, spec: { resourceAttributes } },
  SelfSubjectReview: { metadata: {} },
  SelfSubjectRulesReview: { metadata: {}, spec: { namespace: "default" } },
  Service: { spec: { selector: labels, ports: [{ port: 80 }] } },
  ServiceAccount: {},
  ServiceCIDR: { spec: { cidrs: ["10.0.0.0/16"] } },
  StatefulSet: { spec: { ...workload.spec, serviceName: "example" } },
  StorageVersion: { metadata: { name: "example.com.widgets" }, spec: {}, status: {} },
  StorageVersionMigration: { spec: { resource: { group: "apps", version: "v1", resource: "deployments" } } },
  SubjectAccessReview: { metadata: {}, spec: { user: "example", resourceAttributes } },
  TokenReview: { metadata: {}, spec: { token: "my-token" } },
  ValidatingAdmissionPolicy: {
    spec: { matchConstraints: { resourceRules }, validations: [{ expression: "object.spec.replicas <= 5" }] },
  },
  ValidatingAdmissionPolicyBinding: { spec: { policyName: "example", validationActions: ["Deny"] } },
  ValidatingWebhookConfiguration: { webhooks },
  VolumeAttachment: {
    spec: { attacher: "example.com", nodeName: "example", source: { persistentVolumeName: "example" } },
  },
  VolumeAttributesClass: { driverName: "example.com", parameters: { iops: "3000" } },
};
