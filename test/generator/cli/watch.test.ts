import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { BIN, scratch, TEST_ENV, writeFiles } from "../../support/project.js";
import { crd } from "../../support/sources.js";

const configFor = (input) => `version: 1\nsources: { mine: ${input} }\noutputs: [{ out: out, sources: [mine] }]`;

test("--watch notices an input that the config named before it existed", async () => {
  const cwd = scratch({ "crd-gen.yaml": configFor("./old"), "old/a.yaml": crd("Widget") });
  const child = spawn(process.execPath, [BIN, "--watch"], { cwd, env: TEST_ENV, stdio: ["ignore", "ignore", "pipe"] });
  const exited = once(child, "exit");
  let log = "";
  child.stderr.on("data", (chunk) => (log += chunk));
  const until = async (done) => {
    while (!done()) await Promise.race([once(child.stderr, "data"), exited.then(() => Promise.reject(new Error(log)))]);
  };
  let saving;
  try {
    await until(() => log.includes("Watching"));
    writeFiles(cwd, { "crd-gen.yaml": configFor("./new") });
    await until(() => /new: no such file[^]*Watching/.test(log));
    // The watcher takes on a path in the background, so a single save could come before it.
    saving = setInterval(() => writeFiles(cwd, { "new/a.yaml": crd("Gadget") }), 500);
    await until(() => existsSync(join(cwd, "out/example.com/v1/Gadget.ts")));
  } finally {
    clearInterval(saving);
    child.kill("SIGINT");
  }
  expect(await exited).toEqual([130, null]);
});
