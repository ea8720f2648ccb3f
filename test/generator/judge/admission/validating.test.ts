import { expect, test } from "@jest/globals";
import { changed } from "../../../support/builtin.js";
import { asFiles, named } from "../../../support/manifests.js";
import { crdGen, scratch } from "../../../support/project.js";
import { crdOf } from "../../../support/tables.js";
import { admit, namespace, rule, validating, web } from "./support.js";

const DENIED = ["error PolicyDenied"];
const UNCHECKED = ["warning Unchecked"];
const CONTAINER = "object.spec.template.spec.containers[0]";
const on = (resource, rest) => ({ matchConstraints: { resourceRules: [rule(resource, rest)] } });

test.each([
  ["object.spec.replicas == 1 && object.spec.strategy.rollingUpdate.maxSurge == '25%'", []],
  [`${CONTAINER}.resources.limits.cpu == '500m' && ${CONTAINER}.imagePullPolicy == 'IfNotPresent'`, []],
  ["has(object.spec.template.spec.hostNetwork)", DENIED],
  ["object.spec.absent == 1", DENIED],
  ["oldObject == null && request.operation == 'CREATE' && request.namespace == 'shop'", []],
  ["request.userInfo.username == 'admin'", UNCHECKED],
  ["authorizer.group('').resource('pods').check('create').allowed()", UNCHECKED],
  ["request.userInfo.username == 'admin' || object.spec.replicas == 1", []],
  ["request.userInfo.username == 'admin' && object.spec.replicas == 2", DENIED],
  ["namespaceObject.metadata.name == 'shop'", []],
  ["namespaceObject.metadata.labels.team == 'a'", UNCHECKED],
  ["lists.range(2000).all(a, lists.range(2000).all(b, a + b >= 0))", DENIED],
])("%s", async (expression, expected) => {
  const { findings, unchecked } = await admit([
    web({ resources: { limits: { cpu: 0.5 } } }, { hostNetwork: false }),
    validating(expression),
  ]);
  expect(findings).toEqual(expected);
  expect(unchecked).toEqual(expected === UNCHECKED ? ["admission policy"] : []);
});

test.each([
  ["Warn", {}, { validationActions: ["Warn"] }, ["warning PolicyDenied"]],
  ["Audit", {}, { validationActions: ["Audit"] }, []],
  ["another resource", on("pods"), {}, []],
  ["updates only", on("deployments", { operations: ["UPDATE"] }), {}, []],
  ["an object selector", {}, { matchResources: { objectSelector: { matchLabels: { a: "b" } } } }, []],
  ["a false condition", { matchConditions: [{ name: "a", expression: "false" }] }, {}, []],
  [
    "a condition on the user",
    { matchConditions: [{ name: "a", expression: "request.userInfo.uid != ''" }] },
    {},
    UNCHECKED,
  ],
  [
    "the namespace's name",
    {},
    { matchResources: { namespaceSelector: { matchLabels: { "kubernetes.io/metadata.name": "shop" } } } },
    DENIED,
  ],
  [
    "a label of an unseen Namespace",
    {},
    { matchResources: { namespaceSelector: { matchLabels: { a: "b" } } } },
    UNCHECKED,
  ],
])("a policy that always fails, with %s", async (_, spec, binding, expected) => {
  expect((await admit([web(), validating("false", spec, binding)])).findings).toEqual(expected);
});

test("failurePolicy Ignore forgives an error, and not a refusal", async () => {
  const judged = async (expression) =>
    (await admit([web(), validating(expression, { failurePolicy: "Ignore" })])).findings;
  expect([await judged("object.absent == 1"), await judged("false")]).toEqual([[], DENIED]);
});

test("variables, the Namespace and parameters reach the message", async () => {
  const limits = changed(named("v1", "ConfigMap", "limits", { data: { most: "2" } }), { "metadata.namespace": "shop" });
  const policy = validating(
    "",
    {
      paramKind: { apiVersion: "v1", kind: "ConfigMap" },
      variables: [{ name: "most", expression: "int(params.data.most)" }],
      validations: [
        {
          expression: "object.spec.replicas <= variables.most",
          messageExpression: "namespaceObject.metadata.labels.team + ' may have ' + string(variables.most)",
        },
      ],
    },
    { paramRef: { name: "limits", parameterNotFoundAction: "Deny" } },
  );
  const objects = [web({}, {}, { replicas: 3 }), policy, namespace({ team: "clay" })];
  expect((await admit([...objects, limits])).messages).toBe(
    "ValidatingAdmissionPolicy check (binding check) denies it: clay may have 2",
  );
  expect((await admit(objects)).messages).toMatch(
    /denies it: its parameter, ConfigMap limits, is not among the manifests.*--policy/,
  );
});

