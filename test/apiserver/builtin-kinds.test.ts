// Built-in kinds, from the OpenAPI document that the server itself publishes. Their hand-written checks are out of
// reach, so the engine must accept all that the server accepts, and refuse all that it cannot decode.
import { afterAll, beforeAll, expect, test } from "@jest/globals";
import { liveTable } from "../../generator/tables/index.js";
import { validateKind } from "../../runtime/validate/index.js";
import { startApiServer } from "../support/apiserver.js";
import { definitionsIn } from "../support/tables.js";
import { BUILTIN_SAMPLES, variantsOf } from "./schemas/builtin-samples.js";

let server;

beforeAll(async () => {
  server = await startApiServer();
});

afterAll(() => server?.stop());

test.each(BUILTIN_SAMPLES.map((sample) => [sample.kind, sample]))("%s", async (kind, sample) => {
  const prefix = `${sample.apiVersion === "v1" ? "api" : "apis"}/${sample.apiVersion}`;
  const { body: document } = await server.request("GET", `/openapi/v3/${prefix}`);
  const table = liveTable(definitionsIn(document).find((definition) => definition.kind === kind));
  const collection = `/${prefix}${table.scope === "Namespaced" ? "/namespaces/default" : ""}/${table.plural}`;
  const disagreements = [];
  const statuses = [];
  for (const [edit, object] of [["none", sample], ...variantsOf(sample)]) {
    const { status, body } = await server.request("POST", `${collection}?dryRun=All&fieldValidation=Strict`, object);
    const { valid, issues } = validateKind(table, object);
    statuses.push(status);
    // Go does not enforce the document's `required`, and takes bytes as a list of numbers too. The types allow neither.
    const faults = issues.filter(({ reason }) => reason !== "Required" && !/^\/data\/.* = \[\]$/.test(edit));
    if (status === 201) disagreements.push(...faults.map(({ field, message }) => `${edit}: ${field} ${message}`));
    if (status === 400 && valid && /cannot be handled|strict decoding/.test(body.message))
      disagreements.push(`${edit}: ${body.message}`);
    if (status === 201 && edit === "none") expect(validateKind(table, body).issues).toEqual([]);
  }
  expect(statuses[0]).toBe(201);
  expect(statuses).toContain(400);
  expect(disagreements).toEqual([]);
});
