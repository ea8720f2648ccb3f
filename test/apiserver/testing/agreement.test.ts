// The cluster in memory against kube-apiserver. CRD_GEN_SEQUENCES asks for more sequences, and CRD_GEN_SEED for others.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "@jest/globals";
import { load } from "../../../generator/index.js";
import { apiVersionOf } from "../../../generator/model/query.js";
import { liveTable } from "../../../generator/tables/index.js";
import { UNMODELLED } from "../../../runtime/testing/builtin-traits.js";
import { fromYaml } from "../../../runtime/yaml/index.js";
import { startApiServer } from "../../support/apiserver.js";
import { examplesOf } from "../../support/builtin.js";
import { FIXTURES } from "../../support/project.js";
import { differencesOf } from "./compare.js";
import { MISTAKES, mistakesOf } from "./mistakes.js";
import { KINDS, lifeOf, sequenceOf, writesOf } from "./sequences.js";

const COUNT = Number(process.env.CRD_GEN_SEQUENCES ?? 100);
const SEED = Number(process.env.CRD_GEN_SEED ?? 1);
const CRDS = join(FIXTURES, "gadgets.yaml");
const { definitions } = await load([CRDS, "kubernetes:1.34"]);
const tableOf = (kind, apiVersion) =>
  liveTable(
    definitions.findLast(
      (each) => each.kind === kind && (apiVersion ? apiVersionOf(each) === apiVersion : each.version === "v1"),
    ),
  );

let server;
beforeAll(async () => {
  server = await startApiServer();
  await server.installCrds(fromYaml(readFileSync(CRDS, "utf8")));
});
afterAll(() => server?.stop());

async function compareAll(sequences) {
  const results = [];
  const worker = async () => {
    while (sequences.length > 0) results.push(await differencesOf(sequences.pop(), server));
  };
  await Promise.all(Array.from({ length: 4 }, worker));
  return results;
}

const differing = (results) =>
  results
    .filter(({ difference }) => difference)
    .map(({ namespace, kind, requests, difference }) =>
      [`${namespace} ${kind} ${difference.part}`, JSON.stringify(requests.at(-1)), ...difference.places].join("\n"),
    );

test("99% of seeded sequences get the same answers", async () => {
  const tables = Object.fromEntries(KINDS.map((kind) => [kind, tableOf(kind)]));
  const results = await compareAll(Array.from({ length: COUNT }, (_, index) => sequenceOf(SEED + index, tables)));
  const failures = differing(results);
  if (process.env.CRD_GEN_SEQUENCES) {
    console.log(`Of ${COUNT}, ${failures.length} differ.`, ...failures.map((text) => `\n${text}`));
  }
  expect(failures.length > COUNT / 100 ? failures : []).toEqual([]);
  const codes = new Set(results.flatMap(({ requests }) => requests.map(({ code }) => code)));
  expect([...codes]).toEqual(expect.arrayContaining([200, 201, 400, 404, 409, 422, 500]));
}, 3_600_000);

test("a list that is set whole changes owner when it is sent with an empty list inside", async () => {
  const bodies = {
    Ingress: { spec: { defaultBackend: { service: { name: "a", port: { number: 80 } } }, tls: [{ hosts: [] }] } },
    Role: { rules: [{ apiGroups: [""], resources: ["pods"], verbs: ["get"], resourceNames: [] }] },
  };
  const writes = Object.entries(bodies).map(([kind, body]) => {
    const table = tableOf(kind);
    const object = { apiVersion: apiVersionOf(table), kind, metadata: { name: "web" }, ...body };
    return writesOf(`empty-${table.plural}`, [object, object], table);
  });
  expect(differing(await compareAll(writes))).toEqual([]);
});

test("common mistakes in built-in kinds are refused in the same words", async () => {
  const writes = Object.keys(MISTAKES).flatMap((kind) => {
    const table = tableOf(kind);
    return mistakesOf(kind, apiVersionOf(table)).map((bodies, index) =>
      writesOf(`${table.plural}-${index}`, bodies, table),
    );
  });
  const results = await compareAll(writes);
  expect(differing(results)).toEqual([]);
  expect(results.filter(({ requests }) => requests.at(-1).code !== 422)).toEqual([]);
}, 600_000);

// This comes last, as it leaves a ServiceCIDR from which the server would give later Services their addresses.
test("an object of each built-in kind has the same life", async () => {
  // The server itself runs a controller for FlowSchemas.
  const examples = examplesOf("builtin").filter(
    ({ apiVersion, kind }) =>
      ![...UNMODELLED, "FlowSchema"].includes(kind) &&
      definitions.some((each) => each.kind === kind && apiVersionOf(each) === apiVersion),
  );
  const firsts = new Map(examples.reverse().map((object) => [`${object.apiVersion} ${object.kind}`, object]));
  const lives = [...firsts.values()].map((object, index) =>
    lifeOf(`life-${index}`, object, tableOf(object.kind, object.apiVersion)),
  );
  expect(lives.length).toBeGreaterThan(40);
  expect(differing(await compareAll(lives))).toEqual([]);
});
