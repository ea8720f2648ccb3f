// One case for each sort of check. The apiserver suite compares every field with a real server.
import { describe, expect, test } from "@jest/globals";
import { changed, examplesOf, judgeOf } from "../../support/builtin.js";

const EXAMPLES = examplesOf("builtin").filter(({ kind }) => kind !== "ClusterCIDR");
const judge = judgeOf();
const fields = (problems) => problems.map(({ field }) => field);

function example(id) {
  const [kind, name] = id.split(" ");
  return EXAMPLES.find((object) => object.kind === kind && (!name || object.metadata.name === name));
}

const POD = "spec.template.spec";
const MAIN = `${POD}.containers.0`;
const MAIN_FIELD = `${POD}.containers[0]`;

test("every example is valid, draws no warning, and comes back without the server's defaults", () => {
  for (const object of EXAMPLES.filter(({ kind }) => kind !== "CertificateSigningRequest")) {
    const { issues, warnings, value } = judge(object);
    expect([object.kind, issues, warnings.filter(({ reason }) => reason !== "Deprecated")]).toEqual([
      object.kind,
      [],
      [],
    ]);
    expect(value.spec?.template?.spec.dnsPolicy).toBeUndefined();
  }
});

test.each([
  ["Deployment", { "spec.template.metadata.labels.app": "other" }, ["spec.template.metadata.labels"]],
  ["Deployment", { spec: undefined }, ["spec.selector", "spec.template.metadata.labels", `${POD}.containers`]],
  ["Deployment", { [POD]: undefined }, [`${POD}.containers`]],
  ["Deployment", { [`${POD}.volumes`]: undefined }, [`${MAIN_FIELD}.volumeMounts[0].name`]],
  ["Deployment", { [`${MAIN}.resources.requests.cpu`]: "0.3" }, [`${MAIN_FIELD}.resources.requests`]],
  ["Deployment", { [`${MAIN}.resources.requests.cpu`]: 0.2 }, []],
  ["Deployment", { [`${MAIN}.ports.0.name`]: "much-too-long-a-name" }, [`${MAIN_FIELD}.ports[0].name`]],
  ["Deployment", { [`${MAIN}.livenessProbe`]: {} }, [`${MAIN_FIELD}.livenessProbe`]],
  [
    "Deployment",
    { "spec.strategy.rollingUpdate.maxUnavailable": "0%" },
    ["spec.strategy.rollingUpdate.maxUnavailable"],
  ],
  ["Deployment", { "spec.replicas": "2" }, ["spec.replicas"]],
  ["Job import", { [`${POD}.restartPolicy`]: undefined }, [`${POD}.restartPolicy`]],
  ["Job import", { [`${POD}.restartPolicy`]: "Always" }, [`${POD}.restartPolicy`]],
  ["CronJob", { [`spec.jobTemplate.${POD}.restartPolicy`]: undefined }, [`spec.jobTemplate.${POD}.restartPolicy`]],
  ["Lease", { "spec.renewTime": "2024-05-01T10:00:00.000Z" }, ["spec.renewTime"]],
  ["Lease", { "spec.acquireTime": "2024-05-01T10:00:00.123456+02:00" }, []],
  ["CronJob", { "metadata.name": "a".repeat(52) }, []],
  ["CronJob", { "metadata.name": "a".repeat(53) }, ["metadata.name"]],
  ["CronJob", { "spec.schedule": "0 24 * * *" }, ["spec.schedule"]],
  ["CronJob", { "spec.schedule": "0 0 * * * *" }, ["spec.schedule"]],
  ["CronJob", { "spec.schedule": "@every 1h30m" }, []],
  ["CronJob", { "spec.timeZone": "europe/paris" }, ["spec.timeZone"]],
  ["ConfigMap frozen", { data: { a: "q".repeat(2 ** 20) } }, []],
  ["ConfigMap frozen", { data: { a: "q".repeat(2 ** 20 + 1) } }, ["data"]],
  ["ConfigMap", { "metadata.name": "under_score" }, ["metadata.name"]],
  ["Namespace", { "metadata.name": "Shop" }, ["metadata.name"]],
  ["Service shop", { "metadata.name": "a.b" }, ["metadata.name"]],
  ["Service shop", { "spec.ports.1.name": undefined }, ["spec.ports[1].name"]],
  ["RoleBinding", { "metadata.generateName": ".." }, ["metadata.generateName"]],
  ["RoleBinding", { "roleRef.name": undefined }, ["roleRef.name"]],
  ["Secret tls", { data: { "tls.crt": "YWJj" } }, ["data.tls.key"]],
  ["Ingress", { "spec.rules.0.http.paths.0.path": "shop" }, ["spec.rules[0].http.paths[0].path"]],
  [
    "NetworkPolicy",
    { "spec.egress.0.to.0.ipBlock.except": ["11.0.0.0/16"] },
    ["spec.egress[0].to[0].ipBlock.except[0]"],
  ],
  [
    "ValidatingAdmissionPolicy",
    { "spec.validations.0.expression": "objekt.a == 1" },
    ["spec.validations[0].expression"],
  ],
])("%s with %#", (id, changes, expected) => {
  expect(fields(judge(changed(example(id), changes)).issues)).toEqual(expected);
});