test("an update has the stored object, with its defaults", async () => {
  const policy = validating("oldObject == null || object.spec.replicas >= oldObject.spec.replicas");
  const judged = async (replicas) => (await admit([web({}, {}, { replicas }), policy], { old: [web()] })).findings;
  expect([await judged(0), await judged(2)]).toEqual([DENIED, []]);
});

test("a value that is filled in later is unchecked, and so is what follows from it", async () => {
  const judged = async (expression) =>
    (await admit([web({ image: "web:${TAG}" }), validating(expression)], { var: { TAG: null } })).findings;
  expect(await judged(`${CONTAINER}.image.endsWith(':1')`)).toEqual(UNCHECKED);
  expect(await judged(`${CONTAINER}.imagePullPolicy == 'Always'`)).toEqual(UNCHECKED);
  expect(await judged(`${CONTAINER}.name == 'other'`)).toEqual(DENIED);
});

test("a custom resource has its schema's defaults and no status, in the version that the policy names", async () => {
  const crd = crdOf(
    { properties: { size: { type: "integer", default: 3 }, status: { type: "object" } } },
    { subresources: { status: {} } },
  );
  crd.spec.versions.push({ ...crd.spec.versions[0], name: "v2", storage: false });
  const widget = named("example.com/v1", "Widget", "a", { status: {} });
  const judged = async (expression) =>
    (await admit([widget, crd, validating(expression, on("widgets", { apiVersions: ["v2"] }))])).findings;
  expect(await judged("object.size == 3 && !has(object.status) && object.apiVersion == 'example.com/v2'")).toEqual([]);
  expect(await judged("object.size == 4")).toEqual(DENIED);
});

test("a Pod has what every cluster's plugins add, and its token is in doubt", async () => {
  const pod = named("v1", "Pod", "a", { spec: web().spec.template.spec });
  const judged = async (expression) => (await admit([pod, validating(expression, on("pods"))])).findings;
  expect(await judged("object.spec.serviceAccountName == 'default' && size(object.spec.tolerations) == 2")).toEqual([]);
  expect(await judged("!has(object.spec.volumes)")).toEqual(UNCHECKED);
});

test("a new Node is not ready, and a new claim is protected and has no phase", async () => {
  const holds = async (object, expression) =>
    (await admit([object, validating(expression, { matchConstraints: { resourceRules: [rule()] } })])).findings;
  const spec = { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "1Gi" } } };
  const claim = named("v1", "PersistentVolumeClaim", "a", { spec });
  expect(await holds(named("v1", "Node", "a"), "object.spec.taints[0].key.endsWith('not-ready')")).toEqual([]);
  expect(await holds(claim, "size(object.metadata.finalizers) == 1 && !has(object.status.phase)")).toEqual([]);
});

test("no message shows a Secret, as the object or as a parameter", async () => {
  const secret = named("v1", "Secret", "keys", { stringData: { key: "hunter2" } });
  const leak = (name) => [
    { expression: "false", message: "no", messageExpression: `'is ' + ${name}.data.key` },
    { expression: `{'a': true}[${name}.data.key]` },
  ];
  const asObject = await admit([secret, validating("", { ...on("secrets"), validations: leak("object") })]);
  const spec = { paramKind: { apiVersion: "v1", kind: "Secret" }, validations: leak("params") };
  const asParam = await admit([
    web(),
    secret,
    validating("", spec, { paramRef: { name: "keys", namespace: "default", parameterNotFoundAction: "Deny" } }),
  ]);
  for (const { messages } of [asObject, asParam]) {
    expect(messages).toMatch(/check \(binding check\) denies it.*: no/);
    expect(messages).not.toMatch(/hunter2|aHVudGVy/);
  }
});

test("--policy and validate.policies give what lives elsewhere, and a fault there stops the run", () => {
  const files = {
    "app.yaml": web(),
    "policy.yaml": validating("false"),
    "broken.yaml": validating("1 +"),
    "empty.yaml": "",
  };
  const cwd = scratch(
    asFiles({
      ...files,
      "sub/crd-gen.yaml": "version: 1\nvalidate: { manifests: [../app.yaml], policies: [../policy.yaml] }",
    }),
  );
  const run = (...args) => crdGen(["validate", ...args], { cwd });
  expect(run("app.yaml").status).toBe(0);
  expect(run("app.yaml", "--policy", "policy.yaml")).toMatchObject({
    status: 1,
    stdout: expect.stringContaining("denies it"),
  });
  expect(run("--config", "sub/crd-gen.yaml").status).toBe(1);
  expect(run("app.yaml", "--policy", "broken.yaml")).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/broken.yaml:\d+.*not valid CEL/),
  });
  expect(run("app.yaml", "--policy", "empty.yaml").status).toBe(2);
});
