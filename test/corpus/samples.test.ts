import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { load } from "../../generator/pipeline/load.js";
import { definitionId, resolve } from "../../generator/model/query.js";
import { corpusSet } from "../support/corpus.js";
import { ROOT } from "../support/project.js";

/** Each folder of samples, with the set and the folder in it that hold the originals. */
const UPSTREAM = {
  "config-connector": ["config-connector", "crds"],
  crossplane: ["crossplane-aws", "crds"],
  kubeform: ["kubeform", "crds"],
  kubernetes: ["kubernetes-1.25", "v3"],
  upbound: ["upbound-gcp", "crds"],
};

const SAMPLES = join(ROOT, "schemas/samples");

/** The type of every value in a definition, by path. */
function typesByPath(definition) {
  const types = new Map();
  const visit = (declared, path, required = false) => {
    const type = resolve(declared, definition);
    types.set(path, { type: type.type, required, enum: type.constraints?.enum?.toSorted() });
    if (type.type === "list") visit(type.items, `${path}[]`);
    if (type.type === "map") visit(type.values, `${path}{}`);
    if (type.type !== "object" || type.metadata) return;
    for (const field of type.fields) visit(field.type, `${path}.${field.name}`, field.required);
  };
  visit(definition.root, "");
  return types;
}

test.each(readdirSync(SAMPLES))("every field of the %s samples exists upstream with the same type", async (family) => {
  const [set, folder] = UPSTREAM[family];
  const { definitions } = await load([join(SAMPLES, family)]);
  const home = join(corpusSet(set), folder);
  const holds = (file, { group, version, resource }) =>
    file.includes(group) && (file.includes(resource.plural) || file.includes(`__${version}_`));
  const files = readdirSync(home).filter((file) => definitions.some((definition) => holds(file, definition)));
  const upstream = await load(files.map((file) => join(home, file)));

  for (const sample of definitions) {
    const original = upstream.definitions.find((definition) => definitionId(definition) === definitionId(sample));
    const { plural, scope } = sample.resource;
    expect(original?.resource).toMatchObject({ plural, scope });
    const originalTypes = typesByPath(original);
    const sampleTypes = typesByPath(sample);
    expect(sampleTypes).toEqual(new Map([...sampleTypes.keys()].map((path) => [path, originalTypes.get(path)])));
  }
});
