import { describe, expect, test } from "@jest/globals";
import { compare, crd, object, openApi, PRESERVE, rules } from "./support.js";

const string = (rest = {}) => ({ type: "string", ...rest });
const integer = (rest = {}) => ({ type: "integer", ...rest });
const list = (items, rest = {}) => ({ type: "array", items, ...rest });
const SET = { "x-kubernetes-list-type": "set" };
const keyed = (...keys) => ({ "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": keys });
const oneOf = (...names) => ({ oneOf: names.map((name) => ({ required: [name] })) });
const [a, b, c] = [string(), string(), string()];

/** The gravest of some changes. */
function verdictOf({ changes, bump }) {
  if (changes.some((change) => change.breaking && !change.uncertain)) return "breaks";
  return bump === "major" ? "unsure" : bump;
}

const under = (part, schema, options = {}) => crd(object({ [part]: object({ x: schema }) }), options);

describe("a change to a field", () => {
  // The old and new schema, the verdict under spec and under status, and a part of the message.
  test.each([
    [object({ a }), object({ a, b }), "minor", "minor", "field added"],
    [object({ a }), object({ a, b }, { required: ["b"] }), "breaks", "minor", "required field added"],
    [object({ a }), object({ a, b: string({ default: "x" }) }, { required: ["b"] }), "minor", "minor", 'default `"x"`'],
    [object({ a, b }), object({ a }), "breaks", "breaks", "field removed"],
    [object({ a }), object({ a }, { required: ["a"] }), "breaks", "minor", "now required"],
    [object({ a }, { required: ["a"] }), object({ a }), "minor", "breaks", "now optional"],
    [
      object({ a }, { required: ["a"] }),
      object({ a: string({ default: "x" }) }, { required: ["a"] }),
      "minor",
      "breaks",
      "as it has a default",
    ],

    [string(), integer(), "breaks", "breaks", "from string to integer"],
    [integer(), { type: "number" }, "minor", "breaks", "from integer to number"],
    [{ type: "number" }, integer(), "breaks", "minor", "from number to integer"],
    [string(), { "x-kubernetes-int-or-string": true }, "minor", "breaks", "int-or-string"],
    [integer(rules("self % 2 == 0")), { type: "number", ...rules("self % 2 == 0") }, "unsure", "breaks", "to number"],
    [PRESERVE, object({ a }), "breaks", "breaks", "from any value to object"],
    [object({ a }), list(object({ a })), "breaks", "breaks", "from object to array of object"],

    [string({ enum: ["a"] }), string({ enum: ["a", "b"] }), "minor", "breaks", 'enum gains `"b"`'],
    [string({ enum: ["a", "b"] }), string({ enum: ["a"] }), "breaks", "breaks", 'enum loses `"b"`'],
    [string(), string({ enum: ["a"] }), "breaks", "minor", "limited to the enum"],
    [string({ enum: ["a"] }), string(), "minor", "breaks", "enum removed"],
    [string({ enum: ["a", "b"] }), string({ enum: ["b", "a"] }), "none", "none", ""],

    [string({ maxLength: 5 }), string({ maxLength: 9 }), "minor", "minor", "maxLength changed from 5 to 9"],
    [string({ maxLength: 5 }), string({ maxLength: 4 }), "breaks", "minor", "maxLength changed from 5 to 4"],
    [string(), string({ minLength: 0 }), "none", "none", ""],
    [list(a), list(a, { minItems: 1 }), "breaks", "minor", "minItems 1 added"],
    [integer({ minimum: 1 }), integer({ minimum: 0 }), "minor", "minor", "minimum changed from 1 to 0"],
    [integer({ minimum: 0 }), integer({ minimum: 0, exclusiveMinimum: true }), "breaks", "minor", "0 (exclusive)"],
    // The server truncates 1.5 to 1, so the integer 1 no longer passes.
    [integer({ maximum: 1 }), integer({ maximum: 1.5, exclusiveMaximum: true }), "breaks", "minor", "maximum"],
    [integer({ multipleOf: 4 }), integer({ multipleOf: 2 }), "minor", "minor", "multipleOf"],
    [integer({ multipleOf: 1 }), integer({ multipleOf: 0.5 }), "breaks", "minor", "multipleOf"],
    [string(), string({ pattern: "^a" }), "breaks", "minor", "pattern `^a` added"],
    [string({ pattern: "^a" }), string({ pattern: "^[ab]" }), "unsure", "minor", "pattern changed"],
    [string({ pattern: "^a" }), string(), "minor", "minor", "pattern `^a` removed"],
    [string(), string({ format: "date" }), "breaks", "minor", "format `date` added"],
    [string({ format: "date" }), string(), "minor", "minor", "format `date` removed"],
    [
      string({ format: "duration", ...rules("self > duration('1s')") }),
      string(rules("self > duration('1s')")),
      "unsure",
      "minor",
      "may read it",
    ],
    [integer(), integer({ format: "int32" }), "breaks", "minor", "int32"],
    [integer(), integer({ format: "int64" }), "patch", "patch", "not checked"],

    [string(), string({ nullable: true }), "minor", "breaks", "now nullable"],
    [string({ nullable: true }), string(), "breaks", "minor", "no longer nullable"],
    [string({ enum: ["a"] }), string({ enum: ["a"], nullable: true }), "unsure", "breaks", "now nullable"],

    [string(), string({ default: "a" }), "minor", "minor", 'default `"a"` added'],
    [string({ default: "a" }), string({ default: "b" }), "breaks", "minor", "default changed"],
    [string({ default: "a" }), string(), "breaks", "minor", 'default `"a"` removed'],
    [string({ maxLength: 1 }), string({ maxLength: 1, default: "ab" }), "unsure", "minor", "refuses that default"],
    [
      string(rules("self == oldSelf")),
      string({ ...rules("self == oldSelf"), default: "a" }),
      "unsure",
      "minor",
      "first value set",
    ],
    ...[
      [rules("!has(self.a) || has(self.b)"), "unsure", "a CEL rule on `spec.x` may read it"],
      [rules("has(self.b)"), "minor", "added"],
      [{ maxProperties: 1 }, "unsure", "maxProperties"],
      [oneOf("a", "b"), "unsure", "tests it"],
      [oneOf("b", "c"), "minor", "added"],
    ].map(([around, verdict, message]) => [
      object({ a, b, c }, around),
      object({ a: string({ default: "x" }), b, c }, around),
      verdict,
      "minor",
      message,
    ]),
    [
      list(object({ a, b }), keyed("a")),
      list(object({ a: string({ default: "x" }), b }), keyed("a")),
      "unsure",
      "minor",
      "duplicates",
    ],
    [
      list(object({ a, b }), keyed("b")),
      list(object({ a: string({ default: "x" }), b }), keyed("b")),
      "minor",
      "minor",
      "added",
    ],
    [
      object({ a }, { maxProperties: 1 }),
      object({ a, b: string({ default: "x" }) }, { maxProperties: 1 }),
      "unsure",
      "minor",
      "maxProperties",
    ],

    [list(a), list(a, SET), "breaks", "minor", "from atomic to set"],
    [list(a, SET), list(a), "minor", "minor", "from set to atomic"],
    [list(a), list(a, { "x-kubernetes-list-type": "atomic" }), "none", "none", ""],
    [
      list(a, { ...SET, ...rules("self == oldSelf") }),
      list(a, rules("self == oldSelf")),
      "unsure",
      "minor",
      "may read it",
    ],
    [list(object({ a, b }), keyed("a", "b")), list(object({ a, b }), keyed("a")), "breaks", "minor", "to map by `a`"],

    [object({ a }), object({ a }, PRESERVE), "minor", "minor", "now kept"],
    [object({ a }, PRESERVE), object({ a }), "breaks", "breaks", "no longer kept"],
    [object({ a }, PRESERVE), object({ a, b }, PRESERVE), "unsure", "unsure", "could already hold any value"],
    [object({ a }, PRESERVE), object({ a, b }, { ...PRESERVE, required: ["b"] }), "breaks", "unsure", "required field"],
    [list(object({ a }), PRESERVE), list(object({ a, b }), PRESERVE), "unsure", "unsure", "could already hold"],
    [
      object({ a }, PRESERVE),
      object({ a }, { ...PRESERVE, "x-kubernetes-embedded-resource": true }),
      "breaks",
      "breaks",
      "embedded",
    ],

    [object({ a, b }), object({ a, b }, oneOf("a", "b")), "breaks", "minor", "refuses an object with none of `a`, `b`"],
    [object({ a, b }, oneOf("a", "b")), object({ a, b }), "minor", "breaks", "now accepts"],
    [object({ a, b }, oneOf("a", "b")), object({ a, b, c }, oneOf("a", "b", "c")), "minor", "breaks", "just `c`"],
    [
      object({ a, b, c }, oneOf("a", "b")),
      object({ a, b, c }, oneOf("a", "b", "c")),
      "breaks",
      "breaks",
      "just `a`, `c`",
    ],
    [object({ a, b }, oneOf("a", "b")), object({ a, b }, oneOf("b", "a")), "none", "none", ""],
    [
      string({ anyOf: [{ format: "ipv4" }] }),
      string({ anyOf: [{ format: "ipv4" }, { format: "ipv6" }] }),
      "minor",
      "minor",
      "gains",
    ],
    [string({ not: { pattern: "a" } }), string({ not: { pattern: "b" } }), "unsure", "minor", "not changed"],

    [string(), string(rules("size(self) < 9")), "unsure", "minor", "CEL rule added: `size(self) < 9`"],
    [string(rules("size(self) < 9")), string(), "minor", "minor", "CEL rule removed"],
    [string(rules("size(self) < 9")), string(rules("size( self )<9\n")), "none", "none", ""],
    [string(), string(rules("self == oldSelf")), "breaks", "minor", "now immutable"],
    [object({ a }), object({ a, b }, rules("!(has(self.a) && has(self.b))")), "minor", "minor", "for new fields only"],
    [object({ a }), object({ a, b }, rules("has(self.a) || has(self.b)")), "unsure", "minor", "CEL rule added"],
    [
      object({ a }),
      object({ a, b: string({ default: "x" }) }, rules("!has(self.b)")),
      "unsure",
      "minor",
      "CEL rule added",
    ],
    // The rule fails to evaluate for an object without `a`.
    [
      object({ a: object({ b }) }),
      object({ a: object({ b, c }) }, rules("!has(self.a.c)")),
      "unsure",
      "minor",
      "CEL rule added",
    ],
    [
      string(rules("self != ''")),
      string({ "x-kubernetes-validations": [{ rule: "self != ''", message: "empty" }] }),
      "patch",
      "patch",
      "differently",
    ],

    [string({ description: "One." }), string({ description: "Two." }), "patch", "patch", "description changed"],
    [string(), string({ deprecated: true }), "minor", "minor", "deprecated"],
    [
      object({ "max-age": a }),
      object({ "max-age": a, maxAge: b }),
      "breaks",
      "minor",
      "`withMaxAge` no longer sets `max-age`",
    ],
  ])("%j to %j: %s for writers, %s for readers", (before, after, forWriters, forReaders, message) => {
    const [spec, status] = ["spec", "status"].map((part) => compare(under(part, before), under(part, after)));
    expect([verdictOf(spec), verdictOf(status)]).toEqual([forWriters, forReaders]);
    expect(spec.changes.map((change) => change.message).join("\n")).toContain(message);
  });

  test("is reported with its path and its audience", () => {
    const withType = (type) => list(object({ "a.b": { type: "object", additionalProperties: { type } } }));
    expect(compare(under("status", withType("string")), under("status", withType("boolean")))).toEqual({
      bump: "major",
      changes: [
        {
          apiVersion: "example.com/v1",
          kind: "Widget",
          field: 'status.x[*]["a.b"][*]',
          breaking: true,
          message: "type changed from string to boolean",
          detail: { type: "type", before: "string", after: "boolean" },
          breaks: ["readers"],
          uncertain: false,
          bump: "major",
        },
      ],
    });
  });

  test("under status reaches writers too when there is no status subresource", () => {
    const options = { versions: [{ subresources: {} }] };
    const { changes } = compare(under("status", a, options), under("status", string({ maxLength: 1 }), options));
    expect(changes).toMatchObject([{ field: "status.x", breaks: ["writers"] }]);
  });

  test("that constrains metadata.name is a new constraint, not a new field", () => {
    const named = crd(object({ metadata: object({ name: string({ maxLength: 9 }) }) }));
    expect(compare(crd(object({})), named).changes).toMatchObject([
      { field: "metadata.name", message: "maxLength 9 added" },
    ]);
    expect(compare(named, crd(object({}))).bump).toBe("minor");
  });
});

