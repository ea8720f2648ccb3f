import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { diff } from "../../../../generator/diff/index.js";
import { validateManifests } from "../../../../generator/commands/validate/index.js";
import { resolveOutputs } from "../../../../generator/config/index.js";
import { load } from "../../../../generator/pipeline/load.js";
import { compileAndRun, generatedProject } from "../../../support/program.js";
import { crdGen, scratch } from "../../../support/project.js";
import { object, string } from "../../../support/schemas.js";
import { crd, serve } from "../../../support/sources.js";

const closed = (properties, rest) => object(properties, { additionalProperties: false, ...rest });

/** As kubeconform's converter writes it. */
const SCHEMA = JSON.stringify({
  description: "HTTPProbe checks a site.",
  ...object({
    apiVersion: string,
    kind: string,
    metadata: { type: "object" },
    spec: closed(
      {
        port: { oneOf: [string, { type: "integer" }], "x-kubernetes-int-or-string": true },
        note: { type: ["string", "null"] },
        values: { "x-kubernetes-preserve-unknown-fields": true },
        extra: object({ properties: string, additionalProperties: false }),
      },
      {
        required: ["port"],
        oneOf: [closed({ port: {} }, { required: ["port"] }), { required: ["note", "extra"] }],
        "x-kubernetes-validations": [{ rule: "self.port != 0" }],
      },
    ),
  }),
});
const PATH = "example.com/httpprobe_v1.json";
const TEMPLATE = "{{.Group}}/{{ .ResourceKind }}_{{.ResourceAPIVersion}}.json";

const manifest = (name, spec, kind = "HTTPProbe") =>
  `---\n${JSON.stringify({ apiVersion: "example.com/v1", kind, metadata: { name }, spec })}\n`;
const MANIFESTS = [
  manifest("a", { port: "web", note: null, values: { any: 1 } }),
  manifest("b", { port: 80, prot: 1 }),
  manifest("c", { port: 0 }),
  manifest("c2", { port: 1, note: "", extra: {} }),
  manifest("d", {}, "Stranger"),
].join("");
const REASONS = [[], ["UnknownField"], ["Invalid"], ["Invalid"], ["UnknownKind"]];

async function reasons(cwd, options) {
  return [...(await validateManifests(["m.yaml"], { cwd, ...options }))].map(({ issues }) =>
    issues.map(({ reason }) => reason),
  );
}

test.each(["catalog", `catalog/${TEMPLATE}`])("%s judges manifests as the CRD would", async (schema) => {
  const unspelt = SCHEMA.replace("HTTPProbe", "It");
  const cwd = scratch({ [`catalog/${PATH}`]: unspelt, "m.yaml": MANIFESTS });
  expect(await reasons(cwd, { schema: [schema] })).toEqual(REASONS);
});

test("a folder generates kinds, spelt as their schemas spell them", () => {
  const folder = generatedProject(["catalog"], { [`catalog/${PATH}`]: SCHEMA });
  const program = `
    import { same } from "./assert.js";
    import { HTTPProbe } from "./generated/example.com/v1/HTTPProbe.js";

    const probe = HTTPProbe.builder("a").spec.withPort(80).spec.extra.withProperties("b").build();
    same([probe.apiVersion, probe.kind], ["example.com/v1", "HTTPProbe"]);`;
  expect(compileAndRun(folder, program)).toBe("");
  const cwd = scratch({ [PATH]: SCHEMA.replace("HTTPProbe", "It") });
  expect(crdGen(["."], { cwd }).stderr).toContain(
    "1 kind is a guess, as the catalog does not state it (example.com/v1/Httpprobe)",
  );
  expect(crdGen([".", "--include", "example.com/v1/HTTPProbe"], { cwd }).stdout).toContain("{ HTTPProbe }");
});

test("the kinds whose spelling is a guess are counted in one warning", () => {
  const cwd = scratch(Object.fromEntries([..."vwxyz"].map((name) => [`example.com/${name}probe_v1.json`, SCHEMA])));
  const warnings = crdGen(["."], { cwd }).stderr.trim().split("\n");
  expect(warnings).toEqual([expect.stringMatching(/5 kinds is a guess.*Xprobe and 2 more/)]);
});

