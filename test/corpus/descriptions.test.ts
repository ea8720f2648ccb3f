import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { validateManifests } from "../../generator/index.js";
import { serverFaults } from "../../generator/judge/engine.js";
import { visitFields } from "../../generator/model/query.js";
import { load } from "../../generator/pipeline/load.js";
import { corpusSet } from "../support/corpus.js";

/** What upstream's examples draw: a placeholder that nothing fills in, and a value in the wrong case. */
const MISTAKES = {
  "config-connector": Array(3).fill("ContainerAttachedCluster spec.distribution"),
  "upbound-gcp": [],
  "crossplane-aws": ["Method spec.forProvider.authorizationType"],
};

/** Written apart from the dialects' grammar, so that a list which they overlook counts as a miss. */
function closingList(description = "") {
  const ending = /(?:possible|valid|allowed|supported|accepted) values(?: are:?|:) ?((?:[^.]|\.\w)+)\.?$/i;
  const words = ending.exec(description.replace(/\s+/g, " ").trim())?.[1].replace(/["'`[\]]/g, "");
  const values = words
    ?.split(/,? (?:and|or) |[,|*]| (?=[A-Z_]{2})/)
    .map((word) => word.trim())
    .filter((word) => /\w/.test(word));
  return values?.length && values.every((value) => /^[\w.:/-]+$/.test(value)) ? values : undefined;
}

function isWarnedOf(definition, type, value) {
  const root = { type: "object", fields: [{ name: "probe", type }] };
  const probe = { apiVersion: "a/v1", kind: "A", metadata: { name: "a" }, probe: value };
  return serverFaults({ ...definition, root }, probe).some(({ reason }) => reason === "UnlistedValue");
}

test("a misspelling is warned of in 98% of the fields that end in a list, and a listed value in none", async () => {
  const counts = { endInList: 0, warn: 0, offered: 0, ranges: 0, immutable: 0, required: 0 };
  const falseAlarms = [];
  const count = (definition, field, path) => {
    const type = field.type.type === "list" ? field.type.items : field.type;
    if (type.listed) counts.offered++;
    if (type.expects) counts.ranges++;
    if (field.immutable === "controller") counts.immutable++;
    if (field.requiredByController) counts.required++;
    const values = type.type === "string" && !type.constraints?.enum && closingList(field.type.description);
    if (!values) return;
    counts.endInList++;
    if (isWarnedOf(definition, type, `${values[0]}x`)) counts.warn++;
    if (isWarnedOf(definition, { type: "list", items: type }, values)) falseAlarms.push(path.join("."));
  };
  for (const set of Object.keys(MISTAKES)) {
    for (const definition of (await load([join(corpusSet(set), "crds")])).definitions)
      visitFields(definition, (field, path) => path[0] === "spec" && count(definition, field, path));
  }
  process.stdout.write(`${JSON.stringify(counts)}\n`);
  expect(falseAlarms).toEqual([]);
  expect(counts.warn / counts.endInList).toBeGreaterThanOrEqual(0.98);
});

test.each(Object.entries(MISTAKES))(
  "%s: upstream's examples draw a warning only for a mistake",
  async (set, mistakes) => {
    const validation = await validateManifests([join(corpusSet(set), "examples")], {
      schema: [join(corpusSet(set), "crds")],
      skipUnknownKinds: true,
      offline: true,
    });
    const results = [...validation];
    const drawn = results.flatMap(({ kind, warnings }) =>
      warnings
        .filter(({ check, reason }) => check === "object" && ["UnlistedValue", "Required", "Invalid"].includes(reason))
        .map(({ field }) => `${kind} ${field}`),
    );
    expect(results.length).toBeGreaterThan(200);
    expect(drawn).toEqual(mistakes);
  },
);
