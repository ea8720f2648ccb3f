import { cpSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { generate, loadFiles, write } from "../../../../../generator/index.js";
import { compileAndRun, generatedProject, typeErrors } from "../../../../support/program.js";
import { readTree, ROOT, scratch } from "../../../../support/project.js";
import { integer, list, map, object, sourceFile, string, widgetCrd } from "../../../../support/schemas.js";

const emit = (...crds) => generate(loadFiles(crds.map((crd) => sourceFile(crd))));

test("a kind has the members that the manual lists", () => {
  const spec = object({ size: { ...integer, maximum: 5 }, tier: { ...string, default: "basic" } });
  const folder = generatedProject(["crd.json"], { "crd.json": widgetCrd(spec) });
  const program = `
    import { messageOf, same } from "./assert.js";
    import { ValidationError } from "./generated/index.js";
    import { Widget, WidgetList } from "./generated/example.com/v1/Widget.js";

    const { apiVersion, kind, group, version, plural, scope } = Widget;
    const constants: ["example.com/v1", "Widget", "example.com", "v1", "widgets", "Namespaced", "WidgetList"] =
      [apiVersion, kind, group, version, plural, scope, WidgetList.kind];
    same(constants, ["example.com/v1", "Widget", "example.com", "v1", "widgets", "Namespaced", "WidgetList"]);

    const widget: Widget = Widget.create({ metadata: { name: "a" }, spec: { size: 1 } });
    same(widget, { apiVersion, kind, metadata: { name: "a" }, spec: { size: 1 } });
    same(Widget.parse(widget).spec, { size: 1, tier: "basic" });
    same([Widget.is(widget), Widget.is({ apiVersion, kind: "Other" }), Widget.is(null)], [true, false, false]);

    const tooBig = { ...widget, spec: { size: 6 } };
    same(messageOf(() => Widget.parse(tooBig)).startsWith('Invalid Widget "a":\\n  spec.size: '), true);
    try {
      Widget.parse(tooBig);
    } catch (error) {
      same(error instanceof ValidationError && error.issues[0]?.path, ["spec", "size"]);
    }
    same(Widget["~standard"].validate(tooBig).issues?.map(({ path }) => path), [["spec", "size"]]);
    same(Widget["~standard"].validate(widget), { value: Widget.parse(widget) });
    same(WidgetList.validate(WidgetList.create({ items: [widget, tooBig] })).issues.map(({ field }) => field), ["items[1].spec.size"]);

    import type { StandardSchemaV1 } from ${JSON.stringify(join(ROOT, "node_modules/@standard-schema/spec/dist/index.js"))};
    const standard: StandardSchemaV1<Widget, Widget> = Widget;
    same(standard["~standard"].version, 1);`;
  expect(compileAndRun(folder, program)).toBe("");
});

test("text from a schema stays text, and any key is an ordinary field", () => {
  const escapes = [
    '"; throw 1; "',
    "*/ throw 1; /*",
    "`${1 / 0}`",
    "a\u2028b",
    "\\",
    "\n// @ts-nocheck\n",
    "@ts-ignore",
    "\ud800",
  ];
  const keys = [...escapes, "__proto__", "constructor", "toString", "then", "new", "with", "", "0", "名前"];
  const field = (text) => ({
    description: text,
    ...object({
      word: { ...string, description: text, enum: escapes, default: text.includes("throw") ? text : escapes[0] },
    }),
  });
  const rules = [{ rule: "1 == 1 // */", message: "*/ throw 1 /*" }];
  const spec = object(Object.fromEntries(keys.map((key) => [key, field(key)])), { "x-kubernetes-validations": rules });
  const version = { deprecated: true, deprecationWarning: "*/ throw 1 /*" };
  const folder = generatedProject(["crd.json"], { "crd.json": widgetCrd(spec, { version }) });
  const program = `
    import { same } from "./assert.js";
    import { Widget } from "./generated/example.com/v1/Widget.js";

    let builder = Widget.builder("a");
    const keys = ${JSON.stringify(keys)} as const;
    const words = ${JSON.stringify(escapes)} as const;
    for (const word of words) {
      for (const key of keys) builder = builder.spec.with(key, { word });
      const spec = Widget.parse(builder.build()).spec ?? {};
      same(Object.entries(spec).sort(), keys.map((key) => [key, { word }]).sort());
    }
    same(Object.keys(Widget.builder("a").spec.__proto__.withWord("\\\\").build().spec ?? {}), ["__proto__"]);
    same("word" in {}, false);`;
  expect(compileAndRun(folder, program)).toBe("");
});

test("kinds may be named like globals, keywords, the index, or the runtime's own types", () => {
  const kinds = [
    "Record",
    "Object",
    "Function",
    "Set",
    "Array",
    "Symbol",
    "Index",
    "Kind",
    "Root",
    "Update",
    "ObjectMeta",
    "Schema",
    "SetList",
    "class",
    "My-Kind",
  ];
  const spec = object({ labels: map(list(string)), a: object({ b: string }), c: object({ b: string }) });
  const files = Object.fromEntries(kinds.map((kind) => [`crds/${kind}.json`, widgetCrd(spec, { kind })]));
  const folder = generatedProject(["crds"], files);
  const program = `
    import { same } from "./assert.js";
    import * as v1 from "./generated/example.com/v1/index.js";
    import { Index } from "./generated/example.com/v1/Index_.js";

    const all = [v1.Record, v1.Object, v1.Function, v1.Set, v1.Array, v1.Symbol, Index, v1.Kind, v1.Root, v1.Update, v1.ObjectMeta, v1.Schema, v1.SetList, v1.Class, v1.MyKind];
    same(all.map((kind) => kind.builder("a").spec.a.withB("x").build().kind), ${JSON.stringify(kinds)});`;
  expect(compileAndRun(folder, program)).toBe("");
});

test("kinds that differ only in case are refused", () => {
  expect(() => emit(widgetCrd(string), widgetCrd(string, { kind: "WIDGET" }))).toThrow(/would share a file or a name/);
});

test("a repeated shape is written once, with a name for each path to depth 6", () => {
  const nest = (depth) => (depth === 0 ? object({ leaf: string }) : object({ a: nest(depth - 1), b: nest(depth - 1) }));
  const folder = generatedProject(["crd.json"], { "crd.json": widgetCrd(nest(9)) });
  const module = readTree(join(folder, "generated"))["example.com/v1/Widget.ts"];
  expect(module.match(/^export interface Widget_/gm)).toHaveLength(10);
  expect(module.match(/Unstable/g)).toHaveLength(4);
  const program = `
    import type * as types from "./generated/example.com/v1/Widget.js";
    export const promised: types.Widget_Spec_B_A_B_A_B = { b: { a: { b: { b: { leaf: "x" } } } } };
    // @ts-expect-error
    export type Deeper = types.Widget_Spec_B_A_B_A_B_A;`;
  expect(compileAndRun(folder, program)).toBe("");
});

test("TSDoc carries the description, bounds, rules and default", () => {
  const rules = [{ rule: "self % 2 == 0", message: "must be even" }];
  const size = {
    ...integer,
    description: "How many.",
    minimum: 0,
    maximum: 8,
    default: 2,
    "x-kubernetes-validations": rules,
  };
  const [{ content }] = emit(widgetCrd(object({ size })));
  const lines = [
    "How many.",
    "",
    "An integer.",
    "At least 0 and at most 8.",
    "Rule: must be even",
    "",
    "@defaultValue `2`",
  ];
  expect(content).toContain(
    `  /**\n${lines.map((line) => `   * ${line}`.trimEnd()).join("\n")}\n   */\n  size?: number;`,
  );
});

test("output is the same whatever the order of the inputs", () => {
  const crds = ["B", "A", "C"].map((kind) => widgetCrd(object({ size: integer }), { kind }));
  expect(emit(...crds.toReversed())).toEqual(emit(...crds));
});

test.each([
  ["oldest", "nodenext", "js"],
  ["oldest", "bundler", "none"],
  ["newest", "bundler", "none"],
  ["newest", "nodenext", "ts"],
])(
  "the whole runtime compiles on the %s compiler, with %s resolution and extension %s",
  async (compiler, resolution, importExtension) => {
    const inputs = ["schemas/samples", "test/fixtures/edge/probes.yaml"].map((path) => join(ROOT, path));
    const folder = generatedProject([...inputs, "--import-extension", importExtension]);
    const options = { allowImportingTsExtensions: importExtension === "ts" };
    expect(typeErrors(folder, { compiler, resolution, options })).toBe("");
    const code = Object.values(readTree(join(folder, "generated")))
      .join("")
      .replace(/\/\*[^]*?\*\/|\/\/.*|"(\\.|[^"\\\n])*"|`[^`]*`/g, "");
    expect(code).not.toMatch(/[:<|,] ?any\b(?!:)|\bas any\b/);
  },
);