describe("an update", () => {
  test.each([
    ["Deployment", { "spec.replicas": 9, [`${MAIN}.image`]: "shop:2" }, []],
    [
      "Deployment",
      { "spec.selector.matchLabels": { a: "b" }, "spec.template.metadata.labels.a": "b" },
      ["spec.selector"],
    ],
    ["Job import", { [`${MAIN}.image`]: "import:2" }, ["spec.template"]],
    ["Job import", { [`${POD}.dnsPolicy`]: "ClusterFirst", [`${MAIN}.stdin`]: false }, []],
    ["Job import", { [`${POD}.overhead`]: { cpu: 0 } }, ["spec.template"]],
    ["StatefulSet", { "spec.serviceName": "other" }, ["spec"]],
    ["StatefulSet", { "spec.volumeClaimTemplates.0.spec.resources.requests.storage": "1024Mi" }, []],
    ["StatefulSet", { "spec.volumeClaimTemplates.0.status": { phase: "Pending" } }, []],
    ["StatefulSet", { "spec.volumeClaimTemplates.0.status": { phase: "Bound" } }, ["spec"]],
    ["StatefulSet", { "metadata.generateName": "A:b" }, []],
    ["Job import", { "metadata.generateName": "A:b" }, ["metadata.generateName"]],
    ["PersistentVolumeClaim", { "spec.resources.requests.storage": "2Gi" }, []],
    ["PersistentVolumeClaim", { "spec.resources.requests.storage": "1Mi" }, ["spec.resources.requests.storage"]],
    ["ConfigMap frozen", { "data.a": "c" }, ["data"]],
    ["Secret shop", { stringData: undefined, "data.note": "dGV4dA==" }, []],
    ["RoleBinding", { "roleRef.name": "writer" }, ["roleRef"]],
  ])("of %s by %j", (id, changes, expected) => {
    expect(fields(judge(changed(example(id), changes), example(id)).issues)).toEqual(expected);
  });

  test("by a manifest keeps what the cluster filled in, and by an edited copy does not", () => {
    const claim = example("PersistentVolumeClaim");
    const stored = changed(claim, { "metadata.uid": "1", "metadata.resourceVersion": "1", "spec.volumeName": "disk" });
    expect(judge(claim, stored).issues).toEqual([]);
    expect(fields(judge(changed(stored, { "spec.volumeName": undefined }), stored).issues)).toEqual(["spec"]);
  });
});

test("the release decides where releases differ", () => {
  const digit = changed(example("Deployment"), { [`${MAIN}.env`]: [{ name: "1ST" }] });
  expect(["1.31", "1.32"].map((release) => judgeOf({ release })(digit).valid)).toEqual([false, true]);

  const sleeping = changed(example("Deployment"), { [`${MAIN}.lifecycle`]: { preStop: { sleep: { seconds: 5 } } } });
  expect(["1.29", "1.30"].map((release) => judgeOf({ release })(sleeping).valid)).toEqual([false, true]);

  const [stored, shorter] = [10, 2].map((limit) =>
    changed(example("StatefulSet"), { "spec.revisionHistoryLimit": limit }),
  );
  expect(["1.32", "1.33"].map((release) => judgeOf({ release })(shorter, stored).valid)).toEqual([false, true]);

  const rules = [{ action: "Ignore", onPodConditions: [{ type: "DisruptionTarget" }] }];
  const tolerant = changed(example("CronJob"), {
    "spec.jobTemplate.spec.podFailurePolicy": { rules },
    [`spec.jobTemplate.${POD}.restartPolicy`]: "Never",
  });
  expect(["1.33", "1.34"].map((release) => judgeOf({ release })(tolerant).valid)).toEqual([false, true]);

  const unnamed = changed(example("StatefulSet"), { [`${MAIN}.image`]: undefined });
  expect(judgeOf({ release: "1.33" })(unnamed)).toMatchObject({
    valid: true,
    warnings: [{ field: `${MAIN_FIELD}.image` }],
  });
  expect(judge(unnamed).valid).toBe(false);
});

test("what is not checked is said: a field behind a feature gate, and a kind with no checks", () => {
  const gated = changed(example("Deployment"), { [`${POD}.hostnameOverride`]: "NOT A NAME" });
  expect(judge(gated)).toMatchObject({
    valid: true,
    warnings: [{ field: `${POD}.hostnameOverride`, reason: "Unchecked" }],
  });
  const event = { apiVersion: "v1", kind: "Event", metadata: { name: "a" }, involvedObject: {} };
  expect(judge(event)).toMatchObject({ valid: true, warnings: [{ field: "", reason: "Unchecked" }] });
});

test("a Secret's values stay out of messages", () => {
  const { issues } = judge(changed(example("Secret registry"), { stringData: { ".dockerconfigjson": "hunter2" } }));
  expect(issues).toHaveLength(1);
  expect(JSON.stringify(issues)).not.toContain("hunter2");
});
