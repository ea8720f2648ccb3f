import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { generatedProject, typeErrors } from "../../../../support/program.js";
import { crdGen, readTree, ROOT, run, writeFiles } from "../../../../support/project.js";

const KIND = "generated/core/v1/ConfigMap.ts";
const COMPILERS = ["typescript-oldest", "typescript", "typescript-newest"];
const project = (...flags) => generatedProject(["kubernetes:", "--include", "ConfigMap", ...flags]);

/** The files in which a user's compiler finds errors, with the output as it is written. */
function filesWithErrors(folder, compiler, options = {}) {
  const settings = { strict: true, noEmit: true, skipLibCheck: true, lib: ["es2022"], types: [] };
  const compilerOptions = { ...settings, target: "es2022", module: "nodenext", ...options };
  writeFiles(folder, { "tsconfig.json": JSON.stringify({ compilerOptions }) });
  const { stdout } = run(process.execPath, [join(ROOT, "node_modules", compiler, "bin/tsc")], { cwd: folder });
  return [...new Set(stdout.match(/^\S+(?=\(\d+,\d+\): error)/gm))];
}

function withFaults() {
  const folder = project();
  for (const path of [KIND, "generated/_runtime/kind.ts"])
    appendFileSync(join(folder, path), 'export const fault: number = "";\n');
  return folder;
}

test.each(COMPILERS)("%s skips the generated code, and still checks its use", (compiler) => {
  const folder = withFaults();
  const use = (data) => `import { ConfigMap } from "./generated/core/v1/ConfigMap.js";
    ConfigMap.create({ metadata: { name: "a" }, data: ${data} });`;
  writeFiles(folder, { "right.ts": use('{ a: "1" }'), "wrong.ts": use("{ a: 1 }") });
  expect(filesWithErrors(folder, compiler)).toEqual(["wrong.ts"]);
});

test("our own tests do check the generated code, and leave it as it was", () => {
  const folder = withFaults();
  const before = readTree(join(folder, "generated"));
  expect(typeErrors(folder).match(/^\S+(?=\(.*TS2322)/gm)).toEqual(["generated/_runtime/kind.ts", KIND]);
  expect(readTree(join(folder, "generated"))).toEqual(before);
});

test.each(["es5", "es2015"])("the target %s, for which the code would be translated wrongly, is an error", (target) => {
  expect(filesWithErrors(project(), "typescript-oldest", { target })).toEqual(["generated/_runtime/result.ts"]);
});

test("imports that the project cannot resolve are an error", () => {
  const folder = project("--import-extension", "none");
  expect(filesWithErrors(folder, "typescript-newest")).toContain("generated/core/v1/index.ts");
});

test("what convert writes is the user's to edit, and is checked", () => {
  const folder = project();
  const input = "{ apiVersion: v1, kind: ConfigMap, metadata: { name: a } }";
  const { stdout } = crdGen(["convert", "-", "--import-from", "./generated"], { cwd: folder, input });
  writeFiles(folder, { "converted.ts": `${stdout}export const fault: number = "";\n` });
  expect(stdout).toContain("ConfigMap.");
  expect(filesWithErrors(folder, "typescript-newest")).toEqual(["converted.ts"]);
});