test("a kind brings only the parts of the runtime that it uses", async () => {
  const out = scratch();
  const { written } = await write(emit(widgetCrd(object({ size: integer }))), out);
  expect(written).toContain("_runtime/kind.ts");
  expect(written.filter((path) => /cel\/(rules|libraries)|formats\/(ip|uri)/.test(path))).toEqual([]);
});

test("a literal may leave out a field that objects inherit, also in a CommonJS project with an older library", () => {
  const spec = object({ constructor: string, valueOf: object({ size: integer }), size: integer });
  const folder = generatedProject(["crd.json"], { "crd.json": widgetCrd(spec), "package.json": "{}" });
  const program = `
    import { same } from "./assert.js";
    import { Widget } from "./generated/example.com/v1/Widget.js";

    same(Widget.parse(Widget.create({ metadata: { name: "a" }, spec: { size: 1 } })).spec, { size: 1 });
    Widget.create({ metadata: {}, spec: { constructor: "a", valueOf: { size: 1 } } });
    // @ts-expect-error
    Widget.create({ metadata: {}, spec: { constructor: 1 } });`;
  const options = { target: "es2020", lib: ["es2020"], verbatimModuleSyntax: false };
  expect(compileAndRun(folder, program, { options })).toBe("");
});

test("Protobuf's oneof is documented in a sentence for each group, and emoji stay whole", () => {
  const atMostOne = (...names) => {
    const each = names.map((name) => ({ required: [name] }));
    return { oneOf: [{ not: { anyOf: each } }, ...each] };
  };
  const fields = { a: string, b: string, c: string, d: string };
  const spec = object({
    both: object(fields, { allOf: [atMostOne("a", "b"), atMostOne("c", "d")] }),
    lone: object({ a: { ...string, description: "👩\u200d🎨" } }, atMostOne("a")),
  });
  const { content } = emit(widgetCrd(spec)).find(({ path }) => path.endsWith("Widget.ts"));
  expect(content).toContain(" * Give at most one of `a` and `b`.\n * Give at most one of `c` and `d`.\n */");
  expect(content).toContain("export interface Widget_Spec_Lone {\n  /** 👩\u200d🎨 */");
});

test("a glob may be an apiVersion, and a negated name is refused", () => {
  const files = ["a.io", "b.io"].map((group) => sourceFile(widgetCrd(string, { group })));
  expect(loadFiles(files, { include: ["b.io/v1"] }).definitions.map(({ group }) => group)).toEqual(["b.io"]);
  expect(() => loadFiles(files, { include: ["!Widget"] })).toThrow("--exclude");
});

test("the samples and the whole runtime compile in a project without strict", () => {
  const folder = generatedProject([join(ROOT, "schemas/samples")]);
  cpSync(join(ROOT, "runtime"), join(folder, "runtime"), { recursive: true, filter: (path) => !path.endsWith("yaml") });
  const options = { strict: false, exactOptionalPropertyTypes: false, noUncheckedIndexedAccess: false };
  expect(typeErrors(folder, { options })).toBe("");
});
