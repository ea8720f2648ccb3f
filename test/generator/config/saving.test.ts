import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "@jest/globals";
import { resolveOutputs, update } from "../../../generator/index.js";
import { crdGen, readTree, scratch, writeFiles } from "../../support/project.js";
import { crd, serve } from "../../support/sources.js";

const configAt = (url) => `version: 1
sources:
  a: { from: "${url}/a/{ref}.yaml", ref: v1 }
  b: { from: "${url}/b/{ref}.yaml", ref: v1 }
outputs:
  - { out: pkg, sources: [a, b], emit: [types], package: { name: p, version: 1.0.0 } }
`;

/** Each source's v2 drops a field. */
async function project(onUpdate = () => {}) {
  const { url } = await serve((request, response) => {
    const [, name, ref] = /(\w)\/(v\d)/.exec(request.url);
    if (ref === "v2") onUpdate(cwd);
    response.end(crd(name.toUpperCase(), [ref]));
  });
  const cwd = scratch({ "crd-gen.yaml": configAt(url) });
  await resolveOutputs({ cwd });
  return cwd;
}

test("an edit made while update runs is kept", async () => {
  const cwd = await project((folder) => appendFileSync(join(folder, "crd-gen.yaml"), "# Saved\n"));
  const before = readTree(cwd);
  await expect(update(["a@v2"], { cwd })).rejects.toThrow("changed while crd-gen was running");
  expect(readTree(cwd)).toEqual({ ...before, "crd-gen.yaml": `${before["crd-gen.yaml"]}# Saved\n` });
});

test("of two updates at once, one is refused and the other's pin stands", async () => {
  const cwd = await project();
  const results = await Promise.allSettled([update(["a@v2"], { cwd }), update(["b@v2"], { cwd })]);
  expect(results.map(({ status }) => status).sort()).toEqual(["fulfilled", "rejected"]);
  expect(readTree(cwd)["crd-gen.lock"].match(/version: v2/g)).toHaveLength(1);
  await resolveOutputs({ cwd, frozen: true });
});

const KILLER = `const fs = require("node:fs");
for (const name of ["renameSync", "rmSync"]) {
  const original = fs[name];
  fs[name] = (...args) => {
    if (name + " " + require("node:path").basename(args[name === "rmSync" ? 0 : 1]) === process.env.KILL_BEFORE) process.kill(process.pid, "SIGKILL");
    return original(...args);
  };
}
require("node:module").syncBuiltinESMExports();`;

const UPDATE = ["update", "a@v2", "--offline"];
const CACHE = { CRD_GEN_CACHE_DIR: scratch() };
let start, finished;
beforeAll(async () => {
  // This process serves nothing while it waits for another, so the others read its cache.
  Object.assign(process.env, CACHE);
  const cwd = await project();
  crdGen(["--offline"], { cwd, env: CACHE });
  start = readTree(cwd);
  await update(["a@v2"], { cwd });
  crdGen(["--offline"], { cwd, env: CACHE });
  finished = readTree(cwd);
});

function killedBefore(step) {
  const cwd = scratch(start);
  const env = { ...CACHE, KILL_BEFORE: step, NODE_OPTIONS: `--require ${join(scratch({ "k.cjs": KILLER }), "k.cjs")}` };
  expect(crdGen(UPDATE, { cwd, env }).status).toBeNull();
  return cwd;
}
const withoutDrafts = (cwd) =>
  Object.fromEntries(Object.entries(readTree(cwd)).filter(([path]) => !path.endsWith(".tmp")));

test.each([
  "renameSync crd-gen.yaml",
  "renameSync crd-gen.lock",
  "rmSync crd-gen.lock.pending",
  "renameSync .crd-gen.json",
])("after a kill before %s, the next update ends as one whole update would", (step) => {
  const cwd = killedBefore(step);
  expect(crdGen(UPDATE, { cwd, env: CACHE }).status).toBe(0);
  expect(finished["pkg/package.json"]).toContain('"version": "2.0.0"');
  expect(withoutDrafts(cwd)).toEqual(finished);
});

test("a kill is forgotten once the config is restored", () => {
  const cwd = killedBefore("renameSync crd-gen.lock");
  writeFiles(cwd, start);
  crdGen(UPDATE, { cwd, env: CACHE });
  expect(withoutDrafts(cwd)).toEqual(finished);
});
