import { join } from "node:path";
import { afterEach, beforeEach, describe, expect, jest, test } from "@jest/globals";
import { validateManifests } from "../../../../generator/commands/validate/index.js";
import { toYaml } from "../../../../runtime/yaml/index.js";
import { ROOT, scratch } from "../../../support/project.js";
import { crdOf } from "../../../support/tables.js";

const text = { type: "string" };
const spec = {
  type: "object",
  properties: {
    size: { type: "integer" },
    color: { type: "string", enum: ["red", "green"] },
    zone: { ...text, "x-kubernetes-validations": [{ rule: "self == oldSelf", message: "is immutable" }] },
  },
};
const WIDGET_CRD = crdOf({ properties: { spec } });
const widget = (spec, metadata = {}) => ({
  apiVersion: "example.com/v1",
  kind: "Widget",
  metadata: { name: "w", ...metadata },
  spec,
});

async function validate(files, { inputs = ["in"], ...options } = {}) {
  const cwd = scratch({ "crds/widget.yaml": toYaml(WIDGET_CRD), ...files });
  return [...(await validateManifests(inputs, { schema: ["crds"], cwd, ...options }))];
}

const summarize = (findings) =>
  findings.map(({ line, column, field, reason }) => `${line}:${column} ${field} ${reason}`);
const issuesOf = (results) => results.map(({ issues }) => summarize(issues));

test("gives each issue its place, its line and a suggestion, in the order of the file", async () => {
  const [first, second] = await validate({ "in/a.yaml": toYaml(widget({}), widget({ color: "gren", sise: 1 })) });
  expect(first).toMatchObject({ kind: "Widget", name: "w", valid: true, issues: [] });
  expect(summarize(second.issues)).toEqual(["12:3 spec.color NotSupported", "13:3 spec.sise UnknownField"]);
  expect(second.issues.map(({ message }) => /did you mean "(\w+)"/.exec(message)[1])).toEqual(["green", "size"]);
  expect(second.issues[0].excerpt).toEqual({ text: "  color: gren", start: 2, end: 13 });
});

test("throws when none of the inputs can be opened", () =>
  expect(validate({}, { inputs: ["gone.yaml", "lost/*.yaml"] })).rejects.toThrow("gone.yaml: no such file or folder"));

test("cuts a long line down to the part around the issue", async () => {
  const [{ issues }] = await validate({ "in/a.json": JSON.stringify(widget({ zone: "z".repeat(5000), size: "1" })) });
  const { text, start, end } = issues[0].excerpt;
  expect([text.length < 200, text.slice(start, end)]).toEqual([true, '"size":"1"']);
});

test.each([
  ["warn", ["6:3 spec.sise UnknownField"]],
  ["ignore", []],
])("unknownFields %s accepts an unknown field", async (unknownFields, warnings) => {
  const [result] = await validate({ "in/a.yaml": toYaml(widget({ sise: 1 })) }, { unknownFields });
  expect([result.valid, summarize(result.warnings)]).toEqual([true, warnings]);
});

test("warns of a key that is written twice, but not of one that overrides a merge", async () => {
  const [result] = await validate({
    "in/a.yaml": `${toYaml(widget({ size: 1 }))}  size: 2\n  <<: {zone: a}\n  zone: b`,
  });
  expect(result.valid).toBe(true);
  expect(result.warnings).toMatchObject([{ field: "spec.size", line: 7, message: expect.stringMatching(/line 6/) }]);
});

test("an unreadable file or document hides no other result", async () => {
  const results = await validate({
    "in/a.yaml": Buffer.from([0xff, 0]),
    "in/b.yaml": `a: "\n---\n${toYaml(widget({ size: "x" }))}`,
  });
  expect(issuesOf(results)).toEqual([["1:1  Unreadable"], ["1:4  Unreadable"], ["8:3 spec.size TypeInvalid"]]);
});

describe("a kind with no schema", () => {
  test.each([
    [{ kind: "Widgit" }, "kind", "did you mean Widget in example.com/v1?"],
    [{ kind: "widget" }, "kind", "did you mean Widget in example.com/v1?"],
    [{ apiVersion: "example.com/v2" }, "apiVersion", "it is served as example.com/v1"],
    [{ apiVersion: "exampel.com/v1" }, "apiVersion", "did you mean Widget in example.com/v1?"],
    [{ kind: "Unrelated" }, "kind", "give its CRD with --schema"],
  ])("%j is an issue, unless skipped", async (change, field, advice) => {
    const files = { "in/a.yaml": toYaml({ ...widget({}), ...change }) };
    const [{ issues }] = await validate(files);
    expect(issues).toMatchObject([{ field, reason: "UnknownKind", message: expect.stringContaining(advice) }]);
    expect(await validate(files, { skipUnknownKinds: true })).toEqual([]);
  });

  test("is not the same as no kind", async () => {
    const files = { "in/a.yaml": toYaml({ ...widget({}), kind: undefined }, { ...widget({}), apiVersion: 1 }) };
    const results = await validate(files, { skipUnknownKinds: true });
    expect(issuesOf(results)).toEqual([["1:1 kind Required"], ["6:1 apiVersion TypeInvalid"]]);
  });
});

