// The facts of a release, from the OpenAPI that Kubernetes keeps in its repository. No server is needed.
import { fingerprint, isObject } from "../../../runtime/objects.js";
import { cached } from "../../base/lists.js";
import { apiVersionOf } from "../../model/query.js";
import type { Verb } from "../../model/types.js";
import { factsIn, type ShippedKindFacts, type ReleaseFacts, type TypeFacts } from "./data.js";

/** The keywords that state facts. Descriptions are upstream's prose, and stay there. */
const FACTS = `type format enum default required x-kubernetes-list-type x-kubernetes-list-map-keys x-kubernetes-map-type
  x-kubernetes-patch-strategy x-kubernetes-patch-merge-key x-kubernetes-preserve-unknown-fields`.split(/\s+/);

const IDENTITY = "x-kubernetes-group-version-kind";
const VERBS: Record<string, Verb> = { post: "create", put: "update" };
const ROUTE =
  /^\/apis?\/((?<=api\/)[^/]+|(?<=apis\/)[^/]+\/[^/]+)(\/namespaces\/\{namespace\})?\/(?!watch\/)([^/{]+)(?:\/\{name\}(?:\/([^/]+))?)?$/;

export interface UpstreamIdentity {
  group: string;
  version: string;
  kind: string;
}

export interface PublishedSchema {
  $ref?: string;
  allOf?: PublishedSchema[];
  description?: string;
  items?: PublishedSchema;
  additionalProperties?: PublishedSchema;
  properties?: Record<string, PublishedSchema>;
  [IDENTITY]?: UpstreamIdentity[];
  [keyword: string]: unknown;
}

export interface Swagger {
  paths: Record<string, Record<string, { [IDENTITY]?: UpstreamIdentity; "x-kubernetes-action"?: string }>>;
  definitions: Record<string, PublishedSchema>;
}

export type UpstreamResource = Omit<ShippedKindFacts, "id">;

/** Whether a field's description says that it is deprecated. */
export type DeprecationTest = (description: string | undefined, field: string) => boolean;

/**
 * `swagger.json` lists the versions that are off by default too, and lacks defaults and mostly enums. So only stable
 * versions and those that `previous` served count as served, and a field keeps what `previous` knew of it.
 */
export function deriveRelease(swagger: Swagger, previous: string, isDeprecated?: DeprecationTest): ReleaseFacts {
  const before = factsIn(previous);
  const isServed = ({ apiVersion, kind }: UpstreamResource): boolean =>
    /(^|\/)v\d+$/.test(apiVersion) || before.kinds.some((row) => row.apiVersion === apiVersion && row.kind === kind);
  const resources = resourcesIn(swagger);
  const { kinds, types } = factsOfKinds(resources.filter(isServed), swagger.definitions, isDeprecated);
  for (const [id, facts] of types) {
    const known = before.typeOf(id);
    // OpenAPI 2 cannot say that a quantity is a string or a number.
    types.set(id, known && !known.properties && !facts.properties ? known : withInherited(facts, known, !isDeprecated));
  }
  const optional = resources.filter((resource) => !isServed(resource));
  return { kinds, optional, typeOf: (id) => structuredClone(types.get(id)) };
}

function withInherited(facts: TypeFacts, known: TypeFacts | undefined, keepsDeprecations: boolean): TypeFacts {
  if (!known || known.type !== facts.type) return facts;
  const { enum: values, default: fallback, deprecated } = known;
  const { $ref, items, additionalProperties, properties } = facts;
  const inner = (own: TypeFacts, other: TypeFacts | undefined): TypeFacts =>
    withInherited(own, other, keepsDeprecations);
  return {
    ...keywordsOf({ enum: values, default: fallback, ...facts }),
    ...((facts.deprecated ?? (keepsDeprecations && deprecated)) && { deprecated: true }),
    ...($ref && { $ref }),
    ...(items && { items: inner(items, known.items) }),
    ...(additionalProperties && { additionalProperties: inner(additionalProperties, known.additionalProperties) }),
    ...(properties && {
      properties: Object.fromEntries(
        Object.entries(properties).map(([key, field]) => [key, inner(field, known.properties?.[key])]),
      ),
    }),
  };
}

function keywordsOf(schema: Record<string, unknown>): TypeFacts {
  return Object.fromEntries(FACTS.flatMap((key) => (schema[key] === undefined ? [] : [[key, schema[key]]])));
}

/** What discovery would say, read from the document's paths. */
function resourcesIn({ paths }: Swagger): UpstreamResource[] {
  const resources = new Map<string, UpstreamResource>();
  for (const [path, methods] of Object.entries(paths)) {
    const [, apiVersion = "", inNamespace, plural, subresource] = ROUTE.exec(path) ?? [];
    if (!plural) continue;
    const blank = (): UpstreamResource => ({
      apiVersion,
      kind: "",
      plural,
      namespaced: false,
      verbs: [],
      subresources: [],
    });
    const resource = cached(resources, `${apiVersion} ${plural}`, blank);
    if (inNamespace) resource.namespaced = true;
    if (subresource) {
      resource.subresources = [...resource.subresources, subresource].sort();
      continue;
    }
    const isWatched = Object.hasOwn(paths, path.replace(apiVersion, `${apiVersion}/watch`));
    for (const { [IDENTITY]: identity, "x-kubernetes-action": action } of Object.values(methods)) {
      if (!identity || !action) continue;
      resource.kind = identity.kind;
      const verbs = [VERBS[action] ?? (action as Verb), ...(isWatched ? ["watch" as const] : [])];
      resource.verbs = [...new Set([...resource.verbs, ...verbs])].sort();
    }
  }
  return [...resources.values()].filter(({ kind }) => kind);
}

/** The rows of some kinds, and the facts of every type that they use. */
export function factsOfKinds(
  resources: UpstreamResource[],
  schemas: Record<string, PublishedSchema>,
  isDeprecated?: DeprecationTest,
): { kinds: ShippedKindFacts[]; types: Map<string, TypeFacts> } {
  const ids = new Map(
    Object.entries(schemas).flatMap(([id, schema]) =>
      (schema[IDENTITY] ?? []).map((identity) => [`${apiVersionOf(identity)} ${identity.kind}`, id] as const),
    ),
  );
  const kinds = resources.flatMap((resource) => {
    const id = ids.get(`${resource.apiVersion} ${resource.kind}`);
    return id ? [{ id, ...resource }] : [];
  });
  const used = new Set(kinds.map(({ id }) => id));

  /** A `$ref` becomes the bare id of its target, which joins `used`. */
  function factsOf(schema: PublishedSchema, name?: string): TypeFacts {
    const facts = keywordsOf(schema);
    // Go's zero values are published as defaults, and nothing applies them.
    if (!facts.default || fingerprint(facts.default) === "{}") delete facts.default;
    if (name && isDeprecated?.(schema.description, name)) facts.deprecated = true;
    const target = (schema.$ref ?? schema.allOf?.[0]?.$ref)?.split("/").at(-1);
    if (target) used.add((facts.$ref = target));
    if (schema.items) facts.items = factsOf(schema.items);
    if (isObject(schema.additionalProperties)) facts.additionalProperties = factsOf(schema.additionalProperties);
    const fields = Object.entries(schema.properties ?? {});
    if (fields.length > 0)
      facts.properties = Object.fromEntries(fields.map(([key, field]) => [key, factsOf(field, key)]));
    return facts;
  }

  const types = new Map<string, TypeFacts>();
  for (const id of used) types.set(id, factsOf(schemas[id] ?? {}));
  return { kinds, types };
}
