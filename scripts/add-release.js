// Adds the built-in kinds of a release to schemas/kubernetes, or refreshes them, from its server or its OpenAPI.
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { program } from "commander";
import { deprecationIn } from "../dist/generator/dialects/descriptions/deprecation.js";
import { addLaterRelease } from "../dist/generator/sources/kubernetes/data.js";
import { deriveRelease, factsOfKinds } from "../dist/generator/sources/kubernetes/upstream.js";
import { groupPath } from "./record/kinds.js";
import { printGoTypes } from "./release/go-types.js";
import { readServer, resourcesOf } from "./release/server.js";
import { startApiServer } from "./support/apiserver.js";

const FOLDER = fileURLToPath(new URL("../schemas/kubernetes", import.meta.url));
const GO_TYPES = new URL("../runtime/defaults/go-types.ts", import.meta.url);
const EVERY_API = ["--runtime-config=api/all=true", "--feature-gates=AllAlpha=true,AllBeta=true"];

const isDeprecated = (description, field) => Boolean(deprecationIn(description, field));
const readJson = (path) => JSON.parse(readFileSync(path, "utf8"));

program
  .name("npm run add-release --")
  .description("A server needs CRD_GEN_K8S_BIN, a folder that holds etcd.")
  .argument(
    "<release...>",
    "oldest first: a kube-apiserver, or a folder named like kubernetes-1.36 with upstream's swagger.json and perhaps v3/",
  )
  .option("--folder <folder>", "where the data is", FOLDER)
  .option("--go-types <kube-apiserver>", "also write runtime/defaults/go-types.ts, from this server")
  .action(async (sources, { folder, goTypes }) => {
    const read = (name) => (existsSync(join(folder, name)) ? readFileSync(join(folder, name), "utf8").trim() : "");
    const data = JSON.parse(read("releases.json") || "null") ?? { version: 1, releases: [], kinds: [] };
    const lifecycle = JSON.parse(read("lifecycle.json") || "null") ?? { version: 1, kinds: [] };
    data.types = read("types.jsonl")
      .split("\n")
      .filter(Boolean)
      .map((line) => JSON.parse(line));
    for (const source of sources)
      await (statSync(source).isDirectory() ? addDocuments : addServer)(data, lifecycle, source);
    const { types, ...rest } = data;
    writeFileSync(join(folder, "types.jsonl"), types.map((row) => `${JSON.stringify(row)}\n`).join(""));
    writeFileSync(join(folder, "releases.json"), printRows(rest));
    writeFileSync(join(folder, "lifecycle.json"), printRows(lifecycle));
    if (goTypes) {
      const options = { program: goTypes, admission: ["MutatingAdmissionWebhook"] };
      writeFileSync(GO_TYPES, await withServer(options, (server) => printGoTypes(server, data)));
    }
    console.log(`Releases: ${data.releases.join(", ")}`);
  });

await program.parseAsync().catch((error) => program.error(`error: ${error.message}`, { exitCode: 2 }));

async function withServer(options, use) {
  const server = await startApiServer(options);
  return use(server).finally(server.stop);
}

async function addServer(data, lifecycle, program) {
  await withServer({ program }, async (server) => {
    const { resources, schemas } = await readServer(server);
    addFacts(data, server.release, factsOfKinds(resources, schemas, isDeprecated));
  });
  // With every API switched on, a server shows which versions are optional, and warns of those that are on their way out.
  await withServer({ program, flags: EVERY_API }, async (server) => {
    const resources = await resourcesOf(server);
    for (const resource of resources) {
      const { headers } = await server.request("GET", `/${groupPath(resource.apiVersion)}/${resource.plural}?limit=1`);
      resource.warning = headers.warning;
    }
    addLifecycle(lifecycle, data, server.release, resources);
  });
}

