import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { describe, expect, test } from "@jest/globals";
import { update } from "../../../generator/commands/update/index.js";
import { resolveOutputs } from "../../../generator/config/index.js";
import { resolveSchemas } from "../../../generator/pipeline/links.js";
import { load, loadFiles } from "../../../generator/pipeline/load.js";
import { resolveSources } from "../../../generator/sources/index.js";
import { compileAndRun, generatedProject } from "../../support/program.js";
import { crdGen, readTree, scratch, writeFiles } from "../../support/project.js";
import { integer, object, string } from "../../support/schemas.js";
import { crd, serve, tarball } from "../../support/sources.js";

const json = JSON.stringify;
const api = (schemas, rest) =>
  json({ openapi: "3.1.0", info: { title: "api", version: "1" }, components: { schemas }, ...rest });
const loaf = ($ref) => api({ Loaf: object({ weight: { $ref } }) });
const rootsOf = ({ definitions }) => Object.fromEntries(definitions.map(({ kind, root }) => [kind, root.type]));
const SPREAD = {
  "v1/api.json": loaf("../shared/my units.yaml#/grams"),
  "shared/my units.yaml": "grams: { type: integer }",
};
const ROOTS = { Grams: "integer", Loaf: "object" };

test("the schemas of other files get modules, and may refer back", () => {
  const files = {
    "api.json": api({ Pet: { $ref: "pets/pet.yaml" }, Name: string }),
    "pets/pet.yaml": json(object({ owner: { $ref: "../people/owner.json" }, name: { $ref: "name.json" } })),
    "pets/name.json": json({ ...string, minLength: 1 }),
    "people/owner.json": json({ type: "object", properties: { $ref: "fields.json" } }),
    "people/fields.json": json({ pet: { $ref: "../api.json#/components/schemas/Pet" } }),
  };
  const program = `
    import { same } from "./assert.js";
    import { Owner, Pet, PetsName } from "./generated/api/v1/index.js";

    const owner: Owner = { pet: { name: "Rex", owner: {} } };
    same([Pet.is({ owner }), Pet.is({ owner: { pet: { name: "" } } }), PetsName.is("")], [true, false, false]);`;
  expect(compileAndRun(generatedProject(["api.json"], files), program)).toBe("");
});

test("a folder, an archive and a URL give the same schemas", async () => {
  const cwd = scratch({ ...SPREAD, "all.tgz": tarball(SPREAD) });
  const { url } = await serve({
    "/v1/api.json": SPREAD["v1/api.json"],
    "/shared/my%20units.yaml": SPREAD["shared/my units.yaml"],
  });
  const withoutOrigin = ({ definitions }) => definitions.map((definition) => ({ ...definition, origin: undefined }));
  const local = await load(["v1/api.json"], { cwd });
  expect(rootsOf(local)).toEqual(ROOTS);
  for (const input of ["v1", "all.tgz", "all.tgz:v1/api.json", `${url}/v1/api.json`]) {
    expect(withoutOrigin(await load([input], { cwd }))).toEqual(withoutOrigin(local));
  }
  expect(rootsOf(await load([`${url}/v1/api.json`], { offline: true }))).toEqual(ROOTS);
  expect(rootsOf(loadFiles(await resolveSchemas(["v1/api.json"], { cwd })))).toEqual(ROOTS);
});

test("a reference is looked for beside the file, and only then at its $id", async () => {
  const { url, requests } = await serve({ "/far.json": json(integer), "/near.json": json(integer) });
  const schema = { $id: `${url}/a.json`, ...object({ near: { $ref: "near.json" }, far: { $ref: "far.json" } }) };
  const cwd = scratch({ "a.json": json(schema), "near.json": json(string) });
  expect(rootsOf(await load(["a.json"], { cwd }))).toEqual({ A: "object", Far: "integer", Near: "string" });
  expect(requests).toHaveLength(1);
});

test("an example's reference is not followed", async () => {
  const { url, requests } = await serve({});
  const cwd = scratch({ "api.json": api({ Loaf: { ...string, example: { $ref: `${url}/example` } } }) });
  expect([rootsOf(await load(["api.json"], { cwd })), requests]).toEqual([{ Loaf: "string" }, []]);
});

test("a missing file is named, with the place that refers to it", async () => {
  const { url } = await serve({});
  for (const target of ["units.yaml", `${url}/units.yaml`]) {
    const cwd = scratch({ "api.json": loaf(`${target}#/grams`) });
    await expect(load(["api.json"], { cwd })).rejects.toThrow(
      /api\.json:1:\d+: .*weight\.\$ref: .*units\.yaml cannot be found/,
    );
  }
});

test("an empty file is no schema", async () => {
  const cwd = scratch({ "api.json": loaf("grams.json"), "grams.json": "" });
  await expect(load(["api.json"], { cwd })).rejects.toThrow(/grams\.json is empty/);
});