describe("a change to a kind", () => {
  const root = object({ spec: object({ replicas: integer() }) });
  const scale = { specReplicasPath: ".spec.replicas", statusReplicasPath: ".status.replicas" };
  const widget = crd(root);

  test.each([
    [[widget, crd(root, { kind: "Gadget" })], "minor", "kind added", "breaks", "kind removed"],
    [
      crd(root, { versions: [{}, { name: "v2" }] }),
      "minor",
      "version added",
      "breaks",
      "still served as `example.com/v1`",
    ],
    [
      crd(root, { versions: [{ deprecated: true, deprecationWarning: "Use v2." }] }),
      "minor",
      "Use v2.",
      "minor",
      "no longer deprecated",
    ],
    [crd(root, { scope: "Cluster" }), "breaks", "from Namespaced to Cluster", "breaks", "from Cluster to Namespaced"],
    [crd(root, { names: { plural: "widgetry" } }), "breaks", "plural changed", "breaks", "plural changed"],
    [crd(root, { names: { listKind: "Widgets" } }), "breaks", "list kind", "breaks", "list kind"],
    [crd(root, { names: { shortNames: ["wg"] } }), "patch", "`wg`", "patch", "none"],
    [
      crd(root, { versions: [{ subresources: {} }] }),
      "breaks",
      "status subresource removed",
      "breaks",
      "status subresource added",
    ],
    [
      crd(root, { versions: [{ subresources: { status: {}, scale } }] }),
      "unsure",
      "scale subresource added",
      "breaks",
      "scale subresource removed",
    ],
  ])("%#: there and back", (other, verdict, message, verdictBack, messageBack) => {
    const [there, back] = [compare(widget, other), compare(other, widget)];
    expect([verdictOf(there), verdictOf(back)]).toEqual([verdict, verdictBack]);
    expect(there.changes).toMatchObject([{ field: "", message: expect.stringContaining(message) }]);
    expect(back.changes).toMatchObject([{ field: "", message: expect.stringContaining(messageBack) }]);
  });

  test("a v1beta1 CRD keeps unknown fields, so a new field is unsure and the move to v1 breaks", () => {
    const legacy = (schema) => ({
      apiVersion: "apiextensions.k8s.io/v1beta1",
      kind: "CustomResourceDefinition",
      metadata: widget.metadata,
      spec: {
        ...widget.spec,
        versions: undefined,
        version: "v1",
        subresources: { status: {} },
        validation: { openAPIV3Schema: schema },
      },
    });
    expect(verdictOf(compare(legacy(root), legacy(object({ spec: object({ replicas: integer(), a }) }))))).toBe(
      "unsure",
    );
    expect(compare(legacy(root), widget).changes).toMatchObject([
      { breaking: true, message: "undeclared fields are no longer kept" },
    ]);
  });
});

