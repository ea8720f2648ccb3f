import { mkdirSync, readdirSync, rmSync, statSync, symlinkSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { describe, expect, test } from "@jest/globals";
import { write } from "../../../generator/output/index.js";
import { readTree, run, scratch, writeFiles } from "../../support/project.js";

const put = (out, files, options = {}) =>
  write(
    Object.entries(files).map(([path, content]) => ({ path, content })),
    out,
    { prettier: false, ...options },
  );
const contents = (out) =>
  Object.fromEntries(Object.entries(readTree(out)).filter(([path]) => !path.startsWith(".crd-gen")));

test("it removes only files that it wrote, and does not touch those that are right", async () => {
  const out = scratch({ "a/mine.ts": "mine" });
  await put(out, { "a/one.ts": "1", "b/c/two.ts": "2", "same.ts": "3" });
  const { ino } = statSync(join(out, "same.ts"));
  expect(await put(out, { "same.ts": "3" })).toMatchObject({
    written: [],
    unchanged: 1,
    removed: ["a/one.ts", "b/c/two.ts"],
  });
  expect(readdirSync(out, { recursive: true }).sort()).toEqual([".crd-gen.json", "a", "a/mine.ts", "same.ts"]);
  expect(statSync(join(out, "same.ts")).ino).toBe(ino);
});

test("it refuses to overwrite a file that it did not write, and then writes nothing", async () => {
  const out = scratch({ "index.ts": "mine" });
  await expect(put(out, { "a.ts": "1", "index.ts": "2" })).rejects.toThrow(/index\.ts: crd-gen did not generate this/);
  expect(readTree(out)).toEqual({ "index.ts": "mine" });
});

test("an edited file is replaced while it is generated, and kept once it is not", async () => {
  const out = scratch();
  await put(out, { "a.ts": "1", "b.ts": "2" });
  writeFiles(out, { "a.ts": "edited", "b.ts": "edited" });
  expect(await put(out, { "a.ts": "1" })).toMatchObject({ written: ["a.ts"], removed: [], edited: ["a.ts", "b.ts"] });
  expect(contents(out)).toEqual({ "a.ts": "1", "b.ts": "edited" });
});

test("a check lists stale, missing and extra files, and writes nothing", async () => {
  const out = scratch();
  await put(out, { "stale.ts": "1", "missing.ts": "2", "extra.ts": "3", "crlf.ts": "a\n" });
  rmSync(join(out, "missing.ts"));
  writeFiles(out, { "crlf.ts": "a\r\n" });
  const before = readTree(out);
  const result = await put(out, { "stale.ts": "new", "missing.ts": "2", "crlf.ts": "a\n" }, { check: true });
  expect(result).toMatchObject({ stale: ["stale.ts"], missing: ["missing.ts"], extra: ["extra.ts"] });
  expect(readTree(out)).toEqual(before);
});

test("code and docs can share a folder", async () => {
  const out = scratch();
  await put(out, { "a.ts": "1" });
  await put(out, { "a.html": "2" }, { contents: "docs" });
  expect(contents(out)).toEqual({ "a.ts": "1", "a.html": "2" });
});

test("a failure part of the way leaves no trace, not even the folder", async () => {
  const parent = scratch();
  function* files() {
    yield { path: "a.ts", content: "1" };
    throw Object.assign(new Error("write"), { code: "ENOSPC" });
  }
  await expect(write(files(), join(parent, "x/out"), { prettier: false })).rejects.toThrow(/the disk is full/);
  expect(readdirSync(parent)).toEqual([]);
});

describe("the record", () => {
  test("of version 1 opens", async () => {
    const record =
      '{ "version": 1, "files": { "old.ts": "6b86b273ff34fce19d6b", "edited.ts": "6b86b273ff34fce19d6b" } }';
    const out = scratch({ ".crd-gen.json": record, "old.ts": "1", "edited.ts": "2" });
    expect(await put(out, { "new.ts": "3" })).toMatchObject({ removed: ["old.ts"], edited: ["edited.ts"] });
  });

  test.each([
    ['{ "version": 3, "files": {} }', /a newer crd-gen wrote this record/],
    ["<<<<<<< HEAD", /cannot be read/],
    ["[]", /not a record/],
    ['{ "version": 1, "files": { "../precious": null } }', /outside its folder/],
    ['{ "version": 1, "files": { "link/precious": null } }', /this is a link/],
  ])("%s is refused", async (record, cause) => {
    const parent = scratch({ "out/.crd-gen.json": record, precious: "mine" });
    symlinkSync(parent, join(parent, "out/link"));
    await expect(put(join(parent, "out"), { "a.ts": "1" })).rejects.toThrow(cause);
    expect(readdirSync(parent).sort()).toEqual(["out", "precious"]);
  });
});

describe("another run", () => {
  test("that was killed while moving files is repaired", async () => {
    const deadPid = run(process.execPath, ["-p", "process.pid"]).stdout.trim();
    const out = scratch({
      ".crd-gen.json": '{ "version": 1, "files": { "a.ts": null, "b.ts": null, "c.ts": null } }',
      ".crd-gen-work/owner": `${deadPid} ${hostname()}`,
      ".crd-gen-work/0123": "half",
      "a.ts": "old",
      "c.ts": "new",
    });
    expect(await put(out, { "a.ts": "1", "b.ts": "2" })).toMatchObject({ removed: ["c.ts"], edited: [] });
    expect(readdirSync(out).sort()).toEqual([".crd-gen.json", "a.ts", "b.ts"]);
  });

  test("that is still going keeps this one out", async () => {
    const out = scratch({ ".crd-gen-work/owner": `${process.ppid} ${hostname()}` });
    await expect(put(out, { "a.ts": "1" })).rejects.toThrow(/another crd-gen run is writing/);
    expect(Object.keys(readTree(out))).toEqual([".crd-gen-work/owner"]);
  });
});

test("a path that leaves the folder, or lands on a folder, is refused", async () => {
  const out = scratch();
  await expect(put(out, { "../a.ts": "1" })).rejects.toThrow(/not a path inside/);
  mkdirSync(join(out, "a.ts"));
  await expect(put(out, { "a.ts": "1" })).rejects.toThrow(/did not generate/);
});
