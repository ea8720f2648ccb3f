import type { Definition, Origin, Resource, SourceInfo, Type } from "../../model/types.js";
import type { Cursor } from "../cursor.js";
import { guessedResource, readGroup, readKindName, readResourceRoot, readVersion } from "./resource.js";
import { readType } from "./schema.js";
import { Composition } from "./composition.js";
import { readRoutes, type Route, routeKey } from "./routes.js";

const IDENTITIES = "x-kubernetes-group-version-kind";
const BUILTIN_PACKAGE = /^io\.k8s\.(api|apimachinery|apiextensions-apiserver|kube-aggregator)\./;

export function declaresKinds(schemas: Cursor): boolean {
  return schemas.entries().some(([, schema]) => schema.at(IDENTITIES).exists);
}

/** The kinds of an OpenAPI document as a Kubernetes API server publishes it. */
export function readKubernetesDocument(document: Cursor, schemas: Cursor, origin: Origin): Definition[] {
  const composition = new Composition(document);
  const refer = (id: string, cursor: Cursor): Type =>
    wellKnownType(id) ??
    (isScalar(cursor) ? undescribed(readType(cursor, builtin)) : composition.refer(id, cursor, builtin));
  const builtin = composition.context("builtin", refer);
  const custom = composition.context("pruning", refer);
  const routes = readRoutes(document);
  const kubernetesVersion = kubernetesVersionOf(origin.source, origin.release);

  const definitions = schemas.entries().flatMap(([id, schema]) =>
    identitiesOf(schema)
      .filter((identity) => isResource(identity, schema, routes))
      .map((identity): Definition => {
        const kind = readKindName(identity.at("kind"));
        const isBuiltin = BUILTIN_PACKAGE.test(id) || usesNamedTypes(schema);
        // A CRD that keeps unknown fields is published in OpenAPI 2 as a bare object.
        const hasFields = schema.at("properties").exists || schema.at("allOf").exists;
        return {
          group: identity.at("group").value ? readGroup(identity.at("group")) : "",
          version: readVersion(identity.at("version")),
          kind,
          flavor: isBuiltin ? "builtin" : "custom",
          ...(kubernetesVersion && (!isBuiltin || BUILTIN_PACKAGE.test(id)) && { kubernetesVersion }),
          resource: resourceOf(kind, routes.get(routeKey(identity))),
          root: readResourceRoot(hasFields ? schema : schema.holding(null), isBuiltin ? builtin : custom),
          named: composition.linker.named,
          origin,
        };
      }),
  );
  composition.finish();

  for (const { group, kind, resource } of definitions) {
    const versions = definitions.filter((other) => other.group === group && other.kind === kind);
    resource?.servedVersions.push(...versions.map(({ version }) => version));
  }
  return definitions;
}

/** Many servers call their documents "unversioned", and then a cluster or the project's own repository still tells. */
export function kubernetesVersionOf(source: SourceInfo, release?: string): string | undefined {
  const isKubernetes = source.name === "cluster" || source.name.endsWith("/kubernetes/kubernetes");
  return /^v?(1\.\d+)\b/.exec(release ?? (isKubernetes ? (source.version ?? "") : ""))?.[1];
}

function identitiesOf(schema: Cursor): Cursor[] {
  const identities = schema.at(IDENTITIES);
  return Array.isArray(identities.value) || !identities.exists ? identities.items() : [identities];
}

/**
 * A kind with no path of its own may still be a resource, in a document that was trimmed. But lists, options and watch
 * events carry a kind too, and so does a kind of another group that one of these embeds.
 */
function isResource(identity: Cursor, schema: Cursor, routes: Map<string, Route>): boolean {
  if (routes.has(routeKey(identity))) return true;
  const fields = schema.at("properties");
  const isList = identity.at("kind").text().endsWith("List") && fields.at("items").exists;
  const groupVersion = routeKey(identity).replace(/[^/]*$/, "");
  const fitsIn = fields.at("spec").exists && [...routes.keys()].some((key) => key.startsWith(groupVersion));
  const isMachinery = identitiesOf(schema).length > 1 || (routes.size > 0 && !fitsIn);
  return !isList && !isMachinery && !referenceOf(fields.at("metadata"))?.endsWith(".ListMeta");
}

/** A CRD's schema is published whole; only Go types are split into `$ref`s. */
function usesNamedTypes(schema: Cursor): boolean {
  const fields = schema.at("properties").entries();
  return fields.some(([name, field]) => name !== "metadata" && referenceOf(field) !== undefined);
}

function referenceOf(schema: Cursor): string | undefined {
  return (schema.at("allOf").items()[0] ?? schema).at("$ref").optionalText();
}

function resourceOf(kind: string, route: Route | undefined): Resource {
  return {
    ...guessedResource(kind),
    ...(route?.plural && { plural: route.plural }),
    ...(route && !route.namespaced && { scope: "Cluster" }),
    ...(route && { verbs: [...route.verbs].sort(), subresources: [...route.subresources].sort() }),
    ...(route?.subresources.has("status") && { statusSubresource: true }),
  };
}

function wellKnownType(id: string): Type | undefined {
  if (/(^|\.v1\.)ObjectMeta(_v2)?$/.test(id)) return { type: "object", fields: [], metadata: "object" };
  if (/(^|\.v1\.)ListMeta(_v2)?$/.test(id)) return { type: "object", fields: [], metadata: "list" };
  if (id.endsWith("resource.Quantity")) return { type: "quantity" };
  return id.endsWith("intstr.IntOrString") ? { type: "intOrString" } : undefined;
}

function isScalar(schema: Cursor): boolean {
  return ["string", "integer", "number", "boolean"].includes(schema.at("type").value as string);
}

/** The text on a type such as Time is about its Go wrapper, not about the field. */
function undescribed(type: Type): Type {
  delete type.description;
  return type;
}
