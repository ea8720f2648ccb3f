import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "@jest/globals";
import { build, generate, loadFiles, ModuleFile, SchemaSet, write } from "../../../../generator/index.js";
import { crdGen, readTree, scratch, writeFiles } from "../../../support/project.js";
import { object, sourceFile, string, widgetCrd } from "../../../support/schemas.js";

const crd = (kind = "Widget") => widgetCrd(object({ size: string }), { kind });
const KINDS = `export default ({ definitions }) => [{ path: "kinds.txt", content: definitions.map((d) => d.kind).join() }];`;
const recordIn = (out) => JSON.parse(readFileSync(join(out, ".crd-gen.json"), "utf8"));

test("a function's files join the output, the record and --check, and leave with it", () => {
  const cwd = scratch({ "w.yaml": crd(), "kinds.mjs": KINDS });
  const out = join(cwd, "generated");
  const args = ["w.yaml", "--emitter", "kinds.mjs"];
  expect(crdGen(args, { cwd }).status).toBe(0);
  expect(readTree(out)).toMatchObject({ "kinds.txt": "Widget", "example.com/v1/Widget.ts": expect.any(String) });
  expect(Object.keys(recordIn(out).emitters)).toEqual(["kinds.mjs", "typescript"]);
  writeFiles(out, { "kinds.txt": "edited" });
  expect(crdGen([...args, "--check"], { cwd })).toMatchObject({ status: 1, stdout: "stale   generated/kinds.txt\n" });
  crdGen(args, { cwd });
  crdGen(["w.yaml"], { cwd });
  expect(existsSync(join(out, "kinds.txt"))).toBe(false);
});

test("a config names emitters from its own folder, by path or by package", () => {
  const cwd = scratch({
    "app/crd-gen.yaml": "version: 1\noutputs: [{ out: out, sources: [w.yaml], emitters: [./tools/kinds.ts, plugin] }]",
    "app/w.yaml": crd(),
    "app/tools/kinds.ts": `type Unused = string;\n${KINDS}`,
    "app/node_modules/plugin/index.js": `module.exports = async () => [{ path: "plugin.txt", content: "hi" }];`,
  });
  expect(crdGen(["--config", "app"], { cwd }).status).toBe(0);
  expect(readTree(join(cwd, "app/out"))).toMatchObject({ "kinds.txt": "Widget", "plugin.txt": "hi" });
});

const returning = (path) => `export default () => [{ path: ${JSON.stringify(path)}, content: "" }];`;
test("an emitter's path may start with ./", () => {
  const cwd = scratch({ "w.yaml": crd(), "dot.mjs": returning("./notes/a.txt") });
  expect(crdGen(["w.yaml", "--emitter", "./dot.mjs"], { cwd }).status).toBe(0);
  expect(readTree(join(cwd, "generated"))).toMatchObject({ "notes/a.txt": "" });
});

test.each([
  ["is missing", undefined, "no such file"],
  ["does not parse", "export default (", "cannot be loaded"],
  ["throws as it loads", "throw new Error('early')", "early"],
  ["exports no emitter", "export const other = 1;", "not an emitter"],
  ["throws", "export default () => { throw new Error('boom') };", "boom"],
  ["throws on a kind", "export default { emitDefinition() { throw 'odd' } };", "on example.com/v1/Widget: odd"],
  ["never answers", "export default () => new Promise(() => {});", "never settled"],
  ["returns nothing", "export default () => {};", "a list of files"],
  ["returns a file with no content", `export default () => [{ path: "a" }];`, "a list of files"],
  ["climbs out of the output", returning("../escaped"), "not a path inside"],
  ["names an absolute path", returning("/escaped"), "not a path inside"],
  ["names the record", returning(".crd-gen.json"), "is taken"],
  ["names one of our files", returning("example.com/v1/widget.ts"), "is taken"],
  ["names one of our folders", returning("example.com"), "is taken"],
  ["names a file of the user's", returning("mine.txt"), "did not generate this"],
])("an emitter that %s is named, and nothing is written", (_what, code, cause) => {
  const cwd = scratch({ "w.yaml": crd(), "generated/mine.txt": "mine", ...(code && { "bad.mjs": code }) });
  const before = readTree(cwd);
  const { status, stderr } = crdGen(["w.yaml", "--emitter", "./bad.mjs"], { cwd });
  expect([status, stderr]).toEqual([2, expect.stringContaining("bad.mjs")]);
  expect(stderr).toContain(cause);
  expect(readTree(cwd)).toEqual(before);
});

