import { describe, expect, test } from "@jest/globals";
import { liveTable } from "../../../../../generator/tables/index.js";
import { findExample } from "../../../../../generator/emitters/site/examples/index.js";
import { validateKind } from "../../../../../runtime/validate/index.js";
import { loadSample } from "../../../dialects/support.js";
import { crdWith, modelOf, openApiWith } from "../../../../support/site.js";

const string = { type: "string" };
const integer = { type: "integer" };
const rules = (...sources) => ({ "x-kubernetes-validations": sources.map((rule) => ({ rule })) });
const requiring = (properties) => ({ type: "object", required: Object.keys(properties), properties });
const ref = (name) => ({ $ref: `#/components/schemas/${name}` });

function validExample(spec, options) {
  const [definition] = modelOf(crdWith(spec, options)).definitions;
  const example = findExample(definition);
  expect(example).toMatchObject({ found: true });
  expect(validateKind(liveTable(definition), example.value).issues).toEqual([]);
  return example.value;
}

test("holds only what is required, under names a reader recognizes", () => {
  const properties = { region: string, adminEmail: string, note: string, size: { ...integer, default: 3 } };
  expect(validExample({ required: ["region", "adminEmail", "size"], properties })).toEqual({
    apiVersion: "example.com/v1",
    kind: "Widget",
    metadata: { name: "my-widget" },
    spec: { region: "my-region", adminEmail: "user@example.com" },
  });
});

describe("where the schema requires nothing", () => {
  const described = (description) => ({ ...string, description });
  const holding = (properties) => ({ type: "object", properties });
  test.each([
    [
      "one telling field",
      { note: described("Output only. A note."), paused: { type: "boolean" }, location: string },
      { location: "my-location" },
    ],
    [
      "the fields that are described as required",
      { a: string, b: described("Required. B."), c: described("Immutable. Required. C.") },
      { b: "my-b", c: "my-c" },
    ],
    [
      "the resource's own settings",
      { deletionPolicy: string, forProvider: holding({ tier: holding({ cores: integer }) }) },
      { forProvider: { tier: { cores: 1 } } },
    ],
    [
      "no field that the validator would refuse",
      { name: { ...string, ...rules("false") }, other: integer },
      { other: 1 },
    ],
  ])("an example has %s", (_, properties, expected) => {
    expect(validExample({ properties }).spec).toEqual(expected);
  });
});

describe("a required field", () => {
  test.each([
    [{ ...string, enum: ["Fast", "Slow"] }, "Fast"],
    [{ ...string, maxLength: 3 }, "exa"],
    [{ ...string, minLength: 10 }, "my-fieldxx"],
    [{ ...string, pattern: "^[A-Z]{3}-\\d{2}$" }, "EXA-56"],
    [{ ...string, pattern: "^arn:aws:s3:::.+$" }, "arn:aws:s3:::e"],
    [{ ...string, pattern: "^[a-z]+\\.[a-z]+$" }, "example.com"],
    [{ ...string, pattern: "^[0-9a-f]+$", minLength: 12 }, expect.stringMatching(/^[0-9a-f]{12}$/)],
    [{ ...string, pattern: "^\\p{Greek}$" }, expect.stringMatching(/^\p{Script=Greek}$/u)],
    [{ ...string, anyOf: [{ format: "ipv4" }, { format: "ipv6" }] }, "192.0.2.1"],
    [{ ...string, allOf: [{ pattern: "^x" }, { minLength: 4 }] }, expect.stringMatching(/^x.{3}/)],
    [{ ...string, enum: ["a", "b"], not: { enum: ["a"] } }, "b"],
    [{ ...integer, minimum: 10, exclusiveMinimum: true, multipleOf: 5 }, 15],
    [{ ...integer, maximum: 0, exclusiveMaximum: true }, -1],
    [{ type: "number", minimum: 0, maximum: 1, exclusiveMinimum: true, exclusiveMaximum: true }, 0.5],
    [{ "x-kubernetes-int-or-string": true }, 1],
    [{ type: "array", items: string, maxItems: 0 }, []],
    [{ type: "array", items: string, minItems: 2, "x-kubernetes-list-type": "set" }, ["my-field", "my-field-2"]],
    [
      { type: "object", additionalProperties: integer, minProperties: 2 },
      { "my-key": 1, "my-key-2": 1 },
    ],
    [{ type: "object", properties: { a: integer, b: integer }, minProperties: 1 }, { a: 1 }],
    [
      { type: "object", "x-kubernetes-embedded-resource": true, "x-kubernetes-preserve-unknown-fields": true },
      { apiVersion: "v1", kind: "ConfigMap" },
    ],
  ])("of %j", (field, expected) => {
    expect(validExample(requiring({ field })).spec.field).toEqual(expected);
  });

  const formats = `bsonobjectid byte cidr creditcard date date-time duration email hexcolor hostname ipv4 ipv6 isbn
    isbn10 isbn13 mac rgbcolor ssn uri uuid uuid3 uuid4 uuid5`.split(/\s+/);
  test.each(formats)("of format %s", (format) => {
    expect(validExample(requiring({ field: { ...string, format } })).spec.field).not.toBe("my-field");
  });

  test("called __proto__ is an ordinary key", () => {
    expect(JSON.stringify(validExample(requiring({ ["__proto__"]: integer })).spec)).toBe('{"__proto__":1}');
  });
});