function addDocuments(data, lifecycle, folder) {
  const [release] = /1\.\d+/.exec(basename(resolve(folder))) ?? [];
  const previous = release && data.releases.findLast((other) => minorOf(other) < minorOf(release));
  if (!previous) throw new Error(`The name of ${folder} must hold a release, later than one that is already there`);
  const swagger = readJson(join(folder, "swagger.json"));
  // Only OpenAPI 3 has the defaults.
  for (const name of existsSync(join(folder, "v3")) ? readdirSync(join(folder, "v3")) : []) {
    for (const [id, { properties = {} }] of Object.entries(
      readJson(join(folder, "v3", name)).components?.schemas ?? {},
    )) {
      for (const [key, field] of Object.entries(swagger.definitions[id]?.properties ?? {}))
        field.default = properties[key]?.default;
    }
  }
  const isPrevious = ({ releases }) => releases.includes(previous);
  addLaterRelease(previous, {
    kinds: data.kinds.filter(isPrevious),
    typeOf: (id) => data.types.find((row) => row.id === id && isPrevious(row))?.schema,
  });
  const { kinds, optional, typeOf } = deriveRelease(swagger, previous, isDeprecated);
  const types = Object.keys(swagger.definitions).map((id) => [id, typeOf(id)]);
  addFacts(data, release, { kinds, types: types.filter(([, schema]) => schema) });
  addLifecycle(lifecycle, data, release, [...kinds, ...optional]);
}

function addFacts(data, release, { kinds, types }) {
  data.releases = sortedReleases([...data.releases, release]);
  data.kinds = merged(data.kinds, kinds, release);
  data.types = merged(
    data.types,
    Array.from(types, ([id, schema]) => ({ id, schema })),
    release,
  );
}

/** Rows that several releases have alike are stored once. */
function merged(rows, added, release) {
  const byContent = new Map(
    rows.map(({ releases, ...row }) => [JSON.stringify(row), releases.filter((other) => other !== release)]),
  );
  for (const key of added.map((row) => JSON.stringify(row)))
    byContent.set(key, [...(byContent.get(key) ?? []), release]);
  return [...byContent]
    .filter(([, releases]) => releases.length > 0)
    .map(([key, releases]) => ({ releases: sortedReleases(releases), ...JSON.parse(key) }))
    .sort((a, b) => `${a.id} ${a.releases}`.localeCompare(`${b.id} ${b.releases}`, "en"));
}

/** `resources` are all that the release can serve, each with the server's `warning`, if any. */
function addLifecycle(lifecycle, data, release, resources) {
  const sameAs = (resource) => (row) => row.apiVersion === resource.apiVersion && row.kind === resource.kind;
  for (const resource of resources) {
    const { apiVersion, kind, warning } = resource;
    const fact = (pattern) => pattern.exec(warning ?? "")?.[1];
    const isOptional = !data.kinds.some((row) => sameAs(resource)(row) && row.releases.includes(release));
    if (!isOptional && !warning) continue;
    if (!lifecycle.kinds.some(sameAs(resource))) lifecycle.kinds.push({ apiVersion, kind });
    const row = lifecycle.kinds.find(sameAs(resource));
    if (isOptional) row.optional = sortedReleases([...(row.optional ?? []), release]);
    row.deprecated = fact(/deprecated in v([\d.]+)/) ?? row.deprecated;
    row.removed = fact(/unavailable in v([\d.]+)/) ?? row.removed;
    row.successor = fact(/; use (\S+ \w+)/) ?? row.successor;
  }
  // An alpha version may go sooner than was announced, or unannounced.
  for (const row of lifecycle.kinds) {
    const isGone = row.optional?.every((other) => minorOf(other) < minorOf(release)) && !resources.some(sameAs(row));
    if (isGone && !(row.removed && minorOf(row.removed) <= minorOf(release))) row.removed = release;
  }
  lifecycle.kinds.sort((a, b) => `${a.apiVersion} ${a.kind}`.localeCompare(`${b.apiVersion} ${b.kind}`, "en"));
}

function minorOf(release) {
  return Number(release.split(".")[1]);
}

function sortedReleases(releases) {
  return [...new Set(releases)].sort((a, b) => minorOf(a) - minorOf(b));
}

/** JSON with a line for each row, so that a new release makes a readable diff. */
function printRows(data) {
  const print = (value) =>
    typeof value[0] === "object"
      ? `[\n${value.map((row) => JSON.stringify(row)).join(",\n")}\n]`
      : JSON.stringify(value);
  return `{${Object.entries(data).map(([key, value]) => `\n"${key}": ${print(value)}`)}\n}\n`;
}
