import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "@jest/globals";
import { digestOf } from "../../../../generator/base/digest.js";
import { generate, load, write } from "../../../../generator/index.js";
import { BIN, crdGen, readTree, scratch, TEST_ENV, writeFiles } from "../../../support/project.js";
import { object, string, widgetCrd } from "../../../support/schemas.js";

// Large enough for worker threads and the cache.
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

/** Only a build seals its record. */
function unsealed(out) {
  const files = readTree(out);
  const record = JSON.parse(files[".crd-gen.json"]);
  return { ...files, ".crd-gen.json": `${JSON.stringify({ ...record, seal: undefined }, null, 2)}\n` };
}

test.each([
  ["a folder", asFolder],
  ["one bundle", (texts) => ({ "crds/all.yaml": texts.join("") })],
])("a large input in %s gives what the library does, first and after changes", async (_layout, layout) => {
  const cwd = scratch(layout(crds()));
  const out = join(cwd, "generated");
  expect(crdGen(["crds"], { cwd }).status).toBe(0);
  expect(unsealed(out)).toEqual(await inMemory(cwd));

  writeFiles(cwd, layout(crds().with(7, crd(7, "colour"))));
  writeFiles(out, { "example.com/v1/Kind9.ts": "edited" });
  const { stdout } = crdGen(["crds", "--check"], { cwd });
  expect(stdout.match(/Kind\d+/g)).toEqual(["Kind7", "Kind9"]);
  expect(crdGen(["crds"], { cwd }).stdout).toContain("(2 files written");
  expect(unsealed(out)).toEqual(await inMemory(cwd));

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
  expect(unsealed(join(cwd, "generated"))).toEqual(await inMemory(cwd));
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

test("with no cache, --check trusts the record only while inputs, options, crd-gen and the files are as it says", () => {
  const cwd = scratch(asFolder([crd(0), crd(1)]));
  crdGen(["crds", "--include", "Kind*", "--include", "Idle"], { cwd });
  const before = readTree(cwd);
  const check = (changes, flags = []) => {
    writeFiles(cwd, { ...before, ...changes });
    return crdGen(["crds", "--include", "Kind*", "--include", "Idle", "--check", ...flags], {
      cwd,
      env: { CRD_GEN_CACHE_DIR: scratch() },
    });
  };
  const [record, module] = ["generated/.crd-gen.json", "generated/example.com/v1/Kind1.ts"];
  // Only the short cut shows what the record has in the place of the build's own warning.
  const marked = before[record].replace("matches no kind", "was sealed");
  expect(check({ [record]: marked })).toMatchObject({ status: 0, stderr: "warning: --include Idle was sealed\n" });
  const ofAnotherProgram = marked.replace(/"digest": "\w/, '"digest": "_');
  expect(check({ [record]: ofAnotherProgram })).toMatchObject({
    status: 0,
    stderr: expect.stringContaining("matches no kind"),
  });
  expect(check({ "crds/1.yaml": crd(1, "colour") }).stdout).toBe(`stale   ${module}\n`);
  expect(check({ [module]: "edited" }).stdout).toBe(`stale   ${module}\n`);
  const merged = before[record].replace(digestOf(before[module]), digestOf("edited"));
  expect(check({ [module]: "edited", [record]: merged }).stdout).toBe(`stale   ${module}\n`);
  expect(check({}, ["--import-extension", "none"]).status).toBe(1);
  expect(check({}, ["--prettier"]).status).toBe(1);
});
