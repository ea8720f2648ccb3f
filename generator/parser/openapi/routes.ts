import type { OpenAPIV3 } from "openapi-types";
import type { Cursor } from "../cursor.js";

/** What a document's paths say of one kind. */
export interface Route {
  /** Absent for a kind that is only sent to a subresource, such as Eviction. */
  plural?: string;
  namespaced: boolean;
  hasStatus: boolean;
}

const METHODS: `${OpenAPIV3.HttpMethods}`[] = ["get", "put", "post", "patch"];

/** `/apis/<group>/<version>[/namespaces/{namespace}]/<plural>[/{name}[/<subresource>]]`, or `/api/v1/...`. */
const RESOURCE_PATH =
  /^\/(?:api|apis\/[^/]+)\/[^/]+(\/namespaces\/\{\w+\}(?=\/(?!status$|finalize$)))?\/([^/{]+)(?:\/\{\w+\}(?:\/([^/]+))?)?\/?$/;

export function routeKey(identity: Cursor): string {
  return ["group", "version", "kind"].map((key) => identity.at(key).optionalText() ?? "").join("/");
}

/** The routes of a Kubernetes document, by `routeKey`. */
export function readRoutes(document: Cursor): Map<string, Route> {
  const routes = new Map<string, Route>();
  for (const [path, item] of document.at("paths").entries()) {
    const [, namespace, plural, subresource] = RESOURCE_PATH.exec(path) ?? [];
    if (!plural) continue;
    for (const method of METHODS) {
      const identity = item.at(method).at("x-kubernetes-group-version-kind");
      if (!identity.exists) continue;
      const route = routes.get(routeKey(identity)) ?? { namespaced: false, hasStatus: false };
      routes.set(routeKey(identity), route);
      if (namespace) route.namespaced = true;
      if (subresource === "status") route.hasStatus = true;
      if (!subresource) route.plural = plural;
    }
  }
  return routes;
}
