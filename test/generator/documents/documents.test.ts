import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "@jest/globals";
import { InputError } from "../../../generator/base/errors.js";
import { readDocuments, streamDocuments } from "../../../generator/documents/index.js";
import { toYaml } from "../../../runtime/yaml/index.js";
import { FIXTURES, scratch } from "../../support/project.js";
import { STRICT_REFUSALS } from "../../support/yaml-cases.js";

const onDisk = (path) => ({ name: path, content: { path }, size: statSync(path).size });
const inMemory = (content) => ({ name: "in.yaml", content: { bytes: Buffer.from(content) }, size: content.length });
const valuesOf = (content) => readDocuments(inMemory(content)).map(({ value }) => value);

test.each(readdirSync(join(FIXTURES, "ordinary")))("ordinary/%s holds the same schema", (name) => {
  const [{ value }] = readDocuments(onDisk(join(FIXTURES, "ordinary", name)));
  const { openAPIV3Schema } = value.spec.validation ?? value.spec.versions[0].schema;
  expect(value.kind).toBe("CustomResourceDefinition");
  expect(openAPIV3Schema.properties.spec.properties).toEqual({
    label: { description: "Étiquette affichée: größe, año, café.", type: "string" },
    size: { type: "integer" },
  });
});

test.each([
  ["billion-aliases.yaml", 35, /aliases expand/],
  ["cut-in-quoted-string.yaml", 25, /never closed/],
  ["git-lfs-pointer.yaml", 1, /git lfs pull/],
  ["helm-templated.yaml", 2, /helm template/],
  ["html-error-page.yaml", 1, /HTML/],
  ["merge-conflict.yaml", 28, /merge conflict/],
  ["nesting-2000.yaml", 29, /nesting/],
])("refused/%s is refused with its line and cause", (name, line, cause) => {
  const read = () => readDocuments(onDisk(join(FIXTURES, "refused", name)));
  expect(read).toThrow(`${name}:${line}:`);
  expect(read).toThrow(cause);
});

test.each([
  [Buffer.from("a: 1\nb: caf\xE9\n", "latin1"), "in.yaml: this is not valid UTF-8 text"],
  [Buffer.from([0x1f, 0x8b, 8, 0, 0xff]), "not valid UTF-8 text"],
  [Buffer.from("a: 1\n", "utf16le"), "UTF-16 with a byte order mark"],
  ['{\n  "a": [1,\n', "in.yaml:1:1: the quote or bracket that opens here is never closed"],
  ['// why\n{"a": 1}', "in.yaml:1:1: neither JSON nor YAML has"],
  ["a: 1\n...\nb: 2\n", "in.yaml:2:1: kubectl ignores what follows"],
])("refuses %j", (content, message) => {
  expect(() => valuesOf(content)).toThrow(message);
});

test("refuses a file beyond the limit without reading it", () => {
  expect(() => readDocuments({ name: "big", content: { path: "absent" }, size: 2 ** 30 })).toThrow(/larger than/);
});

test("reads big-endian UTF-16", () => {
  expect(valuesOf(Buffer.from("\uFEFFa: é", "utf16le").swap16())).toEqual([{ a: "é" }]);
});

test.each([...STRICT_REFUSALS, ["%YAML 1.1\n---\nv: 1", 1, /directive/]])(
  "strictly refuses %j",
  (text, line, cause) => {
    const [error] = streamDocuments(inMemory(text), { strict: true });
    expect(error).toMatchObject({ problem: expect.stringMatching(cause), details: { line } });
  },
);

test("goes on after a document that cannot be read", () => {
  const documents = [...streamDocuments(inMemory('a: 1\n---\nb: "\n---\nc: 3\n'))];
  expect(documents.map((item) => (item instanceof InputError ? item.details.line : item.value))).toEqual([
    { a: 1 },
    3,
    { c: 3 },
  ]);
});

describe("Lists", () => {
  test("are unwrapped at any depth, and lend their kind to their items", () => {
    const typed = { apiVersion: "example.com/v1", kind: "WidgetList", items: [{ a: 1 }] };
    const list = { kind: "List", items: [{ kind: "List", items: [typed, null] }, { kind: "List" }, { kind: "B" }] };
    expect(valuesOf(toYaml(list))).toEqual([{ apiVersion: "example.com/v1", kind: "Widget", a: 1 }, { kind: "B" }]);
  });

  test.each([
    { kind: "AllowList", spec: {} },
    { kind: "AllowList", metadata: { name: "a" }, items: ["10.0.0.0/8"] },
  ])("do not include %j", (object) => {
    expect(valuesOf(toYaml(object))).toEqual([object]);
  });

  const items = Array.from({ length: 1200 }, (_, index) => ({ name: `n${index}`, text: `é${"x".repeat(1000)}\n- a` }));
  const list = { apiVersion: "v1", items, kind: "WidgetList" };
  const widgets = items.map((item) => ({ apiVersion: "v1", kind: "Widget", ...item }));
  test.each([
    ["YAML", toYaml({ items }) + "apiVersion: v1\nkind: WidgetList\n", widgets],
    ["YAML as kubectl indents it", toYaml(list).replace(/^ {2}/gm, ""), widgets],
    ["JSON", JSON.stringify(list, null, 2), widgets],
    ["one line of JSON", JSON.stringify(items), items],
  ])("in long %s are read an item at a time", (_, text, values) => {
    const documents = readDocuments(inMemory(text));
    expect(documents.map(({ value }) => value)).toEqual(values);
    const { line, column } = documents[1100].locate(["name"]);
    expect(text.split("\n")[line - 1].slice(column - 1)).toMatch(/^"?name"?: ?"?n1100/);
    expect(documents[1100].source.text.length).toBeLessThan(2000);
  });

  test("that are long may still share anchors, or be no List", () => {
    const text = toYaml(list).replace("name: n0", "name: &first n0").replace("name: n700", "name: *first");
    expect(valuesOf(text)).toEqual(widgets.with(700, widgets[0]));
    expect(valuesOf(toYaml({ kind: "Basket", items }))).toEqual([{ kind: "Basket", items }]);
  });
});

test("reads a large file in chunks, whatever they cut through", () => {
  const text = `${"€".repeat(50)} `.repeat(100);
  const path = join(scratch({ "big.yaml": toYaml(Array(300).fill({ text })) }), "big.yaml");
  const documents = readDocuments(onDisk(path));
  expect(documents.map(({ value }) => value)).toEqual(Array(300).fill({ text }));
  expect(documents[299].locate(["text"])).toEqual({ line: 599, column: 1 });
});

describe("locate", () => {
  const text = `kind: First
---
base: &base
  shared: 1
spec:
  <<: *base
  "quoted": [
a, {on: b}]
  list:
    - x
    - name: y
`;
  test.each([
    [[], 3, 1],
    [["spec", "list", 1, "name"], 11, 7],
    [["spec", "list", 0], 10, 7],
    [["spec", "absent", "deeper"], 5, 1],
    [["spec", "shared"], 4, 3],
    [["spec", "quoted"], 7, 3],
    [["spec", "quoted", 1, "true"], 8, 5],
  ])("finds %j", (path, line, column) => {
    for (const lineBreak of ["\n", "\r\n"]) {
      expect(readDocuments(inMemory(text.replaceAll("\n", lineBreak)))[1].locate(path)).toEqual({ line, column });
    }
  });

  test("finds a place in an item of a List in a JSON stream", () => {
    const [, second] = readDocuments(inMemory('{"a": 1} {"kind": "List", "items": [{"b": 2}]}'));
    expect(second.locate(["b"])).toEqual({ line: 1, column: 38 });
  });
});
