import { expect, test } from "@jest/globals";
import { crd, list, object, text } from "../../generator/dialects/support.js";
import { typeErrors } from "../../support/program.js";
import { crdGen, scratch } from "../../support/project.js";

const PROGRAM = `
import { type Apply, jsonPatch, setAt, type Stored } from "./generated/index.js";
import { Kiln } from "./generated/pottery.cnrm.cloud.google.com/v1/Kiln.js";

declare const fuel: string;
declare const stored: Stored<Kiln>;
const kiln = Kiln.builder(Kiln.create({ metadata: { name: "a" }, spec: { fuel, spares: ["GAS", fuel] } }));
export const made = [setAt(kiln.spec.withFuel(fuel).build(), Kiln.pointer.spec.fuel, "WOOD")];
export const patch = jsonPatch(Kiln).replace(Kiln.pointer.spec.fuel, fuel);
export const read: (string | undefined)[] = [stored.spec?.fuel, stored.spec?.spares?.[0]];
export const applied: Apply<Kiln>[] = [
  { metadata: { name: "a" }, spec: { fuel } },
  // @ts-expect-error: not a string
  { metadata: { name: "a" }, spec: { fuel: {} } },
];
// @ts-expect-error: a string has no fields to point at
export const inside = Kiln.pointer.spec.fuel.length;
`;

test("a field with listed values is a string to builders, pointers, patches and the server's types", () => {
  const description = "Possible values are: GAS, WOOD.";
  const spec = object({ fuel: text(description), spares: list(text(), { description }) });
  const cwd = scratch({
    "package.json": '{ "type": "module" }',
    "crd.json": JSON.stringify(crd("pottery.cnrm.cloud.google.com/Kiln", spec)),
    "main.ts": PROGRAM,
  });
  expect(crdGen(["crd.json", "--no-prettier"], { cwd }).status).toBe(0);
  expect(typeErrors(cwd)).toBe("");
});
