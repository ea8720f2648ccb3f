import { spawn } from "node:child_process";
import { once } from "node:events";
import { expect, test } from "@jest/globals";
import { BIN, crdGen, readTree, run, scratch, TEST_ENV } from "../../support/project.js";
import { crd } from "../../support/sources.js";

const MARK = "a\n::error::MARK\u001B[31m";
const widgets = (count) =>
  Array.from({ length: count }, (_, n) => `{ apiVersion: example.com/v1, kind: Widget, metadata: { name: w${n} } }\n`);

test.each([
  ["a schema's error", ["faulty.yaml"]],
  ["a missing path", [`${MARK}.yaml`]],
  ["an output folder", ["crd.yaml", "-o", MARK]],
  ["a stale folder", ["crd.yaml", "-o", MARK, "--check"]],
  ["a config's key", []],
  ["a diff", ["diff", "crd.yaml", "marked.yaml"]],
])("users' text in %s can start no workflow command and send no escape code", (_, args) => {
  const cwd = scratch({
    "crd.yaml": crd("Widget"),
    "marked.yaml": crd("Widget", [MARK]),
    "faulty.yaml": crd("Widget", [MARK]).replace('"string"', '"strng"'),
    "crd-gen.yaml": JSON.stringify({ version: 1, [MARK]: 1 }),
  });
  const { stdout, stderr } = crdGen(args, { cwd });
  expect(stdout + stderr).toContain("MARK");
  expect(stdout + stderr).not.toMatch(/^\s*::/m);
  expect(stdout + stderr).not.toContain("\u001B");
});

test.each([
  ["convert", "m.yaml", "--schema", "crd.yaml", "--import-from", "./g", "-o", "app.ts", "--force"],
  ["init", "--workflow"],
])("when %s cannot finish writing, it says why and leaves every file as it was", (...args) => {
  const cwd = scratch({ "crd.yaml": crd("Widget"), "m.yaml": widgets(100).join("---\n"), "app.ts": "// Mine.\n" });
  const before = readTree(cwd);
  const limited = ["-c", `ulimit -f 2; trap '' XFSZ; exec "$@"`, "sh", process.execPath, BIN, ...args];
  const { status, stderr } = run("sh", limited, { cwd });
  expect({ status, stderr }).toEqual({ status: 2, stderr: expect.stringContaining("larger than the system allows") });
  expect(readTree(cwd)).toEqual(before);
});

test("SIGTERM ends a run that is busy computing", async () => {
  const emitter = 'import { writeSync } from "node:fs";\nexport default () => { writeSync(1, "busy"); for (;;); };';
  const cwd = scratch({ "crd.yaml": crd("Widget"), "busy.mjs": emitter });
  const settings = { cwd, env: TEST_ENV, timeout: 60_000, killSignal: "SIGKILL" };
  const child = spawn(process.execPath, [BIN, "crd.yaml", "--emitter", "./busy.mjs"], settings);
  child.stdout.once("data", () => child.kill("SIGTERM"));
  expect(await once(child, "exit")).toEqual([null, "SIGTERM"]);
});
