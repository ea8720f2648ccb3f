import { expect, test } from "@jest/globals";
import { fieldDoc } from "../../../generator/emitters/kit/tsdoc.js";
import { ThreadPool } from "../../../generator/pipeline/threads.js";
import { crd, fieldAt, loadFirst, object, text } from "../dialects/support.js";

const KILN = "pottery.cnrm.cloud.google.com/Kiln";

const SCALARS = ["string", "integer", "number", "boolean"].flatMap((type) =>
  [undefined, null, "", " Ends */ a comment.\n"].map((description) => ({ type, description })),
);

test("a bare scalar is read and documented as one that takes the long way", async () => {
  const fieldsOf = async (extra) => {
    const properties = Object.fromEntries(SCALARS.map((schema, index) => [`f${index}`, { ...schema, ...extra }]));
    return fieldAt(await loadFirst([crd(KILN, object(properties))]), "spec").type.fields;
  };
  const fields = await fieldsOf({});
  expect(fields).toHaveLength(SCALARS.length);
  expect(fields).toStrictEqual(await fieldsOf({ "x-ignored": true }));
  const longWay = fields.map((field) => ({ ...field, type: { ...field.type, rules: [] } }));
  expect(fields.map(fieldDoc)).toEqual(longWay.map(fieldDoc));
});

test("fields that share a description do not share what their names and defaults add to it", async () => {
  const fuel = text("Possible values for fuel: GAS, WOOD.");
  const spec = object({ a: object({ fuel: { ...fuel, default: "COAL" } }), b: object({ fuel, glaze: fuel }) });
  const kiln = await loadFirst([crd(KILN, spec)]);
  const listed = ["a.fuel", "b.fuel", "b.glaze"].map((path) => fieldAt(kiln, `spec.${path}`).type.listed?.values);
  expect(listed).toEqual([["GAS", "WOOD", "COAL"], ["GAS", "WOOD"], undefined]);
});

test("a thread starts with its own items, yet the first item's failure is the one thrown", async () => {
  const pool = new ThreadPool({ usesWorkers: false });
  const started = [];
  const work = async (item) => {
    started.push(item);
    if (item > 0) throw new Error(`item ${item}`);
  };
  const homeOf = (item) => (item === 2 ? pool.main : undefined);
  await expect(pool.forEach([0, 1, 2, 3], work, homeOf)).rejects.toThrow("item 1");
  expect(started).toEqual([2, 0, 1]);
});
