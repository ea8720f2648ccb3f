import { readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { beforeAll, describe, expect, test } from "@jest/globals";
import { referencesIn } from "../../generator/dialects/references.js";
import { load } from "../../generator/pipeline/load.js";
import { apiVersionOf, objectWithin, visitFields } from "../../generator/model/query.js";
import { streamDocuments } from "../../generator/documents/index.js";
import { resolveSources } from "../../generator/sources/index.js";
import { corpusSet } from "../support/corpus.js";

/** References are counted by their shape, so that one which a dialect overlooks counts as untyped. */
const SETS = [
  {
    set: "config-connector",
    floor: 0.85,
    isReference: (keys) => keys.includes("external") && keys.includes("name") && !keys.includes("kind"),
    // An example is a folder, with a file for each object.
    exampleOf: dirname,
  },
  { set: "upbound-gcp", floor: 0.99, isReference: isManagedReference, exampleOf: (file) => file },
  { set: "crossplane-aws", floor: 0.9, isReference: isManagedReference, exampleOf: (file) => file },
];

function isManagedReference(keys, path) {
  return /^(for|init)Provider$/.test(path[1]) && /Refs?$/.test(path.at(-1)) && keys.includes("policy");
}

async function readExamples(folder) {
  const names = readdirSync(folder, { recursive: true }).filter((name) => /\.ya?ml$/.test(name));
  const files = await resolveSources(names.map((name) => join(folder, name)));
  return files.flatMap((file) => [...streamDocuments(file)]).filter((document) => document.value?.metadata);
}

describe.each(SETS)("$set", ({ set, floor, isReference, exampleOf }) => {
  let definitions;
  beforeAll(async () => {
    ({ definitions } = await load([join(corpusSet(set), "crds")]));
  });

  test(`at least ${floor * 100}% of references have a typed target`, () => {
    let [typed, total] = [0, 0];
    for (const definition of definitions) {
      visitFields(definition, (field, path) => {
        const object = objectWithin(field.type, definition);
        if (
          !object ||
          !isReference(
            object.fields.map(({ name }) => name),
            path,
          )
        )
          return;
        total++;
        if (object.reference?.targets.length) typed++;
      });
    }
    process.stdout.write(`${set}: ${typed} of ${total} references are typed\n`);
    expect(typed / total).toBeGreaterThanOrEqual(floor);
  });

  test("where an example holds the object that a reference names, it is of the target kind", async () => {
    const documents = await readExamples(join(corpusSet(set), "examples"));
    const byType = new Map(definitions.map((definition) => [apiVersionOf(definition) + definition.kind, definition]));
    const wrong = [];
    let confirmed = 0;
    for (const { value, file } of documents) {
      const definition = byType.get(value.apiVersion + value.kind);
      for (const { name, path, reference } of definition ? referencesIn(definition, value) : []) {
        if (reference.targets.length === 0 || reference.by === "secret" || path[1] === "providerConfigRef") continue;
        const namesakes = documents
          .filter((other) => other.value.metadata.name === name && exampleOf(other.file) === exampleOf(file))
          .map((other) => other.value)
          .filter((other) => other !== value);
        const isTarget = (other) =>
          reference.targets.some(({ group, kind }) => other.kind === kind && other.apiVersion.startsWith(`${group}/`));
        if (namesakes.some(isTarget)) confirmed++;
        // Variants of one example often share a name, which says nothing of the target.
        else if (namesakes.some((other) => other.kind !== value.kind)) wrong.push(`${file}: ${path.join(".")}`);
      }
    }
    process.stdout.write(`${set}: examples confirm ${confirmed} references\n`);
    expect(wrong).toEqual([]);
    expect(confirmed).toBeGreaterThan(0);
  });
});
