import { describe, expect, test } from "@jest/globals";
import { check, deployment, flux, named } from "../../support/manifests.js";
import { crdOf } from "../../support/tables.js";

const service = (spec = {}) =>
  named("v1", "Service", "web", {
    spec: { selector: { app: "web" }, ports: [{ name: "http", port: 80, targetPort: "http" }], ...spec },
  });
const web = (container, pod) => deployment({ ports: [{ name: "http", containerPort: 8080 }], ...container }, pod);
const key = (configMapKeyRef) => web({ env: [{ name: "A", valueFrom: { configMapKeyRef } }] });
const ingress = (backend) =>
  named("networking.k8s.io/v1", "Ingress", "i", {
    spec: { rules: [{ http: { paths: [{ path: "/", pathType: "Prefix", backend: { service: backend } }] } }] },
  });
const route = (backend) =>
  named("gateway.networking.k8s.io/v1", "HTTPRoute", "r", { spec: { rules: [{ backendRefs: [backend] }] } });
const scaler = (name) =>
  named("autoscaling/v2", "HorizontalPodAutoscaler", "h", {
    spec: { maxReplicas: 2, scaleTargetRef: { apiVersion: "apps/v1", kind: "Deployment", name } },
  });
const binding = (kind, name) =>
  named("rbac.authorization.k8s.io/v1", "RoleBinding", "b", {
    roleRef: { apiGroup: "rbac.authorization.k8s.io", kind, name },
  });
const release = (spec) => named("helm.toolkit.fluxcd.io/v2", "HelmRelease", "shop", { spec });
const claim = (claimName) => web({}, { volumes: [{ name: "v", persistentVolumeClaim: { claimName } }] });
const job = named("batch/v1", "Job", "train", {
  spec: { template: { spec: { restartPolicy: "Never", containers: [{ name: "a", image: "a" }] } } },
});
const statefulSet = named("apps/v1", "StatefulSet", "db", {
  spec: {
    ...deployment().spec,
    replicas: 2,
    volumeClaimTemplates: [
      {
        metadata: { name: "data" },
        spec: { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "1Gi" } } },
      },
    ],
  },
});
const OTHERS = [
  named("v1", "ConfigMap", "settings", { data: { color: "red" } }),
  named("v1", "ServiceAccount", "robot"),
  named("source.toolkit.fluxcd.io/v1", "OCIRepository", "charts"),
];

const references = (...objects) => {
  const kinds = objects.map(({ kind }) => kind);
  const rest = [web(), service(), ...OTHERS].filter(({ kind }) => !kinds.includes(kind));
  return check(
    { "a.yaml": objects, "rest.yaml": rest },
    { checkReferences: true, var: { APP: null }, inputs: ["a.yaml", "rest.yaml"] },
  );
};

test.each(
  [
    [key({ name: "settings", key: "color" })],
    [key({ name: "gone", key: "a", optional: true })],
    [key({ name: "${APP}", key: "a" })],
    [web({}, { serviceAccountName: "robot" })],
    [web({}, { serviceAccountName: "default" })],
    [ingress({ name: "web", port: { name: "http" } })],
    [route({ name: "web", port: 80 })],
    [scaler("web")],
    [service({ selector: { "job-name": "train" }, ports: [{ port: 80 }] }), job],
    [service({ selector: { app: "web", "pod-template-hash": "5d8f" } })],
    [claim("data-db-1"), statefulSet],
    [binding("ClusterRole", "view")],
    [release({ chartRef: { kind: "OCIRepository", name: "charts" } })],
    [
      web({ envFrom: [{ secretRef: { name: "tls" } }] }),
      named("cert-manager.io/v1", "Certificate", "c", { spec: { secretName: "tls" } }),
    ],
    [route({ name: "shop-api", port: 80 }), release({})],
  ].map((objects) => [objects]),
)("a reference that holds draws nothing (%#)", async (objects) => {
  expect(await references(...objects)).toMatchObject({ issues: [], warnings: [] });
});

