import { beforeAll, describe, expect, test } from "@jest/globals";
import { toPlain } from "../../../../../runtime/objects.js";
import { fromYaml } from "../../../../../runtime/yaml/index.js";
import { generatedProject, runProgram, typeErrors } from "../../../../support/program.js";
import { writeFiles } from "../../../../support/project.js";
import { COMPUTE, convertText, manifest, SCHEMAS, stream } from "../../../../generator/commands/convert/support.js";

const network = (name, body = "", namespace = "") =>
  manifest(name, body, { kind: "ComputeNetwork", apiVersion: COMPUTE, namespace });
const router = (name, spec, namespace = "") =>
  manifest(name, `spec: ${spec}`, { kind: "ComputeRouter", apiVersion: COMPUTE, namespace });

const INPUTS = {
  text: manifest(
    "text",
    String.raw`spec:
  text: "a ${"`b` ${c}"} \\n \\\" \r\n\ttab \u2028 end \nlast\\"
  tags: ["", "it's", "*/", "\0", "é😀"]
  settings: { __proto__: a, constructor: b, "two words": c, "1": d, default: e }
  free: { deep: [[1.5, null], {}, []], 1e3: -7 }
  maybe: null`,
  ),
  beyondTypes: stream(
    manifest(
      "casts",
      "spec: { text: null, size: 9007199254740993, settings: { gone: null }, free: [1000000000000000000] }",
    ),
    manifest("legacy", "spec: { extra: { a: 1 }, other: 2 }\nbeside: true", { kind: "Legacy" }),
    "apiVersion: example.com/v1\nkind: Widget\nmetadata:\n  name: bare\n  labels:\nspec:\n",
    manifest("ticket", "status: open", { kind: "Ticket" }),
  ),
  names: stream(
    manifest("web", "", { namespace: "shop" }),
    manifest("web", "", { namespace: "blog" }),
    manifest("twin"),
    manifest("twin", "", { apiVersion: "other.example.com/v1" }),
    manifest("twin", "", { apiVersion: "other.example.com/v2" }),
    manifest("function", "", { kind: "Function" }),
    manifest("3d.model"),
    manifest("my-widget"),
    "apiVersion: example.com/v1\nkind: Widget\nmetadata: { generateName: job- }\n",
  ),
  references: stream(
    router("early", "{ networkRef: { name: main }, sharedRef: { name: main, namespace: net } }", "net"),
    router(
      "far",
      `{ networkRef: { name: main, namespace: net }, resourceRef: { apiVersion: ${COMPUTE}, kind: ComputeNetwork, name: plain } }`,
    ),
    network("main", "", "net"),
    network("plain"),
  ),
  literals: stream(
    router("other-namespace", "{ networkRef: { name: main } }", "elsewhere"),
    router("wrong-kind", "{ networkRef: { name: other-namespace } }", "elsewhere"),
    router("external", "{ networkRef: { external: main } }", "net"),
    router("more", "{ resourceRef: { kind: ComputeNetwork, name: main, external: x } }", "net"),
    router("ambiguous", "{ networkRef: { name: twice } }"),
    network("main", "", "net"),
    network("twice"),
    network("twice"),
  ),
  cycles: stream(
    network("a", "spec: { peerRef: { name: b } }"),
    network("b", "spec: { peerRef: { name: a } }"),
    network("c", "spec: { peerRef: { name: c } }"),
  ),
  directives: `#/ <reference path="missing.ts" />\n# @ts-nocheck\n${manifest("directives", "# @ts-expect-error\nspec: {} # */ `")}`,
};

const results = {};
let folder;
let evaluated;

beforeAll(async () => {
  folder = generatedProject(["crds.json"], { "crds.json": JSON.stringify(SCHEMAS) });
  const names = Object.keys(INPUTS);
  for (const name of names) results[name] = await convertText(INPUTS[name]);
  writeFiles(folder, Object.fromEntries(names.map((name) => [`${name}.ts`, results[name].code ?? ""])));
  writeFiles(folder, {
    "main.js": `${names.map((name) => `import ${name} from "./${name}.js";`).join("\n")}
      console.log(JSON.stringify({ ${names} }, (_, value) => (typeof value === "bigint" ? value + "n" : value)));`,
  });
  evaluated = JSON.parse(runProgram(folder, "main.js"));
});

test.each(["newest", "oldest"])("every module compiles with the %s TypeScript", (compiler) => {
  expect(typeErrors(folder, { compiler, include: ["*.ts"] })).toBe("");
});

test.each(Object.keys(INPUTS))("%s evaluates to its manifests, in input order", (name) => {
  const asEvaluated = (_key, value) => (typeof value !== "bigint" ? value : value === 10n ** 18n ? 1e18 : `${value}n`);
  expect(JSON.stringify(evaluated[name])).toBe(JSON.stringify(toPlain(fromYaml(INPUTS[name])), asEvaluated));
});

const constantsOf = ({ code }) => Array.from(code.matchAll(/^export const (\w+)/gm), (match) => match[1]);
const callsOf = ({ code }) => code.replace(/\s+/g, " ").match(/\w+: (?:kindR|r)efTo\(.*?\)/g) ?? [];

test("each cast has a note with its line", () => {
  expect(results.beyondTypes.notes.map(({ line, message }) => `${line} ${message.split(/[,;]/)[0]}`)).toEqual([
    "4 spec.text is null",
    "4 spec.size is too large for a number",
    "4 spec.settings.gone is null",
    "9 spec.extra is not in the schema",
    "9 spec.other is not in the schema",
    "10 beside is not in the schema",
    "16 metadata.labels is null",
    "17 spec is null",
  ]);
  expect(results.text.notes).toEqual([]);
});

test("constants and imports get distinct names", () => {
  expect(constantsOf(results.names)).toEqual([
    "shopWebWidget",
    "blogWebWidget",
    "twinWidget",
    "twinWidget2",
    "twinWidget3",
    "functionFunction",
    "widget3dModel",
    "myWidget",
    "jobWidget",
  ]);
  expect(results.names.code.match(/(?<=Widget as )\w+/g)).toEqual([
    "ExampleWidget",
    "OtherExampleComWidgetV1",
    "WidgetV2",
  ]);
});

describe("references", () => {
  test("become calls, and their targets move ahead of them", () => {
    expect(callsOf(results.references)).toEqual([
      "networkRef: refTo(mainComputeNetwork, { namespace: false })",
      "sharedRef: refTo(mainComputeNetwork, { namespace: true })",
      "networkRef: refTo(mainComputeNetwork)",
      'resourceRef: kindRefTo(plainComputeNetwork, { groupAs: "apiVersion" })',
    ]);
    expect(constantsOf(results.references)).toEqual([
      "mainComputeNetwork",
      "earlyComputeRouter",
      "plainComputeNetwork",
      "farComputeRouter",
    ]);
  });

  test("stay literals unless they mean exactly one object and say nothing more", () => {
    expect(results.literals.code).not.toMatch(/refTo/i);
  });

  test("that would close a cycle stay literals", () => {
    expect(callsOf(results.cycles)).toEqual(["peerRef: refTo(bComputeNetwork)"]);
  });
});
