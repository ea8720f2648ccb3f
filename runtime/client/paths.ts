import { definedKinds, type ApiResource } from "../defined-kinds.js";
import type { Typed } from "../kind-types.js";
import { ApiError } from "./api-error.js";
import type { Connection } from "./connection.js";
import type { Signal } from "./host.js";
import { exchange } from "./requests.js";

/** The path of a kind's objects in one namespace or, with none, in all. */
export function collectionPath({ apiVersion, plural, scope }: ApiResource, namespace: string | undefined): string {
  const within =
    scope === "Namespaced" && namespace !== undefined ? `/namespaces/${segment(namespace, "namespace")}` : "";
  return `${versionPath(apiVersion)}${within}/${segment(plural, "plural")}`;
}

export function objectPath(resource: ApiResource, name: string | undefined, namespace: string | undefined): string {
  return `${collectionPath(resource, required(resource, namespace))}/${segment(name, "name")}`;
}

/** The namespace of one object, which an object of a namespaced kind cannot do without. */
export function required({ kind, scope }: ApiResource, namespace: string | undefined): string | undefined {
  if (namespace || scope !== "Namespaced") return namespace;
  throw new TypeError(`This ${kind} needs a namespace, and neither it nor the client has one.`);
}

/** Finds where an object is served. The server is asked only about a kind that this output has not defined. */
export function resourceFinder(connection: Connection): (object: Typed, signal?: Signal) => Promise<ApiResource> {
  const discovered = new Map<string, ApiResource>();
  return async ({ apiVersion, kind }, signal) => {
    const key = `${apiVersion} ${kind}`;
    const known = definedKinds.get(key) ?? discovered.get(key);
    if (known) return known;
    type Listing = { resources: { name: string; kind: string; namespaced: boolean }[] };
    const { resources } = await exchange<Listing>(connection, versionPath(apiVersion), { signal });
    const found = resources.find((each) => each.kind === kind && !each.name.includes("/"));
    if (!found) throw new ApiError(404, { reason: "NotFound", message: `The server has no ${kind} in ${apiVersion}.` });
    const resource = { apiVersion, kind, plural: found.name, scope: found.namespaced ? "Namespaced" : "Cluster" };
    discovered.set(key, resource);
    return resource;
  };
}

function versionPath(apiVersion: string): string {
  const parts = apiVersion.split("/").map((part) => segment(part, "apiVersion"));
  if (parts.length > 2) throw new TypeError(`${JSON.stringify(apiVersion)} is not an apiVersion.`);
  return `/${parts.length > 1 ? "apis" : "api"}/${parts.join("/")}`;
}

/** An empty name would address the whole collection. However they are escaped, `..` steps up and `/` steps down. */
function segment(text: string | undefined, what: string): string {
  if (text && text !== "." && text !== ".." && !/[/%]/.test(text)) return encodeURIComponent(text);
  throw new TypeError(text === undefined ? `The ${what} is missing.` : `${JSON.stringify(text)} is not a ${what}.`);
}
