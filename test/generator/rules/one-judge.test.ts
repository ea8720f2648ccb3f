// Every command gives one verdict on one object.
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { Random } from "../../../scripts/record/random.js";
import { findExample } from "../../../generator/emitters/site/examples/index.js";
import { leavesOf, valueAt } from "../../../generator/base/values.js";
import {
  convert,
  findAffected,
  load,
  plan,
  render,
  validateManifests,
  validateObjects,
} from "../../../generator/index.js";
import { asFiles, deployment, named } from "../../support/manifests.js";
import { scratch } from "../../support/project.js";
import { crd } from "../../support/sources.js";
import { fromYaml } from "../../../runtime/yaml/index.js";

const random = new Random(process.env.SEED ?? 1);
const RULED = crd("Widget", ["size", "color"]).replace(
  '"spec":{',
  '"spec":{"required":["size"],"x-kubernetes-validations":[{"rule":"self.size != \'x_\'"}],',
);
const OPEN = crd("Widget", []).replace('"spec":{', '"spec":{"x-kubernetes-preserve-unknown-fields":true,');
const SAMPLES = [
  deployment({ ports: [{ containerPort: 80 }], env: [{ name: "A", value: "a" }] }),
  named("v1", "Service", "web", { spec: { ports: [{ port: 80 }] } }),
  named("example.com/v1", "Widget", "w", { spec: { size: "a", color: "b" } }),
  fromYaml(RULED.replaceAll("idget", "adget"))[0],
];

function edited(sample) {
  const object = structuredClone(sample);
  const [path] = random.pick([...leavesOf(object)].filter(([[first]]) => first === "spec"));
  const parent = valueAt(object, path.slice(0, -1));
  random.pick([
    () => delete parent[path.at(-1)],
    () => (parent.stray = 1),
    () => (parent[path.at(-1)] = random.pick(["x_", "ok", -1, 81, "${N}", true])),
  ])();
  return JSON.parse(JSON.stringify(object));
}

const fieldsOf = (results) =>
  [...results].flatMap(({ issues }) => issues.map(({ field, reason }) => `${field} ${reason}`)).sort();

test.each(Array.from({ length: 12 }, (_, index) => [edited(SAMPLES[index % SAMPLES.length])]))(
  "validate, plan, render, convert and diff agree (%#)",
  async (object) => {
    const cwd = scratch(
      asFiles({
        "crd.yaml": RULED,
        "open.yaml": OPEN,
        "a.yaml": object,
        "none.yaml": named("v1", "ConfigMap", "m"),
        "app.mjs": `export default ${JSON.stringify(object)};`,
      }),
    );
    const options = { cwd, schema: ["crd.yaml"] };
    const expected = fieldsOf(await validateManifests(["a.yaml"], options));
    expect({
      objects: fieldsOf(await validateObjects([object], options)),
      plan: fieldsOf((await plan(["a.yaml"], { ...options, old: ["none.yaml"] })).changes),
      render: fieldsOf((await render("app.mjs", { ...options, out: "out" })).results),
      convert: fieldsOf((await convert(["a.yaml"], { ...options, importFrom: "./generated" })).failures ?? []),
    }).toEqual({ objects: expected, plan: expected, render: expected, convert: expected });
    const [before, after] = await Promise.all(["open.yaml", "crd.yaml"].map((file) => load([join(cwd, file)])));
    expect(fieldsOf((await findAffected(before, after, ["a.yaml"], { cwd })).affected)).toEqual(
      object.kind === "Widget" ? expected : [],
    );
  },
);

const composing = (spec) =>
  named("apiextensions.crossplane.io/v1", "Composition", "c", {
    spec: { resources: [{ name: "w", base: { apiVersion: "example.com/v1", kind: "Widget", spec } }] },
  });

test.each([{ size: "a" }, { size: "x_" }, { size: 1 }, { size: "a", stray: 1 }])(
  "diff has the judge's later steps too, as for a Composition of %j",
  async (spec) => {
    const cwd = scratch(asFiles({ "crd.yaml": RULED, "open.yaml": OPEN, "a.yaml": composing(spec) }));
    const expected = fieldsOf(
      await validateManifests(["a.yaml"], { cwd, schema: ["crd.yaml"], skipUnknownKinds: true }),
    );
    const [before, after] = await Promise.all(["open.yaml", "crd.yaml"].map((file) => load([join(cwd, file)])));
    expect(fieldsOf((await findAffected(before, after, ["a.yaml"], { cwd })).affected)).toEqual(expected);
    expect(expected).toHaveLength(Object.keys(spec).length === 1 && spec.size === "a" ? 0 : 1);
  },
);

test("validate passes each example of the site, also where only a later step of the judge has a say", async () => {
  const text = { type: "string" };
  const holding = (properties) => ({ type: "object", required: Object.keys(properties), properties });
  const base = holding({
    apiVersion: { ...text, enum: ["v1"] },
    kind: { ...text, enum: ["ConfigMap"] },
    data: { ...text },
  });
  const composition = fromYaml(crd("Composition", []).replaceAll("example.com", "apiextensions.crossplane.io"))[0];
  composition.spec.versions[0].schema.openAPIV3Schema = holding({
    spec: holding({ resources: { type: "array", minItems: 1, items: holding({ base }) } }),
  });
  const cwd = scratch(asFiles({ "crd.yaml": RULED, "composition.yaml": composition }));
  const examples = (await load([cwd])).definitions.map(findExample);
  expect(examples.map(({ found }) => found)).toEqual([false, true]);
  expect(fieldsOf(await validateObjects([examples[1].value], { schema: [cwd] }))).toEqual([]);
});
