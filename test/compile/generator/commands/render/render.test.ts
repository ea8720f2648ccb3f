import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "@jest/globals";
import { fromYaml } from "../../../../../runtime/yaml/index.js";
import { asFiles, named } from "../../../../support/manifests.js";
import { crdGen, readTree, scratch, writeFiles } from "../../../../support/project.js";
import { COMPUTE, SCHEMAS } from "../../../../generator/commands/convert/support.js";
import { map, moduleOf, render, yamlIn } from "../../../../generator/commands/render/support.js";

test.each([
  [moduleOf(map("a"), map("b", { dataa: 1 })), 1, /configmap_b.yaml:\d+:1: error: .*dataa/],
  [moduleOf(map("a"), map("a", { data: { a: "b" } })), 1, /app.ts.*exports ConfigMap a twice/],
  [moduleOf(named("example.com/v1", "Widget", "w")), 1, /no schema for Widget/],
  [moduleOf(), 2, /app.ts: exports no objects/],
  [moduleOf({ apiVersion: "v1", kind: "List", items: [] }), 2, /app.ts: exports no objects/],
  [moduleOf({ ...map("a"), metadata: { generateName: "a-" } }), 2, /ConfigMap a- with no name/],
  ["export default [Promise.resolve({})];", 2, /cannot write a Promise/],
  ["export default new Promise(() => {});", 2, /app.ts: exited, or waits for a promise/],
  ["process.exit(0);", 2, /app.ts: exited/],
  [
    moduleOf({ ...map("a"), metadata: { name: "a", annotations: { "config.kubernetes.io/local-config": "true" } } }),
    2,
    /kustomize does not deploy/,
  ],
  ["export const a = {};", 2, /app.ts: has no default export/],
  ["export default [{}, undefined];", 2, /exports undefined as object 2/],
  ["export default { a: NaN };", 2, /object 1: toYaml cannot write NaN at a/],
  ['\nthrow new Error("no region");', 2, /app.ts:2: failed to run: no region/],
])("writes nothing for a faulty module (%#)", (text, status, message) => {
  const cwd = scratch({ "app.ts": text });
  expect(render(cwd)).toMatchObject({ status, stderr: expect.stringMatching(message) });
  expect(existsSync(join(cwd, "out"))).toBe(false);
});

test("a List is written as its items", () => {
  const typed = { apiVersion: "v1", kind: "ConfigMapList", items: [{ metadata: { name: "b" } }] };
  const cwd = scratch({ "app.ts": moduleOf({ apiVersion: "v1", kind: "List", items: [map("a"), typed] }) });
  render(cwd);
  const [{ resources }] = fromYaml(readTree(cwd)["out/kustomization.yaml"]);
  expect(resources).toEqual(["configmap_a.yaml", "configmap_b.yaml"]);
});

test("an object that only a named export has is named", () => {
  const cwd = scratch({ "app.ts": `export const b = ${JSON.stringify(map("b"))};\n${moduleOf(map("a"))}` });
  expect(render(cwd).stderr).toContain("exports b, which is not rendered");
});

describe("what others put in the folder", () => {
  const mine = JSON.stringify(map("mine"));
  const rendered = scratch({ "app.ts": moduleOf(map("a")) });
  render(rendered);
  const FIRST = readTree(rendered);
  const added = (path, text) => ({ ...FIRST, [path]: FIRST[path] + text });
  const ofOwner = (owner) => FIRST["out/.crd-gen.json"].replace("crd-gen render ../app.ts", owner);

  test.each([
    ["a manifest", { "out/mine.yaml": mine }, /would stop mine.yaml from/],
    ["a manifest below", { "out/more/mine.yml": mine }, /would stop more\/mine.yml from/],
    ["a kustomization.yml", { "out/kustomization.yml": "resources: []" }, /kustomization.yml: kustomize refuses/],
    ["a listed resource", added("out/kustomization.yaml", "  - ../mine\n"), /has been added to/],
    ["a namespace", added("out/kustomization.yaml", "namespace: shop\n"), /has been added to/],
    ["a second document", added("out/configmap_a.yaml", `---\n${mine}`), /edited.*ConfigMap mine/],
    ["another module's", { ...FIRST, "out/.crd-gen.json": ofOwner("crd-gen render ../b.ts") }, /b.ts wrote this/],
    ["an unknown module's", { ...FIRST, "out/.crd-gen.json": ofOwner("crd-gen render") }, /render wrote this/],
  ])("%s is never dropped", (_what, files, message) => {
    const cwd = scratch({ ...files, "app.ts": moduleOf(map("b")) });
    const before = readTree(cwd);
    expect(render(cwd)).toMatchObject({ status: 2, stderr: expect.stringMatching(message) });
    expect(readTree(cwd)).toEqual(before);
  });

  test("a module that exports all of another's objects takes them over, and a comment is no loss", () => {
    const cwd = scratch({
      ...added("out/kustomization.yaml", "# Hi\n"),
      "out/.crd-gen.json": ofOwner("crd-gen render"),
    });
    expect(render(cwd).status).toBe(0);
    expect(readTree(cwd)).toEqual(FIRST);
  });

  test("a manifest that was never listed is named", () => {
    const cwd = scratch({ ...FIRST, "out/mine.yaml": mine });
    expect(render(cwd)).toMatchObject({ status: 0, stderr: expect.stringContaining("does not deploy mine.yaml") });
  });
});