describe("on a large input", () => {
  const padding = `# ${"x".repeat(1_000_000)}\n`;
  const crds = Object.fromEntries(Array.from({ length: 12 }, (_, n) => [`crds/${n}.yaml`, padding + crd(`Kind${n}`)]));
  const emitter = (cacheKey) => `import { appendFileSync } from "node:fs";
import { suffix } from "./suffix.mjs";
export default {
  cacheKey: ${cacheKey},
  emitDefinition({ kind }) {
    appendFileSync("calls", "x");
    return { files: [{ path: kind + ".txt", content: kind + suffix }], summary: kind.length, warnings: ["seen"] };
  },
  finish: (kinds) => [{ path: "total.txt", content: String(kinds.reduce((sum, { summary }) => sum + summary, 0)) }],
};`;
  const runTwice = (cacheKey, changes) => {
    const cwd = scratch({ ...crds, "e.mjs": emitter(cacheKey), "suffix.mjs": 'export const suffix = "!";' });
    crdGen(["crds", "--emitter", "e.mjs"], { cwd });
    writeFiles(cwd, { calls: "", ...changes });
    const { stderr } = crdGen(["crds", "--emitter", "e.mjs"], { cwd });
    return { stderr, calls: readFileSync(join(cwd, "calls"), "utf8").length, files: readTree(join(cwd, "generated")) };
  };

  test("an emitter with a cacheKey runs only on what changed, and keeps its summaries and warnings", () => {
    const { calls, files, stderr } = runTwice('"1"', { "crds/3.yaml": `${padding}\n${crd("Kind3")}` });
    expect([calls, files["total.txt"], stderr.match(/: seen/g).length]).toEqual([1, "62", 12]);
  });

  test("one without a cacheKey always runs, as what it imports may have changed", () => {
    const { calls, files } = runTwice("undefined", { "suffix.mjs": 'export const suffix = "?";' });
    expect([calls, files["Kind7.txt"]]).toEqual([12, "Kind7?"]);
  });
});

test("build takes an emitter as a value, and ModuleFile works out its imports and its forms", async () => {
  const registry = {
    name: "registry",
    finish(kinds, { options }) {
      const file = new ModuleFile("registry", options);
      const { name } = file.declare("Widget");
      const values = kinds.map((kind) => file.value({ module: `example.com/v1/${kind.kind}`, name: kind.kind }));
      file.addConstant({ doc: "All.", name, type: "unknown[]", call: "Array.of", arguments: values });
      return file.print();
    },
  };
  const out = scratch();
  await build([sourceFile(crd())], { out, prettier: false, emitters: [registry], package: { name: "p" } });
  const files = readTree(out);
  expect(files["registry.js"]).toContain('import { Widget as Widget_ } from "./example.com/v1/Widget.js";');
  expect(files["registry.js"]).toContain("export const Widget = /* @__PURE__ */ Array.of(Widget_);");
  expect(Object.keys(recordIn(out).emitters.registry)).toContain("registry.d.ts");
});

test("writers that name themselves share a folder with generate", async () => {
  const cwd = scratch({ "w.yaml": crd() });
  const out = join(cwd, "generated");
  const put = (owner, ...paths) =>
    write(
      paths.map((path) => ({ path, content: owner })),
      out,
      { owner },
    );
  await put("rbac", "rules.json", "old.json");
  crdGen(["w.yaml"], { cwd });
  expect(await put("rbac", "rules.json")).toMatchObject({ removed: ["old.json"] });
  expect(crdGen(["w.yaml", "--check"], { cwd }).status).toBe(0);
  await expect(put("other", "rules.json")).rejects.toThrow('belongs to "rbac"');
  await expect(put("rbac", "index.ts")).rejects.toThrow("belongs to crd-gen generate");
  await write(generate(loadFiles([sourceFile(crd("Gadget"))])), out);
  expect(Object.keys(readTree(out)).filter((path) => /Gadget|Widget|rules\.json/.test(path))).toEqual([
    "example.com/v1/Gadget.ts",
    "rules.json",
  ]);
});

test("every way of loading refuses a fact about a misspelt kind", async () => {
  const files = [{ ...sourceFile(crd()), explicit: false }];
  const options = { references: [{ kind: "example.com/Widgte", field: "spec.ref", target: "core/Secret" }] };
  const refusal = "Did you mean example.com/Widget?";
  expect(() => loadFiles(files, options)).toThrow(refusal);
  expect(() => new SchemaSet(files, options).find("example.com/v1", "Widget")).toThrow(refusal);
  await expect(build(files, { ...options, out: scratch() })).rejects.toThrow(refusal);
});

test("find parses only the files that may define the kind", () => {
  const files = [crd(), `kind: Gadget\n  broken: [`].map((text) => ({ ...sourceFile(text), explicit: false }));
  const schemas = new SchemaSet(files);
  expect(schemas.find("example.com/v1", "Widget").kind).toBe("Widget");
  expect(() => schemas.model()).toThrow("input.yaml:2");
});
