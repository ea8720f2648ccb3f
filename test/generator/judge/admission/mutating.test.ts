import { expect, test } from "@jest/globals";
import { named } from "../../../support/manifests.js";
import { admit, mutating, rule, validating, web } from "./support.js";

const LABEL = "Object{metadata: Object.metadata{labels: {'team': 'clay'}}}";
const SIDECAR = `Object{spec: Object.spec{template: Object.spec.template{spec: Object.spec.template.spec{
  containers: [Object.spec.template.spec.containers{name: 'proxy', image: 'proxy'}]}}}}`;

test.each([
  [LABEL, "object.metadata.labels.team == 'clay'"],
  [SIDECAR, "object.spec.template.spec.containers.map(c, c.imagePullPolicy) == ['IfNotPresent', 'Always']"],
  ["[JSONPatch{op: 'replace', path: '/spec/replicas', value: object.spec.replicas + 1}]", "object.spec.replicas == 2"],
  [
    "[JSONPatch{op: 'add', path: '/spec/template/metadata/labels/' + jsonpatch.escapeKey('a.io/b'), value: 'c'}]",
    "'a.io/b' in object.spec.template.metadata.labels",
  ],
])("validating policies see what %s did", async (patch, expression) => {
  expect((await admit([web(), validating(expression)])).valid).toBe(false);
  expect((await admit([web(), validating(expression), mutating(patch)])).findings).toEqual([]);
});

test("a mutation comes before validation, so it can mend an object or break it", async () => {
  const replicas = (count) => mutating(`[JSONPatch{op: 'add', path: '/spec/replicas', value: ${count}}]`);
  expect((await admit([web({}, {}, { replicas: -1 }), replicas(1)])).findings).toEqual([]);
  expect(await admit([web(), replicas(-1)])).toMatchObject({
    findings: ["error Invalid spec.replicas"],
    messages: expect.stringContaining("after MutatingAdmissionPolicy change"),
  });
});

test.each([
  ["[JSONPatch{op: 'remove', path: '/spec/absent'}]", "Fail", false],
  ["[JSONPatch{op: 'remove', path: '/spec/absent'}]", "Ignore", true],
  ["[JSONPatch{op: 'test', path: '/spec/replicas', value: 9}, JSONPatch{op: 'remove', path: '/spec'}]", "Fail", true],
  ["Object{spec: Object.spec{selector: Object.spec.selector{matchLabels: {'a': 'b'}}}}", "Fail", false],
  ["Object{spec: Object.spec{replicas: null}}", "Fail", false],
  [SIDECAR.replace(/\[.*\]/, "[{'name': 'proxy', 'image': 'proxy'}]"), "Fail", false],
])("%s with the failurePolicy %s", async (patch, failurePolicy, valid) => {
  expect((await admit([web(), mutating(patch, { failurePolicy })])).valid).toBe(valid);
});

test.each([
  ["Never", 2],
  ["IfNeeded", 3],
])("the reinvocationPolicy %s", async (reinvocationPolicy, replicas) => {
  const policy = mutating("Object{spec: Object.spec{replicas: object.spec.replicas + 1}}", { reinvocationPolicy });
  expect((await admit([web(), policy, validating(`object.spec.replicas == ${replicas}`)])).findings).toEqual([]);
});

test("a refusal that hangs on whether a mutation applies is unchecked, and any other stands", async () => {
  const policy = mutating(LABEL, { matchConditions: [{ name: "a", expression: "request.userInfo.username != 'ci'" }] });
  expect((await admit([web(), policy, validating("has(object.metadata.labels)")])).findings).toEqual([
    "warning Unchecked",
  ]);
  expect((await admit([web(), policy, validating("false")])).findings).toEqual(["error PolicyDenied"]);
});

test("1.36, the default, serves the policy and its binding as v1", async () => {
  const policy = mutating("Object{}");
  expect(await admit([policy])).toMatchObject({ valid: true, findings: [] });
  expect(await admit([policy], { kubernetesVersion: "1.35" })).toMatchObject({ valid: false });
});

test("nothing can be applied to an object that repeats an item", async () => {
  const { messages } = await admit([web({ env: [{ name: "A" }, { name: "A" }] }), mutating(LABEL)]);
  expect(messages).toMatch(/denies it: a mutation fails: .*env\[1\] repeats/);
});

test("a DaemonSet always has annotations to add to", async () => {
  const policy = mutating('[JSONPatch{op: "add", path: "/metadata/annotations/a", value: "b"}]', {
    matchConstraints: { resourceRules: [rule()] },
  });
  expect((await admit([{ ...web(), kind: "DaemonSet" }, policy])).findings).toEqual([]);
  expect((await admit([web(), policy])).findings).toEqual(["error PolicyDenied"]);
});

test("1.34's v1beta1 counts, with a warning that it must be switched on", async () => {
  const policy = mutating(LABEL).map((object) => ({ ...object, apiVersion: `${object.apiVersion}beta1` }));
  const options = { kubernetesVersion: "1.34" };
  expect((await admit([web(), policy, validating("has(object.metadata.labels)")], options)).findings).toEqual([]);
  expect(await admit([policy], options)).toMatchObject({
    valid: true,
    messages: expect.stringContaining("switched on"),
  });
});

test("the cluster's plugins go over a Pod again after a patch", async () => {
  const pod = named("v1", "Pod", "a", { spec: { ...web().spec.template.spec, automountServiceAccountToken: true } });
  const onPods = { matchConstraints: { resourceRules: [rule("pods")] } };
  const patch = `[JSONPatch{op: 'remove', path: '/spec/tolerations'},
    JSONPatch{op: 'add', path: '/spec/containers/-', value: {'name': 'proxy', 'image': 'proxy'}}]`;
  const expected = `size(object.spec.tolerations) == 2 && size(object.spec.volumes) == 1 &&
    object.spec.containers.map(c, size(c.volumeMounts)) == [1, 1]`;
  expect((await admit([pod, mutating(patch, onPods), validating(expected, onPods)])).findings).toEqual([]);
});
