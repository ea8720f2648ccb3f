import { describe, expect, test } from "@jest/globals";
import { parseExpressions } from "../../../generator/manifests/variables/expressions.js";
import { evaluate } from "../../../generator/manifests/variables/index.js";
import { check, deployment, named } from "../../support/manifests.js";
import { crd } from "../../support/sources.js";

const ANY = { var: { "*": null } };

describe("substitution", () => {
  const substitute = (text, others) => evaluate(parseExpressions(text).parts, { variables, others });
  const variables = new Map([
    ["A", { value: "web-app" }],
    ["EMPTY", { value: "" }],
    ["SEALED", { value: undefined }],
  ]);
  test.each([
    ["${A} $A $${A} $$", "web-app $A ${A} $"],
    ["${B:=x} ${B:-${A}} ${EMPTY:=y} ${A:=z}", "x web-app y web-app"],
    ["${#A} ${A^} ${A^^} ${A:4} ${A:0:3}", "7 Web-app WEB-APP app web"],
    ["${A#web-} ${A%-app} ${A/p/b} ${A//p/$&} ${A/#web/x} ${A/%app/x}", "app web web-abp web-a$&$& x-app web-x"],
    ["${SEALED:=x} ${A##*-} ${a.b}", "${SEALED:=x} app ${a.b}"],
  ])("%s gives %s", (text, expected) => {
    expect(substitute(text, "undefined").text).toBe(expected);
  });

  test("takes no default while a source that was not found may define the variable", () => {
    expect(substitute("${B:=x}", "unknown")).toMatchObject({
      text: "${B:=x}",
      unknown: new Set(["B"]),
    });
  });
});

test.each([
  deployment({}, {}, { replicas: "${N}" }),
  deployment({ name: "${APP}", ports: [{ containerPort: "${PORT}" }], resources: { limits: { memory: "${MEMORY}" } } }),
  { ...deployment(), metadata: { name: "${APP}-web", namespace: "${NS}", labels: { "${KEY}": "${VALUE:=a}" } } },
  named("v1", "Service", "web", { spec: { ports: [{ port: "${PORT}" }], type: "${TYPE}" } }),
])("a value with an unknown variable is unchecked (%#)", async (object) => {
  const { issues, unchecked, results } = await check({ "a.yaml": object }, ANY);
  expect(issues).toEqual([]);
  expect(unchecked).toContain("value with an unknown variable");
  expect(results[0].unchecked.length).toBeGreaterThan(0);
});

test.each([
  [deployment({ name: "Web", resources: { limits: { memory: "${MEMORY}" } } }), "name: Web | Invalid"],
  [deployment({ imagee: "${TAG}" }), "imagee: ${TAG} | UnknownField"],
  [{ ...deployment({}, {}, { replicas: "${N}" }), metadata: { name: "Web" } }, "name: Web | Invalid"],
  [{ ...deployment(), metadata: { name: "web", labels: { a: "${A}", b: "x y" } } }, "| Invalid"],
  [
    {
      ...deployment(),
      metadata: { name: "${A}", annotations: { "kustomize.toolkit.fluxcd.io/substitute": "disabled" } },
    },
    "name: ${A} | Invalid",
  ],
  [named("v1", "ConfigMap", "$${A}"), "| Invalid"],
])("a variable hides no other mistake (%#)", async (object, expected) => {
  expect((await check({ "a.yaml": object }, ANY)).issues).toEqual([expect.stringContaining(expected)]);
});

test.each([
  [[{ required: ["a"] }, { required: ["b"] }], 1],
  [[{ properties: { a: { enum: ["x"] } } }, { properties: { a: { enum: ["y"] } } }], 0],
])("a choice is judged despite a variable only when it looks at no value (%#)", async (oneOf, count) => {
  const schema = crd("Widget", ["a", "b"]).replace('"spec":{', `"spec":{"oneOf":${JSON.stringify(oneOf)},`);
  const widget = named("example.com/v1", "Widget", "w", { spec: { a: "${A}", b: "x" } });
  expect((await check({ "crd.yaml": schema, "a.yaml": widget }, ANY)).issues).toHaveLength(count);
});

test("a variable that nothing fills in is text, and only the one that is named is left unchecked", async () => {
  const files = { "a.yaml": deployment({}, {}, { replicas: "${N}", paused: "${P}" }) };
  expect((await check(files)).issues).toHaveLength(2);
  expect((await check(files)).messages).toContain("--var");
  expect((await check(files, { var: { N: null } })).issues).toEqual(["a.yaml | paused: ${P} | TypeInvalid"]);
});

test("a given variable decides the value's type, as in Flux", async () => {
  const files = { "a.yaml": deployment({ env: [{ name: "N", value: "${N}" }] }, {}, { replicas: "${N}" }) };
  expect((await check(files, { var: { N: "2" } })).issues).toEqual(["a.yaml | value: ${N} | TypeInvalid"]);
  expect((await check(files, { var: { N: "a: [" } })).issues).toEqual(["a.yaml | apiVersion: apps/v1 | BuildFailed"]);
});

describe("SOPS", () => {
  const ENCRYPTED = "ENC[AES256_GCM,data:AAAA,iv:AAAA,tag:AAAA,type:str]";
  const sealed = (object) => ({ "a.yaml": { ...object, sops: { mac: ENCRYPTED, version: "3.9.0" } } });
  const secret = named("v1", "Secret", "s", { data: { a: ENCRYPTED, b: ENCRYPTED } });

  test("encrypted values are unchecked, and the rest is checked", async () => {
    expect(await check(sealed(secret))).toMatchObject({
      issues: [],
      unchecked: ["encrypted value", "encrypted value"],
    });
    expect((await check(sealed({ ...secret, immutable: 1 }))).issues).toEqual(["a.yaml | immutable: 1 | TypeInvalid"]);
  });

  test("an object whose kind is encrypted is unchecked", async () => {
    const { results, unchecked } = await check(sealed({ ...secret, kind: ENCRYPTED }), { skipUnknownKinds: false });
    expect([results, unchecked]).toEqual([[], ["object whose kind is encrypted or a variable"]]);
  });

  test("without the sops block, nothing will decrypt a value", async () => {
    expect((await check({ "a.yaml": secret })).issues).toHaveLength(2);
  });
});

test("a provider's kind called Secret has its unknown fields named, and its values hidden", async () => {
  const secret = named("example.com/v1", "Secret", "s", { spec: { size: ["hunter2"], replication: "hunter2" } });
  const { results } = await check({ "crd.yaml": crd("Secret"), "a.yaml": secret });
  expect(results[0].issues.map(({ field }) => field)).toEqual(["spec.size", "spec.replication"]);
  expect(JSON.stringify(results)).not.toContain("hunter2");
});