describe("schema files", () => {
  const manifest = { "in/a.yaml": toYaml(widget({})) };
  const broken = { "crds/gadget.yaml": toYaml(crdOf({ type: "objekt" }, { kind: "Gadget" })) };

  test("are parsed only when a manifest needs them, or the user named them", async () => {
    expect(await validate({ ...manifest, ...broken })).toMatchObject([{ valid: true }]);
    const named = validate({ ...manifest, ...broken }, { schema: ["crds", "crds/gadget.yaml"] });
    await expect(named).rejects.toThrow(/gadget.yaml.*objekt/);
  });

  test("are not parsed for a kind that they only use as a default", async () => {
    const providerRef = { type: "object", default: { kind: "Widget" } };
    const gadget = toYaml(crdOf({ type: "objekt", properties: { providerRef } }, { kind: "Gadget" }));
    expect(await validate({ ...manifest, "crds/gadget.yaml": gadget })).toMatchObject([{ valid: true }]);
  });

  test("are found however their kind is written", async () => {
    const crd = `name: &name Widget\n${toYaml(WIDGET_CRD).replace("kind: Widget", "kind: *name")}`;
    const files = { ...manifest, "crds/a.yaml": toYaml(crdOf({}, { kind: "Other" })), "crds/widget.yaml": crd };
    expect(await validate(files, { skipUnknownKinds: true })).toMatchObject([{ valid: true }]);
  });

  test.each([
    [{ "crds/other.yaml": toYaml(crdOf({})) }, /definitions differ/],
    [{ "crds/widget.yaml": "version https://git-lfs.github.com/spec/v1\n" }, /Git LFS/],
    [{ "crds/widget.yaml": "apiVersion: apps/v1\nkind: Deployment\n" }, /found no CustomResourceDefinition/],
  ])("that are bad are an error even when unknown kinds are skipped (%#)", async (files, message) => {
    await expect(validate({ ...manifest, ...files }, { skipUnknownKinds: true })).rejects.toThrow(message);
  });
});

describe("among the manifests, with no kustomize installed", () => {
  beforeEach(() => void jest.replaceProperty(process, "env", { PATH: scratch() }));
  afterEach(() => void jest.restoreAllMocks());

  test("a CRD is checked, and replaces the schema of its kind wherever it stands", async () => {
    const newer = crdOf({ properties: { spec: { type: "object", properties: { added: text } } } });
    const faulty = crdOf({ type: "objekt" }, { kind: "Gadget" });
    const results = await validate({ "in/a.yaml": toYaml(widget({ added: "a" }), newer, faulty) });
    expect(results.map(({ valid }) => valid)).toEqual([true, true, false]);
    expect(results[2].issues).toMatchObject([{ field: "spec.versions[0].schema.openAPIV3Schema.type" }]);
  });

  const kustomized = {
    "in/kustomization.yaml": "resources: [a.yaml]\npatches:\n- path: ./patches/size.yaml\n",
    "in/patches/size.yaml": toYaml(widget({ $patch: "replace" })),
    "in/values.yaml": "replicas: 2\n",
  };

  test("other YAML is not skipped when the user named it", async () => {
    const results = await validate(kustomized, { inputs: ["in/values.yaml"] });
    expect(issuesOf(results)).toEqual([["1:1 apiVersion Required", "1:1 kind Required"]]);
  });

  test("there must be one", async () => {
    await expect(validate({ "in/a.yaml": "# nothing\n" })).rejects.toThrow("found no manifests");
  });
});

describe("old", () => {
  test.each([
    ["the same namespace", { namespace: "a" }, [{ namespace: "b" }, { namespace: "a" }], true],
    ["another namespace", { namespace: "a" }, [{ namespace: "b" }], false],
    ["another name", {}, [{ name: "other" }], false],
    ["the only namespace", {}, [{ namespace: "b", uid: "1", resourceVersion: "7" }], true],
    ["the default namespace", {}, [{ namespace: "b" }, { namespace: "default" }], true],
    ["one of several namespaces", {}, [{ namespace: "a" }, { namespace: "b" }], false],
    ["no namespace", { namespace: "a" }, [{}], true],
  ])("with %s", async (_, metadata, stored, pairs) => {
    const items = stored.map((old) => ({ ...widget({ zone: "a" }, old), apiVersion: "example.com/v1beta1" }));
    const files = { "in/a.yaml": toYaml(widget({ zone: "b" }, metadata)), "old.yaml": toYaml({ kind: "List", items }) };
    const [{ issues }] = await validate(files, { old: ["old.yaml"] });
    expect(issues.map(({ field }) => field)).toEqual(pairs ? ["spec.zone"] : []);
  });

  test("must be readable", async () => {
    const files = { "in/a.yaml": toYaml(widget({})), "old.yaml": "a: [" };
    await expect(validate(files, { old: ["old.yaml"] })).rejects.toThrow("old.yaml:1:4");
  });
});