test.each([
  [key({ name: "setings", key: "color" }), "name: setings", 'did you mean "settings"'],
  [key({ name: "settings", key: "colour" }), "key: colour", 'has no key "colour"; did you mean "color"'],
  [
    web({}, { volumes: [{ name: "v", configMap: { name: "settings", items: [{ key: "size", path: "a" }] } }] }),
    "- key: size",
    "has no key",
  ],
  [web({}, { serviceAccountName: "human" }), "serviceAccountName: human", "no ServiceAccount"],
  [claim("data"), "claimName: data", "no PersistentVolumeClaim"],
  [service({ selector: { app: "wbe" } }), "selector:", "selects no pods"],
  [service({ ports: [{ port: 80, targetPort: "https" }] }), "targetPort: https", "only 8080, http"],
  [ingress({ name: "api", port: { number: 80 } }), "name: api", "no Service"],
  [ingress({ name: "web", port: { number: 8080 } }), "number: 8080", "has no port 8080"],
  [route({ name: "web", port: 81 }), "port: 81", "has no port 81"],
  [scaler("api"), "name: api", "no Deployment"],
  [binding("Role", "reader"), "name: reader", "no Role"],
  [flux("apps", "./a", { dependsOn: [{ name: "infra" }] }), "- name: infra", "no Kustomization"],
  [
    release({ chart: { spec: { sourceRef: { kind: "HelmRepository", name: "charts" } } } }),
    "name: charts",
    "no HelmRepository",
  ],
])("a dangling reference is an issue (%#)", async (object, line, message) => {
  const { issues, messages } = await references(object);
  expect(issues).toEqual([`a.yaml | ${line} | MissingReference`]);
  expect(messages).toContain(message);
});

test.each(
  [
    [web({ envFrom: [{ secretRef: { name: "token" } }] })],
    [web({}, { imagePullSecrets: [{ name: "registry" }] })],
    [binding("ClusterRole", "operator")],
    [service({ ports: [{ port: 80, targetPort: 9090 }] })],
    [route({ name: "receiver", port: 80 }), release({})],
  ].map((objects) => [objects]),
)("what is often made elsewhere is a warning (%#)", async (objects) => {
  expect(await references(...objects)).toMatchObject({
    issues: [],
    warnings: [expect.stringContaining("MissingReference")],
  });
});

describe("a Composition's base", () => {
  const spec = {
    type: "object",
    required: ["region"],
    properties: { region: { type: "string" }, size: { type: "integer" } },
  };
  const patch = { fromFieldPath: "spec.location", toFieldPath: "spec.region" };
  const resource = (spec, patches = [patch], kind = "Widget") => ({
    base: { apiVersion: "example.com/v1", kind, spec },
    patches,
  });
  const judge = (spec_, options) =>
    check(
      {
        "crd.yaml": crdOf({ properties: { spec } }),
        "in.yaml": named("apiextensions.crossplane.io/v1", "Composition", "c", { spec: spec_ }),
      },
      { inputs: ["in.yaml"], schema: ["crd.yaml"], ...options },
    );

  test("may lack what a patch or a patch set writes", async () => {
    const resources = [resource({}), resource({}, [{ type: "PatchSet", patchSetName: "all" }])];
    expect(await judge({ patchSets: [{ name: "all", patches: [patch] }], resources })).toMatchObject({
      issues: [],
      warnings: [],
      skipped: ["Composition"],
    });
  });

  test("is judged in either mode, and what nothing writes is a warning", async () => {
    const resources = [resource({ sise: 1 }), resource({ size: 1 }, [])];
    for (const mode of [{ resources }, { pipeline: [{ input: { resources } }] }]) {
      expect(await judge(mode)).toMatchObject({
        issues: ["in.yaml | sise: 1 | UnknownField"],
        warnings: ["in.yaml | spec: | Required"],
      });
    }
  });

  test("of a kind with no schema is unchecked", async () => {
    expect((await judge({ resources: [resource({}, [], "Gadget")] })).unchecked).toEqual([
      "object in a Composition whose kind is skipped",
    ]);
  });
});
