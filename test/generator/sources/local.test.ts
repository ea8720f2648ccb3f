import { symlinkSync } from "node:fs";
import { join, relative } from "node:path";
import { expect, test } from "@jest/globals";
import { resolveSources, watchPaths } from "../../../generator/sources/index.js";
import { BIN, crdGen, readTree, run, scratch } from "../../support/project.js";
import { APACHE, crd } from "../../support/sources.js";

const TREE = {
  LICENSE: APACHE,
  "crds/b.yml": "",
  "crds/a.yaml": "",
  "crds/deep/c.JSON": "",
  "crds/notes.txt": "",
  "crds/.hidden.yaml": "",
  "crds/.git/d.yaml": "",
  "crds/node_modules/e.yaml": "",
};

async function pathsOf(inputs, cwd) {
  return (await resolveSources(inputs, { cwd })).map(({ content }) => relative(cwd, content.path));
}

test.each([
  ["crds", ["crds/a.yaml", "crds/b.yml", "crds/deep/c.JSON"]],
  ["crds/*", ["crds/a.yaml", "crds/b.yml", "crds/deep/c.JSON"]],
  ["crds/**", ["crds/a.yaml", "crds/b.yml", "crds/deep/c.JSON"]],
  ["**/*.{yaml,yml}", ["crds/a.yaml", "crds/b.yml"]],
  ["crds/*.txt", ["crds/notes.txt"]],
  ["*/deep", ["crds/deep/c.JSON"]],
  ["crds/.git", ["crds/.git/d.yaml"]],
  ["crds/node_modules/*.yaml", ["crds/node_modules/e.yaml"]],
])("%s gives %j", async (input, expected) => {
  expect(await pathsOf([input], scratch(TREE))).toEqual(expected);
});

test("only a file that is named is explicit, and a folder knows its licence", async () => {
  const [named, found] = await resolveSources(["crds/notes.txt", "crds"], { cwd: scratch(TREE) });
  expect(named.explicit).toBe(true);
  expect(found).toMatchObject({ explicit: false, source: { name: "crds", license: "Apache-2.0" } });
});

test("follows links, but not round a loop", async () => {
  const cwd = scratch({ "crds/a.yaml": "", "other/b.yaml": "" });
  symlinkSync(".", join(cwd, "crds/loop"));
  symlinkSync("../other", join(cwd, "crds/more"));
  symlinkSync("nowhere", join(cwd, "crds/stale"));
  expect(await pathsOf(["crds"], cwd)).toEqual(["crds/a.yaml", "crds/more/b.yaml"]);
});

test("a broken link to a document stops generation, but hides no other manifest's result", () => {
  const cwd = scratch({ "files/a.yaml": "{ apiVersion: example.com/v1, kind: Gizmo }", "crd.yaml": crd("Widget") });
  symlinkSync("nowhere", join(cwd, "files/lost.yaml"));
  const lost = expect.stringMatching(/lost.yaml:.* cannot be read/);
  expect(crdGen(["files", "crd.yaml"], { cwd })).toMatchObject({ status: 2, stderr: lost });
  const { status, stdout, stderr } = crdGen(["validate", "files", "--schema", "crd.yaml"], { cwd });
  expect([status, stdout + stderr]).toEqual([2, lost]);
  expect(stdout).toContain("Gizmo");
});

test.each([
  ["missing.yaml", /missing.yaml: no such file or folder/],
  ["crds/*.toml", /matches no .yaml/],
  ["empty", /empty: holds no .yaml/],
])("refuses %s", async (input, message) => {
  await expect(pathsOf([input], scratch({ ...TREE, "empty/README": "" }))).rejects.toThrow(message);
});

test("watches local inputs only, and the fixed part of a glob", () => {
  const cwd = scratch(TREE);
  const inputs = ["crds/a.yaml", "crds/deep/**/*.json", "x.tgz:crds", "-", "github:o/r", "cluster:"];
  expect(watchPaths(inputs, { cwd })).toEqual(["crds/a.yaml", "crds/deep", "x.tgz"].map((path) => join(cwd, path)));
});

test("standard input and a pipe generate what the file does", () => {
  const cwd = scratch({ "widget.yaml": crd("Widget") });
  expect(crdGen(["-", "-o", "stdin"], { cwd, input: crd("Widget") }).status).toBe(0);
  const script = 'cat widget.yaml | "$0" "$1" /dev/stdin -o pipe';
  expect(run("sh", ["-c", script, process.execPath, BIN], { cwd }).status).toBe(0);
  for (const out of ["stdin", "pipe"]) expect(readTree(join(cwd, out))["example.com/v1/Widget.ts"]).toContain("size?:");
});

test("a run on a local file loads no remote machinery", () => {
  const spy = 'process.on("exit", () => console.error(Object.keys(require.cache).join("\\n")));';
  const cwd = scratch({ "widget.yaml": crd("Widget"), "spy.cjs": spy });
  const { status, stderr } = run(process.execPath, ["--require=./spy.cjs", BIN, "widget.yaml", "--no-prettier"], {
    cwd,
  });
  expect(status).toBe(0);
  expect(stderr).toContain("bundle.js");
  expect(stderr).not.toMatch(/node_modules\/(undici|tar|yaml|ajv|tinyglobby|cacache|re2js|jiti)\//);
});
