import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { expect, test } from "@jest/globals";
import { validateKind } from "../../runtime/validate/index.js";
import { compareWithRecord } from "../support/agreement.js";
import { ROOT, run, scratch } from "../support/project.js";
import { integer, list, object, string } from "../support/schemas.js";
import { crdOf, tableOf } from "../support/tables.js";

const record = (cwd, ...args) => run(process.execPath, [join(ROOT, "scripts/record-verdicts.js"), ...args], { cwd });

test("records a set's examples and edits of them in the format that the corpus suite reads", () => {
  const spec = object({ size: { ...integer, minimum: 1 }, tags: list({ ...string, maxLength: 5 }) });
  const crd = crdOf({ properties: { spec } });
  const widget = (size) => `apiVersion: example.com/v1\nkind: Widget\nmetadata: {name: a}\nspec: {size: ${size}}\n`;
  const folder = scratch({
    "set/crds/widgets.json": JSON.stringify(crd),
    "set/examples/widgets.yaml": `${widget(2)}---\n${widget(0)}---\napiVersion: other.io/v1\nkind: Gadget\n`,
  });

  const { status, stderr } = record(folder, "set", "-o", "verdicts/set.jsonl.gz", "--edits", "60");
  expect([status, stderr]).toEqual([0, expect.stringContaining("Passed over 1 of other.io/v1 Gadget")]);
  const text = gunzipSync(readFileSync(join(folder, "verdicts/set.jsonl.gz"))).toString();
  const lines = text.trim().split("\n").map(JSON.parse);
  expect(lines.slice(0, 2)).toMatchObject([
    { edit: "none", valid: true, errors: [] },
    { edit: "none", valid: false, errors: [{ field: "spec.size", reason: "FieldValueInvalid" }] },
  ]);
  expect(lines.length).toBeGreaterThan(100);
  expect(lines.some(({ old }) => old?.metadata.uid)).toBe(true);
  expect(lines.some(({ object }) => object.spec?.tags)).toBe(true);
  const results = lines.map(({ object, old }) => validateKind(tableOf(crd), object, { old }));
  expect(compareWithRecord(lines, results).wrongVerdicts).toEqual([]);
});

test("refuses a set without examples", () => {
  expect(record(scratch(), "set", "-o", "out.jsonl.gz")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("holds no manifests"),
  });
});