describe("a reference", () => {
  const group = "compute.cnrm.cloud.google.com";
  const pointingAt = (kind) => {
    const external = string({ description: `Allowed value: The \`selfLink\` field of a \`${kind}\` resource.` });
    const reference = object({ external, name: a, namespace: b }, oneOf("name", "external"));
    const others = ["ComputeNetwork", "ComputeRouter"].map((name) => crd(object({}), { group, kind: name }));
    return [crd(object({ spec: object({ peerRef: reference }) }), { group, kind: "ComputeThing" }), ...others];
  };

  test("whose target changes breaks refTo, though only a description changed", () => {
    const { changes } = compare(pointingAt("ComputeNetwork"), pointingAt("ComputeRouter"));
    expect(changes[0]).toMatchObject({ field: "spec.peerRef", breaks: ["writers"] });
    expect(changes[0].message).toBe(
      `reference target changed from \`${group}/ComputeNetwork\` to \`${group}/ComputeRouter\``,
    );
  });

  test("that comes to point at a Secret breaks refTo of other kinds", () => {
    const holding = (fields) => {
      const password = object({ value: a, valueFrom: object({ secretKeyRef: object(fields) }) });
      return crd(object({ spec: object({ password }) }), { group, kind: "ComputeThing" });
    };
    expect(compare(holding({ key: a }), holding({ key: a, name: a })).changes).toContainEqual(
      expect.objectContaining({
        message: "reference now has a known target, so `refTo` takes only `core/Secret`",
        breaks: ["writers"],
      }),
    );
  });
});

