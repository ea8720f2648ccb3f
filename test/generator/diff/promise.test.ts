import { beforeAll, expect, test } from "@jest/globals";
import { diff } from "../../../generator/diff/index.js";
import { liveTable } from "../../../generator/tables/index.js";
import { validateKind } from "../../../runtime/validate/index.js";
import { chooser, EDITS, nodesOf, randomSchema, validLeaning } from "./random-schemas.js";
import { crd, modelOf, object } from "./support.js";

const SEEDS = Number(process.env.CRD_GEN_DIFF_SEEDS ?? 80);
const OBJECTS = 30;

const trials = [];

/** A schema, with some creates and updates that it accepts. */
function sideOf(parts, hasSubresource, random) {
  const model = modelOf(crd(object(parts), { versions: [hasSubresource ? {} : { subresources: {} }] }));
  const table = liveTable(model.definitions[0]);
  const accepts = ({ value, old }) => validateKind(table, value, { old }).valid;
  const creates = Array.from({ length: OBJECTS }, () => {
    const value = { apiVersion: "example.com/v1", kind: "Widget", metadata: { name: "a" } };
    const status = random.oneIn(2) && { status: validLeaning(parts.status, random) };
    return { value: { ...value, spec: validLeaning(parts.spec, random), ...status } };
  }).filter(accepts);
  const updates = creates.map(({ value }) => ({ value, old: validateKind(table, random.pick(creates).value).value }));
  return { parts, model, accepts, creates, updates: updates.filter(accepts) };
}

/** Every sort of edit to one random schema, each judged there and back. */
function* trialsOf(seed) {
  const random = chooser(seed);
  const hasSubresource = random.oneIn(2);
  const parts = { spec: randomSchema(random, 2, "object"), status: randomSchema(random, 1, "object") };
  const original = sideOf(parts, hasSubresource, random);
  if (original.creates.length === 0) return;

  for (const [name, sorts, edit] of EDITS) {
    const copy = structuredClone(parts);
    const node = random.pick(Object.values(copy).flatMap((part) => nodesOf(part, sorts)));
    if (!node) continue;
    // Only the controller writes this status, so what it has stored is for it to bring up to date.
    const isControllers = hasSubresource && nodesOf(copy.status, sorts).includes(node);
    edit(node, random);
    const edited = sideOf(copy, hasSubresource, random);
    for (const [from, to] of [
      [original, edited],
      [edited, original],
    ]) {
      const requests = isControllers ? from.creates : [...from.creates, ...from.updates];
      const refused = requests.find((request) => !to.accepts(request));
      const evidence = isControllers ? 0 : requests.length;
      yield { seed, name, ...diff(from.model, to.model), refused, evidence, from: from.parts, to: to.parts };
    }
  }
}

beforeAll(() => {
  for (let seed = 1; seed <= SEEDS; seed++) trials.push(...trialsOf(seed));
});

test("when a change is not called breaking, what was valid stays valid", () => {
  const broken = trials.filter(({ bump, refused }) => bump !== "major" && refused);
  expect(broken.slice(0, 3).map((trial) => JSON.stringify(trial))).toEqual([]);
});

test("the trials put that promise to the test", () => {
  const safe = trials.filter(({ bump, evidence }) => bump === "minor" && evidence > 0);
  const untried = EDITS.map(([name]) => name).filter((name) => !safe.some((trial) => trial.name === name));
  expect(untried).toEqual(["description"]);
  expect(safe.length).toBeGreaterThan(400);
  expect(safe.reduce((sum, { evidence }) => sum + evidence, 0)).toBeGreaterThan(8000);
  // The objects are varied enough to expose a change that does break.
  expect(trials.filter(({ refused }) => refused).length).toBeGreaterThan(400);
});
