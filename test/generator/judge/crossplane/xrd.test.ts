import { expect, test } from "@jest/globals";
import { check, named } from "../../../support/manifests.js";
import { integer, list, object, string } from "../../../support/schemas.js";

function judge(spec, { version, name = "xkilns.example.com", ...rest } = {}) {
  const xrd = named("apiextensions.crossplane.io/v1", "CompositeResourceDefinition", name, {
    spec: {
      group: "example.com",
      names: { kind: "XKiln", plural: "xkilns" },
      claimNames: { kind: "Kiln", plural: "kilns" },
      versions: [
        { name: "v1", served: true, referenceable: true, schema: { openAPIV3Schema: object({ spec }) }, ...version },
      ],
      ...rest,
    },
  });
  return check({ "xrd.yaml": xrd }, { skipUnknownKinds: false });
}

const SPEC = "spec.versions[0].schema.openAPIV3Schema.properties.spec";
const ruled = (rule, fields) => object(fields, { "x-kubernetes-validations": [{ rule }] });
const sound = ruled("self.trays > 0 || has(self.compositionRef)", { trays: integer });

test("an XRD whose CRDs the server would install is valid", async () => {
  expect(await judge(sound)).toMatchObject({ issues: [], warnings: [] });
});

test.each([
  [ruled("self.a.all(x, self.a.all(y, x == y))", { a: list(string) }), {}, `${SPEC}.x-kubernetes-validations[0].rule`],
  [ruled("self.tray > 0", { trays: integer }), {}, `${SPEC}.x-kubernetes-validations[0].rule`],
  [object({ trays: { minimum: 1 } }), {}, `${SPEC}.properties.trays.type`],
  [object({ trays: { ...integer, maximum: 3, default: 4 } }), {}, `${SPEC}.properties.trays.default`],
  [sound, { name: "kilns.example.com" }, "metadata.name"],
  [sound, { version: { referenceable: false } }, "spec.versions"],
  [sound, { claimNames: { kind: "Kiln", plural: "Kilns" } }, "spec.claimNames.plural"],
  [sound, { claimNames: { kind: "XKiln", plural: "kilns" } }, "spec.claimNames.kind"],
])("one that gives a faulty CRD is refused, once, at its own field: %#", async (spec, rest, field) => {
  const [{ valid, issues }] = (await judge(spec, rest)).results;
  expect([valid, issues.filter((issue) => issue.field === field).length]).toEqual([false, 1]);
});

test("an unknown keyword is a warning, as Crossplane drops it", async () => {
  expect(await judge(object({ trays: { ...integer, unit: "each" } }))).toMatchObject({
    issues: [],
    warnings: ["xrd.yaml | unit: each | UnknownField"],
  });
});
