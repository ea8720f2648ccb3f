import type { Resource } from "../defined-kinds.js";
import { getOwn, without } from "../objects.js";
import { type Collection, type Item, list, watch } from "./collections.js";
import { connect, type FetchConfig, type KubeConfigLike } from "./connection.js";
import { collectionPath, objectPath, required, resourceFinder } from "./paths.js";
import { type Call, exchange } from "./requests.js";
import type { Abortable, ApplyOptions, Client, DeleteOptions, Named, WriteOptions } from "./types.js";

export { ApiError } from "./api-error.js";
export type { FetchConfig, KubeConfigLike } from "./connection.js";
export type { ApplyOptions, Client, DeleteOptions, Selection, WatchEvent, WriteOptions } from "./types.js";

type Address = Abortable & { name: string; namespace?: string };

/** A client for the generated kinds, over client-node's `KubeConfig` or over `{ baseUrl, fetch }`. */
export function createClient(config: KubeConfigLike | FetchConfig): Client {
  const connection = connect(config);
  const resourceOf = resourceFinder(connection);
  const namespaceOf = ({ metadata }: Named): string | undefined => metadata.namespace || connection.namespace;

  const write = (
    path: string,
    call: Call,
    options: WriteOptions & Pick<ApplyOptions, "force"> = {},
  ): Promise<unknown> => {
    const { fieldManager, dryRun, unknownFields, force, signal } = options;
    const fieldValidation = unknownFields === "ignore" ? "Ignore" : "Strict";
    const query = { fieldManager, force, fieldValidation, dryRun: dryRun ? "All" : undefined };
    return exchange(connection, path, { ...call, query, signal: signal ?? call.signal });
  };

  const applyTo = (subresource: string) => async (resource: Resource, object: Named, options: ApplyOptions) => {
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
    async create(object: Named, options?: WriteOptions) {
      const resource = await resourceOf(object, options?.signal);
      const path = collectionPath(resource, required(resource, namespaceOf(object)));
      return write(path, { method: "POST", body: object }, options);
    },
    async replace(object: Named, options?: WriteOptions) {
      const path = objectPath(await resourceOf(object, options?.signal), object.metadata.name, namespaceOf(object));
      return write(path, { method: "PUT", body: object }, options);
    },
    get: async (resource: Resource, { name, namespace, signal }: Address) =>
      exchange(connection, objectPath(resource, name, namespace), { signal }),
    list: (resource: Resource, selection: Collection["selection"] = {}) => list({ connection, resource, selection }),
    watch: (resource: Resource, selection: Collection["selection"] = {}) => watch({ connection, resource, selection }),
    async waitFor(resource: Resource, { name, namespace, signal }: Address, test: (object: Item) => boolean) {
      const fieldSelector = `metadata.name=${name.replace(/[\\,=]/g, "\\$&")}`;
      const selection = { namespace: required(resource, namespace), fieldSelector, signal };
      for await (const { type, object } of watch({ connection, resource, selection })) {
        if (type !== "DELETED" && test(object)) return object;
      }
      throw new Error("A watch ends only by throwing.");
    },
    async patch(resource: Resource, { name, namespace, signal }: Address, patch: unknown, options?: WriteOptions) {
      const build = getOwn(patch, "build");
      const body = typeof build === "function" ? (build as () => unknown)() : patch;
      const contentType = `application/${Array.isArray(body) ? "json" : "merge"}-patch+json`;
      return write(objectPath(resource, name, namespace), { method: "PATCH", contentType, body, signal }, options);
    },
    apply: applyTo(""),
    applyStatus: applyTo("/status"),
    async delete(resource: Resource, { name, namespace, signal, dryRun, ...options }: Address & DeleteOptions) {
      const { propagationPolicy = "Background", preconditions } = options;
      const body = { propagationPolicy, preconditions, dryRun: dryRun ? ["All"] : undefined };
      await exchange(connection, objectPath(resource, name, namespace), { method: "DELETE", body, signal });
    },
  };
  return client as Client;
}