describe("checkReferences", () => {
  const options = { schema: [join(ROOT, "schemas/samples")], checkReferences: true };
  const google = (kind, metadata, spec) => ({
    apiVersion: "compute.cnrm.cloud.google.com/v1beta1",
    kind,
    metadata,
    spec,
  });
  const check = google("ComputeHTTPHealthCheck", { name: "check", namespace: "a" }, {});
  const pool = (httpHealthCheckRef, namespace) =>
    google("ComputeTargetPool", { name: "pool", namespace }, { region: "r", healthChecks: [{ httpHealthCheckRef }] });

  test.each([
    [{ name: "check" }, "a", undefined],
    [{ name: "check" }, undefined, undefined],
    [{ name: "check", namespace: "a" }, "b", undefined],
    [{ external: "elsewhere" }, "a", undefined],
    [{ name: "check" }, "b", /of namespace "b"/],
    [{ name: "chekc" }, "a", /did you mean "check"/],
    [{ name: "pool" }, "a", /no ComputeHTTPHealthCheck named "pool"/],
  ])("%j from namespace %s", async (reference, namespace, message) => {
    const [{ issues }] = await validate({ "in/a.yaml": toYaml(pool(reference, namespace), check) }, options);
    const field = "spec.healthChecks[0].httpHealthCheckRef";
    expect(issues).toMatchObject(message ? [{ field, message: expect.stringMatching(message) }] : []);
  });

  test("is off by default, and counts stored objects", async () => {
    const files = { "in/a.yaml": toYaml(pool({ name: "check" })), "old.yaml": toYaml(check) };
    expect(issuesOf(await validate(files, { schema: options.schema }))).toEqual([[]]);
    expect(issuesOf(await validate(files, { ...options, old: ["old.yaml"] }))).toEqual([[]]);
  });

  test("only warns of a provider's settings", async () => {
    const spec = { forProvider: { region: "r" }, providerConfigRef: { name: "aws" } };
    const group = { apiVersion: "eks.aws.crossplane.io/v1alpha1", kind: "NodeGroup", metadata: { name: "g" }, spec };
    const [result] = await validate({ "in/a.yaml": toYaml(group) }, options);
    expect(result).toMatchObject({ valid: true, warnings: [{ reason: "MissingReference" }] });
  });
});

describe("no result holds a Secret's value", () => {
  const strings = (format) => ({ type: "object", additionalProperties: { ...text, format } });
  const secretSchema = {
    type: "object",
    properties: { apiVersion: text, kind: text, metadata: {}, data: strings("byte"), stringData: strings() },
    "x-kubernetes-group-version-kind": [{ group: "", version: "v1", kind: "Secret" }],
  };
  const paths = {
    "/api/v1/namespaces/{namespace}/secrets": {
      post: { "x-kubernetes-group-version-kind": secretSchema["x-kubernetes-group-version-kind"][0] },
    },
  };
  const core = JSON.stringify({ swagger: "2.0", paths, definitions: { "io.k8s.api.core.v1.Secret": secretSchema } });
  const head = "apiVersion: v1\nkind: Secret\nmetadata: {name: s}\n";
  const secret = { apiVersion: "v1", kind: "Secret", metadata: { name: "s" }, data: { a: "hunter2+" } };

  test.each([
    [`${head}data:\n  a: hunter2!`, "TypeInvalid"],
    [`${head}data: hunter2`, "TypeInvalid"],
    [`${head}stringData:\n  a: 7654321`, "TypeInvalid"],
    [`${head}stringData:\n  a: {hunter2}`, "TypeInvalid"],
    [`${head}stringdata: {a: hunter2}`, "UnknownField"],
    [`${head}stringData:\n  a: "hunter2`, "Unreadable"],
    [`${head}stringData:\n  a: *hunter2`, "Unreadable"],
    [`${head}stringData:\n  a: !hunter2!x`, "Unreadable"],
    [`${head}stringData:\n  a: !hunter2^`, "Unreadable"],
    [`${head}stringData:\n  a: |\n-----BEGIN hunter2`, "Unreadable"],
    [`${head}---\na: hunter2`, "Required"],
    [`${head}data: {a: hunter2}\n${toYaml(widget({}))}`, "UnknownField"],
    [JSON.stringify({ ...secret, kind: "Secrt" }), "UnknownKind"],
    [JSON.stringify({ ...secret, apiVersion: "v2" }), "UnknownKind"],
    [JSON.stringify({ kind: "List", items: [secret, widget({ size: "x" })] }), "TypeInvalid"],
    [JSON.stringify(widget({ manifest: secret })), "UnknownField"],
  ])("%j", async (content, reason) => {
    const results = await validate({ "a.yaml": content, "crds/core.json": core }, { inputs: ["a.yaml"] });
    expect(results.flatMap(({ issues }) => issues.map((issue) => issue.reason))).toContain(reason);
    expect(JSON.stringify(results)).not.toMatch(/hunter2|7654321/);
  });
});
