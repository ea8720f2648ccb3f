import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { compileAndRun } from "../../support/program.js";
import { BIN, crdGen, readTree, ROOT, scratch, TEST_ENV, writeFiles } from "../../support/project.js";
import { integer, object, string, widgetCrd } from "../../support/schemas.js";

const WIDGET = "generated/example.com/v1/Widget.ts";
const project = (files = {}) =>
  scratch({ "package.json": '{ "type": "module" }', "widget.json": widgetCrd(object({ size: integer })), ...files });

test("a run ends with an import line that works", () => {
  const cwd = project();
  const { status, stdout, stderr } = crdGen(["-"], { cwd, input: readFileSync(join(cwd, "widget.json")) });
  expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
  expect(stdout).toMatch(/^Generated 1 kind in generated /);
  expect(compileAndRun(cwd, `${stdout.trim().split("\n").at(-1)}\nWidget.builder("a").build();`)).toBe("");
});

test("a later run with another input says which kinds it drops", () => {
  const cwd = project({ "gadget.json": widgetCrd(string, { kind: "Gadget" }) });
  crdGen(["widget.json"], { cwd });
  expect(crdGen(["gadget.json"], { cwd }).stderr).toMatch(/removed 1 kind .*\n {2}example\.com\/v1\/Widget\n/);
  expect(existsSync(join(cwd, WIDGET))).toBe(false);
});

test("it warns of an input or a glob that gives nothing, and of what it cannot check", () => {
  const spec = object({ a: string, b: string }, { "x-kubernetes-validations": [{ rule: "self.a.matches(self.b)" }] });
  const cwd = project({ "widget.json": widgetCrd(spec), "app.yaml": "kind: Deployment" });
  const { status, stderr } = crdGen(["widget.json", "app.yaml", "--include", "Widget", "--include", "Gadet"], { cwd });
  expect(status).toBe(0);
  expect(stderr.trim().split("\n")).toEqual([
    "warning: --include Gadet matches no kind",
    "warning: app.yaml holds no CustomResourceDefinition or OpenAPI schema",
    expect.stringMatching(/^warning: example.com\/v1\/Widget: the rule "self.a.matches\(self.b\)" is not checked/),
  ]);
});

test("--check exits 1 until the output is generated", () => {
  const cwd = project();
  expect(crdGen(["widget.json", "--check"], { cwd })).toMatchObject({
    status: 1,
    stdout: expect.stringContaining(`missing ${WIDGET}`),
  });
  expect(existsSync(join(cwd, "generated"))).toBe(false);
  crdGen(["widget.json"], { cwd });
  expect(crdGen(["widget.json", "--check"], { cwd }).status).toBe(0);
  writeFiles(cwd, { [WIDGET]: "edited" });
  expect(crdGen(["widget.json", "--check"], { cwd })).toMatchObject({ status: 1, stdout: `stale   ${WIDGET}\n` });
});

test.each([
  [{ ".prettierrc": "singleQuote: true" }, [], true],
  [{ ".prettierrc": "singleQuote: true" }, ["--no-prettier"], false],
  [{ ".prettierrc": "singleQuote: true", ".prettierignore": "generated/" }, [], false],
  [{ ".prettierrc": "singleQuote: true", ".prettierignore": "generated/" }, ["--prettier"], true],
])("with %j and %j, Prettier runs: %s", (files, flags, formatted) => {
  const cwd = project(files);
  crdGen(["widget.json", ...flags], { cwd });
  expect(readTree(cwd)[WIDGET]).toContain(formatted ? "kind: 'Widget';" : 'kind: "Widget";');
});

test.each([
  [["widget.json", "--frobnicate"], /unknown option/],
  [["widget.json", "--import-extension", "mjs"], /Allowed choices/],
  [["missing.yaml"], /missing\.yaml/],
  [["widget.json", "-o", "widget.json"], /output folder is a file/],
  [["widget.json", "--package", "Not Valid"], /not a name that npm takes/],
  [["widget.json", "--package", "a", "--package-version", "1"], /not a package version/],
  [["widget.json", "--package-version", "1.0.0"], /needs --package/],
  [["-o", "out"], /--out needs an input/],
  [[], /crd-gen\.yaml/],
])("%j exits 2", (args, cause) => {
  expect(crdGen(args, { cwd: project() })).toMatchObject({ status: 2, stderr: expect.stringMatching(cause) });
});

test("--watch regenerates on a change and survives a bad save", async () => {
  const cwd = project();
  const child = spawn(process.execPath, [BIN, ".", "--watch"], {
    cwd,
    env: TEST_ENV,
    stdio: ["ignore", "ignore", "pipe"],
  });
  const exited = once(child, "exit");
  let log = "";
  child.stderr.on("data", (chunk) => (log += chunk));
  const until = async (done) => {
    while (!done()) await Promise.race([once(child.stderr, "data"), exited.then(() => Promise.reject(new Error(log)))]);
  };
  try {
    await until(() => log.includes("Watching"));
    writeFiles(cwd, { "widget.json": '{ "kind": ' });
    await until(() => /error: widget\.json[^]*Watching/.test(log));
    expect(readTree(cwd)[WIDGET]).toContain("size?: number");
    writeFiles(cwd, { "widget.json": widgetCrd(object({ colour: string })) });
    await until(() => readFileSync(join(cwd, WIDGET), "utf8").includes("colour?: string"));
  } finally {
    child.kill("SIGINT");
  }
  expect(await exited).toEqual([130, null]);
});

test("generated/samples is up to date", () => {
  expect(crdGen(["schemas/samples", "-o", "generated/samples", "--check"], { cwd: ROOT })).toMatchObject({ status: 0 });
});

test("a mistyped command gets a suggestion, and a mistyped path does not", () => {
  const cwd = project();
  expect(crdGen(["valdate", "widget.json"], { cwd }).stderr).toContain("Did you mean the command `crd-gen validate`?");
  expect(crdGen(["gadget.json"], { cwd }).stderr).not.toContain("Did you mean");
});

test.each([
  ["v1.4.0", /widget\.json +\| v1\.4\.0/],
  ["0.0.0-dev", /widget\.json +\| unversioned/],
])("a package's README credits a local file that states the release %s", (release, credit) => {
  const crd = JSON.parse(widgetCrd(string));
  crd.metadata.labels = { "app.kubernetes.io/version": release };
  const cwd = project({ "widget.json": JSON.stringify(crd) });
  crdGen(["widget.json", "--package", "widgets"], { cwd });
  expect(readFileSync(join(cwd, "generated/README.md"), "utf8")).toMatch(credit);
});
