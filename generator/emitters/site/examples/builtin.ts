// Where to start for the built-in kinds whose server demands more than their schemas say.
import type { JsonObject } from "./values.js";

const labels = { app: "example" };
const containers = [{ name: "main", image: "example:1" }];
const template = { metadata: { labels }, spec: { containers } };
const workload = { spec: { selector: { matchLabels: labels }, template } };
const job = { spec: { template: { spec: { restartPolicy: "Never", containers } } } };
const roleRef = { apiGroup: "rbac.authorization.k8s.io", kind: "ClusterRole", name: "view" };
const storage = { storage: "1Gi" };
const accessModes = ["ReadWriteOnce"];
const schema = { openAPIV3Schema: { type: "object" } };
const resourceRules = [
  { apiGroups: ["apps"], apiVersions: ["v1"], operations: ["CREATE"], resources: ["deployments"] },
];

export const BUILTIN_EXAMPLES: Record<string, JsonObject> = {
  APIService: {
    metadata: { name: "v1.example.com" },
    spec: { group: "example.com", version: "v1", groupPriorityMinimum: 100, versionPriority: 10 },
  },
  CertificateSigningRequest: {
    spec: {
      signerName: "example.com/signer",
      usages: ["client auth"],
      request: btoa("-----BEGIN CERTIFICATE REQUEST-----\n..."),
    },
  },
  ClusterCIDR: { spec: { ipv4: "10.0.0.0/16", perNodeHostBits: 8 } },
  ClusterRoleBinding: { roleRef },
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
  EndpointSlice: { addressType: "IPv4", endpoints: [{ addresses: ["10.0.0.1"] }] },
  FlowSchema: { spec: { priorityLevelConfiguration: { name: "example" } } },
  IPAddress: { metadata: { name: "10.0.0.1" }, spec: { parentRef: { resource: "services", name: "example" } } },
  Ingress: { spec: { defaultBackend: { service: { name: "example", port: { number: 80 } } } } },
  IngressClass: { spec: { controller: "example.com/ingress" } },
  Job: job,
  PersistentVolume: { spec: { accessModes, capacity: storage, nfs: { server: "nfs.example.com", path: "/data" } } },
  PersistentVolumeClaim: { spec: { accessModes, resources: { requests: storage } } },
  Pod: { spec: { containers } },
  PodTemplate: { template },
  PriorityLevelConfiguration: { spec: { type: "Limited", limited: { limitResponse: { type: "Reject" } } } },
  ReplicaSet: workload,
  ReplicationController: { spec: { template } },
  RoleBinding: { roleRef },
  Service: { spec: { selector: labels, ports: [{ port: 80 }] } },
  ServiceCIDR: { spec: { cidrs: ["10.0.0.0/16"] } },
  StatefulSet: { spec: { ...workload.spec, serviceName: "example" } },
  ValidatingAdmissionPolicy: {
    spec: { matchConstraints: { resourceRules }, validations: [{ expression: "object.spec.replicas <= 5" }] },
  },
  ValidatingAdmissionPolicyBinding: { spec: { policyName: "example", validationActions: ["Deny"] } },
  VolumeAttachment: {
    spec: { attacher: "example.com", nodeName: "example", source: { persistentVolumeName: "example" } },
  },
  VolumeAttributesClass: { driverName: "example.com", parameters: { iops: "3000" } },
};
