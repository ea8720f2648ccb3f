import { expect, test } from "@jest/globals";
import { build, load, resolveSources, SchemaSet } from "../../../generator/index.js";
import { scratch } from "../../support/project.js";
import { integer, object, widgetCrd } from "../../support/schemas.js";

const KILN = JSON.stringify({ description: "Kiln fires pots.", ...object({ spec: object({ shelves: integer }) }) });
const kindsOf = ({ definitions }) => definitions.map(({ kind, version }) => `${version} ${kind}`);

test.each([
  ["{}", "is not the schema of a kind"],
  ["", "is empty"],
  ['{ "type": "obj', "never closed"],
  [JSON.stringify(object({ spec: { type: "strng" } })), "is not allowed here"],
  [JSON.stringify({ $ref: "other.json" }), "is outside this document"],
])("a catalog's file of %j is left out, unless its kind is asked for", async (text, cause) => {
  const cwd = scratch({ "c/a.io/kiln_v1.json": KILN, "c/a.io/kiln_v2.json": text });
  const files = await resolveSources(["c"], { cwd });
  const leftOut = [expect.stringMatching(new RegExp(`kiln_v2\\.json.*${cause}.*so it is left out$`))];
  expect(await build(files, { out: scratch() })).toMatchObject({ kinds: [{ version: "v1" }], warnings: leftOut });
  expect((await load(["c"], { cwd, include: ["a.io"] })).warnings).toEqual(leftOut);
  expect((await load(["c"], { cwd, include: ["a.io/v1/Kiln"] })).warnings).toBeUndefined();
  await expect(load(["c"], { cwd, include: ["a.io/v2/Kiln"] })).rejects.toThrow(cause);

  const schemas = new SchemaSet(files);
  expect([schemas.find("a.io/v1", "Kiln").kind, schemas.find("a.io/v1", "Kilm")]).toEqual(["Kiln", undefined]);
  expect(() => schemas.find("a.io/v2", "Kiln")).toThrow(cause);
});

test("of two kinds that would share a name, a CRD's stays, or else the first", async () => {
  const cwd = scratch({
    "a.io/httpprobe_v1.json": KILN,
    "a.io/probes_v1.json": widgetCrd(object({}), { kind: "HTTPProbe", group: "a.io" }),
    "a.io/big-kiln_v1.json": KILN,
    "a.io/bigkiln_v1.json": KILN,
  });
  const model = await load(["."], { cwd });
  expect(kindsOf(model)).toEqual(["v1 Big-kiln", "v1 HTTPProbe"]);
  expect(model.warnings).toEqual([
    expect.stringMatching(/bigkiln_v1.json: .* with Big-kiln/),
    expect.stringMatching(/httpprobe_v1.json: .* with HTTPProbe/),
  ]);
});

test("files in another layout are named", async () => {
  const cwd = scratch({ "a.io/kiln_v1.json": KILN, "more/loom_a.io_v1.json": KILN });
  expect((await load(["."], { cwd })).warnings).toEqual([expect.stringContaining("1 file, such as loom_a.io_v1.json")]);
});
