import type { ApiResource } from "../defined-kinds.js";
import { getOwn, without } from "../objects.js";
import { type Collection, type Item, list, watch } from "./collections.js";
import { type Connection, type FetchConfig, overFetch } from "./connection.js";
import { host } from "./host.js";
import type { Abortable, Address, Named } from "./kinds.js";
import { type KubeConfigLike, overKubeConfig } from "./kube-config.js";
import { patchCall, type PatchType } from "./patches.js";
import { collectionPath, objectPath, required, resourceFinder } from "./paths.js";
import { bodyOf, type ApiCall, exchange, linesOf, send } from "./requests.js";
import type { ApplyOptions, Client, ClientOptions, DeleteOptions, LogOptions, Scale, UpdateOptions } from "./types.js";

export { ApiError, ignoreNotFound } from "./api-error.js";
export type { FetchConfig } from "./connection.js";
export type { Address, AnyKind, ObjectOf, StoredOf, UntypedObject } from "./kinds.js";
export type { KubeConfigLike } from "./kube-config.js";
export type { ApiCall as RequestOptions } from "./requests.js";
export type {
  ApplyOptions,
  Client,
  ClientOptions,
  DeleteAllOptions,
  DeleteOptions,
  LogOptions,
  Scale,
  Selection,
  UpdateOptions,
  WatchEvent,
  WatchOptions,
  WriteOptions,
} from "./types.js";

type CallOptions = UpdateOptions & { force?: boolean | undefined; type?: PatchType | undefined };

const POD: ApiResource = { apiVersion: "v1", kind: "Pod", plural: "pods", scope: "Namespaced" };
const FIELD_VALIDATION = { error: "Strict", warn: "Warn", ignore: "Ignore" };
/** How many warnings are remembered, so as not to log them twice. */
const MOST_WARNINGS = 1000;

