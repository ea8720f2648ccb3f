import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { Ajv } from "ajv";
import { validateManifests } from "../../../../generator/commands/validate/index.js";
import { portablePattern } from "../../../../generator/emitters/json-schema/patterns.js";
import { crdGen, FIXTURES, readTree, ROOT, scratch, writeFiles } from "../../../support/project.js";
import { integer, list, map, object, string, widgetCrd } from "../../../support/schemas.js";

/** The schemas written for some inputs, by path, each compiled in Ajv's strict mode. */
function emitted(inputs, cwd = scratch()) {
  const { status, stderr } = crdGen([...inputs, "--emit", "json-schema", "-o", "out"], { cwd });
  expect([status, stderr.includes("error")]).toEqual([0, false]);
  const files = Object.entries(readTree(join(cwd, "out"))).filter(([path]) => !path.startsWith("."));
  const ajv = new Ajv({ logger: false });
  return { stderr, schemas: Object.fromEntries(files.map(([path, text]) => [path, ajv.compile(JSON.parse(text))])) };
}

const SPEC = object(
  {
    size: { ...integer, minimum: 0, exclusiveMinimum: true },
    mode: { ...string, enum: ["a", "b"], default: "a" },
    name: { ...string, pattern: "^[[:lower:]\\_]+\\z", nullable: true },
    host: { ...string, pattern: "(?i)^a", format: "hostname" },
    port: { "x-kubernetes-int-or-string": true },
    tags: list(map(string)),
    values: { type: "object", "x-kubernetes-preserve-unknown-fields": true },
  },
  { required: ["size", "mode"], oneOf: [{ required: ["port"] }, { required: ["name"] }] },
);
const widget = (spec) => ({
  apiVersion: "example.com/v1",
  kind: "Widget",
  metadata: { name: "a", creationTimestamp: null },
  spec,
});
const GOOD = [
  { size: 1, port: "web", values: { any: [1] } },
  { size: 1, name: "a_b", tags: [{ a: "b" }] },
].map(widget);
const BAD = [
  ...[{ size: 0, port: 1 }, { size: 1 }, { size: 1, name: "A" }, { size: 1, port: 1, prot: 1 }, { port: 1 }].map(
    widget,
  ),
  { ...GOOD[0], metadata: { name: "a", lables: {} } },
];

test("a kind's schema judges as its CRD does, for Ajv and as a catalog", async () => {
  const cwd = scratch({ "crd.json": widgetCrd(SPEC) });
  const { schemas, stderr } = emitted(["crd.json"], cwd);
  expect(Object.keys(schemas)).toEqual(["example.com/widget_v1.json"]);
  expect(stderr).toContain("lacks the pattern (?i)^a");
  const objects = [...GOOD, ...BAD];
  expect(
    [...objects, { ...GOOD[0], kind: "Gadget" }].filter((each) => schemas["example.com/widget_v1.json"](each)),
  ).toEqual(GOOD);

  for (const [index, each] of objects.entries()) {
    writeFiles(cwd, {
      [`m/${index}.json`]: JSON.stringify({ ...each, metadata: { ...each.metadata, name: `w${index}` } }),
    });
  }
  for (const schema of ["crd.json", "out"]) {
    const results = [...(await validateManifests(["m"], { cwd, schema: [schema] }))];
    expect(results.map(({ valid }) => valid)).toEqual(objects.map((each) => GOOD.includes(each)));
  }
  const { changes } = JSON.parse(crdGen(["diff", "out", "crd.json", "--reporter=json"], { cwd }).stdout);
  expect(changes.filter(({ field }) => field.startsWith("metadata"))).toEqual([]);
});

test("Ajv loads the schemas of the samples, of awkward CRDs and of built-in kinds", () => {
  const awkward = ["go-only-regex", "nullable-fields", "fields-named-like-keywords", "preserve-unknown-root"];
  for (const name of awkward) expect(emitted([join(FIXTURES, `schemas/${name}.yaml`)]).schemas).not.toEqual({});
  expect(Object.keys(emitted([join(ROOT, "schemas/samples")]).schemas).length).toBeGreaterThan(8);
  const { schemas } = emitted(["kubernetes:", "--include", "Pod", "--include", "CustomResourceDefinition"]);
  const pod = (cpu) => ({
    apiVersion: "v1",
    kind: "Pod",
    spec: { containers: [{ name: "a", resources: { limits: { cpu } } }] },
  });
  expect([1, "500m", true].map((cpu) => schemas["core/pod_v1.json"](pod(cpu)))).toEqual([true, true, false]);
});

test("a plain schema is written whole, with a warning for what draft 7 cannot say", () => {
  const schema = object(
    { "x-a": string, pair: { type: "array", prefixItems: [string], items: false }, next: { $ref: "#" } },
    {
      patternProperties: { "^x-": { maxLength: 1 } },
      dependentRequired: { pair: ["next"] },
      unevaluatedProperties: false,
    },
  );
  const { schemas, stderr } = emitted(["a.schema.json"], scratch({ "a.schema.json": JSON.stringify(schema) }));
  const values = [
    { pair: ["a"], next: { "x-a": "b" } },
    { pair: ["a"] },
    { next: { "x-a": "bb" } },
    { pair: ["a", 1], next: {} },
  ];
  expect(values.map((value) => schemas["a/a.json"](value))).toEqual([true, false, false, false]);
  expect(stderr).toContain("lacks unevaluatedProperties");
});

test.each([
  ["^[\\w-.]+\\-\\/$", "^[\\w\\x2d.]+-\\/$"],
  ["^[]a]{2}{x}$", "^[\\]a]{2}\\{x\\}$"],
  ["\\A(?P<a>\\pL)\\x{41}\\z", "^(?<a>\\p{L})\\u{41}$"],
  ["\\Qa\\E", undefined],
])("RE2's %s is %s to JavaScript", (source, expected) => {
  expect(portablePattern(source, false)).toBe(expected);
});