describe("plain OpenAPI", () => {
  const ref = (name) => ({ $ref: `#/components/schemas/${name}` });
  const summary = (before, after) =>
    compare(openApi(before), openApi(after)).changes.map(({ kind, field, message, breaks }) => [
      kind,
      field,
      message,
      breaks.join(),
    ]);

  test("a recursive schema is compared once, where it is defined", () => {
    const tree = (label) => ({
      Tree: object({ label, children: list(ref("Tree")) }),
      Wood: object({ tree: ref("Tree") }),
    });
    expect(summary(tree(a), tree(string({ maxLength: 3 })))).toEqual([
      ["Tree", "label", "maxLength 3 added", "writers"],
    ]);
  });

  test("a shared type is judged again where a list is keyed by it", () => {
    const ports = (rest) => ({
      Host: object({ ports: list(ref("Port"), keyed("a")) }),
      Port: object({ a: string(rest), b: string(rest) }),
    });
    const breaking = summary(ports({}), ports({ default: "x" })).filter((change) => change[3] !== "");
    expect(breaking).toEqual([["Host", "ports[*].a", expect.stringContaining("duplicates"), "writers"]]);
  });

  test("its values are both written and read, and a new optional field is safe", () => {
    expect(summary({ Pet: object({ a }, { required: ["a"] }) }, { Pet: object({ a, b }) })).toEqual([
      ["Pet", "a", "now optional", "readers"],
      ["Pet", "b", "field added", ""],
    ]);
  });

  test("a union's members are matched in any order", () => {
    const union = (...members) => ({ Id: { oneOf: members } });
    const flag = { type: "boolean" };
    expect(summary(union(a, flag), union(flag, a))).toEqual([]);
    expect(summary(union(a, flag), union(a, flag, list(a)))).toEqual([
      ["Id", "", "alternative array of string added", "readers"],
    ]);
    expect(summary(union(a, flag, list(a)), union(a, flag))).toEqual([
      ["Id", "", "alternative array of string removed", "writers,readers"],
    ]);
    expect(summary({ Id: a }, union(flag, a))).toEqual([["Id", "", "alternative boolean added", "readers"]]);
  });

  test("loosening a member of a oneOf may make a value fit two", () => {
    const pets = (maxLength) => ({
      Cat: object({ name: string({ maxLength }) }, { required: ["name"] }),
      Dog: object({ name: string({ minLength: 4 }) }, { required: ["name"] }),
      Pet: { oneOf: [ref("Cat"), ref("Dog")] },
    });
    expect(summary(pets(3), pets(5))).toEqual([
      ["Pet", "name", expect.stringContaining("may now fit two members"), "writers"],
      ["Cat", "name", "maxLength changed from 3 to 5", ""],
    ]);
  });

  test("moving a shape behind a $ref renames its type", () => {
    const changes = summary(
      { Pet: object({ tag: object({ a }) }) },
      { Pet: object({ tag: ref("Tag") }), Tag: object({ a }) },
    );
    expect(changes[0]).toEqual(["Pet", "tag", "generated type renamed from `Pet_Tag` to `Tag`", "writers,readers"]);
  });
});

describe("a change as data", () => {
  test.each([
    [string({ enum: ["a", "b"] }), string({ enum: ["a"] }), { detail: { type: "enum", how: "loses", values: ["b"] } }],
    [
      string({ maxLength: 5 }),
      string({ maxLength: 4 }),
      { detail: { type: "limit", keyword: "maxLength", before: { limit: 5 }, after: { limit: 4 } } },
    ],
    [string(), string({ nullable: true }), { detail: { type: "trait", trait: "nullable", has: true } }],
    [
      integer(rules("self > 0")),
      { type: "number", ...rules("self > 0") },
      { detail: { type: "type", before: "integer", after: "number" }, doubt: { type: "rule", at: "spec.x" } },
    ],
  ])("%j to %j", (before, after, change) => {
    expect(compare(under("spec", before), under("spec", after)).changes).toMatchObject([change]);
  });
});
