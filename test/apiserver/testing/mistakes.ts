// Mistakes that people commonly make in built-in kinds, each as a change to a valid object.
import { changed } from "../../support/builtin.js";

const pod = (restartPolicy) => ({ restartPolicy, containers: [{ name: "web", image: "nginx" }] });
const workload = {
  selector: { matchLabels: { app: "web" } },
  template: { metadata: { labels: { app: "web" } }, spec: pod() },
};
const job = { template: { spec: pod("Never") } };
const backend = { service: { name: "web", port: { number: 80 } } };
const at = (prefix, list) =>
  list.map((changes) =>
    Object.fromEntries(Object.entries(changes).map(([path, value]) => [`${prefix}.${path}`, value])),
  );

const CONTAINER = [
  { name: undefined },
  { name: "Web_1" },
  { name: "a.b" },
  { image: undefined },
  { imagePullPolicy: "always" },
  { terminationMessagePolicy: "x" },
  { ports: [{ containerPort: 70000 }] },
  { ports: [{ name: "http" }] },
  { ports: [{ containerPort: 80, protocol: "tcp" }] },
  { ports: [{ containerPort: 80, name: "much-too-long-a-name" }] },
  { ports: [{ containerPort: 80, name: "HTTP_1" }] },
  {
    ports: [
      { containerPort: 80, name: "a" },
      { containerPort: 81, name: "a" },
    ],
  },
  { env: [{ value: "x" }] },
  { env: [{ name: "a=b" }] },
  { env: [{ name: "A", value: "x", valueFrom: { secretKeyRef: { name: "a", key: "b" } } }] },
  { env: [{ name: "A", valueFrom: { secretKeyRef: { name: "a" } } }] },
  { env: [{ name: "A", valueFrom: { configMapKeyRef: { name: "A_", key: "b" } } }] },
  { volumeMounts: [{ name: "data", mountPath: "/data" }] },
  { resources: { requests: { cpu: "2" }, limits: { cpu: "1" } } },
  { resources: { limits: { memory: "-1" } } },
  { livenessProbe: { periodSeconds: 5 } },
  { livenessProbe: { httpGet: { port: 0 } } },
  { livenessProbe: { tcpSocket: { port: 80 }, successThreshold: 2 } },
  { readinessProbe: { tcpSocket: { port: 80 }, periodSeconds: -1 } },
  { readinessProbe: { tcpSocket: { port: 80 }, httpGet: { port: 80 } } },
  { securityContext: { runAsUser: -1 } },
];
const POD = [
  ...at("containers.0", CONTAINER),
  { containers: [] },
  { "containers.1": { name: "web", image: "redis" } },
  { restartPolicy: "never" },
  { dnsPolicy: "x" },
  { serviceAccountName: "A_" },
  { nodeSelector: { a: "b c" } },
  {
    volumes: [
      { name: "a", emptyDir: {} },
      { name: "a", emptyDir: {} },
    ],
  },
  { volumes: [{ name: "A", emptyDir: {} }] },
  { volumes: [{ name: "a", configMap: {} }] },
  { volumes: [{ name: "a", persistentVolumeClaim: {} }] },
  { tolerations: [{ key: "a", operator: "Exists", value: "b" }] },
  { tolerations: [{ key: "a", effect: "x" }] },
];
const WORKLOAD = at("spec", [
  { selector: undefined },
  { selector: {} },
  { "template.metadata.labels.app": "other" },
  { "template.metadata": undefined },
  { "template.metadata.labels.b": "c d" },
  { minReadySeconds: -1 },
  { "template.spec.restartPolicy": "Never" },
  { "template.spec.containers.0.image": undefined },
  { template: undefined },
]);
const RESELECTED = { "spec.selector.matchLabels.app": "other", "spec.template.metadata.labels.app": "other" };
const METADATA = at("metadata", [
  { name: "My_App" },
  { labels: { a: "b c" } },
  { labels: { "a b": "c" } },
  { labels: { a: "x".repeat(64) } },
  { labels: { "a/b/c": "d" } },
  { annotations: { "a b": "c" } },
  { finalizers: ["cleanup"] },
]);

