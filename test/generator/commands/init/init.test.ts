import { expect, test } from "@jest/globals";
import { readConfig } from "../../../../generator/config/config.js";
import { init } from "../../../../generator/commands/init/index.js";
import { crdGen, readTree, scratch } from "../../../support/project.js";
import { crd } from "../../../support/sources.js";

const WORKFLOW = ".github/workflows/crd-gen.yml";

test("init, then crd-gen, generates from ./crds", () => {
  const cwd = scratch({ "crds/a.yaml": crd("Widget") });
  expect(crdGen(["init"], { cwd })).toMatchObject({ status: 0, stdout: "Wrote crd-gen.yaml\n" });
  expect(crdGen([], { cwd }).status).toBe(0);
  expect(readTree(cwd)).toHaveProperty(["generated/example.com/v1/Widget.ts"]);
});

test("gives each input a name", () => {
  const cwd = scratch();
  const inputs = ["github:a/widgets@v1:crds", "github:b/widgets@v1", "cluster:", "*/crds/*.yaml", "."];
  init(inputs, { cwd, package: "@acme/widgets" });
  const { sources, outputs } = readConfig({ cwd });
  expect(sources.map(({ name }) => name)).toEqual(["widgets", "widgets-2", "cluster", "crds", "crds-2"]);
  expect(sources.map(({ input }) => input)).toEqual(inputs);
  expect(outputs[0].options.package).toEqual({ name: "@acme/widgets", version: "1.0.0" });
});

test.each([
  [{ "crd-gen.yaml": "mine" }, [], {}, /crd-gen.yaml: already exists/],
  [{ "crd-gen.yml": "mine" }, ["crds"], { workflow: true }, /crd-gen.yml: already exists/],
  [{ [WORKFLOW]: "mine" }, [], { workflow: true }, /crd-gen.yml: already exists/],
  [{}, [], { package: "Bad Name" }, /package.name: is not in the right form/],
  [{}, ["https://token@host/a.yaml"], {}, /^https:\/\/host\/a.yaml: holds a credential/],
])("writes nothing when a file exists or the config would be bad (%#)", (files, inputs, options, message) => {
  const cwd = scratch({ ".git/HEAD": "", ...files });
  expect(() => init(inputs, { cwd, ...options })).toThrow(message);
  expect(readTree(cwd)).toEqual({ ".git/HEAD": "", ...files });
});

test("adds a workflow beside an existing config", () => {
  const cwd = scratch({ ".git/HEAD": "", "crd-gen.yaml": "mine" });
  init([], { cwd, workflow: true });
  expect(readTree(cwd)).toMatchObject({
    "crd-gen.yaml": "mine",
    [WORKFLOW]: expect.stringContaining("crd-gen --check"),
  });
});
