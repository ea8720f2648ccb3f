import { expect, test } from "@jest/globals";
import { readJsonSchema } from "../../../../generator/parser/index.js";
import { loadFiles } from "../../../../generator/pipeline/load.js";
import { schemaOf } from "../../../../generator/tables/index.js";
import { ALL_PARTS } from "../../../../runtime/all-parts.js";
import { validatePlain } from "../../../../runtime/validate/plain/index.js";
import { compileAndRun, generatedProject } from "../../../support/program.js";
import { crdGen, readTree, scratch } from "../../../support/project.js";
import { integer, list, object, sourceFile, string } from "../../../support/schemas.js";
import { plainTableOf } from "../../../support/tables.js";

const ref = (name) => ({ $ref: `#/components/schemas/${name}` });
const document = (schemas, openapi = "3.1.0") =>
  JSON.stringify({ openapi, info: { title: "bakery", version: "1" }, components: { schemas } });
const tableOf = (value) => ({ schema: schemaOf(readJsonSchema({ value }, "Root")), parts: ALL_PARTS });

test("the keywords of OpenAPI 3.1 are typed and checked", () => {
  const schemas = {
    Grams: { $anchor: "grams", ...integer, minimum: 1 },
    Loaf: object({ weight: { $ref: "#grams" } }),
    Recipe: { $dynamicAnchor: "step", ...object({ minutes: integer, parts: list({ $dynamicRef: "#step" }) }) },
    Filter: { $recursiveAnchor: true, ...object({ word: string, not: { $recursiveRef: "#" } }) },
    Bake: object(
      { sort: string },
      { required: ["sort"], discriminator: { propertyName: "sort", mapping: { bun: "Bun" } } },
    ),
    Bun: { allOf: [ref("Bake"), object({ seeds: { type: "boolean" } })] },
    Tart: { allOf: [ref("Bake")] },
    Flan: { allOf: [ref("Tart"), object({ eggs: integer })] },
    Handover: { oneOf: [ref("Pickup"), object({ street: string }, { required: ["street"] })] },
    Pickup: object({ counter: { ...integer, default: 1 } }, { required: ["counter"] }),
    Stock: { type: "object", patternProperties: { "^shelf-[0-9]+$": integer }, additionalProperties: false },
    Tagged: object({ name: string }, { patternProperties: { "^x-": object({ on: { type: "boolean" } }) } }),
    Line: { type: "array", prefixItems: [string, object({ count: integer }), string], minItems: 2, items: false },
    Batch: { type: "array", prefixItems: [string], minItems: 1, items: integer },
    Payment: object(
      { by: { enum: ["card", "cash"] } },
      {
        if: { properties: { by: { const: "card" } } },
        then: { properties: { number: { ...string, default: "0" } }, required: ["number"] },
        unevaluatedProperties: false,
      },
    ),
  };
  const program = `
    import { same } from "./assert.js";
    import { Batch, Bun, Filter, Flan, Handover, Line, Loaf, Payment, Pickup, Recipe, Stock, Tagged, Tart } from "./generated/bakery/v1/index.js";

    function judge<T>(schema: { is(value: unknown): value is T }, good: NoInfer<T>[], bad: unknown[]): void {
      same([...good, ...bad].filter((value) => schema.is(value)), good);
    }
    judge(Loaf, [{ weight: 400 }], [{ weight: 0 }]);
    judge(Recipe, [{ parts: [{ minutes: 2 }] }], [{ parts: [{ minutes: "two" }] }]);
    judge(Filter, [{ not: { not: { word: "a" } } }], [{ not: { word: 1 } }]);
    judge(Bun, [{ sort: "bun", seeds: true }], [{ sort: "Tart" }]);
    judge(Tart, [{ sort: "Tart" }], [{ sort: "bun" }]);
    judge(Flan, [{ sort: "Flan", eggs: 3 }], [{ sort: "Tart" }, { sort: "Flan", eggs: "3" }]);
    judge(Handover, [{ counter: 2 }, { street: "Mill Lane" }], [{}, { counter: 2, street: "Mill Lane" }]);
    judge(Stock, [{ "shelf-1": 12 }], [{ "shelf-1": "full" }, { cellar: 12 }]);
    judge(Tagged, [{ name: "a", "x-b": { on: true } }], [{ "x-b": { on: 1 } }]);
    judge(Line, [["rye", { count: 2 }], ["rye", {}, "note"]], [["rye"], [2, "rye"], ["rye", {}, "", ""]]);
    judge(Batch, [["rye", 2, 3]], [["rye", "spelt"]]);
    judge(Payment, [{ by: "card", number: "1" }, { by: "cash" }], [{ by: "card" }, { by: "cash", number: "1" }]);
    same(Payment.builder().withBy("card").withNumber("1").build(), { by: "card", number: "1" });
    same(Payment.validate({ by: "card", number: "1" }).warnings, []);
    same(Payment.parse({ by: "cash" }), { by: "cash" });

    export const eggs = (bake: Bun | Flan) => (bake.sort === "Flan" ? bake.eggs : 0);
    // @ts-expect-error
    Loaf.create({ weight: "heavy" });
    // @ts-expect-error
    Recipe.create({ parts: [{ minutes: "two" }] });
    // @ts-expect-error
    Flan.create({ sort: "bun" });
    // @ts-expect-error A default does not stand in for a required field.
    Pickup.create({});
    // @ts-expect-error
    Stock.create({ "shelf-1": "full" });
    // @ts-expect-error
    Tagged.create({ nmae: "a" });
    // @ts-expect-error
    Line.create([{}, "rye"]);
    // @ts-expect-error
    Batch.create(["rye", "spelt"]);`;
  expect(compileAndRun(generatedProject(["api.json"], { "api.json": document(schemas) }), program)).toBe("");
});

