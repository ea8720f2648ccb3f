import { expect, test } from "@jest/globals";
import {
  build,
  generate,
  generateDocs,
  init,
  load,
  loadFiles,
  resolveOutputs,
  write,
} from "../../../generator/index.js";
import { readTree, scratch } from "../../support/project.js";
import { object, sourceFile, widgetCrd } from "../../support/schemas.js";

const modelOf = (kind) => loadFiles([sourceFile(widgetCrd(object({}), { kind }))]);

test("the reference and the code can be written to one folder, and each replaces only its own", async () => {
  const out = scratch();
  const kindsIn = () =>
    Object.keys(readTree(out)).flatMap((path) => /^example.com.*\/((?:Old|New)\.\w+)$/.exec(path)?.[1] ?? []);
  await write(generate(modelOf("Old")), out);
  const docs = generateDocs(modelOf("Old"));
  await write(docs, out);
  expect((await write(docs, out)).removed).toEqual([]);
  await write(generate(modelOf("New")), out);
  expect(kindsIn().sort()).toEqual(["New.ts", "Old.html"]);
  await write(generateDocs(modelOf("New")), out);
  expect(kindsIn().sort()).toEqual(["New.html", "New.ts"]);
});

test("generate gives the warnings that build does", async () => {
  const files = [sourceFile(widgetCrd(object({ size: { type: "string", maxLength: 1, default: "large" } })))];
  const options = { include: ["Widget", "Idle"] };
  const { warnings } = generate(loadFiles(files, options));
  expect(warnings).toEqual([expect.stringContaining("Idle"), expect.stringContaining("has a default that its own")]);
  expect((await build(files, { ...options, out: scratch() })).warnings).toEqual(warnings);
});

const DRAFTS = {
  "crds/widget.yaml": widgetCrd(object({})),
  "crds/gadget.draft.yaml": widgetCrd(object({}), { kind: "Gadget" }),
};

test("!GLOB leaves a file out before what it refers to is looked for", async () => {
  const cwd = scratch({ ...DRAFTS, "crds/api.draft.yaml": "openapi: 3.1.0\npaths: { $ref: missing.yaml }" });
  expect((await load(["crds", "!*.draft.yaml"], { cwd })).definitions).toMatchObject([{ kind: "Widget" }]);
});

test.each([
  ["sources", 'version: 1\noutputs: [{ out: out, sources: [crds, "!crds/*.draft.yaml"] }]'],
  ["files", 'version: 1\noutputs: [{ out: out, sources: [{ source: crds, files: ["*.yaml", "!*.draft.*"] }] }]'],
  ["what init writes", undefined],
])("!GLOB works in a config's %s", async (_place, config) => {
  const cwd = scratch({ ...DRAFTS, ...(config && { "crd-gen.yaml": config }) });
  if (!config) init(["crds", "!*.draft.yaml"], { cwd });
  const [{ files }] = (await resolveOutputs({ cwd })).outputs;
  expect(loadFiles(files).definitions).toMatchObject([{ kind: "Widget" }]);
});
