const metadata = { name: "web" };

const container = {
  name: "web",
  image: "nginx",
  imagePullPolicy: "Always",
  env: [{ name: "A", value: "1" }, { name: "A" }],
  ports: [{ containerPort: 80, protocol: "TCP" }, { containerPort: 80 }],
  resources: { limits: { cpu: "500m" } },
  livenessProbe: { httpGet: { port: 80, httpHeaders: [{ name: "A", value: "b" }] } },
};

export const BUILTIN_SAMPLES = [
  {
    apiVersion: "apps/v1",
    kind: "Deployment",
    metadata,
    spec: {
      replicas: 1,
      selector: { matchLabels: { app: "web" } },
      template: {
        metadata: { name: "Any Name", labels: { app: "web" }, creationTimestamp: null },
        spec: { containers: [container] },
      },
    },
    status: { replicas: 1, conditions: [{ lastUpdateTime: "2024-05-01T10:00:00Z" }] },
  },
  { apiVersion: "v1", kind: "Secret", metadata, data: { a: "YQ==", b: "", c: "YW\nJj" }, stringData: { d: "e" } },
  {
    apiVersion: "v1",
    kind: "Service",
    metadata,
    spec: { type: "ClusterIP", ports: [{ port: 80, targetPort: "http" }] },
  },
  {
    apiVersion: "v1",
    kind: "LimitRange",
    metadata,
    spec: { limits: [{ type: "Container", max: { memory: "1Gi" } }] },
  },
  {
    apiVersion: "rbac.authorization.k8s.io/v1",
    kind: "ClusterRoleBinding",
    metadata: { name: "system:Web" },
    roleRef: { apiGroup: "rbac.authorization.k8s.io", kind: "ClusterRole", name: "view" },
    subjects: [{ kind: "User", name: "a" }],
  },
  { apiVersion: "authentication.k8s.io/v1", kind: "TokenReview", spec: { token: "a" } },
];

const REPLACEMENTS = [undefined, null, "", 0, 1.5, 2 ** 31, true, "a", [], {}, { unheardOf: 1 }];
const QUANTITIES = [
  "1",
  " 1 ",
  "+.5",
  "1.",
  ".",
  "-",
  "Mi",
  "1K",
  "1k",
  "1mi",
  "1e3",
  "1E",
  "1e",
  "e3",
  "1e1.5",
  "1 Gi",
  "1Gb",
  "1n",
];

/** Copies of an object, each with one node removed or replaced. */
export function* variantsOf(value, path = "") {
  for (const [key, child] of Object.entries(value)) {
    if (path === "" && (key === "apiVersion" || key === "kind")) continue;
    const field = `${path}/${key}`;
    const having = (replacement) =>
      Object.assign(Array.isArray(value) ? [...value] : { ...value }, { [key]: replacement });
    for (const replacement of key === "memory" ? [...REPLACEMENTS, ...QUANTITIES] : REPLACEMENTS) {
      yield [`${field} = ${JSON.stringify(replacement)}`, having(replacement)];
    }
    if (typeof child !== "object" || child === null) continue;
    for (const [edit, variant] of variantsOf(child, field)) yield [edit, having(variant)];
  }
}
