// What `diff` says of lost data, against a real API server. CRD_GEN_SEED picks other schemas, and CRD_GEN_SCALE more.
import { isDeepStrictEqual } from "node:util";
import { afterAll, beforeAll, expect, test } from "@jest/globals";
import { compare, crd, object, PRESERVE } from "../generator/diff/support.js";
import { startApiServer } from "../support/apiserver.js";
import { Random } from "./schemas/random.js";

const random = new Random(Number(process.env.CRD_GEN_SEED ?? 1));

function randomSchema(depth) {
  const fields = () =>
    Object.fromEntries(["a", "b"].filter(() => random.chance(0.8)).map((name) => [name, randomSchema(depth - 1)]));
  const leaves = [() => ({ type: "string" }), () => PRESERVE];
  const holders = [
    () => object(fields()),
    () => object(fields()),
    () => object(fields(), PRESERVE),
    () => ({ type: "array", items: randomSchema(depth - 1) }),
    () => ({ type: "object", additionalProperties: randomSchema(depth - 1) }),
  ];
  return random.pick(depth > 0 ? holders : leaves)();
}

/** A copy in which a few nodes are others. */
function edited(schema, depth) {
  if (random.chance(0.25)) return randomSchema(random.pick([0, depth]));
  const copy = { ...schema };
  for (const key of ["items", "additionalProperties"]) if (copy[key]) copy[key] = edited(copy[key], depth - 1);
  if (copy.properties)
    copy.properties = Object.fromEntries(Object.entries(copy.properties).map(([k, v]) => [k, edited(v, depth - 1)]));
  return copy;
}

const anyValue = (depth) => depth && Object.fromEntries(["a", "b", "other"].map((key) => [key, anyValue(depth - 1)]));

/** A value that uses all that a schema lets it hold. */
function fullValue(schema) {
  if (schema.type === "string") return "text";
  if (schema.type === "array") return [fullValue(schema.items)];
  const free = schema.additionalProperties ? fullValue(schema.additionalProperties) : anyValue(3);
  const isOpen = schema.additionalProperties ?? schema["x-kubernetes-preserve-unknown-fields"];
  const declared = Object.entries(schema.properties ?? {}).map(([name, inner]) => [name, fullValue(inner)]);
  return { ...(isOpen && { a: free, b: free, other: free }), ...Object.fromEntries(declared) };
}

const versionOf = (name, spec) => ({ name, schema: { openAPIV3Schema: object({ spec }) } });
const cases = Array.from({ length: 40 * Number(process.env.CRD_GEN_SCALE ?? 1) }, (_, index) => {
  const spec = randomSchema(2);
  const [v1, v2] = [versionOf("v1", spec), versionOf("v2", edited(spec, 2))];
  const on = index % 2 ? "update" : "write";
  const withVersions = (...versions) => crd(object({}), { kind: `Kiln${index}`, versions });
  return { on, spec, before: withVersions(v1), after: on === "write" ? withVersions(v2, v1) : withVersions(v1, v2) };
});
const withDefault = (glaze) => crd(object({ spec: object({ glaze: { type: "string", default: glaze } }) }));

let server;
beforeAll(async () => {
  server = await startApiServer();
  await server.installCrds([...cases.map(({ after }) => after), withDefault("ash")]);
}, 180_000);
afterAll(() => server?.stop());

const pathOf = ({ spec }, version) => `/apis/example.com/${version}/namespaces/default/${spec.names.plural}`;
const create = (definition, name, spec) =>
  server.request("POST", pathOf(definition, "v1"), {
    apiVersion: "example.com/v1",
    kind: definition.spec.names.kind,
    metadata: { name },
    spec,
  });

test("a field is called dropped exactly when the server drops one", async () => {
  const outcomes = new Set();
  const wrong = [];
  for (const { on, spec, before, after } of cases) {
    const given = fullValue(spec);
    expect((await create(after, "a", given)).status).toBe(201);
    if (on === "update") {
      const { body } = await server.request("GET", `${pathOf(after, "v2")}/a`);
      body.metadata.labels = { seen: "yes" };
      if ((await server.request("PUT", `${pathOf(after, "v2")}/a`, body)).status !== 200) continue;
    }
    const isLost = !isDeepStrictEqual((await server.request("GET", `${pathOf(after, "v1")}/a`)).body.spec, given);
    const isSaid = compare(before, after).changes.some(({ detail }) => detail.type === "dropped" && detail.on === on);
    outcomes.add(`${on} ${isLost}`);
    if (isLost !== isSaid)
      wrong.push(JSON.stringify({ on, isLost, versions: after.spec.versions.map((v) => v.schema) }));
  }
  expect(wrong).toEqual([]);
  expect(outcomes.size).toBe(4);
}, 180_000);

test("a changed default changes what the same manifest stores", async () => {
  const path = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions/widgets.example.com";
  expect((await create(withDefault("ash"), "first", {})).body.spec).toEqual({ glaze: "ash" });
  const { body } = await server.request("GET", path);
  await server.request("PUT", path, { ...body, spec: withDefault("salt").spec });
  // The server takes a moment to serve the new schema.
  let glaze = "ash";
  for (let attempt = 0; glaze === "ash" && attempt < 500; attempt++)
    ({ glaze } = (await create(withDefault("salt"), `later-${attempt}`, {})).body.spec);
  expect(glaze).toBe("salt");
}, 60_000);
