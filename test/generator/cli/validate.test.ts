import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { crdGen, FIXTURES, scratch } from "../../support/project.js";

const CRD = readFileSync(join(FIXTURES, "ordinary/clean.yaml"), "utf8");
const widget = (spec) => `apiVersion: example.com/v1\nkind: Widget\nmetadata:\n  name: w\nspec:\n  ${spec}\n`;
const cwd = scratch({ "crd.yaml": CRD, "good.yaml": widget("size: 1"), "broken.yaml": "a: [" });
const validate = (args, input) => crdGen(["validate", ...args], { cwd, input });

test("shows an issue from standard input under its line, and exits 1", () => {
  expect(validate(["good.yaml", "-", "--schema", "crd.yaml"], widget("sise: 1"))).toEqual({
    status: 1,
    stderr: "",
    stdout: `<stdin>:6:3: error: Widget w: spec.sise: unknown field "sise"; did you mean "size"?
  6 |   sise: 1
    |   ^^^^^^^

2 manifests: 1 valid, 1 invalid.
`,
  });
});

test("reports the other files beside an unreadable one, and exits 2", () => {
  const { status, stdout, stderr } = validate(["broken.yaml", "good.yaml", "--schema=crd.yaml", "--reporter=json"]);
  expect(JSON.parse(stdout).results).toMatchObject([
    { file: "broken.yaml", valid: false, issues: [{ reason: "Unreadable", line: 1, column: 4 }] },
    { file: "good.yaml", apiVersion: "example.com/v1", kind: "Widget", name: "w", valid: true, issues: [] },
  ]);
  expect([status, stderr]).toEqual([2, "1 manifest: 1 valid. 1 document could not be read.\n"]);
});

test("reports the other files beside one that is missing, and exits 2", () => {
  const { status, stdout } = validate(["gone.yaml", "good.yaml", "--schema=crd.yaml", "--reporter=json"]);
  expect(JSON.parse(stdout).results).toMatchObject([
    { file: "gone.yaml", issues: [{ reason: "Unreadable", message: expect.stringMatching(/^no such file/) }] },
    { file: "good.yaml", valid: true },
  ]);
  expect(status).toBe(2);
});

test.each([
  ["", "warning: no manifest has a stored object in --old, so all were judged as creates\n"],
  [widget("size: 2"), ""],
])("warns only when --old makes an update of no manifest: %j", (stored, stderr) => {
  expect(validate(["good.yaml", "--schema=crd.yaml", "--old=-"], stored)).toMatchObject({ status: 0, stderr });
});

test("takes its schemas from crd-gen.yaml, and exits 0 with warnings and skipped kinds", () => {
  const project = scratch({
    "crd-gen.yaml": "version: 1\noutputs:\n  - out: generated\n    sources: [crds]\n",
    "crds/widget.yaml": CRD,
    "in/a.yaml": `${widget("sise: 1")}---\napiVersion: other.io/v1\nkind: Service\n`,
  });
  const { status, stdout } = crdGen(["validate", "in", "--unknown-fields=warn", "--skip-unknown-kinds"], {
    cwd: project,
  });
  expect(stdout).toMatch(/^in\/a.yaml:6:3: warning: [^]*1 manifest: 1 valid, 1 warning. Skipped: Service \(1\).\n$/);
  expect(status).toBe(0);
});

test("needs no schema when the manifests bring their CRD", () => {
  expect(validate(["good.yaml", "crd.yaml"])).toMatchObject({ status: 0, stdout: "2 manifests: 2 valid.\n" });
});

test.each([
  [["-", "--schema=crd.yaml", "--reporter=sarif"], /<stdin>: found no manifests/],
  [["-", "--schema=-"], /only once/],
])("%j exits 2 and prints no report", (args, message) => {
  expect(validate(args, "")).toEqual({ status: 2, stdout: "", stderr: expect.stringMatching(message) });
});
