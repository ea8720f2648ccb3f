import { dirname, join } from "node:path";
import { beforeAll, describe, expect, test } from "@jest/globals";
import { convert } from "../../generator/commands/convert/index.js";
import { outcomesIn } from "../../generator/manifests/read.js";
import { SchemaSet } from "../../generator/pipeline/schema-set.js";
import { resolveSources } from "../../generator/sources/index.js";
import { fingerprint } from "../../runtime/objects.js";
import { fileOf } from "../generator/diff/support.js";
import { corpusSet, verdicts } from "../support/corpus.js";
import { generatedProject, runProgram, typeErrors } from "../support/program.js";
import { writeFiles } from "../support/project.js";

/** Every example that the server accepted, with the text that upstream wrote wherever it was sent unchanged. */
async function acceptedExamples(set) {
  const accepted = verdicts(set).filter(({ edit, valid, old }) => edit === "none" && valid && !old);
  const unseen = new Map(accepted.map(({ object }) => [fingerprint(object), object]));
  const known = new Set(unseen.keys());
  const groups = new Map();
  const add = (key, text, object) => groups.set(key, [...(groups.get(key) ?? []), { text, object }]);

  for (const { document, object } of [...outcomesIn(await resolveSources([join(corpusSet(set), "examples")]))].filter(
    (each) => each.object,
  )) {
    if (!document || document.prefix.length > 0 || !known.has(fingerprint(object))) continue;
    unseen.delete(fingerprint(object));
    // Config Connector gives each example a folder, and the others a file.
    add(set === "config-connector" ? dirname(document.file) : document.file, document.source.text, object);
  }
  for (const [key, object] of unseen) add(key, JSON.stringify(object), object);
  return [...groups.values()];
}

/** Packs examples into few inputs. A name appears once in each, so that references still find their objects. */
function batchesOf(groups) {
  const batches = [];
  for (const examples of groups) {
    const names = examples.map(({ object }) => `${object.kind}/${object.metadata.name}`);
    let batch = batches.find((other) => !names.some((name) => other.names.has(name)));
    if (!batch) batches.push((batch = { names: new Set(), examples: [] }));
    names.forEach((name) => batch.names.add(name));
    batch.examples.push(...examples);
  }
  return batches.map(({ examples }) => examples);
}

describe.each([
  ["config-connector", 1000, 700],
  ["upbound-gcp", 2000, 50],
  ["crossplane-aws", 200, 300],
  ["gateway-api", 60, 10],
])("the examples of %s that the server accepts", (set, fewestObjects, fewestCalls) => {
  const crds = join(corpusSet(set), "crds");
  let batches;
  let folder;
  const modules = [];

  beforeAll(async () => {
    batches = batchesOf(await acceptedExamples(set));
    folder = generatedProject([crds]);
    const schema = new SchemaSet(await resolveSources([crds]));
    for (const examples of batches) {
      const files = examples.map(({ text }, index) => fileOf(`${index}.yaml`, text));
      const { code, failures } = await convert(files, {
        schema,
        importFrom: "./generated",
        out: join(folder, "a.ts"),
      });
      expect(failures).toBeUndefined();
      modules.push(code);
    }
    writeFiles(folder, Object.fromEntries(modules.map((code, index) => [`batch${index}.ts`, code])));
  });

  test("compile", () => {
    expect(modules.join("").match(/\b(?:refTo|kindRefTo)\(/g).length).toBeGreaterThanOrEqual(fewestCalls);
    expect(typeErrors(folder, { include: ["*.ts"] })).toBe("");
  });

  test("evaluate to the same objects, less what the server sets", () => {
    const names = modules.map((_code, index) => `batch${index}`);
    const imports = names.map((name) => `import ${name} from "./${name}.js";\n`);
    writeFiles(folder, { "main.js": `${imports.join("")}console.log(JSON.stringify([${names}].flat()));` });
    const expected = batches.flat().map(({ object }) => {
      const copy = structuredClone(object);
      delete copy.status;
      delete copy.metadata.creationTimestamp;
      return copy;
    });
    expect(expected.length).toBeGreaterThan(fewestObjects);
    expect(JSON.parse(runProgram(folder, "main.js"))).toEqual(expected);
  });

  test("keep every line of comment", () => {
    const plain = (text) => text.replaceAll("\\", "");
    const lost = batches.flatMap((examples, index) => {
      const code = plain(modules[index]);
      const comments = examples.flatMap(({ text }) => text.match(/(?<=^ *#).*\S/gm) ?? []);
      return comments.filter((comment) => !code.includes(plain(comment)));
    });
    expect(lost).toEqual([]);
  });
});
