// The releases that come from upstream's OpenAPI rather than from a server.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { deprecationIn } from "../../generator/dialects/descriptions/deprecation.js";
import { factsIn } from "../../generator/sources/kubernetes/data.js";
import { deriveRelease } from "../../generator/sources/kubernetes/upstream.js";
import { fromYaml } from "../../runtime/yaml/index.js";
import { judgeEach } from "../support/agreement.js";
import { corpusSet } from "../support/corpus.js";
import { differences } from "../support/defaults.js";

const swaggerOf = (release) =>
  JSON.parse(readFileSync(join(corpusSet(`kubernetes-${release}`), "swagger.json"), "utf8"));
const byId = (kinds) => Object.fromEntries(kinds.map((row) => [row.id, { ...row, releases: undefined }]));

test("1.34 from its swagger.json is 1.34 from its server, but for the defaults that are new in it", () => {
  const swagger = swaggerOf("1.34");
  const derived = deriveRelease(swagger, "1.33", (text, field) => Boolean(deprecationIn(text, field)));
  const served = factsIn("1.34");
  expect(byId(derived.kinds)).toEqual(byId(served.kinds));
  const found = Object.keys(swagger.definitions).flatMap((id) =>
    differences(derived.typeOf(id), served.typeOf(id), [id.split(".").at(-1)]),
  );
  // The copy in upstream's repository has no enums either.
  expect(found.map(({ path }) => path).filter((path) => !/\.enum\b/.test(path))).toEqual([
    "DeviceToleration.properties.operator.default",
  ]);
});

test.each([
  ["1.35", "1.34"],
  ["1.36", "1.35"],
])("%s ships the kinds that its swagger.json serves by default", (release, previous) => {
  const { kinds, optional } = deriveRelease(swaggerOf(release), previous);
  expect(byId(kinds)).toEqual(byId(factsIn(release).kinds));
  expect(optional.length).toBeGreaterThan(10);
});

test.each(["1.35", "1.36"])("%s knows every field in upstream's round-trip samples of its kinds", async (release) => {
  const folder = join(corpusSet(`kubernetes-${release}`), "round-trip");
  const { kinds } = factsIn(release);
  const samples = readdirSync(folder)
    .filter((name) => name.endsWith(".yaml"))
    .flatMap((name) => fromYaml(readFileSync(join(folder, name), "utf8")))
    .filter((sample) => kinds.some(({ apiVersion, kind }) => sample.apiVersion === apiVersion && sample.kind === kind));
  const results = await judgeEach(
    samples.map((object) => ({ object })),
    { release },
  );
  const unknown = results.flatMap(({ kind, issues }) =>
    issues.flatMap(({ reason, field }) => (reason === "UnknownField" ? `${kind} ${field}` : [])),
  );
  process.stdout.write(`${release}: ${samples.length} samples of ${kinds.length} kinds\n`);
  expect(samples.length).toBeGreaterThan(55);
  expect(unknown).toEqual([]);
});
