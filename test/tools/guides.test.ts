import { mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { runProgram, typeErrors } from "../support/program.js";
import { BIN, ROOT, run, scratch, writeFiles } from "../support/project.js";
import { crd, redirectGitHub, repository } from "../support/sources.js";

/** Follows a guide: saves each block that names a file, runs each command, and looks for each text in what it printed. */
function follow(guide) {
  const cwd = repository(scratch({ "package.json": '{ "type": "module" }' })).folder;
  mkdirSync(join(cwd, "node_modules"));
  symlinkSync(ROOT, join(cwd, "node_modules/crd-gen"), "junction");
  for (const name of ["@types", "@kubernetes"])
    symlinkSync(join(ROOT, "node_modules", name), join(cwd, "node_modules", name), "junction");
  let [printed, commands] = ["", 0];
  const page = readFileSync(join(ROOT, "docs/guides", guide), "utf8");
  for (const [, language, file, code] of page.matchAll(/^```(\w+)(?: file=(\S+))?\n([^]*?)^```$/gm)) {
    if (file) writeFiles(cwd, { [file]: code });
    else if (language === "text") expect(printed).toContain(code.trimEnd());
    else {
      const [, command, expected = "0"] = /^(.*?)(?: # exits with (\d))?$/.exec(code.trim());
      commands++;
      if (command.startsWith("npx tsx")) printed = runProgram(cwd, command.split(" ")[2]);
      else {
        // `npm pack` does what a dry run of `npm publish` does, but asks no registry.
        const [program, ...args] = command.replace("npx crd-gen", `node ${BIN}`).replace("publish", "pack").split(" ");
        const { status, stdout, stderr } = run(program, args, { cwd, env: process.env });
        expect({ command, status, stderr }).toMatchObject({ command, status: Number(expected) });
        printed = stdout;
      }
    }
  }
  expect(commands).toBeGreaterThan(1);
  return cwd;
}

test("the guide to apps", () => {
  expect(typeErrors(follow("app.md"), { options: { types: ["node"], skipLibCheck: true } })).toBe("");
});

test("the guide to operators", () => {
  expect(typeErrors(follow("operator.md"), { options: { types: ["node"], skipLibCheck: true } })).toBe("");
});

test("the guide to repositories", () => {
  expect(readFileSync(join(follow("repository.md"), ".github/workflows/crd-gen.yml"), "utf8")).toContain(
    "crd-gen validate",
  );
});

test("the guide to packages", () => {
  const github = scratch();
  const upstream = repository(join(github, "acme/widgets.git"));
  upstream.commit({ "config/crd/widget.yaml": crd("Widget") }, "v1.0.0");
  upstream.commit({ "config/crd/widget.yaml": crd("Widget", ["size", "colour"]) }, "v1.1.0");
  redirectGitHub(`file://${github}/`);
  const manifest = readFileSync(join(follow("packages.md"), "packages/widgets/package.json"), "utf8");
  expect(JSON.parse(manifest).version).toBe("1.1.0");
});
