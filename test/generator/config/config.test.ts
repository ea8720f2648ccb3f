import { readFileSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { expect, test } from "@jest/globals";
import { Ajv } from "ajv";
import { readConfig } from "../../../generator/config/config.js";
import { resolveOutputs } from "../../../generator/config/index.js";
import { loadFiles } from "../../../generator/pipeline/load.js";
import { crdGen, readTree, ROOT, scratch } from "../../support/project.js";
import { crd } from "../../support/sources.js";

const VALID = "version: 1\noutputs:\n  - out: generated\n    sources: [./crds]\n";
const withSource = (source) => `${VALID}sources:\n  widgets: ${source}\n`;
const project = (config, files = {}) => scratch({ "crd-gen.yaml": config, "crds/a.yaml": crd("Widget"), ...files });

test.each([
  [VALID.replace("outputs", "output"), /:2:1: output: unknown key\n.*Did you mean "outputs"/],
  [`${VALID}    inclde: []`, /:5:5: outputs\[0\].inclde: unknown key\n.*Did you mean "include"/],
  [`${VALID}    import-extension: ts`, /Did you mean "importExtension"/],
  [`${VALID}    colour: red`, /The keys here are out, sources, include/],
  [`${VALID}    package: { name: a, verison: 1.0.0 }`, /:5:25: .*Did you mean "version"/s],
  [`${VALID}    package: { name: a }`, /"version" is missing\n.*`version: 1.0.0`/],
  [`${VALID}    package: { name: a, version: v1 }`, /package.version: is not in the right form\n.*like 1.0.0/],
  [`${VALID}    importExtension: mts`, /cannot be "mts"/],
  [`${VALID}    prettier: no`, /prettier: must be true or false/],
  [`${VALID}    include: Widget`, /include: must be a list/],
  [`${VALID}    include:`, /include: is empty/],
  [`${VALID}    include: [*Widget]`, /put a glob in quotes/],
  [`${VALID}    references: [{ kind: A, field: b, target: c/D }]`, /references\[0\].kind: is not in the right form/],
  [`${VALID}  - { out: ./generated/, sources: [crds] }`, /:5:7: outputs\[1\].out: .* is written to twice/],
  [`${VALID}    out: again`, /:5:5: Map keys must be unique/],
  [VALID.replace("version: 1\n", ""), /"version" is missing\n.*`version: 1`/],
  ["version: 2\nnewKey: true", /:1:1: version: is 2, but crd-gen .* reads formats up to 1\n.*Upgrade/],
  ["version: 1\noutputs: []", /outputs: is empty/],
  ["", /is empty/],
  [`<<<<<<< HEAD\n${VALID}=======\n`, /:1:1: has an unresolved merge conflict/],
  [withSource("github:a/b").replace("./crds", "widget"), /:4:15: .*"widget" is neither.*\n.*Did you mean "widgets"/],
  [withSource("github:a"), /:6:3: sources.widgets: does not name a GitHub repository/],
  [withSource("{ form: ./crds }"), /Did you mean "from"/],
  [withSource("{ from: 'https://host/{ref}.yaml', ref: 1.10 }"), /ref: must be text\n.*quotes/],
  [withSource("'https://host/{ref}.yaml'"), /has no `ref` to fill in/],
  [withSource("'-'"), /standard input cannot be a source/],
  [withSource("./crds").replace("widgets", "a@b"), /is not in the right form/],
  [VALID.replace("./crds", "'github:a/x@v1', 'github:b/x@v1'"), /two sources would be called "x"/],
])("refuses %j", (config, message) => {
  expect(() => readConfig({ cwd: project(config) })).toThrow(message);
});

test.each([
  ["CRLF and a byte order mark", `\uFEFF${VALID.replaceAll("\n", "\r\n")}`],
  ["carriage returns alone", VALID.replaceAll("\n", "\r")],
  ["UTF-16", Buffer.from(`\uFEFF${VALID}`, "utf16le")],
  ["JSON", '{ "version": 1, "outputs": [{ "out": "generated", "sources": ["./crds"] }] }'],
  ["merge keys", "version: 1\noutputs:\n  - <<: { sources: [./crds] }\n    out: generated\n"],
])("reads a config with %s", (_, config) => {
  const cwd = project(config);
  expect(readConfig({ cwd }).outputs).toMatchObject([{ options: { out: relative("", join(cwd, "generated")) } }]);
});

test("the shipped schema is a strict, valid JSON Schema", () => {
  const schema = JSON.parse(readFileSync(join(ROOT, "schemas/crd-gen.schema.json"), "utf8"));
  const validate = new Ajv({ strict: true, allowUnionTypes: true }).compile(schema);
  expect(validate(readConfig({ config: join(ROOT, "schemas/catalog") }).file.data)).toBe(true);
});

test("is found from a subfolder, and its paths start from its own folder", () => {
  const second =
    "  - { out: more, sources: ['crds/*.yaml'], exclude: [Widget], docs: { out: site, markdown: true } }\n";
  const cwd = project(VALID + second, { "crds/b.yaml": crd("Gadget") });
  expect(crdGen([], { cwd: join(cwd, "crds") })).toMatchObject({ status: 0 });
  const written = Object.keys(readTree(cwd)).filter((path) => /(Wi|Ga)dget\.|\.lock$/.test(path));
  expect(written).toEqual([
    "generated/example.com/v1/Gadget.ts",
    "generated/example.com/v1/Widget.ts",
    "more/example.com/v1/Gadget.ts",
    "site/example.com/v1/Gadget.md",
  ]);
});

test("an output takes some files of a source, and its references still reach the others", async () => {
  const samples = join(ROOT, "schemas/samples");
  const config = (use) => `version: 1\noutputs: [{ out: out, sources: [${use}] }]`;
  const outputOf = async (use) => (await resolveOutputs({ cwd: project(config(use)) })).outputs[0];
  const whole = await outputOf(samples);
  const nodeGroupIn = (model) => model.definitions.find(({ kind }) => kind === "NodeGroup");
  const expected = nodeGroupIn(loadFiles(whole.files));
  expect(JSON.stringify(expected)).toContain('"kind":"Subnet"');

  const name = expected.origin.file.split("/").at(-1);
  const part = await outputOf(`{ source: ${samples}, files: [${name}] }`);
  expect(part.files).toHaveLength(1);
  expect(nodeGroupIn(loadFiles(part.files, part.options))).toEqual(expected);
  expect(part.watch).toEqual([resolve(samples)]);
  await expect(outputOf(`{ source: ${samples}, files: [nothing] }`)).rejects.toThrow(/files: matches no file/);
});

test("validate reads the config, and flags that would be ignored are refused", () => {
  const cwd = project(VALID, {
    "w.yaml": "apiVersion: example.com/v1\nkind: Widget\nmetadata: { name: w }\nspec: { size: 1 }",
  });
  expect(crdGen(["validate", "w.yaml"], { cwd }).status).toBe(1);
  expect(crdGen(["validate", "w.yaml", "--schema=crds", "--override=a=b"], { cwd }).stderr).toContain("applies only");
});

test("a package's licence keeps the meaning of each source's", () => {
  const cwd = scratch({
    "a.yaml": crd("Widget"),
    "b.yaml": crd("Gadget"),
    "crd-gen.yaml": `version: 1
sources: { a: { from: a.yaml, license: MIT OR Apache-2.0 }, b: { from: b.yaml, license: MPL-2.0 } }
outputs: [{ out: out, sources: [a, b], package: { name: both, version: 1.0.0 } }]`,
  });
  expect(crdGen([], { cwd }).status).toBe(0);
  expect(JSON.parse(readTree(cwd)["out/package.json"]).license).toBe("(MIT OR Apache-2.0) AND MPL-2.0");
});
