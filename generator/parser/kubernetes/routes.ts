import type { OpenAPIV3 } from "openapi-types";
import type { Verb } from "../../model/types.js";
import type { Cursor } from "../cursor.js";

/** What a document's paths say of one kind. */
export interface Route {
  /** Absent for a kind that is only sent to a subresource, such as Eviction. */
  plural?: string;
  namespaced: boolean;
  verbs: Set<Verb>;
  subresources: Set<string>;
}

/** The verb that a method stands for on a collection, and on one object. */
const METHODS: [method: `${OpenAPIV3.HttpMethods}`, onCollection: Verb, onObject: Verb][] = [
  ["get", "list", "get"],
  ["put", "update", "update"],
  ["post", "create", "create"],
  ["patch", "patch", "patch"],
  ["delete", "deletecollection", "delete"],
];

/** `/apis/<group>/<version>[/namespaces/{namespace}]/<plural>[/{name}[/<subresource>]]`, or `/api/v1/...`. */
const RESOURCE_PATH =
  /^(\/(?:api|apis\/[^/]+)\/[^/]+)(\/namespaces\/\{\w+\}(?=\/(?!status$|finalize$)))?\/([^/{]+)(\/\{\w+\}(?:\/([^/]+))?)?\/?$/;

export function routeKey(identity: Cursor): string {
  return ["group", "version", "kind"].map((key) => identity.at(key).optionalText() ?? "").join("/");
}

/** The routes of a Kubernetes document, by `routeKey`. */
export function readRoutes(document: Cursor): Map<string, Route> {
  const routes = new Map<string, Route>();
  // A subresource's operations name the kind that they carry, such as Scale, so its owner is known by its path alone.
  const subresources = new Map<string, Set<string>>();
  for (const [path, item] of document.at("paths").entries()) {
    const [, prefix, namespace, plural, object, subresource] = RESOURCE_PATH.exec(path) ?? [];
    if (!plural) continue;
    const below = subresources.get(`${prefix}/${plural}`) ?? new Set();
    subresources.set(`${prefix}/${plural}`, subresource ? below.add(subresource) : below);
    for (const [method, onCollection, onObject] of METHODS) {
      const identity = item.at(method).at("x-kubernetes-group-version-kind");
      if (!identity.exists) continue;
      const route = routes.get(routeKey(identity)) ?? { namespaced: false, verbs: new Set(), subresources: new Set() };
      routes.set(routeKey(identity), route);
      if (namespace) route.namespaced = true;
      if (subresource === "status") route.subresources = below;
      if (subresource) continue;
      Object.assign(route, { plural, subresources: below });
      route.verbs.add(object ? onObject : onCollection);
      if (method === "get" && !object && canWatch(item)) route.verbs.add("watch");
    }
  }
  return routes;
}

/** OpenAPI 2 shares parameters, under names such as `#/parameters/watch-XNNPZGbK`. */
function canWatch(collection: Cursor): boolean {
  return [collection, collection.at("get")]
    .flatMap((owner) => owner.at("parameters").items())
    .some((parameter) => /(^|\/)watch(-|$)/.test(String(parameter.at("name").value ?? parameter.at("$ref").value)));
}
