import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { resolveSchemas } from "../../generator/pipeline/links.js";
import { generate } from "../../generator/pipeline/generate.js";
import { loadFiles } from "../../generator/pipeline/load.js";
import { corpusSet } from "../support/corpus.js";
import { groupsOf, remotesOf } from "../support/json-schema-suite.js";
import { runProgram, typeErrors } from "../support/program.js";
import { ROOT, scratch, writeFiles } from "../support/project.js";

const NO_VALIDATION = "vocabulary.json: schema that uses custom metaschema with with no validation vocabulary";

test.each([
  ["draft4", "4", []],
  ["draft7", "7", []],
  ["draft2019-09", "2019-09", [NO_VALIDATION]],
  ["draft2020-12", "2020-12", [NO_VALIDATION]],
])("generated validators pass the required tests of %s", async (draft, label, known) => {
  const suite = corpusSet("json-schema-suite");
  const groups = groupsOf(suite, draft);
  const cwd = scratch(
    Object.fromEntries(groups.map(({ schema }, index) => [`in/g${index}.schema.json`, JSON.stringify(schema)])),
  );
  const files = await resolveSchemas(["in"], { cwd, readRemote: remotesOf(suite) });
  writeFiles(cwd, {
    ...Object.fromEntries(generate(loadFiles(files)).map(({ path, content }) => [`out/${path}`, content])),
    "package.json": '{ "type": "module" }',
    "tests.json": JSON.stringify(groups.map(({ tests }) => tests.map(({ data }) => data))),
    "main.js": `import { readFileSync } from "node:fs";
      ${groups.map((_, index) => `import { G${index} } from "./out/g${index}/G${index}.js";`).join("\n")}
      const schemas = [${groups.map((_, index) => `G${index}`).join()}];
      const values = JSON.parse(readFileSync("tests.json", "utf8"));
      console.log(JSON.stringify(schemas.map((schema, index) => values[index].map((value) => schema.validate(value)))));`,
  });
  expect(typeErrors(cwd)).toBe("");

  const results = JSON.parse(runProgram(cwd, "main.js"));
  const all = groups.flatMap(({ name, tests }, index) =>
    tests.map(({ valid }, position) => ({ name, valid, result: results[index][position] })),
  );
  const wrong = all.filter(({ valid, result }) => valid !== result.valid);
  expect(wrong.map(({ name }) => name)).toEqual(known);
  for (const { result } of wrong) expect(result.warnings).toMatchObject([{ reason: "Unchecked" }]);
  const figure = [all.length - wrong.length, all.length].map((count) => count.toLocaleString("en")).join(" of ");
  expect(readFileSync(join(ROOT, "docs/internals/agreement.md"), "utf8")).toMatch(
    new RegExp(`\\| ${label} +\\| ${figure} +\\|`),
  );
});