test("a JSON Schema file is named for the file, with its $defs beside it", () => {
  const schema = {
    $schema: "https://json-schema.org/draft/2020-12/schema",
    ...object({ image: { $ref: "#/$defs/image" }, replicas: { ...integer, default: 1 }, parent: { $ref: "#" } }),
    $defs: { image: object({ tag: string }, { required: ["tag"] }) },
  };
  const program = `
    import { same } from "./assert.js";
    import { AppValues } from "./generated/app-values/AppValues.js";
    import { Image } from "./generated/app-values/index.js";

    same(AppValues.parse(AppValues.builder().parent.image.withTag("1").build()).replicas, 1);
    same([{ tag: "1" }, {}].map(Image.is), [true, false]);`;
  const files = { "chart/app-values.schema.json": JSON.stringify(schema) };
  expect(compileAndRun(generatedProject(["chart"], files), program)).toBe("");
});

test.each([
  ["3.0.3", true],
  ["3.1.0", false],
])("in OpenAPI %s, whether the siblings of a $ref are ignored is %s", (version, areIgnored) => {
  const Root = object({ name: { ...ref("Name"), maxLength: 1 } });
  const cwd = scratch({ "api.json": document({ Root, Name: string }, version) });
  const { stderr } = crdGen(["api.json"], { cwd });
  expect(stderr.includes("bakery/v1/Root: maxLength beside a $ref is ignored in OpenAPI 3.0")).toBe(areIgnored);
  expect(readTree(cwd)["generated/bakery/v1/Root.ts"].includes("maxLength")).toBe(!areIgnored);
});

test("readOnly counts behind a $ref and an allOf", () => {
  const Root = object({ a: ref("Id"), b: { allOf: [ref("Id")] } }, { required: ["a", "b"] });
  expect(validatePlain(plainTableOf({ Root, Id: { ...string, readOnly: true } }), {}).valid).toBe(true);
});

