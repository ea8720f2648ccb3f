// From a request's method and path to the code that serves it.
import { host } from "../client/host.js";
import type { StringMap } from "../metadata.js";
import { deleteCollection, deleteObject, deletionOf } from "./deletion.js";
import { discover } from "./discovery.js";
import { evict } from "./eviction.js";
import { type ClusterState, type EventSource, type Exchange, flagOf, type Reply } from "./exchange.js";
import { checkPatchOptions, patch } from "./patches.js";
import { existing, listObjects, watchObjects } from "./reads.js";
import {
  invalidOption,
  methodNotAllowed,
  noSuchPath,
  notFound,
  notModelled,
  qualified,
  StatusError,
  unsupportedMediaType,
} from "./refusals.js";
import { scalePathsOf, serveScale } from "./scale.js";
import { asNewObject, atItsPath, create, newObject, replace, sentObject, tracked } from "./writes.js";

const LARGEST_BODY = 3 * 1024 * 1024;

export type ClusterVerb = "get" | "list" | "watch" | "create" | "update" | "patch" | "delete" | "deletecollection";

export interface ClusterRequest {
  method: string;
  url: string;
  /** By their lowercase names. */
  headers: StringMap;
  body: string;
}

export interface ClusterResponse {
  code: number;
  headers: StringMap;
  body: unknown;
  /** A watch has these in place of a body. */
  events?: EventSource;
}

/** Sees each request for a kind before it is served, and may throw. */
export type Interceptor = (verb: ClusterVerb, exchange: Exchange) => void;

export function serve(state: ClusterState, request: ClusterRequest, intercept: Interceptor): ClusterResponse {
  const warnings: string[] = [];
  const headers: StringMap = { "content-type": "application/json" };
  try {
    const reply = route(state, request, warnings, intercept);
    return typeof reply === "function" ? { code: 200, headers, body: undefined, events: reply } : { ...reply, headers };
  } catch (error) {
    if (!(error instanceof StatusError)) throw error;
    const { retryAfterSeconds } = (error.status["details"] ?? {}) as { retryAfterSeconds?: number };
    if (retryAfterSeconds !== undefined) headers["retry-after"] = String(retryAfterSeconds);
    return { code: error.code, headers, body: error.status };
  } finally {
    const quoted = warnings.map((text) => `299 - "${asBytes(text).replace(/["\\]/g, "\\$&")}"`);
    if (quoted.length > 0) headers["warning"] = quoted.join(", ");
  }
}

/** A header holds a character for each byte, and no control characters. */
function asBytes(text: string): string {
  const bytes = Array.from(new host.TextEncoder().encode(text), (byte) =>
    String.fromCharCode(byte < 32 || byte === 127 ? 32 : byte),
  );
  return bytes.join("");
}

function route(
  state: ClusterState,
  request: ClusterRequest,
  warnings: string[],
  intercept: Interceptor,
): Reply | EventSource {
  const { method, headers, body } = request;
  const { pathname, searchParams: query } = new host.URL(request.url, "http://localhost");
  const path = decodeURIComponent(pathname.replace(/%(?![\da-f]{2})/gi, "%25")).replace(/\/$/, "");
  const accepted = (headers["accept"] || "*/*").split(",");
  if (!accepted.some((type) => /^\s*(application\/(json|\*)|\*\/\*)/.test(type) && !/;\s*as=/.test(type))) {
    throw notModelled(`answers as ${accepted.join()}`, "Accept application/json.");
  }
  const [, group = "", version = "", rest] = /^\/(?:api|apis\/([^/]+))\/([^/]+)\/(.+)$/.exec(path) ?? [];
  if (rest === undefined) {
    const found = method === "GET" && discover(Array.from(state.kinds.values()), path);
    if (!found) throw notModelled(`${method} ${path}`, path.startsWith("/api") ? "Add its kinds to `kinds`." : "");
    return { code: 200, body: found };
  }

  const steps = rest.split("/");
  const isWithin = steps[0] === "namespaces" && steps.length > 2 && !/^(status|finalize)$/.test(steps[2] ?? "");
  const namespace = (isWithin && steps[1]) || "";
  const [plural = "", name = "", subresource = ""] = steps.slice(isWithin ? 2 : 0);
  const kind = state.kinds.get(qualified({ group, kind: plural }));
  if (!kind || kind.table.version !== version) {
    throw notModelled(`${qualified({ group, kind: plural })} in version ${version}`, "Add the kind to `kinds`.");
  }
  if (kind.isNamespaced ? name && !namespace : namespace) throw noSuchPath();
  if (kind.table.deprecated) warnings.push(kind.table.deprecated);
  const contentType = (headers["content-type"] ?? "").replace(/;.*/, "").trim();
  const manager = query.get("fieldManager") || (headers["user-agent"] ?? "").replace(/\/.*/, "") || "unknown";
  const isDryRun = query.getAll("dryRun").length > 0;
  const exchange = {
    ...state,
    kind,
    namespace,
    name,
    subresource,
    query,
    contentType,
    body,
    manager,
    isDryRun,
    warnings,
  };
  const verb = verbOf(method, exchange);
  intercept(verb, exchange);
  if (body.length > LARGEST_BODY) {
    throw new StatusError(413, "RequestEntityTooLarge", `Request entity too large: limit is ${String(LARGEST_BODY)}`);
  }
  if (verb === "create" || verb === "update" || verb === "patch") checkWriteOptions(verb, exchange);
  return subresource ? serveSubresource(verb, exchange) : serveObjects(verb, exchange);
}

