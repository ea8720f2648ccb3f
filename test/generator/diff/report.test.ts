import { describe, expect, test } from "@jest/globals";
import { bumpVersion } from "../../../generator/diff/version.js";
import { reportDiff } from "../../../generator/reports/changes/index.js";
import { crdGen, scratch } from "../../support/project.js";
import { compare, crd, object } from "./support.js";

const string = { type: "string" };
const widget = (fields, options = {}) => crd(object({ spec: object(fields) }), options);
const versions = [{}, { name: "v2" }];
const OLD = widget({ gone: string, name: { ...string, pattern: "^a" } }, { versions });
const NEW = widget({ added: string, name: { ...string, pattern: "^b", description: "A name." } }, { versions });

describe("reports", () => {
  test("text lists the gravest first, says a change once for all versions, and ends with the bump", () => {
    expect(reportDiff(compare(OLD, NEW), "text")).toBe(`Breaking changes
================

Widget (example.com/v1, v2)
  - spec.gone: field removed [writers]

Possibly breaking changes
=========================

Widget (example.com/v1, v2)
  - spec.name: pattern changed from \`^a\` to \`^b\` (cannot tell, so counted as breaking) [writers]

Compatible changes
==================

Widget (example.com/v1, v2)
  - spec.added: field added

Changes to documentation only
=============================

Widget (example.com/v1, v2)
  - spec.name: description changed

8 changes in 1 kind: 4 breaking, 2 of them because crd-gen cannot tell.
Bump: major
`);
  });

  test("a change to many kinds is said once", () => {
    const kinds = (fields) => ["A", "B", "C", "D"].map((kind) => widget(fields, { kind }));
    const report = reportDiff(compare(kinds({}), kinds({ added: string })), "text");
    expect(report).toContain(
      "Each of 4 kinds\n  - spec.added: field added\n    In A, B, C, D (example.com/v1)\n\n4 changes",
    );
  });

  test("Markdown keeps text from a schema inside code spans", () => {
    const hostile = "`` @everyone <img src=x> [a](b) #1 | *b*\n\n# heading </details> `";
    const field = (rest) => ({ [hostile]: { ...string, ...rest } });
    const after = field({ enum: [hostile], "x-kubernetes-validations": [{ rule: "self != ''", message: hostile }] });
    const report = reportDiff(compare(widget(field({})), widget(after)), "markdown");
    const outsideSpans = report.replace(/(?<!`)(`+)(?!`).*?(?<!`)\1(?!`)/g, "");
    expect(report.match(/@everyone/g)).toHaveLength(4);
    expect(outsideSpans).not.toMatch(/everyone|img|heading|details|`/);
  });

  test("Markdown fits a pull request, and drops compatible changes before breaking ones", () => {
    const many = (prefix, length) =>
      Object.fromEntries(Array.from({ length }, (_, index) => [`${prefix}${index}`, string]));
    const report = reportDiff(compare(widget(many("old", 500)), widget(many("new", 5000))), "markdown");
    const omitted = Number(/_([\d,]+) changes left out/.exec(report)[1].replace(",", ""));
    expect(report.length).toBeLessThanOrEqual(64_000);
    expect(report.match(/field removed/g)).toHaveLength(500);
    expect(report.match(/field added/g).length + omitted).toBe(5000);
    expect(report).toMatch(/<\/details>\n\n\*\*Bump: major\*\*\n$/);
  });
});

test.each([
  ["1.2.3", "major", "2.0.0"],
  ["0.2.3", "minor", "0.3.0"],
  ["1.2.3", "patch", "1.2.4"],
  ["1.2.3", "none", "1.2.3"],
  ["2.0.0-rc.1", "minor", "2.0.0"],
])("%s with a %s bump is %s", (version, bump, next) => {
  expect(bumpVersion(version, bump)).toBe(next);
});

test("a version that is not semver is refused", () => {
  expect(() => bumpVersion("1.2", "none")).toThrow('"1.2" is not a semantic version');
});

describe("crd-gen diff", () => {
  const gadget = widget({}, { kind: "Gadget" });
  const documents = { "old.json": OLD, "new.json": NEW, "more.json": [OLD, gadget], "other.json": { kind: "Pod" } };
  const cwd = scratch(
    Object.fromEntries(Object.entries(documents).map(([name, value]) => [name, JSON.stringify(value)])),
  );

  test.each([
    ["old.json old.json --fail-on any", 0, "No changes.\nBump: none\n"],
    ["old.json new.json --reporter json", 1, '"bump": "major"'],
    ["old.json new.json --fail-on none --reporter markdown", 0, "### Breaking changes"],
    ["old.json more.json --fail-on breaking", 0, "Bump: minor"],
    ["old.json more.json --fail-on any --include **/Gadget", 1, "1 change in 1 kind"],
  ])("%s exits %i", (args, status, output) => {
    expect(crdGen(["diff", ...args.split(" ")], { cwd })).toMatchObject({
      status,
      stdout: expect.stringContaining(output),
    });
  });

  test.each([
    ["old.json missing.json", "missing.json"],
    ["other.json old.json --include **/Widget", "other.json"],
    ["old.json new.json --include **/Nothing", "--include"],
  ])("%s is bad input", (args, message) => {
    const result = crdGen(["diff", ...args.split(" ")], { cwd });
    expect(result).toMatchObject({ status: 2, stdout: "", stderr: expect.stringContaining(message) });
  });
});

test.each(["text", "json"])("a field's name cannot steer a CI log through the %s report", (reporter) => {
  const cwd = scratch({ a: JSON.stringify(widget({ "##[error]a": string })), b: JSON.stringify(widget({})) });
  const { stdout } = crdGen(["diff", "a", "b", "--reporter", reporter], { cwd });
  expect(stdout).toContain("[error]a");
  expect(stdout).not.toContain("##[");
  if (reporter === "json") expect(JSON.parse(stdout).changes[0].field).toContain("##[error]a");
});
