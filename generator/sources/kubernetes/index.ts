// The `kubernetes:` input: a release, as the OpenAPI document that its server would publish.
import type { Verb } from "../../model/types.js";
import type { OpenOptions, SourceFile } from "../types.js";
import { factsIn, isLoaded, isShipped, type ShippedKindFacts, releaseNamed, type TypeFacts } from "./data.js";
import type { UpstreamIdentity } from "./upstream.js";

const REFERENCE = "https://kubernetes.io/docs/reference/generated/kubernetes-api";
const IDENTITY = "x-kubernetes-group-version-kind";

/** Each verb's method, and whether it is sent to one object rather than to the collection. */
const OPERATIONS: Partial<Record<Verb, [method: string, isOnObject: boolean]>> = {
  create: ["post", false],
  list: ["get", false],
  deletecollection: ["delete", false],
  get: ["get", true],
  update: ["put", true],
  patch: ["patch", true],
  delete: ["delete", true],
};

/** A document with all the kinds of a release, or with only some of them. */
export function releaseFile(version: string | undefined, only?: ShippedKindFacts[]): SourceFile {
  const release = releaseNamed(version);
  const kinds = only ?? factsIn(release).kinds;
  const document = {
    openapi: "3.0.0",
    info: { title: "Kubernetes", version: release },
    paths: Object.assign({}, ...kinds.map(pathsOf)) as object,
    components: { schemas: schemasOf(kinds, release) },
  };
  const bytes = Buffer.from(JSON.stringify(document));
  const source = { name: "kubernetes", version: release, license: "Apache-2.0" };
  return { name: `kubernetes:${release}`, content: { bytes }, size: bytes.length, explicit: true, source };
}

function schemasOf(kinds: ShippedKindFacts[], release: string): Record<string, object> {
  const used = new Set(kinds.map(({ id }) => id));
  const link = (facts: TypeFacts | undefined): void => {
    if (!facts) return;
    if (facts.$ref) {
      used.add(facts.$ref);
      facts.$ref = `#/components/schemas/${facts.$ref}`;
    }
    link(facts.items ?? facts.additionalProperties);
    if (facts.properties) Object.values(facts.properties).forEach(link);
  };
  const { kinds: all, typeOf } = factsIn(release);
  const groups = new Map(all.map((row) => [row.id.split(".").at(-3), identityOf(row).group]));
  const schemas: Record<string, object> = {};
  for (const id of used) {
    const facts = typeOf(id);
    link(facts);
    // The reference anchors `io.k8s.api.batch.v1.Job` as `job-v1-batch`, with the full name of a longer group.
    const [folder, version, name] = id.split(".").slice(-3);
    const anchor = `${name}-${version}-${groups.get(folder) || folder}`.toLowerCase().replaceAll(".", "-");
    schemas[id] = { ...facts, description: `See ${REFERENCE}/v${release}/#${anchor}` };
  }
  for (const row of kinds) schemas[row.id] = { ...schemas[row.id], [IDENTITY]: [identityOf(row)] };
  return schemas;
}

function identityOf({ apiVersion, kind }: ShippedKindFacts): UpstreamIdentity {
  const [version = "", group = ""] = apiVersion.split("/").reverse();
  return { group, version, kind };
}

function pathsOf(row: ShippedKindFacts): Record<string, object> {
  const { apiVersion, plural, namespaced, verbs, subresources } = row;
  const prefix = `/${apiVersion.includes("/") ? "apis" : "api"}/${apiVersion}`;
  const collection = `${prefix}${namespaced ? "/namespaces/{namespace}" : ""}/${plural}`;
  const paths: Record<string, object> = {};
  for (const [method, isOnObject] of verbs.map((verb) => OPERATIONS[verb]).filter((entry) => entry !== undefined)) {
    const path = isOnObject ? `${collection}/{name}` : collection;
    const parameters = verbs.includes("watch") ? [{ name: "watch" }] : [];
    paths[path] = { ...paths[path], [method]: { [IDENTITY]: identityOf(row), parameters } };
  }
  for (const name of subresources) paths[`${collection}/{name}/${name}`] = {};
  return paths;
}

/** Downloads a release that is not shipped, unless it is in the cache, and makes its kinds known. */
export async function loadRelease(version: string | undefined, options: OpenOptions): Promise<void> {
  if (version === undefined) return;
  const release = releaseNamed(version);
  // A lock must see the download each time.
  if (isShipped(release) || (isLoaded(release) && !options.readRemote)) return;
  await (await import("./later.js")).readLaterRelease(release, options);
}
