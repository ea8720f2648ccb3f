import { describe, expect, test } from "@jest/globals";
import { validateKind } from "../../../../runtime/validate/index.js";
import { liveTable } from "../../../../generator/tables/index.js";
import { loadFiles } from "../../../../generator/pipeline/load.js";
import { definitionId, fieldOf } from "../../../../generator/model/query.js";
import { integer, list, object, sourceFile, string, widgetCrd } from "../../../support/schemas.js";

const read = (...texts) => loadFiles(texts.map((text, index) => sourceFile(text, `file${index}.yaml`))).definitions;
const specOf = (definition) => fieldOf(definition.root, "spec").type;
const judge = (definition, fields) => {
  const apiVersion = `${definition.group}/${definition.version}`;
  return validateKind(liveTable(definition), { apiVersion, kind: definition.kind, metadata: { name: "a" }, ...fields });
};
const legacy = (spec) =>
  JSON.stringify({
    apiVersion: "apiextensions.k8s.io/v1beta1",
    kind: "CustomResourceDefinition",
    spec: { group: "example.com", names: { kind: "Widget", plural: "widgets" }, ...spec },
  });
const schemaOf = (spec) => ({ openAPIV3Schema: object({ spec }) });

describe("v1beta1", () => {
  test("each served version takes its own schema, or else the shared one", () => {
    const versions = [
      { name: "v1", served: true, storage: true },
      { name: "v2", served: true, schema: schemaOf(integer) },
      { name: "v3", served: false },
    ];
    const definitions = read(legacy({ versions, validation: schemaOf(string), subresources: { status: {} } }));
    expect(definitions.map((definition) => [definition.version, specOf(definition).type])).toEqual([
      ["v1", "string"],
      ["v2", "integer"],
    ]);
    expect(definitions[1].resource).toMatchObject({
      scope: "Namespaced",
      statusSubresource: true,
      servedVersions: ["v1", "v2"],
    });
  });

  test("keeps unknown fields unless it says otherwise", () => {
    const spec = { version: "v1", validation: schemaOf(object({ size: integer })) };
    const kept = judge(read(legacy(spec))[0], { spec: { sise: 1 } });
    expect(kept).toMatchObject({ valid: true, value: { spec: { sise: 1 } }, warnings: [{ field: "spec.sise" }] });
    const pruning = read(legacy({ ...spec, preserveUnknownFields: false }))[0];
    expect(judge(pruning, { spec: { sise: 1 } }).issues).toMatchObject([{ reason: "UnknownField" }]);
  });

  test("with no schema, anything is valid", () => {
    const result = judge(read(legacy({ version: "v1" }))[0], { spec: { any: [1] } });
    expect(result).toMatchObject({ valid: true, value: { spec: { any: [1] } }, warnings: [] });
  });
});

describe("choices", () => {
  const fields = { a: string, b: string, c: string };
  const needs = (...required) => ({ required });

  test.each([
    [{ oneOf: [needs("a"), needs("b")] }, ["a -b", "b -a"]],
    [{ anyOf: [needs("a"), needs("b", "c")] }, ["a", "b c"]],
    [{ not: needs("a", "b") }, ["-a", "-b"]],
    [{ oneOf: [needs("a"), needs("b"), { not: { anyOf: [needs("a"), needs("b")] } }] }, ["a -b", "b -a", "-a -b"]],
    [{ allOf: [{ oneOf: [needs("a"), needs("b")] }, needs("c")] }, ["a c -b", "b c -a"]],
    [{ required: ["a"], oneOf: [needs("a"), needs("b")] }, ["-b"]],
    [{ oneOf: [{ properties: { a: { enum: ["x"] } } }, needs("b")] }, undefined],
  ])("%j", (logic, expected) => {
    const { choice } = specOf(read(widgetCrd(object(fields, logic)))[0]);
    const spelled = choice?.alternatives.map(({ present, absent }) =>
      [...present, ...absent.map((name) => `-${name}`)].join(" "),
    );
    expect(spelled).toEqual(expected);
  });
});

describe("a schema that the server would refuse", () => {
  test.each([
    [object({ a: { type: "array" } }), /a\.items: is missing/],
    [object({ a: { type: ["string", "null"] } }), /a\.type: must be a string, but is a list/],
    [object({ a: "string" }), /properties\.a: must be a mapping, but is the string string/],
    [object({ a: string }, { required: "a" }), /required: must be a list/],
    [object({ a: string }, { requried: ["a"] }), /requried: is not a schema keyword\n {2}Did you mean "required"/],
    [object({ a: { ...string, maxLength: "5" } }), /maxLength: must be a number/],
    [object({ a: { ...string, pattern: "(?=a)" } }), /pattern: is not a valid pattern/],
    [object({ a: { $ref: "#/definitions/A" } }), /a CRD cannot use \$ref/],
    [object({}, { "x-kubernetes-validations": [{ rule: "self >" }] }), /validations\[0\]: is not valid CEL/],
    [list(object({}), { "x-kubernetes-list-type": "map" }), /list-map-keys: is missing/],
  ])("%j", (spec, cause) => {
    expect(() => read(widgetCrd(spec))).toThrow(cause);
    expect(() => read(widgetCrd(spec))).toThrow(/^file0\.yaml:1:\d+: spec\.versions\[0\]/);
  });

  test.each([{ version: { name: "../v1" } }, { kind: "a/b" }, { group: "Example.com" }, { group: "" }])(
    "%j",
    (names) => {
      expect(() => read(widgetCrd(string, names))).toThrow(/is not a valid name/);
    },
  );
});