/** For each kind: a valid body, the mistakes of a create, and those of an update. */
export const MISTAKES = {
  Pod: [
    { spec: pod() },
    at("spec", POD),
    [
      { "spec.containers.0.env": [{ name: "A", value: "b" }] },
      { "spec.containers.1": { name: "logs", image: "redis" } },
    ],
  ],
  Deployment: [
    { spec: workload },
    [
      ...METADATA,
      ...WORKLOAD,
      ...at("spec.template.spec", POD.slice(0, 8)),
      ...at("spec", [
        { replicas: -1 },
        { revisionHistoryLimit: -1 },
        { progressDeadlineSeconds: 0 },
        { strategy: { type: "Recreate", rollingUpdate: { maxSurge: 1 } } },
        { strategy: { rollingUpdate: { maxSurge: 0, maxUnavailable: 0 } } },
      ]),
    ],
    [RESELECTED, { "spec.replicas": -1 }],
  ],
  StatefulSet: [
    { spec: { ...workload, serviceName: "web" } },
    [...WORKLOAD, { "spec.replicas": -1 }, { "spec.podManagementPolicy": "x" }],
    [RESELECTED, { "spec.serviceName": "other" }],
  ],
  DaemonSet: [{ spec: workload }, WORKLOAD, [RESELECTED]],
  ReplicaSet: [{ spec: workload }, WORKLOAD, [RESELECTED]],
  Job: [
    { spec: job },
    at("spec", [
      { "template.spec.restartPolicy": undefined },
      { parallelism: -1 },
      { backoffLimit: -1 },
      { completionMode: "x" },
    ]),
    [{ "spec.completionMode": "Indexed", "spec.completions": 1 }],
  ],
  CronJob: [
    { spec: { schedule: "@daily", jobTemplate: { spec: job } } },
    at("spec", [
      { schedule: undefined },
      { schedule: "* * *" },
      { concurrencyPolicy: "x" },
      { successfulJobsHistoryLimit: -1 },
      { "jobTemplate.spec.template.spec.restartPolicy": undefined },
    ]),
    [],
  ],
  Service: [
    { spec: { ports: [{ port: 80 }] } },
    [
      { "metadata.name": "My_App" },
      { "metadata.name": "1a" },
      ...at("spec", [
        { ports: [] },
        { "ports.0.port": 70000 },
        { "ports.0.port": undefined },
        { "ports.0.targetPort": 70000 },
        { "ports.0.protocol": "tcp" },
        { "ports.0.name": "HTTP" },
        { "ports.1": { port: 81 } },
        {
          ports: [
            { name: "a", port: 80 },
            { name: "a", port: 81 },
          ],
        },
        {
          ports: [
            { name: "a", port: 80 },
            { name: "b", port: 80 },
          ],
        },
        { "ports.0.nodePort": 30001 },
        { type: "x" },
        { type: "ExternalName" },
        { sessionAffinity: "x" },
        { selector: { a: "b c" } },
      ]),
    ],
    [{ "spec.clusterIP": "None" }],
  ],
  ConfigMap: [
    { immutable: true, data: { a: "b" } },
    [...METADATA, { data: { "a b": "c" } }],
    [{ "data.a": "c" }, { immutable: false }],
  ],
  Secret: [{ data: { a: "eA==" } }, [{ data: { "a b": "eA==" } }, { type: "kubernetes.io/tls" }], [{ type: "other" }]],
  Ingress: [
    { spec: { rules: [{ host: "a.example", http: { paths: [{ path: "/", pathType: "Prefix", backend }] } }] } },
    [
      { "spec.rules.0.host": "A_" },
      ...at("spec.rules.0.http.paths.0", [
        { pathType: undefined },
        { pathType: "x" },
        { path: "a" },
        { "backend.service.port": undefined },
      ]),
    ],
    [],
  ],
  PersistentVolumeClaim: [
    { spec: { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "1Gi" } } } },
    at("spec", [{ accessModes: undefined }, { accessModes: ["x"] }, { resources: undefined }, { volumeMode: "x" }]),
    [
      { "spec.storageClassName": "fast", "spec.accessModes": ["ReadWriteMany"] },
      { "spec.resources.requests.storage": "2Gi" },
    ],
  ],
  Role: [
    { rules: [{ apiGroups: [""], resources: ["pods"], verbs: ["get"] }] },
    at("rules.0", [{ verbs: undefined }, { apiGroups: undefined }, { resources: undefined }]),
    [],
  ],
  ServiceAccount: [{}, [{ "metadata.name": "My_App" }], []],
  Lease: [{ spec: {} }, at("spec", [{ leaseDurationSeconds: 0 }, { leaseTransitions: -1 }]), []],
  PodDisruptionBudget: [
    { spec: { minAvailable: 1 } },
    at("spec", [{ minAvailable: -1 }, { minAvailable: "200%" }]),
    [],
  ],
};

/** For each mistake, the object to create and, where it is one of an update, the object to replace that with. */
export function mistakesOf(kind, apiVersion) {
  const [body, ofCreate, ofUpdate] = MISTAKES[kind];
  const valid = { apiVersion, kind, metadata: { name: "web" }, ...body };
  return [
    ...ofCreate.map((changes) => [changed(valid, changes)]),
    ...[...ofUpdate, { "metadata.labels": { "a b": "c" } }].map((changes) => [valid, changed(valid, changes)]),
  ];
}
