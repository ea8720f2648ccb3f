import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "@jest/globals";
import { generate, load, write } from "../../../generator/index.js";
import { BIN, crdGen, readTree, scratch, TEST_ENV, writeFiles } from "../../support/project.js";
import { object, string, widgetCrd } from "../../support/schemas.js";

// Large enough for worker threads, the spool and the cache.
const PADDING = `# ${"x".repeat(300_000)}\n`;
const crd = (number, field = "size") =>
  `---\n${PADDING}${widgetCrd(object({ [field]: string }), { kind: `Kind${number}` })}\n`;
const crds = () => Array.from({ length: 60 }, (_, number) => crd(number));
const asFolder = (texts) => Object.fromEntries(texts.map((text, number) => [`crds/${number}.yaml`, text]));

async function inMemory(cwd) {
  const out = scratch();
  await write(generate(await load([join(cwd, "crds")])), out);
  return readTree(out);
}

test.each([
  ["a folder", asFolder],
  ["one bundle", (texts) => ({ "crds/all.yaml": texts.join("") })],
])("a large input in %s gives what the library does, first and after changes", async (_layout, layout) => {
  const cwd = scratch(layout(crds()));
  const out = join(cwd, "generated");
  expect(crdGen(["crds"], { cwd }).status).toBe(0);
  expect(readTree(out)).toEqual(await inMemory(cwd));

  writeFiles(cwd, layout(crds().with(7, crd(7, "colour"))));
  writeFiles(out, { "example.com/v1/Kind9.ts": "edited" });
  const { stdout } = crdGen(["crds", "--check"], { cwd });
  expect(stdout.match(/Kind\d+/g)).toEqual(["Kind7", "Kind9"]);
  expect(crdGen(["crds"], { cwd }).stdout).toContain("(2 files written");
  expect(readTree(out)).toEqual(await inMemory(cwd));

  crdGen(["crds", "--import-extension", "none"], { cwd });
  expect(readTree(out)["example.com/v1/Kind0.ts"]).toContain('"../../_runtime/kind";');
});

test("a fault deep in a bundle is reported with its line in the file", () => {
  const texts = crds().with(40, crd(40).replace('"string"', '"strng"'));
  const cwd = scratch({ "all.yaml": texts.join("") });
  expect(crdGen(["all.yaml"], { cwd })).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/^error: all\.yaml:123:/),
  });
  expect(readdirSync(cwd)).toEqual(["all.yaml"]);
});

test.each(["SIGINT", "SIGKILL"])("the run after %s repairs the folder", async (signal) => {
  const cwd = scratch(asFolder(crds()));
  // Prettier keeps the run at work for long enough to be caught.
  const child = spawn(process.execPath, [BIN, "crds", "--prettier"], { cwd, env: TEST_ENV, stdio: "ignore" });
  const exited = once(child, "exit");
  while (!existsSync(join(cwd, "generated/.crd-gen-work/owner")) && child.exitCode === null) await sleep(2);
  child.kill(signal);
  expect(await exited).toEqual(signal === "SIGINT" ? [130, null] : [null, "SIGKILL"]);
  expect(existsSync(join(cwd, "generated"))).toBe(signal === "SIGKILL");
  expect(crdGen(["crds"], { cwd }).status).toBe(0);
  expect(readTree(join(cwd, "generated"))).toEqual(await inMemory(cwd));
});

test("Prettier settings for one folder of the output outdate what is remembered", () => {
  const cwd = scratch({ ...asFolder([crd(0), crd(1)]), ".prettierrc": "{}" });
  crdGen(["crds"], { cwd });
  writeFiles(cwd, { ".editorconfig": "[Kind1.ts]\nindent_size = 8\n" });
  expect(crdGen(["crds", "--check"], { cwd }).stdout.match(/Kind\d+/g)).toEqual(["Kind1"]);
});

test("a large input needs no temporary folder", () => {
  const cwd = scratch(asFolder(crds()));
  const env = { TMPDIR: join(cwd, "missing") };
  expect(crdGen(["crds"], { cwd, env }).stdout).toContain("Generated 60 kinds");
});
