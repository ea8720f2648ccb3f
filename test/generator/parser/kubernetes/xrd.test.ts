import { expect, test } from "@jest/globals";
import { liveTable } from "../../../../generator/tables/index.js";
import { loadFiles } from "../../../../generator/pipeline/load.js";
import { validateKind } from "../../../../runtime/validate/index.js";
import { integer, object, sourceFile } from "../../../support/schemas.js";

const claimNames = { kind: "Database", plural: "databases" };

function read(apiVersion, spec = {}, version = {}, specSchema = object({ size: integer })) {
  const schema = { openAPIV3Schema: object({ spec: specSchema }) };
  const xrd = {
    apiVersion: `apiextensions.crossplane.io/${apiVersion}`,
    kind: "CompositeResourceDefinition",
    spec: {
      group: "example.com",
      names: { kind: "XDatabase", plural: "xdatabases" },
      versions: [{ name: "v1", served: true, referenceable: true, schema, ...version }],
      ...spec,
    },
  };
  return loadFiles([sourceFile(JSON.stringify(xrd), "xrd.json")]).definitions;
}

const judge = (definition, fields) =>
  validateKind(liveTable(definition), {
    apiVersion: "example.com/v1",
    kind: definition.kind,
    metadata: { name: "a" },
    ...fields,
  });

test("the policies default as the XRD's own do, unless it names others", () => {
  const defaults = (spec) => read("v1", { claimNames, ...spec }).map((kind) => judge(kind, { spec: {} }).value.spec);
  expect(defaults({})).toEqual([{ compositeDeletePolicy: "Background" }, { compositionUpdatePolicy: "Automatic" }]);
  expect(defaults({ defaultCompositeDeletePolicy: "Foreground", defaultCompositionUpdatePolicy: "Manual" })).toEqual([
    { compositeDeletePolicy: "Foreground" },
    { compositionUpdatePolicy: "Manual" },
  ]);
});

test("what Crossplane writes to a composite is known", () => {
  const environmentConfigRefs = [{ apiVersion: "v1", kind: "EnvironmentConfig", name: "prod" }];
  expect(judge(read("v1")[0], { spec: { environmentConfigRefs } }).issues).toEqual([]);
  expect(judge(read("v2")[0], { spec: {}, status: { conditions: [], crossplane: {} } }).issues).toMatchObject([
    { field: "status.crossplane", reason: "UnknownField" },
  ]);
});

test("keywords of spec that Crossplane drops have no effect, and those that it copies do", () => {
  const withKeywords = (keywords) => read("v2", {}, {}, { ...object({ size: integer }), ...keywords })[0];
  const needsSize = [{ required: ["size"] }];
  expect(judge(withKeywords({ anyOf: needsSize, minProperties: 3 }), { spec: {} }).valid).toBe(true);
  expect(judge(withKeywords({ default: {} }), {}).issues).toMatchObject([{ field: "spec", reason: "Required" }]);
  expect(judge(withKeywords({ oneOf: needsSize }), { spec: {} }).valid).toBe(false);
  expect(judge(withKeywords({ "x-kubernetes-preserve-unknown-fields": true }), { spec: { a: 1 } }).valid).toBe(true);
});

test("the kinds get their categories and the scale subresource", () => {
  const scale = { specReplicasPath: ".spec.size", statusReplicasPath: ".status.size" };
  expect(read("v1", { claimNames }, { subresources: { scale } }).map(({ resource }) => resource)).toMatchObject([
    { categories: ["claim"], scale, statusSubresource: true },
    { categories: ["composite"], scale, statusSubresource: true },
  ]);
});

test("a ManagedResourceDefinition gives its kind, active or not, with none of a composite's fields", () => {
  const schema = { openAPIV3Schema: object({ spec: object({ size: integer }) }) };
  const mrd = {
    apiVersion: "apiextensions.crossplane.io/v1alpha1",
    kind: "ManagedResourceDefinition",
    spec: {
      group: "example.com",
      names: claimNames,
      state: "Inactive",
      connectionDetails: [{ name: "password", description: "The password." }],
      versions: [{ name: "v1", served: true, storage: true, schema }],
    },
  };
  const [database] = loadFiles([sourceFile(JSON.stringify(mrd), "mrd.json")]).definitions;
  expect(database).toMatchObject({ kind: "Database", resource: { scope: "Namespaced" } });
  const { issues } = judge(database, { spec: { size: "large", crossplane: {} } });
  expect(issues.map(({ field }) => field).sort()).toEqual(["spec.crossplane", "spec.size"]);
});
