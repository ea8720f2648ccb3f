import { expect, test } from "@jest/globals";
import { loadFiles } from "../../../../generator/pipeline/load.js";
import { compileAndRun, generatedProject } from "../../../support/program.js";
import { integer, list, map, object, sourceFile, string } from "../../../support/schemas.js";

const ref = (name) => ({ $ref: `#/components/schemas/${name}` });
const document = (schemas) =>
  JSON.stringify({ openapi: "3.1.0", info: { title: "api", version: "1" }, components: { schemas } });
const rootOf = (text, kind) => loadFiles([sourceFile(text)]).definitions.find((one) => one.kind === kind).root;

const SCHEMAS = {
  Node: object({
    size: integer,
    parent: { type: "object", nullable: true, allOf: [ref("Node"), { description: "The parent." }] },
    children: list({ allOf: [ref("Node"), object({ rank: integer }, { required: ["rank"] })] }),
  }),
  Filter: { oneOf: [ref("Not"), ref("Term")] },
  Not: object({ not: { allOf: [ref("Filter")], minProperties: 1 } }, { required: ["not"] }),
  Term: object({ term: string }, { required: ["term"] }),
  Pet: {
    ...object({ type: string }, { required: ["type"] }),
    oneOf: [ref("Cat"), ref("Dog")],
    discriminator: { propertyName: "type", mapping: { cat: ref("Cat").$ref, kitten: "Cat" } },
  },
  Cat: { allOf: [ref("Pet"), object({ lives: integer })] },
  Dog: { allOf: [ref("Pet"), object({ bark: string })] },
  Labels: list(object({ text: string })),
  Shelves: map(ref("Labels")),
  Shop: object({ labels: ref("Labels"), shelves: ref("Shelves") }),
  Loose: object(
    {
      id: { ...string, readOnly: true },
      state: { ...string, enum: ["on"], nullable: true, default: "" },
      note: { ...string, "x-nullable": true },
      count: { ...integer, default: "5" },
      limit: { ...integer, default: 5 },
      next: { ...ref("Loose"), default: { key: 1 } },
      upload: { type: "file" },
      pair: { type: "array", prefixItems: [string, integer], items: false },
      headers: { type: "object", patternProperties: { "^x-": string }, additionalProperties: integer },
      whole: { allOf: [{ type: ["number", "null"] }, integer] },
    },
    { required: ["id", "key"] },
  ),
};

test("recursion, discriminators and the habits of real documents give working code", () => {
  const program = `
    import { same } from "./assert.js";
    import { Filter, Loose, Node, Pet, Shop } from "./generated/api/v1/index.js";
    import type { Pet_Cat } from "./generated/api/v1/Pet.js";

    const tree: Node = { parent: { parent: null }, children: [{ rank: 1, children: [{ rank: 2 }] }] };
    same([tree, { children: [{ rank: 1, children: [{}] }] }, { parent: { size: "a" } }].map(Node.is), [true, false, false]);
    same([{ not: { not: { term: "a" } } }, { not: { term: 1 } }].map(Filter.is), [true, false]);

    const pets = [{ type: "cat" }, { type: "kitten" }, { type: "Dog" }, { type: "cat", lives: "9" }, { type: "fish" }];
    same(pets.map(Pet.is), [true, true, true, false, false]);
    const pet = Pet.parse({ type: "cat", lives: 9 });
    const cat: Pet_Cat | undefined = pet.type === "Dog" ? undefined : pet;
    same(cat?.lives, 9);

    const shop = Shop.builder().labels.at(0).withText("a").shelves.at("top").at(0).withText("b").build();
    same(shop, { labels: [{ text: "a" }], shelves: { top: [{ text: "b" }] } });

    const loose: Loose = { key: 1, state: null, note: null, upload: "a", pair: ["a", 1], headers: { "x-a": "b" } };
    same(Loose.parse(loose), { ...loose, limit: 5 });
    same(Loose.parse({ key: 1 }), { key: 1, limit: 5 });
    same([{}, { key: 1, whole: null }, { key: 1, whole: 0.5 }].map(Loose.is), [false, false, false]);`;
  expect(compileAndRun(generatedProject(["api.json"], { "api.json": document(SCHEMAS) }), program)).toBe("");
});

test("a filter keeps the schemas that a chosen one refers to", () => {
  const { definitions } = loadFiles([sourceFile(document(SCHEMAS))], { include: ["Shop"], exclude: ["Labels"] });
  expect(definitions.map(({ kind }) => kind)).toEqual(["Labels", "Shelves", "Shop"]);
});

test("a schema's own description wins over an inherited one", () => {
  const Base = object({ a: string }, { description: "Base." });
  const Child = { allOf: [ref("Base"), object({ b: string }, { description: "Child." })] };
  expect(rootOf(document({ Base, Child }), "Child").description).toBe("Child.");
});

test("words that kubectl takes for booleans stay text", () => {
  const text = `openapi: 3.0.3
components:
  schemas:
    Place:
      properties:
        y: { type: number, nullable: true }
        country: { type: string, enum: [NO, SE] }`;
  expect(rootOf(text, "Place").fields).toEqual([
    { name: "country", type: { type: "string", constraints: { enum: ["NO", "SE"] } } },
    { name: "y", type: { type: "number", nullable: true } },
  ]);
});

test("a named object that is nullable admits null wherever it is used", () => {
  const schemas = {
    Owner: { ...object({ name: string }), type: ["object", "null"] },
    Heir: ref("Owner"),
    House: object({ owner: ref("Owner"), heir: ref("Heir"), former: list(ref("Owner")), keys: map(ref("Owner")) }),
  };
  const program = `
    import { same } from "./assert.js";
    import { House, Owner } from "./generated/api/v1/index.js";

    const house: House = { owner: null, heir: null, former: [null], keys: { door: null } };
    same(House.parse(house), house);
    same(House.builder().withOwner(null).former.at(0).withName("a").build(), { owner: null, former: [{ name: "a" }] });
    same([Owner.create({ name: "a" }).name, Owner.builder().withName("a").build().name], ["a", "a"]);
    const parsed: ReturnType<typeof Owner.parse> = null;
    same(Owner.parse(null), parsed);`;
  expect(compileAndRun(generatedProject(["api.json"], { "api.json": document(schemas) }), program)).toBe("");
});
