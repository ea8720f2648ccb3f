import { join } from "node:path";
import { afterEach, beforeEach, expect, jest, test } from "@jest/globals";
import { SaxesParser } from "saxes";
import { validateObjects } from "../../../generator/commands/validate/index.js";
import { Account } from "../../../generator/judge/account.js";
import { REPORTERS, reportValidation } from "../../../generator/reports/findings/index.js";

const HOSTILE = `a<b>&"']]>%0A,:\r\n::error::x\u001B[2J\u0000\uFFFF\uD800 {0} [t](u) é`;
const finding = (message, reason = "Invalid") => ({ field: "spec.a", path: [], reason, message, line: 3, column: 5 });
const resultOf = (change) => ({
  ...{ file: "in/a.yaml", apiVersion: "example.com/v1", kind: "Widget", name: "w", namespace: "" },
  ...{ valid: !change.issues, issues: [], warnings: [], ...change },
});
const RESULTS = [
  resultOf({ warnings: [finding("is old", "Deprecated")] }),
  resultOf({
    file: "in/a b,#%:.yaml",
    name: HOSTILE,
    issues: [{ ...finding(HOSTILE), excerpt: { text: "\u001B\ta: é", start: 2, end: 6 } }],
  }),
  resultOf({ file: join(process.cwd(), "b.yaml"), kind: "", name: "", issues: [finding("is cut", "Unreadable")] }),
];

beforeEach(() => void jest.replaceProperty(process, "env", {}));
afterEach(() => void jest.restoreAllMocks());

function render(name, results = RESULTS) {
  const reporter = REPORTERS[name]();
  const summary = Object.assign(new Account(), { valid: 1, skipped: new Map([["__proto__", 2]]) });
  return (reporter.start?.() ?? "") + results.map((result) => reporter.result(result)).join("") + reporter.end(summary);
}

/** The elements of well-formed XML. Throws for any other. */
function elementsOf(xml) {
  const elements = [];
  const parser = new SaxesParser();
  parser.on("opentag", ({ name, attributes }) => elements.push({ tag: name, ...attributes }));
  parser.write(xml).close();
  return elements;
}

test("text keeps each finding on its line, and the carets under the excerpt", () => {
  const text = render("text");
  expect(text.replaceAll("\n", "")).not.toMatch(/\p{Cc}/u);
  expect(text).not.toMatch(/^::/m);
  expect(text).toContain("in/a.yaml:3:5: warning: Widget w: spec.a: is old\n");
  expect(text).toContain("  3 | \\u001b a: é\n    |        ^^^^\n");
});

test("json gives the text back as it was", () => {
  const { results, summary } = JSON.parse(render("json"));
  expect(results[1].issues).toEqual([{ field: "spec.a", reason: "Invalid", message: HOSTILE, line: 3, column: 5 }]);
  expect(Object.entries(summary.skipped)).toEqual([["__proto__", 2]]);
});

test("junit is well-formed whatever the text", () => {
  const counts = { tests: "3", failures: "1", errors: "1" };
  expect(elementsOf(render("junit"))).toMatchObject([
    { tag: "testsuites", ...counts },
    { tag: "testsuite", ...counts },
    { tag: "testcase", name: "Widget w", classname: "in/a.yaml" },
    { tag: "system-out" },
    { tag: "testcase" },
    { tag: "failure", message: expect.stringContaining(`spec.a: a<b>&"']]>`) },
    { tag: "testcase" },
    { tag: "error", type: "Unreadable" },
  ]);
});

test.each([
  [0, ["0"]],
  [1000, ["1000"]],
  [2001, ["1000", "1000", "1"]],
])("junit puts %d cases in suites of %j", (count, sizes) => {
  const suites = elementsOf(render("junit", Array(count).fill(RESULTS[1]))).filter(({ tag }) => tag === "testsuite");
  expect(suites).toMatchObject(sizes.map((size) => ({ tests: size, failures: size })));
});

test("sarif has a rule, a level and a relative URI for each finding", () => {
  const { version, runs } = JSON.parse(render("sarif"));
  const [{ tool, results }] = runs;
  expect(version).toBe("2.1.0");
  expect(tool.driver.rules.map(({ id }) => id)).toEqual(expect.arrayContaining(results.map(({ ruleId }) => ruleId)));
  expect(results.map(({ level }) => level)).toEqual(["warning", "error", "error"]);
  expect(results.map(({ locations }) => locations[0].physicalLocation)).toEqual(
    ["in/a.yaml", "in/a%20b%2C%23%25%3A.yaml", "b.yaml"].map((uri) => ({
      artifactLocation: { uri },
      region: { startLine: 3, startColumn: 5, endLine: 3, endColumn: 6 },
    })),
  );
  expect(results[1].message.text).toContain(String.raw`{{0}} [t\](u)`);
  expect(JSON.parse(render("sarif", [])).runs[0].results).toEqual([]);
});

test("sarif tells findings apart by a fingerprint that stays when their lines move", () => {
  const fingerprints = (line) => {
    const issues = [finding("a"), finding("b")].map((issue) => ({ ...issue, line }));
    return JSON.parse(render("sarif", [resultOf({ issues })])).runs[0].results.map(
      (result) => result.partialFingerprints,
    );
  };
  expect(fingerprints(3)).toEqual(fingerprints(30));
  expect(fingerprints(3)[0]).not.toEqual(fingerprints(3)[1]);
});

test("github writes one command for each finding, with paths from the root of the checkout", () => {
  const [warning, hostile, , ...rest] = render("github").split(/[\r\n]/);
  expect(warning).toBe("::warning file=in/a.yaml,line=3,col=5,title=Widget w%3A Deprecated::spec.a: is old");
  expect(hostile).toMatch(/^::error file=in\/a b%2C#%25%3A.yaml,line=3,col=5,title=[^,:]*::spec.a: .*%250A,:%0D%0A::/);
  expect(rest).toEqual([""]);

  process.env.GITHUB_WORKSPACE = join(process.cwd(), "in");
  expect(render("github")).toMatch(/^::warning file=a.yaml,/);
});

test.each([
  ["github", 1],
  ["json", 3],
])("%s says %d of 3 times that a whole kind cannot be checked", async (name, times) => {
  const event = (name) => ({ apiVersion: "v1", kind: "Event", metadata: { name }, involvedObject: {} });
  const validation = await validateObjects(["a", "b", "c"].map(event));
  expect([...reportValidation(validation, name)].join("").match(/Unchecked/g)).toHaveLength(times);
  expect(validation.account).toMatchObject({ valid: 3, warnings: 1 });
});

test.each(["text", "json", "junit", "sarif"])("%s prints nothing that a CI runner would obey", (name) => {
  const message = "##[error]a ##vso[task.complete]b \u009B2J";
  const issues = [{ ...finding(message), excerpt: { text: message, start: 0, end: 3 } }];
  const text = render(name, [resultOf({ file: "::error::a.yaml", name: message, issues })]);
  expect(text).not.toMatch(/^\s*::|##(vso)?\[|\u009B/m);
  if (name === "json") expect(JSON.parse(text).results[0].name).toBe(message);
});

test("a manifest that was read from a URL is named by that URL, which SARIF has as a path", () => {
  const results = [resultOf({ file: "https://example.com/a.yaml", issues: [finding("is wrong")] })];
  expect(render("sarif", results)).toContain('"uri":"https/example.com/a.yaml"');
  expect(render("github", results)).toContain("file=https%3A//example.com/a.yaml,");
});