/** A client for the generated kinds, over client-node's `KubeConfig` or over `{ baseUrl, fetch }`. */
export function createClient(config: KubeConfigLike | FetchConfig, options: ClientOptions = {}): Client {
  const connection: Connection = {
    ...("baseUrl" in config ? overFetch(config) : overKubeConfig(config)),
    onWarning: options.onWarning ?? warningLogger(),
  };
  const resourceOf = resourceFinder(connection);
  const namespaceOf = ({ metadata }: Named): string | undefined => metadata.namespace || connection.namespace;

  const write = (path: string, call: ApiCall, options: CallOptions = {}): Promise<unknown> => {
    const { fieldManager, dryRun, unknownFields = "error", force, subresource, signal = call.signal } = options;
    const fieldValidation = FIELD_VALIDATION[unknownFields];
    const query = { fieldManager, force, fieldValidation, dryRun: dryRun ? "All" : undefined };
    return exchange(connection, subresource ? `${path}/status` : path, { ...call, query, signal });
  };

  const applyTo = (subresource: string) => async (resource: ApiResource, object: Named, options: ApplyOptions) => {
    const { apiVersion, kind } = resource;
    // An object that was read back carries its managed fields, which the server refuses to have applied.
    const metadata = without<{ [key: string]: unknown }>(object.metadata, "managedFields");
    const call = {
      method: "PATCH",
      contentType: "application/apply-patch+yaml",
      body: { ...object, apiVersion, kind, metadata },
    };
    return write(objectPath(resource, object.metadata.name, namespaceOf(object)) + subresource, call, options);
  };

  const client: { [Method in keyof Client]: (...parameters: never[]) => unknown } = {
    async create(object: Named, options?: CallOptions) {
      const resource = await resourceOf(object, options?.signal);
      const path = collectionPath(resource, required(resource, namespaceOf(object)));
      return write(path, { method: "POST", body: object }, options);
    },
    async replace(object: Named, options?: CallOptions) {
      const path = objectPath(await resourceOf(object, options?.signal), object.metadata.name, namespaceOf(object));
      return write(path, { method: "PUT", body: object }, options);
    },
    get: async (resource: ApiResource, { name, namespace, signal }: Address) =>
      exchange(connection, objectPath(resource, name, namespace), { signal }),
    list: (resource: ApiResource, selection: Collection["selection"] = {}) => list({ connection, resource, selection }),
    watch: (resource: ApiResource, selection: Collection["selection"] = {}) =>
      watch({ connection, resource, selection }),
    async waitFor(resource: ApiResource, { name, namespace, signal }: Address, test: (object: Item) => boolean) {
      // A name that no object can have would be waited for for ever.
      objectPath(resource, name, namespace);
      const selection = { namespace, fieldSelector: `metadata.name=${name.replace(/[\\,=]/g, "\\$&")}`, signal };
      for await (const { type, object } of watch({ connection, resource, selection })) {
        if (type !== "DELETED" && test(object)) return object;
      }
      throw new Error("A watch ends only by throwing.");
    },
    async patch(resource: ApiResource, { name, namespace, signal }: Address, patch: unknown, options?: CallOptions) {
      const call = { ...patchCall(resource.apiVersion, patch, options?.type), signal };
      return write(objectPath(resource, name, namespace), call, options);
    },
    apply: applyTo(""),
    applyStatus: applyTo("/status"),
    async delete(resource: ApiResource, { name, namespace, signal, ...options }: Address & DeleteOptions) {
      const call = { method: "DELETE", body: deleteOptionsOf(options), signal };
      await exchange(connection, objectPath(resource, name, namespace), call);
    },
    async deleteAll(resource: ApiResource, selection: Collection["selection"] & DeleteOptions & { all?: boolean }) {
      const { namespace, labelSelector, fieldSelector, all, signal } = selection;
      if (!all && !/[^\s,]/.test(`${labelSelector ?? ""}${fieldSelector ?? ""}`)) {
        throw new TypeError(`An empty selector would delete every ${resource.kind}. To do that, say all: true.`);
      }
      const call = {
        method: "DELETE",
        query: { labelSelector, fieldSelector },
        body: deleteOptionsOf(selection),
        signal,
      };
      await exchange(connection, collectionPath(resource, required(resource, namespace)), call);
    },
    async scale(resource: ApiResource, { name, namespace, signal }: Address, replicas?: number, options?: CallOptions) {
      // JSON would make a null of NaN, which scales to zero.
      if (replicas !== undefined && !Number.isInteger(replicas)) throw new TypeError("Replicas are a whole number.");
      const path = `${objectPath(resource, name, namespace)}/scale`;
      const scale = (await (replicas === undefined
        ? exchange(connection, path, { signal: options?.signal ?? signal })
        : write(path, { ...patchCall("", { spec: { replicas } }, "merge"), signal }, options))) as Scale;
      // The server leaves a zero out.
      return { ...scale, spec: { replicas: getOwn(scale.spec, "replicas") ?? 0 } };
    },
    async evict({ name, namespace, signal, ...options }: Address & DeleteOptions) {
      const deleteOptions = deleteOptionsOf(options);
      const body = { apiVersion: "policy/v1", kind: "Eviction", metadata: { name, namespace }, deleteOptions };
      // Here 429 is the budget's answer, and it is for the caller to decide how long to go on asking.
      const call = { method: "POST", body, retries: 0, signal };
      await exchange(connection, `${objectPath(POD, name, namespace)}/eviction`, call);
    },
    async *logs({ name, namespace, signal, ...options }: Address & LogOptions) {
      const { container, follow, previous, sinceSeconds, tailLines, timestamps } = options;
      const query = { container, follow, previous, sinceSeconds, tailLines, timestamps };
      const response = await send(connection, `${objectPath(POD, name, namespace)}/log`, { query, signal });
      for await (const line of linesOf(response, signal)) yield line;
    },
    async resource(apiVersion: string, kind: string, { signal }: Abortable = {}) {
      const { plural, scope } = await resourceOf({ apiVersion, kind }, signal);
      const is = (value: unknown): boolean =>
        getOwn(value, "apiVersion") === apiVersion && getOwn(value, "kind") === kind;
      return { apiVersion, kind, plural, scope, is };
    },
    async request(path: string, call: ApiCall = {}) {
      // Anything else could run on from the server's name, and send the credentials to another host.
      if (!path.startsWith("/")) throw new TypeError(`${JSON.stringify(path)} is not a path, such as /version.`);
      return bodyOf(await send(connection, path, call), call.signal);
    },
  };
  return client as Client;
}

function deleteOptionsOf(options: DeleteOptions): object {
  const { propagationPolicy = "Background", gracePeriodSeconds, preconditions, dryRun } = options;
  return { propagationPolicy, gracePeriodSeconds, preconditions, dryRun: dryRun ? ["All"] : undefined };
}

function warningLogger(): (message: string) => void {
  const logged = new Set<string>();
  return (message) => {
    if (logged.has(message)) return;
    if (logged.size >= MOST_WARNINGS) logged.clear();
    logged.add(message);
    host.console.warn(`Warning: ${message}`);
  };
}
