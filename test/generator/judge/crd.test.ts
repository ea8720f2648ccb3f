import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { changed, examplesOf, judgeOf } from "../../support/builtin.js";
import { crdGen, FIXTURES, scratch } from "../../support/project.js";
import { integer, list, object, string } from "../../support/schemas.js";
import { crdOf } from "../../support/tables.js";

const judge = judgeOf();
const SPEC = "spec.versions[0].schema.openAPIV3Schema.properties.spec";
const RULE = `${SPEC}.x-kubernetes-validations[0].rule`;
const withSpec = (spec) => crdOf({ properties: { spec } });
const ruled = (rule, properties) => withSpec(object(properties, { "x-kubernetes-validations": [{ rule }] }));
const said = (problems) => problems.map(({ field, message }) => `${field}: ${message}`);

const RECORDED = readFileSync(join(FIXTURES, "definitions/verdicts.jsonl"), "utf8").trim().split("\n").map(JSON.parse);

test.each(RECORDED)("$name gets the verdict of kube-apiserver 1.34", ({ object, valid }) => {
  expect(judge(object).valid).toBe(valid);
});

test("the examples are valid", () => {
  expect(examplesOf("definitions").flatMap((crd) => [...judge(crd).issues, ...judge(crd).warnings])).toEqual([]);
});

test.each([
  [changed(withSpec(object({})), { "metadata.name": "widget.example.com" }), /^metadata.name: .*"widgets.example.com"/],
  [withSpec(object({ trays: { minimum: 1 } })), `${SPEC}.properties.trays.type: is required`],
  [withSpec(object({ trays: { ...integer, maximun: 3 } })), /unknown field "maximun"; did you mean "maximum"/],
  [withSpec(object({ trays: { ...integer, maximum: 3, default: 4 } })), /trays.default: must be at most 3/],
  [withSpec(list({ type: ["string", "null"] })), /spec.items.type: must be a string/],
  [withSpec({ type: "array", items: 7 }), `${SPEC}.items: is required for an array`],
  [
    crdOf({ properties: { spec: object({}) }, anyOf: [{ properties: { spec: { items: {} } } }] }),
    `${SPEC}.items: must be declared here too`,
  ],
  [ruled("self.tray > 0", { trays: integer }), /no field "tray" here; did you mean "trays"/],
  [ruled("self.trays == 'a'", { trays: integer }), `${RULE}: does not compile: == cannot be applied to int and string`],
  [ruled("self.trays + 1", { trays: integer }), `${RULE}: must give a bool, not int`],
  [
    ruled("self.a.all(x, self.a.exists_one(y, x == y))", { a: list(integer, { maxItems: 2000 }) }),
    /may cost 2.1 times/,
  ],
])("names the cause of fault %#", (crd, expected) => {
  expect(said(judge(crd).issues)).toEqual([
    expect.stringMatching(expected instanceof RegExp ? expected : expected.replace(/[[\]+.]/g, "\\$&")),
  ]);
});

test("a misspelt keyword below items is a warning, as the server drops it", () => {
  expect(judge(withSpec(list({ ...string, maxLenght: 3 })))).toMatchObject({
    valid: true,
    warnings: [{ field: `${SPEC}.items.maxLenght`, reason: "UnknownField" }],
  });
});

test("a function counts from the release whose server takes it", () => {
  const crd = ruled("isIP(self.a)", { a: string });
  expect(["1.30", "1.31"].map((release) => judgeOf({ release })(crd).valid)).toEqual([false, true]);
});

test("an update may not drop a version that objects are stored in", () => {
  const crd = withSpec(object({}));
  const stored = changed(crd, { status: { storedVersions: ["v1beta1", "v1"] } });
  expect(said(judge(crd, stored).issues)).toEqual([expect.stringContaining("spec.versions: must keep v1beta1")]);
});

test("validate refuses a CRD with no other argument, while generate only warns", () => {
  const cwd = scratch({ "crd.json": JSON.stringify(withSpec(object({ trays: { minimum: 1 } }))) });
  expect(crdGen(["validate", "crd.json"], { cwd })).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/error: .*trays.type: is required/),
  });
  expect(crdGen(["crd.json", "-o", "out", "--no-prettier"], { cwd })).toMatchObject({
    status: 0,
    stderr: expect.stringMatching(/would refuse its CRD: spec.trays has no type/),
  });
});