test.each([
  [{ type: "strng" }, 'type is not checked: "strng" is not a type'],
  [{ pattern: "(?i)a" }, "pattern is not checked: (?i)a is not an ECMA-262 regular expression"],
  [{ patternProperties: { "\\Aa": false }, additionalProperties: false }, "patternProperties is not checked"],
  [{ required: true }, "required is not checked: it must be a list"],
  [{ not: { minimum: "1" } }, "minimum is not checked: it must be a number"],
  [{ oneOf: [{ maxItems: [] }, { minItems: [] }] }, "maxItems is not checked"],
  [{ format: "iri" }, "format is not checked: crd-gen has no check for iri"],
  [ref("Missing"), "#/components/schemas/Missing does not exist"],
  [{ oneOf: [ref("Root"), string] }, "it is defined only in terms of itself"],
  ["string", "schemas.Root is not a schema"],
])("%j costs a warning, and neither valid values nor the other schemas", (Root, warning) => {
  const { valid, warnings } = validatePlain(plainTableOf({ Root }), { a: 1 });
  expect([valid, warnings[0]]).toMatchObject([
    true,
    { reason: "Unchecked", message: expect.stringContaining(warning) },
  ]);
  const { definitions } = loadFiles([sourceFile(document({ Root, Other: string }))]);
  expect(definitions.map(({ kind }) => kind)).toEqual(["Other", "Root"]);
});

test("generation names what is unchecked, misspelt or of a later draft", () => {
  const schema = { $schema: "http://json-schema.org/draft-07/schema#", type: "strng", requierd: [], prefixItems: [] };
  const { status, stderr } = crdGen(["a.json"], { cwd: scratch({ "a.json": JSON.stringify(schema) }) });
  expect([status, stderr.trim().split("\n")]).toEqual([
    0,
    [
      'warning: a/A: type is not checked: "strng" is not a type',
      "warning: a/A: requierd is ignored, as it is not a keyword; did you mean required?",
      "warning: a/A: prefixItems is ignored, as draft 7 has no such keyword",
    ],
  ]);
});

test("a format is a demand up to draft 7, and advice after it", () => {
  const judged = (draft) =>
    validatePlain(tableOf({ $schema: `https://json-schema.org/${draft}/schema`, format: "ipv4" }), "a");
  expect(judged("draft-07").valid).toBe(false);
  expect(judged("draft/2020-12")).toMatchObject({ valid: true, warnings: [{ reason: "Invalid" }] });
});

test("a closed object's unknown fields can be dropped instead of refused", () => {
  const table = tableOf(object({ a: integer }, { additionalProperties: false }));
  const result = validatePlain(table, { a: 1, b: 2 }, { unknownFields: "warn" });
  expect([result.value, result.warnings.map(({ field }) => field)]).toEqual([{ a: 1 }, ["b"]]);
});

test("a branch may declare a field that has the same branch", () => {
  const branching = object({ a: string }, { if: { required: ["a"] }, then: ref("More") });
  const table = plainTableOf({ Root: branching, More: object({ next: branching }) });
  expect(["b", 1].map((a) => validatePlain(table, { a: "a", next: { a: "a", next: { a } } }).valid)).toEqual([
    true,
    false,
  ]);
});

test("a union that is closed with unevaluatedProperties can be extended through allOf", () => {
  const [card, cash] = ["card", "cash"].map((name) => object({ [name]: string }, { required: [name] }));
  const $defs = {
    Open: { oneOf: [card, cash], patternProperties: { "^x-": {} } },
    Closed: { oneOf: [card, cash], properties: { note: string }, unevaluatedProperties: false },
  };
  const extended = { allOf: [{ $ref: "#/$defs/Closed" }, { required: ["note"] }] };
  const narrowed = { allOf: [{}, { $ref: "#/$defs/Open", additionalProperties: false, unevaluatedProperties: {} }] };
  const table = tableOf({ ...object({ extended, narrowed }), $defs });
  const note = "n";
  const values = [{ card: "a", note }, { card: "a" }, { card: "a", cash: "b", note }, { cash: "b", note, tip: 1 }];
  expect(values.map((value) => validatePlain(table, { extended: value }).valid)).toEqual([true, false, false, false]);
  expect(validatePlain(table, { narrowed: { card: "a" } }).valid).toBe(false);
});
