import { describe, expect, test } from "@jest/globals";
import { ALL_PARTS } from "../../../runtime/all-parts.js";
import { uncheckedKind } from "../../../runtime/builtin/unchecked.js";
import { validateKind, validateList } from "../../../runtime/validate/index.js";
import { crdOf, tableOf } from "../../support/tables.js";
import { brief, INTEGER, objectOf, sentences, specTable, STRING, validateSpec, widget } from "./support.js";

const NAMES = { group: "example.com", version: "v1", kind: "Widget", plural: "widgets", scope: "Namespaced" };

/** A table with a `spec` in the engine's own terms, for what only a dialect or an OpenAPI document can say. */
function rawTable(spec, settings = {}) {
  return { ...NAMES, parts: ALL_PARTS, schema: { type: "object", properties: { spec } }, ...settings };
}

describe("the value", () => {
  test("is a pruned, defaulted copy that shares nothing with the input or the table", () => {
    const table = specTable(
      objectOf({ size: { ...INTEGER, default: 1 }, tags: { type: "array", items: STRING, default: [] }, note: STRING }),
    );
    const input = widget({ spec: { note: null, extra: 1 } });
    const first = validateKind(table, input, { unknownFields: "ignore" });
    first.value.spec.tags.push("changed");
    first.value.metadata.name = "changed";
    expect(validateKind(table, input, { unknownFields: "ignore" })).toStrictEqual({
      valid: true,
      value: widget({ spec: { size: 1, tags: [] } }),
      issues: [],
      warnings: [],
    });
    expect(input).toStrictEqual(widget({ spec: { note: null, extra: 1 } }));
  });

  test("keeps the status and metadata of an object read from a cluster, and does not judge that status", () => {
    const root = { properties: { status: objectOf({ phase: { ...STRING, enum: ["Ready"] } }) } };
    const metadata = {
      name: "web",
      uid: "1",
      creationTimestamp: new Date(0),
      managedFields: [{ fieldsV1: { "f:a": {} } }],
    };
    const object = widget({ metadata, status: { phase: "Newer" } });
    const table = tableOf(crdOf(root, { subresources: { status: {} } }));
    expect(validateKind(table, object).value).toEqual(JSON.parse(JSON.stringify(object)));
    expect(brief(validateKind(table, widget({ status: { other: 1 } })).issues)).toEqual(["status.other UnknownField"]);
    expect(brief(validateKind(tableOf(crdOf(root)), object).issues)).toEqual(["status.phase NotSupported"]);
  });

  test("has no invented name where generateName is given", () => {
    const metadata = { generateName: "web-", creationTimestamp: null };
    expect(validateKind(specTable(STRING), widget({ metadata })).value.metadata).toEqual({ generateName: "web-" });
  });
});

describe("issues", () => {
  test("are listed all at once, where the server stops at the first step that fails", () => {
    const rules = { "x-kubernetes-validations": [{ rule: "self > 0", message: "must be positive" }] };
    const table = specTable(
      objectOf(
        { region: STRING, tier: { ...STRING, enum: ["Gold"] }, size: { ...INTEGER, ...rules } },
        { required: ["region"] },
      ),
    );
    const { issues } = validateKind(
      table,
      widget({ metadata: { name: "a", labels: { a: "-" } }, spec: { regoin: "a", tier: "gold", size: 0 } }),
    );
    expect(sentences(issues)).toEqual([
      'spec.regoin: unknown field "regoin"; did you mean "region"?',
      'spec.tier: must be "Gold", got "gold"; did you mean "Gold"?',
      "spec.region: is required",
      expect.stringMatching(/^metadata.labels: the value of "a" must be/),
      "spec.size: must be positive",
    ]);
    expect(issues[3].path).toEqual(["metadata", "labels", "a"]);
  });

  const has = (...required) => ({ required });
  const without = (...keys) => ({ not: { anyOf: keys.map((key) => has(key)) } });
  test.each([
    [{ oneOf: [has("name"), has("external")] }, "give exactly one of name, external"],
    [
      {
        oneOf: [
          { ...has("name"), ...without("external") },
          { ...has("external"), ...without("name", "namespace") },
        ],
      },
      "give exactly one of name, (external without namespace)",
    ],
    [{ anyOf: [has("namespace"), has("kind", "name")] }, "give at least one of namespace, (kind and name)"],
    [{ not: has("name", "external") }, "do not give name and external"],
    [
      { anyOf: [{ properties: { name: { enum: ["x"] } } }, has("kind")] },
      'must fit at least one of these: name "x"; kind',
    ],
    [{ oneOf: [{ maxProperties: 5 }, { maxProperties: 6 }] }, "must fit exactly one of 2 alternatives, but fits 2"],
  ])("say what %j wants, at its real path", (keywords, message) => {
    const schema = objectOf({ name: STRING, external: STRING, namespace: STRING, kind: STRING }, keywords);
    expect(validateSpec(schema, { name: "a", external: "b" }).issues[0]).toEqual({
      field: "spec",
      path: ["spec"],
      reason: "Invalid",
      message,
    });
  });

  test("name a wrong kind and version", () => {
    const { issues } = validateKind(specTable(STRING), widget({ apiVersion: undefined, kind: "Gadget" }));
    expect(brief(issues)).toEqual(["apiVersion Required", "kind Invalid"]);
  });

  test("never quote the values of a Secret", () => {
    const schema = {
      type: "object",
      properties: { a: { type: "string", format: "byte" }, b: "string", c: { enum: ["x"] } },
    };
    const { issues } = validateKind(
      rawTable(schema, { kind: "Secret" }),
      widget({ kind: "Secret", spec: { a: "hunter2", b: 271828, c: "hunter2" } }),
    );
    expect(issues).toHaveLength(3);
    expect(JSON.stringify(issues)).not.toMatch(/hunter2|271828/);
  });
});

