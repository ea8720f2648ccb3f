import { chmodSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { parse } from "yaml";
import { init } from "../../../generator/commands/init/index.js";
import { BIN, ROOT, run, scratch, writeFiles } from "../../support/project.js";
import { repository } from "../../support/sources.js";

const GITHUB = { GITHUB_SERVER_URL: "https://example.com", GITHUB_REPOSITORY: "acme/schemas" };

function projectWithWorkflow(subfolder) {
  const repo = repository();
  const cwd = join(repo.folder, subfolder);
  writeFiles(cwd, { "crds/.keep": "" });
  const [, path] = init([], { cwd, workflow: true, package: "@acme/widgets" });
  return { repo, cwd, workflow: parse(readFileSync(path, "utf8")) };
}

/** Runs a job's last script, with a program that only records how it was called. */
function runLastStep(job, cwd, program, body, expectedStatus = 0) {
  const bin = scratch({ [program]: `#!/bin/sh\necho "$*" >> "$RUNNER_TEMP/calls"\n${body}\n`, calls: "" });
  chmodSync(join(bin, program), 0o755);
  const step = job.steps.at(-1);
  const env = {
    ...process.env,
    ...step.env,
    ...GITHUB,
    GITHUB_STEP_SUMMARY: join(cwd, "summary.md"),
    RUNNER_TEMP: bin,
    PATH: `${bin}:${process.env.PATH}`,
  };
  const { status, stderr } = run("bash", ["-eo", "pipefail", "-c", step.run], { cwd, env });
  expect({ status, stderr }).toMatchObject({ status: expectedStatus });
  return readFileSync(join(bin, "calls"), "utf8");
}

test.each([".", "platform/my schemas"])("the workflow for a config in %s passes actionlint", (subfolder) => {
  const { repo, workflow } = projectWithWorkflow(subfolder);
  expect(run("actionlint", [], { cwd: repo.folder })).toEqual({ status: 0, stdout: "", stderr: "" });
  expect(workflow.defaults.run["working-directory"]).toBe(subfolder);
});

test("the check job validates the manifests, when the config lists any", () => {
  const { cwd, workflow } = projectWithWorkflow(".");
  expect(runLastStep(workflow.jobs.check, cwd, "npx", "")).toBe("");
  const listing = scratch({ "crds/.keep": "" });
  init([], { cwd: listing, manifests: ["deploy"] });
  expect(runLastStep(workflow.jobs.check, listing, "npx", "")).toMatch(/crd-gen validate .*--reporter github\n$/);
});

test("the check job puts the plan in its summary, and fails with it", () => {
  const { repo, cwd, workflow } = projectWithWorkflow(".");
  const namespace = (name) => `{ apiVersion: v1, kind: Namespace, metadata: { name: ${name} } }`;
  repo.commit({ "crd-gen.yaml": "{ version: 1, validate: { manifests: [deploy] } }", "deploy/a.yaml": namespace("a") });
  const summaryAfter = (name, status) => {
    repo.commit({ "deploy/a.yaml": namespace(name) });
    runLastStep(workflow.jobs.check, cwd, "npx", `shift 2; exec "${process.execPath}" "${BIN}" "$@"`, status);
    return readFileSync(join(cwd, "summary.md"), "utf8");
  };
  expect(summaryAfter("b", 0)).toContain("### Destroyed\n\n- `Namespace a`");
  expect(summaryAfter("Wrong", 1)).toContain("### Issues");
});

test("the update job pushes a branch and opens a pull request, only when something changed", () => {
  const { repo, cwd, workflow } = projectWithWorkflow(".");
  repo.commit({});
  const origin = repository();
  repo.git("remote", "add", "origin", origin.folder);
  writeFiles(cwd, { "node_modules/installed/index.js": "" });
  expect(runLastStep(workflow.jobs.update, cwd, "gh", "")).toBe("");

  writeFiles(cwd, { "crd-gen.lock": "moved" });
  expect(runLastStep(workflow.jobs.update, cwd, "gh", "")).toMatch(/pr create --head crd-gen\/update .*update.md/);
  expect(origin.git("show", "--name-only", "--format=", "crd-gen/update")).toBe("crd-gen.lock");
});

test("the update job copes with node_modules being ignored, and refreshes an open pull request", () => {
  const { repo, cwd, workflow } = projectWithWorkflow(".");
  repo.commit({ ".gitignore": "node_modules/\n" });
  repo.git("remote", "add", "origin", repository().folder);
  writeFiles(cwd, { "node_modules/installed/index.js": "", "crd-gen.lock": "moved" });
  expect(runLastStep(workflow.jobs.update, cwd, "gh", "echo 7")).toMatch(/pr edit crd-gen\/update/);
});

test("the update job commits an output that lies outside the config's folder", () => {
  const { repo, cwd, workflow } = projectWithWorkflow("schemas");
  repo.commit({});
  const origin = repository();
  repo.git("remote", "add", "origin", origin.folder);
  writeFiles(repo.folder, { "app/generated/index.ts": "", "app/node_modules/a/index.js": "" });
  runLastStep(workflow.jobs.update, cwd, "gh", "");
  expect(origin.git("show", "--name-only", "--format=", "crd-gen-schemas/update")).toBe("app/generated/index.ts");
});

function projectWithPackages() {
  const { cwd, workflow } = projectWithWorkflow(".");
  const output = (out, version = "1.0.0") =>
    `  - { out: ${out}, sources: [crds], package: { name: ${out}, version: ${version} } }\n`;
  writeFiles(cwd, {
    "crd-gen.yaml": `version: 1\noutputs:\n${output("old")}  - { out: loose, sources: [crds] }\n${output("new")}${output("early", "2.0.0-rc.1")}`,
    "old/package.json": "{}",
    "new/package.json": "{}",
    "early/package.json": "{}",
    "crds/a.yaml": "",
    "node_modules/.keep": "",
  });
  symlinkSync(ROOT, join(cwd, "node_modules/crd-gen"));
  return { cwd, workflow };
}

test("the publish job publishes each package whose version is new", () => {
  const { cwd, workflow } = projectWithPackages();
  const calls = runLastStep(workflow.jobs.publish, cwd, "npm", '[ "$2" != old@1.0.0 ] || echo 1.0.0');
  expect(calls.match(/^publish.*/gm)).toEqual(["publish ./new", "publish ./early --tag next"]);
  expect(calls).toContain("repository.url=git+https://example.com/acme/schemas.git\npublish ./new");
});

test("the publish job passes over a published version that it cannot see, and stops at any other refusal", () => {
  const { cwd, workflow } = projectWithPackages();
  const refusing = (message) =>
    `case "$1 $2" in view*) exit 1 ;; "publish ./old") echo "npm error ${message}" >&2; exit 1 ;; esac`;
  const conflict = refusing("You cannot publish over the previously published versions: 1.0.0.");
  expect(runLastStep(workflow.jobs.publish, cwd, "npm", conflict)).toContain("publish ./new");
  expect(runLastStep(workflow.jobs.publish, cwd, "npm", refusing("code ENEEDAUTH"), 1)).not.toContain("./new");
});

test("the publish job gives a version below the latest a tag of its own", () => {
  const { cwd, workflow } = projectWithPackages();
  const npm = `[ "$*" != "publish ./old" ] || { echo 'npm error Cannot implicitly apply the "latest" tag' >&2; exit 1; }`;
  expect(runLastStep(workflow.jobs.publish, cwd, "npm", npm)).toContain("publish ./old --tag backport-1.0\n");
});

test.each([
  ["validate:\n  strict: true\n  # manifests: [deploy]\n", false],
  ["\uFEFFvalidate: { manifests: [deploy] }\r\n", true],
  ['{ "validate": { "manifests": ["deploy"] } }', true],
])("the check job tells whether %j lists manifests", (config, validates) => {
  const { workflow } = projectWithWorkflow(".");
  const calls = runLastStep(workflow.jobs.check, scratch({ "crd-gen.yml": config }), "npx", "");
  expect(calls.includes("validate")).toBe(validates);
});
