import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { load } from "../../../../../generator/pipeline/load.js";
import { FIXTURES, ROOT, scratch } from "../../../../support/project.js";
import { crdWith, docsOf, modelOf, openApiWith, runExamples } from "../../../../support/site.js";

const string = { type: "string" };
const requiring = (properties) => ({ type: "object", required: Object.keys(properties), properties });
const ref = (name) => ({ $ref: `#/components/schemas/${name}` });

const AWKWARD = crdWith(
  requiring({
    "max-age": { type: "integer" },
    maxAge: { type: "integer" },
    with: requiring({ at: string }),
    "a.b": requiring({ 'c"d': string }),
    ["__proto__"]: requiring({ build: string }),
    grid: { type: "array", minItems: 2, items: { type: "array", items: requiring({ name: string }) } },
    byZone: { type: "object", additionalProperties: requiring({ size: { type: "number" } }) },
    empty: { type: "array", items: { type: "object", properties: { note: string } } },
    anything: { "x-kubernetes-preserve-unknown-fields": true },
    answer: { ...string, enum: ["yes"] },
    resource: { type: "object", "x-kubernetes-embedded-resource": true, "x-kubernetes-preserve-unknown-fields": true },
  }),
  { kind: "Index" },
);

const PLAIN = openApiWith({
  Color: { ...string, enum: ["red"] },
  Cat: requiring({
    color: ref("Color"),
    apply: requiring({ x: string }),
    kittens: { type: "array", items: ref("Cat") },
  }),
  Cats: { type: "array", items: ref("Cat") },
  Owner: requiring({ pet: ref("Pet"), favourite: ref("Cat") }),
  Pet: { oneOf: [ref("Cat"), requiring({ fins: { type: "integer" } })] },
});

test("each create and builder form compiles, and gives the object that the page shows as data", async () => {
  const folder = scratch({ "awkward.json": JSON.stringify(AWKWARD), "plain.json": JSON.stringify(PLAIN) });
  const inputs = [folder, join(ROOT, "schemas/samples"), join(FIXTURES, "schemas/fields-named-like-keywords.yaml")];
  const model = await load(inputs);
  const { errors, actual, expected } = runExamples(docsOf(model, { markdown: true }), inputs);
  expect(errors).toBe("");
  expect(actual).toEqual(expected);
  // Color, Cats and Pet are not objects, and so have no builder.
  expect(actual).toHaveLength(model.definitions.length * 2 - 3);
});

test("examples import from the package, when the code is one", () => {
  const pages = docsOf(modelOf(crdWith({})), { markdown: true, packageName: "@shop/kinds" });
  expect(pages["example.com/v1/Widget.md"]).toContain('import { Widget } from "@shop/kinds/example.com/v1/Widget";');
});