describe("unknown fields", () => {
  const spec = { type: "object", properties: { size: "integer" } };
  test.each([
    [{}, spec, "error", { issues: 1, warnings: 0 }],
    [{}, spec, "warn", { issues: 0, warnings: 1, spec: {} }],
    [{}, spec, "ignore", { issues: 0, warnings: 0, spec: {} }],
    [{ keepsUnknownFields: true }, spec, "error", { issues: 0, warnings: 1, spec: { sise: 1 } }],
    [{ keepsUnknownFields: true }, spec, "ignore", { issues: 0, warnings: 0, spec: { sise: 1 } }],
    [{ keepsUnknownFields: true }, { type: "object" }, "error", { issues: 0, warnings: 0, spec: { sise: 1 } }],
    [{ keepsUnknownFields: true }, { ...spec, closed: true }, "error", { issues: 1, warnings: 0 }],
  ])("with %j, %j and the option %s", (settings, schema, unknownFields, expected) => {
    const { issues, warnings, value } = validateKind(rawTable(schema, settings), widget({ spec: { sise: 1 } }), {
      unknownFields,
    });
    expect({ issues: issues.length, warnings: warnings.length, spec: value?.spec }).toEqual(expected);
  });
});

describe("updates", () => {
  const port = objectOf({ name: STRING, number: { ...INTEGER, minimum: 1 } }, { required: ["name"] });
  const keyed = { "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["name"] };
  const schema = objectOf({
    note: STRING,
    keyed: { type: "array", items: port, ...keyed },
    plain: { type: "array", items: port },
  });
  const bad = { name: "a", number: 0 };
  const good = { name: "b", number: 1 };
  test.each([
    ["an item that keeps its key", { keyed: [bad] }, { keyed: [good, bad] }, true],
    ["an item that changes", { keyed: [bad] }, { keyed: [{ ...bad, number: -1 }] }, false],
    ["an unkeyed list left alone", { plain: [bad] }, { plain: [bad], note: "new" }, true],
    ["an unkeyed list that grows", { plain: [bad] }, { plain: [bad, good] }, false],
    ["a repeat, where the stored object has one", { keyed: [good, good] }, { keyed: [good, good, good] }, true],
    ["a new repeat", { keyed: [good] }, { keyed: [good, good] }, false],
  ])("ratchet the fault in %s: %j to %j is %s", (_name, stored, spec, valid) => {
    const result = validateSpec(schema, spec, stored);
    expect([result.valid, result.warnings.length > 0]).toEqual([valid, valid]);
  });

  test("cannot rename", () => {
    const old = widget({ metadata: { name: "other" } });
    expect(sentences(validateKind(specTable(STRING), widget({}), { old }).issues)).toEqual([
      "metadata.name: cannot be changed",
    ]);
  });
});

describe("warnings", () => {
  const within = (keywords) => ({
    type: "object",
    properties: { a: "string", b: { type: "string", default: "x" } },
    ...keywords,
  });
  test.each([
    [{ type: "integer", format: "int32" }, 2 ** 31, undefined, ["spec Invalid"]],
    [{ type: "integer", format: "int32" }, -(2 ** 31), undefined, []],
    [{ type: "string", unchecked: ["the keyword if is not checked"] }, "a", undefined, ["spec Unchecked"]],
    [{ type: "string", expects: "ipv4-cidr" }, "fd00::/64", undefined, ["spec Invalid"]],
    [{ type: "string", expects: "cidr" }, "10.0.0.0", undefined, ["spec Invalid"]],
    [{ type: "string", expects: "ipv6-cidr" }, "fd00::/64", undefined, []],
    [within({ deprecated: ["a", "b"] }), { a: "set" }, undefined, ["spec.a Deprecated"]],
    [within({ immutable: ["a", "b"] }), { a: "new" }, { a: "old" }, ["spec.a Immutable"]],
    [within({ immutable: ["a"] }), { a: "same", b: "new" }, { a: "same" }, []],
    [{ type: "array", items: within({ immutable: ["a"] }) }, [{ a: "new" }], [{ a: "old" }], ["spec[0].a Immutable"]],
  ])("%j on %j, stored as %j", (schema, spec, stored, expected) => {
    const { valid, warnings } = validateKind({ ...rawTable(schema), release: 34 }, widget({ spec }), {
      old: stored && widget({ spec: stored }),
    });
    expect([valid, brief(warnings)]).toEqual([true, expected]);
  });

  test("pass on a version's deprecation", () => {
    const table = specTable(STRING, { deprecated: true, deprecationWarning: "use v2" });
    expect(validateKind(table, widget({})).warnings).toEqual([
      { field: "", path: [], reason: "Deprecated", message: "use v2" },
    ]);
  });
});

describe("a built-in kind", () => {
  const keyed = {
    type: "array",
    listType: "map",
    mapKeys: ["name"],
    items: { type: "object", properties: { name: "string" } },
  };
  test.each([
    [{ type: "string", format: "byte" }, "", []],
    [{ type: "string", format: "byte" }, "a", ["spec TypeInvalid"]],
    [{ type: "string", enum: ["Always"] }, "", []],
    [{ type: "integer", format: "int32" }, 2 ** 31, ["spec Invalid"]],
    ["quantity", "1Gi", []],
    ["quantity", "1Gb", ["spec Invalid"]],
    [keyed, [{ name: "a" }, { name: "a" }], []],
    [{ metadata: "object" }, { name: "Any Name", lables: {} }, ["spec.lables UnknownField"]],
  ])("takes %j with %j as Go does", (schema, spec, expected) => {
    const result = validateKind(
      rawTable(schema, { builtin: true, parts: [...ALL_PARTS, uncheckedKind] }),
      widget({ metadata: { name: "system:Web" }, spec }),
    );
    expect([brief(result.issues), brief(result.warnings)]).toEqual([expected, ["Unchecked"]]);
  });
});

describe("a list", () => {
  const table = specTable({ ...INTEGER, minimum: 1, default: 1 }, { deprecated: true });
  const listOf = (...items) => ({
    apiVersion: "example.com/v1",
    kind: "WidgetList",
    metadata: { continue: "" },
    items,
  });

  test("has each item validated, and warns once about the kind", () => {
    const result = validateList(table, listOf(widget({}), { metadata: { name: "bare" }, spec: 2 }));
    expect(result.value).toEqual(listOf(widget({ spec: 1 }), widget({ metadata: { name: "bare" }, spec: 2 })));
    expect(brief(result.warnings)).toEqual(["Deprecated"]);
    expect(brief(validateList(table, listOf(widget({}), widget({ spec: 0 }), 1)).issues)).toEqual([
      "items[1].spec Invalid",
      "items[2] TypeInvalid",
    ]);
  });

  test("pairs its items with stored ones by name", () => {
    const items = [widget({ spec: 0 }), widget({ metadata: { name: "new" }, spec: 0 })];
    expect(brief(validateList(table, listOf(...items), { old: listOf(items[0]) }).issues)).toEqual([
      "items[1].spec Invalid",
    ]);
  });

  test.each([[null], [[]], [widget({})]])("is not %j", (value) => {
    expect(validateList(table, value).valid).toBe(false);
  });
});

test("in a map list, a null item has the same keys as an item that lacks them", () => {
  const list = {
    type: "array",
    "x-kubernetes-list-type": "map",
    "x-kubernetes-list-map-keys": ["key"],
    items: objectOf({ key: STRING }, { required: ["key"] }),
  };
  expect(brief(validateSpec(list, [null, {}]).issues)).toContain("spec[1] Duplicate");
});