describe("several inputs", () => {
  test("the same CRD with its keys in another order is one kind", () => {
    const [first, second] = [
      object({ a: string, b: integer }),
      { properties: { b: integer, a: string }, type: "object" },
    ];
    expect(read(widgetCrd(first), widgetCrd(second))).toHaveLength(1);
  });

  test("two that differ are refused, naming both files", () => {
    expect(() => read(widgetCrd(string), widgetCrd(integer))).toThrow(
      /^file1\.yaml: .*Widget is defined here and in file0\.yaml/,
    );
  });

  test("a kustomize patch of a CRD is not a CRD", () => {
    const patch =
      "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nspec: {conversion: {strategy: None}}";
    expect(read(patch, widgetCrd(string))).toHaveLength(1);
  });

  test.each([
    [{ include: ["a.io/*/*"] }, ["a.io/v1/Gadget", "a.io/v1/Widget"]],
    [{ include: ["**/Widget"], exclude: ["b.io/**"] }, ["a.io/v1/Widget"]],
    [{ include: ["Gadget", "b.io"] }, ["a.io/v1/Gadget", "b.io/v1/Widget"]],
  ])("%j", (filter, expected) => {
    const names = [{ group: "b.io" }, { group: "a.io" }, { group: "a.io", kind: "Gadget" }];
    const files = names.map((each) => sourceFile(widgetCrd(string, each)));
    expect(loadFiles(files, filter).definitions.map(definitionId)).toEqual(expected);
    expect(() => loadFiles(files, { include: ["c.io"] })).toThrow(/leave none of the 3 kinds/);
  });
});

describe("a CompositeResourceDefinition", () => {
  const xrd = (version, spec) =>
    JSON.stringify({
      apiVersion: `apiextensions.crossplane.io/${version}`,
      kind: "CompositeResourceDefinition",
      spec: {
        group: "example.com",
        names: { kind: "XDatabase", plural: "xdatabases" },
        versions: [{ name: "v1", served: true, referenceable: true, schema: schemaOf(object({ size: integer })) }],
        ...spec,
      },
    });

  test("yields its composite and its claim, with the fields that Crossplane adds", () => {
    const [claim, composite] = read(xrd("v1", { claimNames: { kind: "Database", plural: "databases" } }));
    expect([claim, composite].map(({ kind, resource }) => [kind, resource.scope])).toEqual([
      ["Database", "Namespaced"],
      ["XDatabase", "Cluster"],
    ]);
    const spec = { size: 1, compositionRef: { name: "small" }, writeConnectionSecretToRef: { name: "db" } };
    expect(judge(claim, { spec }).valid).toBe(true);
    expect(judge(composite, { spec }).issues).toMatchObject([{ field: "spec.writeConnectionSecretToRef.namespace" }]);
  });

  test("in v2 is namespaced, with those fields under spec.crossplane", () => {
    const [composite] = read(xrd("v2", {}));
    expect(composite.resource.scope).toBe("Namespaced");
    expect(judge(composite, { spec: { crossplane: { compositionRef: { name: "small" } } } }).valid).toBe(true);
    expect(judge(composite, { spec: { compositionRef: { name: "small" } } }).valid).toBe(false);
  });
});

describe("storage", () => {
  const versions = [
    { name: "v1", served: true },
    { name: "v2", served: false, storage: true },
  ];
  const inCluster = JSON.stringify({
    ...JSON.parse(legacy({ versions, conversion: { strategy: "Webhook" } })),
    status: { storedVersions: ["v1", "v2"] },
  });

  test("the stored versions are the storage version and those that the status lists", () => {
    expect(read(legacy({ versions }))[0].resource.storedVersions).toEqual(["v2"]);
    expect(read(legacy({ versions }))[0].resource.conversion).toBeUndefined();
    expect(read(inCluster)[0].resource).toMatchObject({ storedVersions: ["v1", "v2"], conversion: "Webhook" });
  });

  test("a CRD from a file and the same one from a cluster load together", () => {
    expect(read(legacy({ versions }), inCluster)).toHaveLength(1);
  });
});