function verbOf(method: string, exchange: Exchange): ClusterVerb {
  const { name, namespace, subresource, kind } = exchange;
  if (method === "GET") return name ? "get" : flagOf(exchange, "watch") ? "watch" : "list";
  if (kind.isNamespaced && !namespace) throw methodNotAllowed();
  if (method === "DELETE") return name ? "delete" : "deletecollection";
  if (method === "POST" && (!name || subresource)) return "create";
  if (name && (method === "PUT" || method === "PATCH")) return method === "PUT" ? "update" : "patch";
  throw methodNotAllowed();
}

function checkWriteOptions(verb: "create" | "update" | "patch", exchange: Exchange): void {
  const { query, contentType } = exchange;
  const options = { create: "CreateOptions", update: "UpdateOptions", patch: "PatchOptions" }[verb];
  if (/protobuf|cbor/.test(contentType)) throw notModelled(`a body of type ${contentType}`, "Send JSON.");
  if (verb === "patch") checkPatchOptions(exchange);
  else if (!/^(application\/(json|yaml))?$/.test(contentType))
    throw unsupportedMediaType(["application/json", "application/yaml"]);
  if (query.getAll("dryRun").some((value) => value !== "All")) {
    const message = `Unsupported value: ${JSON.stringify(query.getAll("dryRun"))}: supported values: "All"`;
    throw invalidOption(options, "dryRun", "NotSupported", message);
  }
  const validation = query.get("fieldValidation") ?? "";
  if (!/^(Ignore|Strict|Warn)?$/.test(validation)) {
    const message = `Unsupported value: "${validation}": supported values: "", "Ignore", "Strict", "Warn"`;
    throw invalidOption(options, "fieldValidation", "NotSupported", message);
  }
  if ((query.get("fieldManager") ?? "").length > 128) {
    throw invalidOption(options, "fieldManager", "TooLong", "Too long: may not be more than 128 bytes");
  }
}

function serveObjects(verb: ClusterVerb, exchange: Exchange): Reply | EventSource {
  if (!exchange.kind.verbs.includes(verb)) throw methodNotAllowed();
  switch (verb) {
    case "get":
      return { code: 200, body: existing(exchange) };
    case "list":
      return { code: 200, body: listObjects(exchange) };
    case "watch":
      return watchObjects(exchange);
    case "create": {
      const object = asNewObject(atItsPath(exchange, sentObject(exchange)));
      return create(exchange, newObject(exchange, tracked(exchange, undefined, object)));
    }
    case "update":
      return replace(exchange);
    case "patch":
      return patch(exchange);
    case "delete":
      return deleteObject(exchange, deletionOf(exchange));
    case "deletecollection":
      return deleteCollection(exchange);
  }
}

function serveSubresource(verb: ClusterVerb, exchange: Exchange): Reply | EventSource {
  const { kind, name, subresource } = exchange;
  const { table } = kind;
  if (subresource === "eviction" && kind.is("Pod") && verb === "create") return evict(exchange);
  if (subresource === "status" ? table.statusSubresource : subresource === "scale" && scalePathsOf(kind)) {
    if (verb === "create" || verb === "delete") throw methodNotAllowed();
    return subresource === "scale" ? serveScale(exchange, verb) : serveObjects(verb, exchange);
  }
  if (!table.builtin) throw notFound(kind.resource, name);
  const isServed = table.serving?.subresources?.includes(subresource) ?? !/^(status|scale)$/.test(subresource);
  throw isServed ? notModelled(`the subresource ${table.plural}/${subresource}`) : noSuchPath();
}
