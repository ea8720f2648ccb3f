import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { beforeAll, expect, test } from "@jest/globals";
import { generatedProject, runProgram, typeErrors } from "../support/program.js";
import { crdGen, ROOT } from "../support/project.js";

const PAGES = [
  "README.md",
  "CHANGELOG.md",
  "CONTRIBUTING.md",
  "examples/README.md",
  ...readdirSync(join(ROOT, "docs"), { recursive: true }).flatMap((name) =>
    name.endsWith(".md") ? `docs/${name}` : [],
  ),
];
const textOf = (page) => readFileSync(join(ROOT, page), "utf8");

// A block marked `no-run` needs a cluster or files of the reader's own, so it is only compiled.
const BLOCKS = PAGES.flatMap((page) =>
  [...textOf(page).matchAll(/^```ts( no-run)?\n([^]*?)^```$/gm)].map(([, noRun, code], index) => ({
    file: `${page.replace(/\W/g, "-")}-${index + 1}.ts`,
    runs: !noRun,
    code,
  })),
);

let project;
beforeAll(() => {
  project = generatedProject(
    [join(ROOT, "schemas/samples")],
    Object.fromEntries(BLOCKS.map(({ file, code }) => [file, code])),
  );
  const [, shop] = /^```yaml\n([^]*?)^```$/m.exec(textOf("docs/reference/openapi.md"));
  crdGen(["-", "-o", "api"], { cwd: project, input: shop });
  mkdirSync(join(project, "node_modules"));
  symlinkSync(ROOT, join(project, "node_modules/crd-gen"), "junction");
  for (const name of ["@types", "@kubernetes", "cdk8s", "constructs", "openapi-fetch"]) {
    symlinkSync(join(ROOT, "node_modules", name), join(project, "node_modules", name), "junction");
  }
});

test("the code in the README and the docs compiles", () => {
  expect(BLOCKS.length).toBeGreaterThan(10);
  expect(typeErrors(project, { options: { types: ["node"], skipLibCheck: true } })).toBe("");
});

test.each(BLOCKS.filter(({ runs }) => runs))("$file runs", ({ file }) => {
  expect(() => runProgram(project, file)).not.toThrow();
});

test("the README's example prints what the README shows", () => {
  const [, shown] = /^```yaml\n([^]*?)^```$/m.exec(textOf("README.md"));
  expect(runProgram(project, "README-md-1.ts").trim()).toBe(shown.trim());
});

test.each(PAGES)("the links in %s lead somewhere", (page) => {
  const anchorsOf = (file) =>
    [...readFileSync(file, "utf8").matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );
  const links = [...textOf(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)/g)];
  const dead = links.filter(([, path, anchor]) => {
    const file = path ? join(ROOT, dirname(page), path) : join(ROOT, page);
    return !existsSync(file) || (anchor && !anchorsOf(file).includes(anchor));
  });
  expect(dead.map(([link]) => link)).toEqual([]);
});
