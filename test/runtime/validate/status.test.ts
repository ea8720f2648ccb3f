import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { loadFiles } from "../../../generator/pipeline/load.js";
import { liveTable } from "../../../generator/tables/index.js";
import { defineKind } from "../../../runtime/kind.js";
import { FIXTURES } from "../../support/project.js";
import { sourceFile } from "../../support/schemas.js";

const table = liveTable(loadFiles([sourceFile(readFileSync(join(FIXTURES, "workers.yaml"), "utf8"))]).definitions[0]);
const Worker = defineKind(table, () => table);
const worker = (status, spec = { queue: "mail" }) => Worker.create({ metadata: { name: "a" }, spec, status });
const faults = (...args) => Worker.validate(...args).issues.map(({ field, reason }) => `${field} ${reason}`);

test("a write to the status subresource is judged by its status alone", () => {
  const options = { subresource: "status" };
  expect(faults(worker({ phase: "Lost", running: -1 }), options)).toEqual([
    "status.phase NotSupported",
    "status.running Invalid",
  ]);
  expect(faults(worker({ phase: "Idle" }, { queue: "x" }), options)).toEqual([]);
  expect(faults(worker({ epoch: 1 }), { ...options, old: worker({ epoch: 2 }) })).toEqual(["status.epoch Invalid"]);
  const without = defineKind(table, () => ({ ...table, statusSubresource: undefined }));
  expect(without.validate(worker({}), options).issues[0].message).toBe("Worker has no status subresource");
});

test("a create passes whatever its status, but parse leaves out one that lacks its type", () => {
  const mistyped = worker({ phase: "Idle", running: "two" });
  expect(Worker.validate(mistyped)).toMatchObject({ valid: true, warnings: [{ field: "status.running" }] });
  expect(Worker.parse(mistyped)).not.toHaveProperty("status");
  expect(Worker.parse(worker({ note: "longer than the limit" })).status).toEqual({ note: "longer than the limit" });
  expect(Worker.builder(mistyped).build()).toEqual(mistyped);
});

test("parse refuses a value that lacks its type even where the server lets it by", () => {
  const old = worker(undefined, { queue: "mail", size: 1, tags: [1] });
  expect(faults(old, { old })).toEqual([]);
  expect(() => Worker.parse(old, { old })).toThrow("spec.tags[0]");
  expect(() => Worker.parse(old, { subresource: "status" })).toThrow("spec.tags[0]");
  const short = worker(undefined, { queue: "x", size: 1 });
  expect(Worker.parse(short, { old: short })).toEqual(short);
});
