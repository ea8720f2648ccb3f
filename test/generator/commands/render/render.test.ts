import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "@jest/globals";
import { fromYaml } from "../../../../runtime/yaml/index.js";
import { asFiles, named } from "../../../support/manifests.js";
import { crdGen, readTree, scratch, writeFiles } from "../../../support/project.js";
import { COMPUTE, SCHEMAS } from "../convert/support.js";

const map = (name, rest = {}) => named("v1", "ConfigMap", name, rest);
const moduleOf = (...objects) => `const objects: object[] = ${JSON.stringify(objects)};\nexport default objects;\n`;
const render = (cwd, ...flags) => crdGen(["render", "app.ts", "-o", "out", ...flags], { cwd });
const yamlIn = (folder) => Object.keys(readTree(folder)).filter((path) => path.endsWith(".yaml"));

test("writes a file for each object, removes only its own stale ones, and checks", () => {
  const role = named("rbac.authorization.k8s.io/v1", "ClusterRole", "system:a");
  const cwd = scratch({ "app.ts": moduleOf(map("a"), [map("b"), map("b")], role), "out/mine.yaml": "mine" });
  const out = join(cwd, "out");
  expect(render(cwd)).toMatchObject({ status: 0, stdout: expect.stringContaining("Rendered 3 objects") });
  const first = readTree(out);
  const resources = ["configmap_a.yaml", "configmap_b.yaml", expect.stringMatching(/^clusterrole_system-a_\w+\.yaml$/)];
  expect(fromYaml(first["kustomization.yaml"])).toMatchObject([{ kind: "Kustomization", resources }]);
  expect(fromYaml(first["configmap_a.yaml"])).toEqual([map("a")]);
  expect(render(cwd, "--check").status).toBe(0);

  writeFiles(cwd, { "app.ts": moduleOf(map("a")) });
  expect(render(cwd, "--check")).toMatchObject({
    status: 1,
    stdout: expect.stringContaining("extra   out/configmap_b.yaml"),
  });
  expect(readTree(out)).toEqual(first);
  render(cwd);
  expect(yamlIn(out)).toEqual(["configmap_a.yaml", "kustomization.yaml", "mine.yaml"]);
});

test.each([
  [moduleOf(map("a"), map("b", { dataa: 1 })), 1, /configmap_b.yaml:\d+:1: error: .*dataa/],
  [moduleOf(map("a"), map("a", { data: { a: "b" } })), 1, /app.ts.*exports ConfigMap a twice/],
  [moduleOf(named("example.com/v1", "Widget", "w")), 1, /no schema for Widget/],
  [moduleOf(), 2, /app.ts: exports no objects/],
  ["export const a = {};", 2, /app.ts: has no default export/],
  ["export default [{}, undefined];", 2, /exports undefined as object 2/],
  ["export default { a: NaN };", 2, /object 1: cannot write NaN at a/],
  ['\nthrow new Error("no region");', 2, /app.ts:2: failed to run: no region/],
])("writes nothing for a faulty module (%#)", (text, status, message) => {
  const cwd = scratch({ "app.ts": text });
  expect(render(cwd)).toMatchObject({ status, stderr: expect.stringMatching(message) });
  expect(existsSync(join(cwd, "out"))).toBe(false);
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
    crdGen(["convert", "in", "--schema=crds.json", "--import-from=../generated", "--split", ...flags], { cwd });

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
    expect(render(cwd, "--schema=crds.json").status).toBe(0);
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
