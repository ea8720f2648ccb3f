import { expect, test } from "@jest/globals";
import { check, named } from "../../../support/manifests.js";
import { integer, list, object, string } from "../../../support/schemas.js";
import { crdOf } from "../../../support/tables.js";

const xrd = named("apiextensions.crossplane.io/v1", "CompositeResourceDefinition", "xkilns.example.com", {
  spec: {
    group: "example.com",
    names: { kind: "XKiln", plural: "xkilns" },
    versions: [
      {
        name: "v1",
        served: true,
        referenceable: true,
        schema: { openAPIV3Schema: object({ spec: object({ site: string }), status: object({ id: string }) }) },
      },
    ],
  },
});
const forProvider = object({
  region: { ...string, description: 'Required. Where it stands. Possible values: ["NORTH", "SOUTH"].' },
  regionSelector: object({ site: string }),
  size: integer,
  doors: list(object({ side: string })),
  settings: { type: "object", "x-kubernetes-preserve-unknown-fields": true },
});
const widget = crdOf({ properties: { spec: object({ forProvider }), status: object({ id: string }) } });

async function judge(resource, rest = {}, kind = "XKiln") {
  const base = { apiVersion: "example.com/v1", kind: "Widget", spec: { forProvider: { region: "NORTH" } } };
  const input = { resources: [{ base, ...resource }], ...rest };
  const spec = { compositeTypeRef: { apiVersion: "example.com/v1", kind }, pipeline: [{ input }] };
  const composition = named("apiextensions.crossplane.io/v1", "Composition", "c", { spec });
  return check({ "in.yaml": [xrd, widget, composition] });
}

const to = (toFieldPath, rest) => ({ fromFieldPath: "spec.site", toFieldPath, ...rest });
const from = (fromFieldPath, rest) => ({ fromFieldPath, toFieldPath: "spec.forProvider.region", ...rest });

test("paths that both schemas have are valid", async () => {
  const patches = [
    from("metadata.labels[crossplane.io/claim-name]"),
    from("spec.claimRef.namespace"),
    from("anything.at.all", { type: "FromEnvironmentFieldPath" }),
    to("metadata.annotations['crossplane.io/external-name']"),
    to("spec.forProvider.doors[0].side"),
    to("spec.forProvider.doors[*].side"),
    to("spec.forProvider.settings.deep[2].down"),
    to("spec.forProvider.size", { transforms: [{ type: "convert", convert: { toType: "int64" } }] }),
    to("spec.forProvider.size", { transforms: [{ type: "map", map: { small: 1 } }] }),
    { fromFieldPath: "metadata.labels" },
    { type: "ToCompositeFieldPath", fromFieldPath: "status.id" },
  ];
  expect(await judge({ patches })).toMatchObject({ issues: [], warnings: [], unchecked: [] });
});

test.each([
  [from("spec.sight"), 'spec of XKiln has no field "sight"'],
  [to("spec.forProvider.regoin"), 'spec.forProvider of Widget has no field "regoin"; did you mean "region"?'],
  [{ fromFieldPath: "spec.site" }, 'spec of Widget has no field "site"'],
  [to("metadata.lables.a"), 'did you mean "labels"?'],
  [to("metadata.labels.example.com/tier"), "has no fields"],
  [to("spec.forProvider.doors.side"), "is a list"],
  [to("spec.forProvider.doors[0.side"), "must be a path"],
  [to("spec.forProvider.size"), "is of type integer, and the patch writes type string"],
  [{ type: "ToCompositeFieldPath", fromFieldPath: "status.id", toFieldPath: "status.ids" }, "status of XKiln"],
  [{ type: "ToEnvironmentFieldPath", fromFieldPath: "status.ids", toFieldPath: "id" }, "status of Widget"],
  [from(undefined, { type: "CombineFromComposite", combine: { variables: [{ fromFieldPath: "spec.a" }] } }), "XKiln"],
])("%j is one issue, in a resource or in a patch set", async (patch, message) => {
  const throughSet = [
    { patches: [{ type: "PatchSet", patchSetName: "all" }] },
    { patchSets: [{ name: "all", patches: [patch] }] },
  ];
  for (const result of [await judge({ patches: [patch] }), await judge(...throughSet)]) {
    expect(result.issues).toHaveLength(1);
    expect(result.messages).toContain(message);
  }
});

test("a patch set that is not there is an issue", async () => {
  const result = await judge({ patches: [{ type: "PatchSet", patchSetName: "al" }] }, { patchSets: [{ name: "all" }] });
  expect(result.messages).toContain("must name one of the patchSets");
});

test("the environment's patches, connection details and readiness checks are followed too", async () => {
  const resource = { connectionDetails: [{ fromFieldPath: "status.a" }], readinessChecks: [{ fieldPath: "status.b" }] };
  const patches = [to("any.name"), { type: "ToCompositeFieldPath", fromFieldPath: "any", toFieldPath: "status.c" }];
  expect((await judge(resource, { environment: { patches } })).messages.match(/no field "\w+"/g)).toHaveLength(3);
});

test("what a patch writes draws no warning from a description", async () => {
  const baseWith = (given) => ({ apiVersion: "example.com/v1", kind: "Widget", spec: { forProvider: given } });
  const warningsOf = async (given, ...patches) => (await judge({ base: baseWith(given), patches })).warnings;
  expect([await warningsOf({}), await warningsOf({ region: "patched" })].flat()).toHaveLength(2);
  expect(await warningsOf({ region: "patched" }, to("spec.forProvider.region"))).toEqual([]);
  expect(await warningsOf({}, to("spec.forProvider.regionSelector.site"))).toEqual([]);
});

test("a composite kind with no schema is counted as unchecked", async () => {
  expect(await judge({ patches: [from("spec.sight")] }, {}, "XOven")).toMatchObject({
    issues: [],
    unchecked: ["Composition whose composite kind has no schema"],
  });
});