describe("a rule", () => {
  const properties = {
    a: integer,
    b: integer,
    mode: { ...string, enum: ["Auto", "Manual"] },
    link: string,
    "max-age": integer,
    inner: { type: "object", properties: { on: { type: "boolean" } } },
    ports: { type: "array", items: { type: "object", properties: { role: string } } },
    labels: { type: "object", additionalProperties: string },
  };
  test.each([
    ["has(self.a) != has(self.b)", { a: 1 }],
    ["has(self.a) && has(self.b)", { a: 1, b: 1 }],
    ["has(self.a) && has(self.b) && has(self.link) && has(self.mode)", { a: 1, b: 1, link: "my-link", mode: "Auto" }],
    ["self.a > 40", { a: 41 }],
    ["self.a < self.b", { a: 1, b: 2 }],
    ["self.mode != 'Auto'", { mode: "Manual" }],
    ["self.link.startsWith('gs://')", { link: expect.stringMatching(/^gs:\/\//) }],
    ["self.link.matches('^[0-9]{3}$')", { link: "123" }],
    ["isURL(self.link)", { link: "https://example.com" }],
    ["has(self.max__dash__age)", { "max-age": 1 }],
    ["!self.inner.on", { inner: { on: false } }],
    ["self.ports.exists(port, port.role == 'main')", { ports: [{ role: "main" }] }],
    ["size(self.ports) >= 2", { ports: [{ role: "my-role" }, { role: "my-role-2" }] }],
    ["'team' in self.labels", { labels: { team: "my-value" } }],
  ])("%s", (rule, expected) => {
    expect(validExample({ properties, ...rules(rule) }).spec).toEqual(expected);
  });

  test("that a policy could switch off gets the field it asks for", () => {
    const parameters = { type: "object", properties: { name: string, zone: string } };
    const demand = (name) => `!('*' in self.policies) || has(self.wanted.${name}) || has(self.initial.${name})`;
    const policies = { type: "array", items: { ...string, enum: ["Observe", "*"] }, default: ["*"] };
    const { spec } = validExample({
      properties: { policies, wanted: parameters, initial: parameters },
      ...rules(demand("name"), demand("zone")),
    });
    expect(spec).toEqual({ wanted: { name: expect.any(String), zone: "my-zone" } });
  });

  test("on the object's name is followed", () => {
    const root = rules("self.metadata.name == 'cluster'");
    expect(validExample({}, { root }).metadata.name).toBe("cluster");
  });

  test("that nothing satisfies is reported", () => {
    const spec = { properties: { a: integer }, "x-kubernetes-validations": [{ rule: "1 > 2", message: "never" }] };
    const example = findExample(modelOf(crdWith(spec)).definitions[0]);
    expect(example).toEqual({ found: false, obstacle: expect.stringMatching(/^spec: .*never/) });
  });
});

test("takes one side of a oneOf, and meets what that side asks of other fields", () => {
  const oneOf = [{ required: ["size"], properties: { size: { minimum: 9 } } }, { required: ["label"] }];
  expect(validExample({ properties: { size: integer, label: string }, oneOf }).spec).toEqual({ size: 9 });
});

test("ends recursion at a list, a union or null, and gives up where nothing ends it", () => {
  const { definitions } = modelOf(
    openApiWith({
      Chain: { ...requiring({ next: ref("Chain") }), nullable: true },
      Endless: requiring({ next: ref("Endless") }),
      Sum: { oneOf: [requiring({ left: ref("Sum") }), integer] },
      Tree: requiring({ children: { type: "array", items: ref("Tree") } }),
    }),
  );
  expect(definitions.map(findExample)).toEqual([
    { found: true, value: { next: null } },
    { found: false, obstacle: expect.any(String) },
    { found: true, value: 1 },
    { found: true, value: { children: [] } },
  ]);
});

test("a ClusterCIDR has the range and the host bits that the server wants beyond the schema", async () => {
  expect(findExample(await loadSample("ClusterCIDR")).value.spec).toEqual({ ipv4: "10.0.0.0/16", perNodeHostBits: 8 });
});

test("a Crossplane resource's example names what it belongs to", async () => {
  expect(findExample(await loadSample("NodeGroup")).value.spec.forProvider).toMatchObject({
    clusterNameRef: { name: expect.stringContaining("my-cluster") },
  });
});
