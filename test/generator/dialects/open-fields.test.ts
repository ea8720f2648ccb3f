import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { compileAndRun } from "../../support/program.js";
import { crdGen, FIXTURES, scratch } from "../../support/project.js";

const SCHEMA = {
  type: "object",
  properties: { replicas: { type: "integer", minimum: 1 }, image: { $ref: "#/$defs/image" } },
  $defs: { image: { type: "object", required: ["tag"], properties: { tag: { type: "string", default: "latest" } } } },
};

function project(fact) {
  const fields = [{ kind: "example.com/Worker", field: "spec.values", schema: "values.schema.json", ...fact }];
  return scratch({
    "package.json": '{ "type": "module" }',
    "crd-gen.yaml": JSON.stringify({ version: 1, outputs: [{ out: "generated", sources: ["workers.yaml"], fields }] }),
    "workers.yaml": readFileSync(join(FIXTURES, "workers.yaml")),
    "values.schema.json": JSON.stringify(SCHEMA),
    "worker.yaml":
      "apiVersion: example.com/v1\nkind: Worker\nmetadata: { name: a }\nspec: { queue: mail, values: { replicas: 0 } }\n",
  });
}

test.each([
  ["a file", {}],
  ["an inline schema", { schema: SCHEMA }],
])("%s types an open field, and what breaks it is a warning", (_what, fact) => {
  const cwd = project(fact);
  expect(crdGen([], { cwd }).status).toBe(0);
  const program = `
    import { messageOf, same } from "./assert.js";
    import { Worker } from "./generated/example.com/v1/Worker.js";
    const start = Worker.builder("a").spec.withQueue("mail");
    const worker = start.spec.withValues({ replicas: 0, image: { tag: "1" } }).build();
    const replicas: number | undefined = Worker.parse(worker).spec.values?.replicas;
    const { valid, warnings } = Worker.validate(worker);
    same([replicas, valid, warnings.map(({ field }) => field)], [0, true, ["spec.values.replicas"]]);
    // @ts-expect-error
    const mistyped = start.spec.withValues({ replicas: "two" }).build();
    same(/spec.values.replicas/.test(messageOf(() => Worker.parse(mistyped))), true);`;
  expect(compileAndRun(cwd, program)).toBe("");
  expect(crdGen(["validate", "worker.yaml"], { cwd })).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("spec.values.replicas"),
  });
});

test.each([
  [{ field: "spec.vaules" }, "Did you mean spec.values?"],
  [{ field: "spec.retry" }, "has no open field at spec.retry"],
  [{ kind: "example.com/Workre" }, "Did you mean example.com/Worker?"],
  [{ schema: "missing.json" }, "missing.json: fields: no such file"],
])("%j is refused", (fact, message) => {
  expect(crdGen([], { cwd: project(fact) })).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
});
