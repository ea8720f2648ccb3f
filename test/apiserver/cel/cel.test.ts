// CEL against a real API server. CRD_GEN_SEED picks other random cases, and CRD_GEN_SCALE multiplies them.
import { afterAll, beforeAll, describe, expect, test } from "@jest/globals";
import { startApiServer } from "../../support/apiserver.js";
import { randomExpression, randomSource, randomValue, RESULT_TYPES, SUBJECT } from "../../support/cel-random.js";
import { INT, listOf, object, resourceOf, validatorOf, versionedCrd, withRules } from "../../support/cel.js";
import { costDifference, costedField } from "./costs.js";
import { compare, disagreements, installProbes, judge, pathOf, storeInEtcd, toJson } from "./harness.js";
import { LANGUAGE_PROBES } from "./language-probes.js";
import { LIBRARY_PROBES, STORED_PROBES } from "./library-probes.js";
import { edited, randomTree, withoutRules } from "./rule-trees.js";
import { ROOT_CASES, ROOT_SCHEMA } from "./roots.js";

const SEED = Number(process.env.CRD_GEN_SEED ?? 1);
const SCALE = Number(process.env.CRD_GEN_SCALE ?? 1);

const PROBES = { ...LANGUAGE_PROBES, ...LIBRARY_PROBES };

const random = randomSource(SEED);
const many = (count, make) => Array.from({ length: count }, make);

const randomProbes = many(120 * SCALE, () => ({
  expression: randomExpression(random, random.chance(50) ? "bool" : random.pick(RESULT_TYPES), 3),
  schema: SUBJECT,
  values: many(20, () => randomValue(random, SUBJECT)),
}));
const trees = many(4 * SCALE, () =>
  object(Object.fromEntries(many(8, (_, index) => [`f${index}`, randomTree(random, 1 + random.below(3))]))),
);
// Old objects are stored through a version without rules, so they can break any rule.
const treeCrds = trees.map((tree, index) => versionedCrd(`Tree${index}`, withoutRules(tree), tree));
const rootCrd = versionedCrd("Root", withoutRules(ROOT_SCHEMA), ROOT_SCHEMA);
const heavyItem = withRules(listOf(INT, { maxItems: 999 }), "sets.contains(self, self)");
const budgetCrd = versionedCrd("Budget", object({ lists: listOf(heavyItem, { maxItems: 10 }), last: heavyItem }));

let server, fixed, stored, generated, costs;
const counts = {};

beforeAll(async () => {
  server = await startApiServer();
  fixed = await installProbes(server, "Fixed", Object.values(PROBES).flat());
  generated = await installProbes(server, "Random", randomProbes);
  stored = await installProbes(server, "Stored", STORED_PROBES, { install: storeInEtcd });
  costs = await installProbes(server, "Cost", randomProbes.slice(0, 30 * SCALE), { fieldOf: costedField });
  await server.installCrds([...treeCrds, rootCrd, budgetCrd]);
});

afterAll(async () => {
  await server?.stop();
  console.log(`Compared with kube-apiserver: ${JSON.stringify(counts)}`);
});

function count(what, amount) {
  counts[what] = (counts[what] ?? 0) + amount;
}

async function expectAgreement({ homes }, probes, what) {
  const installed = probes.filter((probe) => homes.has(probe));
  const results = (await Promise.all(installed.map((probe) => compare(server, probe, homes.get(probe))))).flat();
  count(what, results.length);
  expect(disagreements(results)).toEqual([]);
  // Agreeing that everything is an error would prove nothing.
  expect(results.filter(({ theirs }) => theirs.includes(": Invalid: [")).length).toBeGreaterThan(results.length / 5);
}

async function store(crd, value) {
  const { status, body } = await server.request(
    "POST",
    pathOf(crd, "v1"),
    toJson({ ...value, apiVersion: value.apiVersion.replace("v2", "v1") }),
  );
  expect([status, body.message]).toEqual([201, undefined]);
  return { ...value, metadata: { ...value.metadata, resourceVersion: body.metadata.resourceVersion } };
}

describe("expressions have the server's values", () => {
  test("the server takes every fixed probe, and most random ones", () => {
    expect(fixed.refused).toEqual([]);
    expect(generated.refused.length).toBeLessThan(randomProbes.length / 4);
  });

  test.each(Object.keys(PROBES))("%s", (topic) => expectAgreement(fixed, PROBES[topic], "boundary values"));
  test("extended lists", () => expectAgreement(stored, STORED_PROBES, "boundary values"));
  test("random expressions", () => expectAgreement(generated, randomProbes, "random values"));
});

describe("rules give the server's issues", () => {
  test("on random creates and updates", async () => {
    for (const [index, crd] of treeCrds.entries()) {
      const validate = validatorOf(crd);
      for (let round = 0; round < 10; round++) {
        const fields = randomValue(random, trees[index]);
        const old = await store(crd, resourceOf(crd, { ...fields, metadata: { name: `old-${round}` } }));
        const updates = many(3, () => [
          resourceOf(crd, { ...edited(random, trees[index], fields), metadata: old.metadata }),
          old,
        ]);
        for (const [value, before] of [[resourceOf(crd, fields)], ...updates]) {
          const { theirs, ours } = await judge(server, crd, validate, value, before);
          expect(ours).toEqual(theirs);
          count("creates and updates", 1);
          count("their issues", theirs.length);
        }
      }
    }
    expect(counts["their issues"]).toBeGreaterThan(counts["creates and updates"]);
  });

  test.each(ROOT_CASES)("at the root and in embedded resources: %j", async (fields) => {
    const validate = validatorOf(rootCrd);
    const value = resourceOf(rootCrd, fields);
    const create = await judge(server, rootCrd, validate, value);
    expect(create.ours).toEqual(create.theirs);
    if (!value.metadata.name) return;
    const old = await store(rootCrd, value);
    const update = await judge(server, rootCrd, validate, old, old);
    expect(update.ours).toEqual(update.theirs);
  });
});

describe("the cost limits are the server's", () => {
  test("for one expression", async () => {
    const differences = [];
    for (const [probe, home] of costs.homes) {
      const units = await costDifference(server, home, probe.values[0]);
      if (units === undefined) continue;
      differences.push({ units, expression: probe.expression });
      count("costs", 1);
      count("exact costs", Number(units === 0));
    }
    // The server stops at the first key that decides a comprehension, and takes keys in a random order.
    expect(differences.filter(({ units }) => Math.abs(units) > 100)).toEqual([]);
    expect(counts["exact costs"]).toBeGreaterThan(counts["costs"] * 0.75);
  });

  test.each([
    [141, true],
    [142, false],
  ])("for one object: with a last list of %i items, valid is %s", async (length, valid) => {
    const value = resourceOf(budgetCrd, { lists: many(10, () => Array(999).fill(0)), last: Array(length).fill(0) });
    const { theirs, ours } = await judge(server, budgetCrd, validatorOf(budgetCrd), value);
    expect([theirs.length === 0, ours.length === 0]).toEqual([valid, valid]);
  });
});
