// Adds what real API servers publish of their built-in kinds to schemas/kubernetes, or refreshes it.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { program } from "commander";
import { deprecationIn } from "../dist/generator/dialects/deprecation.js";
import { groupPath } from "./record/kinds.js";
import { startApiServer } from "./support/apiserver.js";

const FOLDER = new URL("../schemas/kubernetes/", import.meta.url);
const EVERY_API = ["--runtime-config=api/all=true", "--feature-gates=AllAlpha=true,AllBeta=true"];

/** The keywords that state facts. Descriptions are upstream's prose, and stay there. */
const FACTS = `type format enum default required x-kubernetes-list-type x-kubernetes-list-map-keys
  x-kubernetes-patch-strategy x-kubernetes-patch-merge-key x-kubernetes-preserve-unknown-fields`.split(/\s+/);

program
  .name("npm run add-release --")
  .description("Needs CRD_GEN_K8S_BIN, a folder that holds etcd.")
  .argument("<kube-apiserver...>", "the server of each release")
  .option("--folder <folder>", "where the data is", (folder) => new URL(`${folder}/`, `file://${process.cwd()}/`))
  .action(async (programs, { folder = FOLDER }) => {
    const read = (name) => existsSync(new URL(name, folder)) && readFileSync(new URL(name, folder), "utf8").trim();
    const data = JSON.parse(read("releases.json")) || { version: 1, releases: [], kinds: [] };
    const lifecycle = JSON.parse(read("lifecycle.json")) || { version: 1, kinds: [] };
    data.types = read("types.jsonl")
      ? read("types.jsonl")
          .split("\n")
          .map((line) => JSON.parse(line))
      : [];
    for (const program of programs) {
      await withServer({ program }, (server) => addSchemas(data, server));
      await withServer({ program, flags: EVERY_API }, (server) => addLifecycle(lifecycle, data, server));
    }
    const { types, ...rest } = data;
    writeFileSync(new URL("types.jsonl", folder), types.map((row) => `${JSON.stringify(row)}\n`).join(""));
    writeFileSync(new URL("releases.json", folder), printRows(rest));
    writeFileSync(new URL("lifecycle.json", folder), printRows(lifecycle));
    console.log(`Releases: ${data.releases.join(", ")}`);
  });

await program.parseAsync().catch((error) => program.error(`error: ${error.message}`, { exitCode: 2 }));

async function withServer(options, use) {
  const server = await startApiServer(options);
  await use(server).finally(server.stop);
}

async function resourcesOf(server) {
  const { groups } = (await server.request("GET", "/apis")).body;
  const found = [];
  for (const apiVersion of ["v1", ...groups.flatMap(({ versions }) => versions.map((one) => one.groupVersion))]) {
    const { resources } = (await server.request("GET", `/${groupPath(apiVersion)}`)).body;
    for (const { kind, name: plural, namespaced, verbs } of resources.filter(({ name }) => !name.includes("/"))) {
      const below = resources.filter(({ name }) => name.startsWith(`${plural}/`));
      const subresources = below.map(({ name }) => name.slice(plural.length + 1));
      found.push({ apiVersion, kind, plural, namespaced, verbs, subresources });
    }
  }
  return found;
}

async function addSchemas(data, server) {
  const resources = await resourcesOf(server);
  const schemas = {};
  for (const apiVersion of new Set(resources.map((resource) => resource.apiVersion))) {
    const { body } = await server.request("GET", `/openapi/v3/${groupPath(apiVersion)}`);
    Object.assign(schemas, body.components.schemas);
  }
  const kinds = resources.map((resource) => {
    const isOwn = ({ group, version, kind }) =>
      kind === resource.kind && [group, version].filter(Boolean).join("/") === resource.apiVersion;
    return {
      id: Object.keys(schemas).find((id) => schemas[id]["x-kubernetes-group-version-kind"]?.some(isOwn)),
      ...resource,
    };
  });
  const used = new Set(kinds.map(({ id }) => id));
  const types = [];
  for (const id of used) types.push({ id, schema: factsOf(schemas[id], used) });

  data.releases = sortedReleases([...data.releases, server.release]);
  data.kinds = merged(data.kinds, kinds, server.release);
  data.types = merged(data.types, types, server.release);
}

/** A `$ref` becomes the bare id of its target, which joins `used`. */
function factsOf(schema, used, name = "") {
  const facts = Object.fromEntries(FACTS.flatMap((key) => (key in schema ? [[key, schema[key]]] : [])));
  // Go's zero values are published as defaults, and nothing applies them.
  if (!facts.default || JSON.stringify(facts.default) === "{}") delete facts.default;
  if (name && deprecationIn(schema.description, name)) facts.deprecated = true;
  const target = (schema.$ref ?? schema.allOf?.[0].$ref)?.split("/").at(-1);
  if (target) used.add((facts.$ref = target));
  for (const key of ["items", "additionalProperties"]) if (schema[key]) facts[key] = factsOf(schema[key], used);
  for (const [key, field] of Object.entries(schema.properties ?? {})) {
    (facts.properties ??= {})[key] = factsOf(field, used, key);
  }
  return facts;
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

/** With every API switched on, a server shows which versions are optional, and warns of those that are on their way out. */
async function addLifecycle(lifecycle, data, server) {
  const { release } = server;
  const resources = await resourcesOf(server);
  const sameAs = (resource) => (row) => row.apiVersion === resource.apiVersion && row.kind === resource.kind;
  for (const resource of resources) {
    const { apiVersion, kind, plural } = resource;
    const { headers } = await server.request("GET", `/${groupPath(apiVersion)}/${plural}?limit=1`);
    const fact = (pattern) => pattern.exec(headers.warning ?? "")?.[1];
    const isOptional = !data.kinds.some((row) => sameAs(resource)(row) && row.releases.includes(release));
    if (!isOptional && !headers.warning) continue;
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
