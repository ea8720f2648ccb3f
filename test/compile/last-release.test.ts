import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "@jest/globals";
import { surfaceOf } from "../compatibility/surface.js";
import { generatedProject, runProgram, typeErrors } from "../support/program.js";
import { crdGen, FIXTURES, readTree, ROOT, scratch } from "../support/project.js";

const RELEASES = join(FIXTURES, "compatibility/releases");

describe("the last release", () => {
  const folder = readdirSync(RELEASES)
    .map((release) => join(RELEASES, release))
    .find((each) => existsSync(join(each, "surface.json")));

  test("keeps its flags, documented exports, generated paths and names, JSON keys and config keys", () => {
    const surface = surfaceOf(ROOT, scratch());
    const promised = Object.entries(JSON.parse(readFileSync(join(folder, "surface.json"), "utf8")));
    const lost = promised.flatMap(([subject, names]) =>
      names.split(" ").flatMap((name) => (surface[subject]?.includes(name) ? [] : `${subject}: ${name}`)),
    );
    expect(promised.length).toBeGreaterThan(100);
    expect(lost).toEqual([]);
  });

  test("has a manual whose programs still compile and run", () => {
    const programs = Object.entries(readTree(join(folder, "programs"))).map(([name, code]) => [
      name.replace(/\.txt$/, ""),
      code,
    ]);
    const project = generatedProject([join(ROOT, "schemas/samples")], Object.fromEntries(programs));
    crdGen([join(folder, "api.yaml"), "-o", "api"], { cwd: project });
    mkdirSync(join(project, "node_modules"));
    symlinkSync(ROOT, join(project, "node_modules/crd-gen"), "junction");
    for (const name of ["@types", "@kubernetes", "cdk8s", "constructs", "openapi-fetch"]) {
      symlinkSync(join(ROOT, "node_modules", name), join(project, "node_modules", name), "junction");
    }
    expect(typeErrors(project, { options: { types: ["node"], skipLibCheck: true } })).toBe("");
    for (const [name] of programs) if (!name.includes(".no-run")) runProgram(project, name);
  });
});
