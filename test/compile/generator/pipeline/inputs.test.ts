import { spawn } from "node:child_process";
import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "@jest/globals";
import { build } from "../../../../generator/index.js";
import { BIN, crdGen, readTree, scratch, TEST_ENV, writeFiles } from "../../../support/project.js";
import { object, sourceFile, string, widgetCrd } from "../../../support/schemas.js";

/** Large enough to be cached and sealed. */
const PADDING = "x".repeat(600_000);

test("the same bytes from another release of Kubernetes are neither cached nor sealed as the first", async () => {
  const identity = [{ group: "", version: "v1", kind: "ConfigMap" }];
  const schema = { ...object({ data: string }), "x-kubernetes-group-version-kind": identity };
  const text = JSON.stringify({ swagger: "2.0", PADDING, definitions: { "io.k8s.api.core.v1.ConfigMap": schema } });
  const from = (version) => [{ ...sourceFile(text), source: { name: "github.com/kubernetes/kubernetes", version } }];
  const out = scratch();
  process.env.CRD_GEN_CACHE_DIR = scratch();
  await build(from("v1.29.0"), { out });
  expect(readTree(out)["core/v1/ConfigMap.ts"]).toContain("release: 29");
  expect((await build(from("v1.34.0"), { out, check: true })).stale).toEqual(["core/v1/ConfigMap.ts"]);
  await build(from("v1.34.0"), { out });
  expect(readTree(out)["core/v1/ConfigMap.ts"]).toContain("release: 34");
});

const emitter = (header) => `${header}
  export default { cacheKey: "1", emitDefinition: () => ({ files: [{ path: "word.txt", content: word }] }) };`;
const exporting = (word) => `export const word = "${word}";`;
const CRD = `# ${PADDING}\n${widgetCrd(object({}))}`;

test.each([
  ["a module at one remove", "e.mjs", 'import { word } from "./a.mjs";', (word) => ({ "b.mjs": exporting(word) })],
  ["TypeScript", "e.ts", 'import { word } from "./c.js";', (word) => ({ "c.ts": exporting(word) })],
  [
    "a computed import",
    "e.mjs",
    'const { word } = await import("./b" + ".mjs");',
    (word) => ({ "b.mjs": exporting(word) }),
  ],
  ["a workspace's package", "e.mjs", 'import { word } from "linked";', (word) => ({ "linked/i.mjs": exporting(word) })],
  [
    "an installed package",
    "e.mjs",
    'import { word } from "words";',
    (word) => ({
      "node_modules/words/package.json": `{ "main": "i.mjs", "version": "1.0.0-${word}" }`,
      "node_modules/words/i.mjs": exporting(word),
    }),
  ],
])("the cache notices a change to %s that an emitter imports", (_name, path, header, filesWith) => {
  const cwd = scratch({
    "w.yaml": CRD,
    [path]: emitter(header),
    "a.mjs": 'export * from "./b.mjs";',
    "linked/package.json": '{ "main": "i.mjs" }',
  });
  mkdirSync(join(cwd, "node_modules"));
  symlinkSync(join(cwd, "linked"), join(cwd, "node_modules/linked"), "junction");
  for (const word of ["one", "two"]) {
    writeFiles(cwd, filesWith(word));
    expect(crdGen(["w.yaml", "--emit", "types", "--emitter", path], { cwd }).stderr).toBe("");
    expect(readTree(cwd)["generated/word.txt"]).toBe(word);
  }
});

test("--watch sees an edit to what an emitter imports", async () => {
  const cwd = scratch({
    "w.yaml": CRD,
    "e.mjs": emitter('import { word } from "./b.mjs";'),
    "b.mjs": exporting("one"),
  });
  const child = spawn(process.execPath, [BIN, "w.yaml", "--emitter", "e.mjs", "--watch"], { cwd, env: TEST_ENV });
  let output = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => (output += text));
  const builds = async (count) => {
    for (let tries = 0; tries < 600 && output.split("Generated").length <= count; tries++) await sleep(50);
    return readTree(cwd)["generated/word.txt"];
  };
  try {
    expect(await builds(1)).toBe("one");
    writeFiles(cwd, { "b.mjs": exporting("two") });
    expect(await builds(2)).toBe("two");
  } finally {
    child.kill();
  }
});