describe("with generated code", () => {
  const cwd = scratch();
  crdGen(["kubernetes:", "--include", "Secret", "--emit", "types,builders"], { cwd });
  const env = { CRD_GEN_CACHE_DIR: scratch({ "render/app.0123abcd.mjs": "marzipan" }) };
  const renderData = (data) => {
    const code = `import { Secret } from "./generated/core/v1/Secret.js";
      export default Secret.create({ metadata: { name: "a" }, stringData: ${data} });`;
    writeFiles(cwd, { "app.ts": code });
    return crdGen(["render", "app.ts", "-o", "out"], { cwd, env });
  };

  test("only that is cached", () => {
    expect(renderData('{ a: "marzipan" }').status).toBe(0);
    const cached = Object.values(readTree(env.CRD_GEN_CACHE_DIR)).join("");
    expect([cached.includes("Generated by crd-gen"), cached.includes("marzipan")]).toEqual([true, false]);
  });

  test.each([
    ["Promise.resolve({})", "stringData holds a Promise, which is not JSON; is an await missing?"],
    ['new Map([["a", "b"]])', "stringData holds a Map"],
  ])("%s does not become {}", (data, message) => {
    expect(renderData(data)).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
  });
});

describe("convert --split", () => {
  const network = (name, peer) =>
    named(COMPUTE, "ComputeNetwork", name, { spec: peer ? { peerRef: { name: peer } } : {} });
  // Each of the first two files refers to the other.
  const inputs = {
    "in/net/a.yaml": [network("a", "b"), network("c")],
    "in/index.yaml": [network("b"), network("d", "c")],
    "in/widget.test.yaml": [
      named("example.com/v1", "Widget", "w", { spec: { text: "no\n`${x}`\n", size: "${SIZE}" } }),
    ],
  };
  const cwd = scratch({
    ...asFiles(inputs),
    "crds.json": JSON.stringify(SCHEMAS),
    "app.ts": 'export { default } from "./src/index.js";',
  });
  const convert = (...flags) =>
    crdGen(["convert", "in", "--schema=crds.json", "--import-from=../generated", "--var=SIZE", "--split", ...flags], {
      cwd,
    });

  test("writes a module for each file, which render gives back as the same objects", () => {
    crdGen(["crds.json", "--no-prettier"], { cwd });
    expect(convert("-o", "src").status).toBe(0);
    const modules = readTree(join(cwd, "src"));
    expect(Object.keys(modules)).toEqual(["index-2.ts", "index.ts", "net/a.ts", "widget-test.ts"]);
    expect(
      Object.values(modules)
        .join("")
        .match(/refTo\(/g),
    ).toHaveLength(1);
    expect(render(cwd, "--schema=crds.json", "--var=SIZE").status).toBe(0);
    const files = readTree(join(cwd, "out"));
    const rendered = fromYaml(files["kustomization.yaml"])[0].resources.flatMap((path) => fromYaml(files[path]));
    expect(rendered).toEqual(
      Object.keys(inputs)
        .sort()
        .flatMap((path) => inputs[path]),
    );
  });

  test("replaces no edited module, and then writes none", () => {
    writeFiles(cwd, { "edited/index.ts": "mine" });
    expect(convert("-o", "edited")).toMatchObject({ status: 2, stderr: expect.stringContaining("already exists") });
    expect(readTree(join(cwd, "edited"))).toEqual({ "index.ts": "mine" });
  });
});

test("an import that ends in .js finds that file, or else its TypeScript source", () => {
  const cwd = scratch({
    "app.ts":
      'import a from "./a.js";\nimport b from "./b.js";\nimport c from "./c.json.js";\nexport default [a, b, c];',
    "a.ts": 'export { default } from "./lib/a.js";',
    "lib/a.ts": moduleOf(map("a")),
    "b.js": `export default ${JSON.stringify(map("b"))};`,
    "b.ts": moduleOf(map("wrong")),
    "c.json.ts": moduleOf(map("c")),
    "c.json": JSON.stringify(map("wrong")),
  });
  render(cwd);
  expect(yamlIn(join(cwd, "out")).join(" ")).toBe(
    "configmap_a.yaml configmap_b.yaml configmap_c.yaml kustomization.yaml",
  );
});