test("a fetched or unpacked document cannot read local files", async () => {
  const cwd = scratch({ "secret.json": json(integer) });
  const secret = pathToFileURL(join(cwd, "secret.json"));
  const { url } = await serve({
    "/url.json": loaf(secret.href),
    "/id.json": json({ $id: new URL("a.json", secret).href, ...object({ a: { $ref: "secret.json" } }) }),
    "/path.json": loaf(secret.pathname),
    "/packed.tgz": tarball({ "api.json": loaf(`${"../".repeat(20)}${secret.pathname.slice(1)}`) }),
  });
  for (const name of ["url.json", "id.json"]) await expect(load([`${url}/${name}`])).rejects.toThrow(/may not read/);
  for (const name of ["path.json", "packed.tgz"])
    await expect(load([`${url}/${name}`])).rejects.toThrow(/cannot be found/);
});

test("a JSON Schema among CRDs is read only when it is named", async () => {
  const cwd = scratch({ "in/widget.yaml": crd("Widget"), "in/values.schema.json": json(string) });
  expect(Object.keys(rootsOf(await load(["in"], { cwd })))).toEqual(["Widget"]);
  expect(Object.keys(rootsOf(await load(["in", "in/values.schema.json"], { cwd })))).toEqual(["Widget", "Values"]);
});

test("the build cache notices a change to a file that is referred to", () => {
  const padding = { "x-padding": "x".repeat(600_000) };
  const cwd = scratch({ "api.json": api({ Loaf: { $ref: "loaf.json" } }, padding) });
  for (const type of ["string", "boolean"]) {
    writeFiles(cwd, { "loaf.json": json({ type }) });
    expect(crdGen(["api.json"], { cwd }).status).toBe(0);
    expect(readTree(cwd)["generated/api/v1/Loaf.ts"]).toContain(`export type Loaf = ${type};`);
  }
});

describe("in a config", () => {
  const configFor = (input) => `version: 1\nsources: { api: "${input}" }\noutputs: [{ out: out, sources: [api] }]`;
  const rootsIn = async (options) => rootsOf(loadFiles((await resolveOutputs(options)).outputs[0].files));

  test("the files that are referred to are watched", async () => {
    const cwd = scratch({ ...SPREAD, "crd-gen.yaml": configFor("./v1") });
    expect((await resolveOutputs({ cwd })).outputs[0].watch).toContain(join(cwd, "shared/my units.yaml"));
  });

  test.each(["local", "remote"])("the URLs that a %s source refers to are pinned", async (where) => {
    const routes = { "/grams.json": json(integer) };
    const { url, requests } = await serve(routes);
    routes["/api.json"] = loaf(`${url}/grams.json`);
    const input = where === "local" ? "./api.json" : `${url}/api.json`;
    const cwd = scratch({ "api.json": routes["/api.json"], "crd-gen.yaml": configFor(input) });
    await expect(rootsIn({ cwd, frozen: true })).rejects.toThrow(/has no pin for "api"/);
    expect(await rootsIn({ cwd })).toEqual(ROOTS);

    const [lock, asked] = [readFileSync(join(cwd, "crd-gen.lock"), "utf8"), requests.length];
    routes["/grams.json"] = json(string);
    expect([await rootsIn({ cwd, frozen: true }), requests.length]).toEqual([ROOTS, asked]);
    const cache = process.env.CRD_GEN_CACHE_DIR;
    process.env.CRD_GEN_CACHE_DIR = scratch();
    await expect(rootsIn({ cwd })).rejects.toThrow(/not match the digest in the lock[^]*crd-gen update api/);
    expect(readFileSync(join(cwd, "crd-gen.lock"), "utf8")).toBe(lock);

    process.env.CRD_GEN_CACHE_DIR = cache;
    expect(await update(["api"], { cwd })).toMatchObject({ bump: "major", sources: [{ uncompared: false }] });
    expect(await rootsIn({ cwd, frozen: true })).toEqual({ ...ROOTS, Grams: "string" });
  });

  test("a pin that left out a source's catalog still holds", async () => {
    const routes = { "/r.tgz": tarball({ "a.yaml": crd("Widget") }) };
    const { url } = await serve(routes);
    const cwd = scratch({ "crd-gen.yaml": configFor(`${url}/r.tgz`) });
    await rootsIn({ cwd });
    process.env.CRD_GEN_CACHE_DIR = scratch();
    routes["/r.tgz"] = tarball({ "a.yaml": crd("Widget"), "example.com/gadget_v1.json": json(object({})) });
    expect(await rootsIn({ cwd, frozen: true })).toEqual({ Widget: "object" });
  });
});

test("CRDs are left as they are", async () => {
  const cwd = scratch({ "widget.yaml": crd("Widget") });
  expect(await resolveSchemas(["."], { cwd })).toEqual(await resolveSources(["."], { cwd }));
});