test.each([
  ["an integer past 2^53", SCHEMA.replace('"port":{', '"port":{"maximum":9223372036854775000,')],
  ["a $ref for its root", `{ "$ref": "#/definitions/Probe", "definitions": { "Probe": ${SCHEMA} } }`],
  ["an allOf for its root", `{ "allOf": [{ "$ref": "#/$defs/Probe" }], "$defs": { "Probe": ${SCHEMA} } }`],
])("a file may have %s", async (_feature, text) => {
  const cwd = scratch({ [`catalog/${PATH}`]: text, "m.yaml": MANIFESTS });
  expect(await reasons(cwd, { schema: ["catalog"] })).toEqual(REASONS);
});

test.each([
  ["master-standalone-strict", undefined],
  ["master-standalone", undefined],
  ["v1.31.0-standalone-strict", "1.31"],
  ["v1.31.4-standalone-strict", "1.31.4"],
])("kubeconform's default template finds %s", async (folder, kubernetesVersion) => {
  const cwd = scratch({ [`${folder}/httpprobe-example-v1.json`]: SCHEMA, "m.yaml": MANIFESTS });
  const template = "{{.NormalizedKubernetesVersion}}-standalone{{.StrictSuffix}}/{{.ResourceKind}}{{.KindSuffix}}.json";
  expect(await reasons(cwd, { schema: [template], kubernetesVersion })).toEqual(REASONS);
});

test("a template is fetched once for each kind that nothing else defines, and then works offline", async () => {
  const { url, requests } = await serve({ [`/${PATH}`]: SCHEMA });
  const others = [
    manifest("e", {}, "Widget"),
    manifest("f", {}, "Skipped"),
    manifest("g", {}, "../../Up"),
    "---\n{ apiVersion: v1, kind: ConfigMap, metadata: { name: h } }",
  ];
  const cwd = scratch({ "m.yaml": MANIFESTS + others.join(""), "widget.yaml": crd("Widget") });
  const options = { schema: [`${url}/${TEMPLATE}`, "widget.yaml"], skip: ["Skipped"] };
  const expected = [...REASONS, [], ["UnknownKind"], []];
  expect(await reasons(cwd, options)).toEqual(expected);
  expect(await reasons(cwd, { ...options, offline: true })).toEqual(expected);
  expect(requests.map((request) => request.url).sort()).toEqual([`/${PATH}`, "/example.com/stranger_v1.json"]);
});

test.each([
  [(_request, response) => response.writeHead(403).end(), /403/],
  ["<!doctype html>", /HTML page/],
  ['{ "message": "Slow down" }', /is not the schema of a kind/],
])("any failure but a 404 is an error", async (answer, cause) => {
  const { url } = await serve({ [`/${PATH}`]: answer });
  await expect(reasons(scratch({ "m.yaml": MANIFESTS }), { schema: [`${url}/${TEMPLATE}`] })).rejects.toThrow(cause);
});

test("to generate from a template, the kinds are named, and a config pins them", async () => {
  const { url } = await serve({ [`/${PATH}`]: SCHEMA });
  const [input, id] = [`${url}/${TEMPLATE}`, "example.com/v1/HTTPProbe"];
  await expect(load([input])).rejects.toThrow(/Name each kind in full/);
  await expect(load([`${url}/{{.Kind}}.json`])).rejects.toThrow(/\{\{\.Kind\}\} is not a variable/);
  expect((await load([input], { include: [id] })).definitions).toMatchObject([{ kind: "HTTPProbe" }]);

  const cwd = scratch({
    "crd-gen.yaml": `version: 1\noutputs: [{ out: out, sources: ["${input}"], include: [${id}] }]`,
  });
  await resolveOutputs({ cwd });
  expect(readFileSync(join(cwd, "crd-gen.lock"), "utf8")).toContain(`${url}/${PATH}: sha256:`);
});

test("a catalog that was written from CRDs does not differ from them in apiVersion or kind", async () => {
  const cwd = scratch({ "crd.yaml": crd("Widget", ["size"]) });
  crdGen(["crd.yaml", "--emit", "json-schema", "-o", "catalog"], { cwd });
  const { changes } = diff(await load(["crd.yaml"], { cwd }), await load(["catalog"], { cwd }));
  expect(changes).toEqual([]);
});
