// Listing and watching.
import type { ApiResource } from "../defined-kinds.js";
import { parseJson } from "../json.js";
import { getOwn } from "../objects.js";
import { ApiError } from "./api-error.js";
import type { Connection } from "./connection.js";
import { host, onAbort, pause } from "./host.js";
import { collectionPath } from "./paths.js";
import { exchange, linesOf, send } from "./requests.js";
import type { WatchEvent, WatchOptions } from "./types.js";

const PAGE_SIZE = 500;
/** The server ends a watch after this long. One that outlasts it has lost its connection without a word. */
const WATCH_SECONDS = 300;
const GRACE_SECONDS = 30;
const FIRST_DELAY_MS = 200;
const LONGEST_DELAY_MS = 10_000;
/** A server that is starting refuses for a while what it is about to allow. */
const MOST_REFUSALS = 8;

export interface Item {
  metadata: { name: string; namespace?: string; uid: string; resourceVersion: string };
}

export interface Collection {
  connection: Connection;
  resource: ApiResource;
  selection: WatchOptions & { namespace?: string | undefined };
}

interface Paging {
  limit?: number;
  continue?: string;
}

interface Page {
  items: Item[];
  metadata: { continue?: string; resourceVersion: string };
}

/** Every item once, a page at a time. */
export async function* list(collection: Collection): AsyncGenerator<Item> {
  const { pageSize = PAGE_SIZE, signal } = collection.selection;
  const yielded = new Set<string>();
  for (let next: Paging | undefined = { limit: pageSize }; next;) {
    let page: Page;
    try {
      page = await pageOf(collection, next);
    } catch (error) {
      if (!isExpired(error, next)) throw error;
      // The server offers to go on from the same place in its present state.
      const offered = getOwn(getOwn(error.status, "metadata"), "continue");
      next = typeof offered === "string" && offered !== next.continue ? { ...next, continue: offered } : {};
      continue;
    }
    next = page.metadata.continue ? { limit: pageSize, continue: page.metadata.continue } : undefined;
    for (const item of page.items) {
      if (yielded.has(keyOf(item))) continue;
      yielded.add(keyOf(item));
      yield item;
      signal?.throwIfAborted();
    }
  }
}

/** Every item as of one moment, which a watch can go on from. */
async function snapshotOf(collection: Collection): Promise<Page> {
  const { pageSize: limit = PAGE_SIZE } = collection.selection;
  const pages: Item[][] = [];
  for (let next: Paging = { limit }; ;) {
    try {
      const { items, metadata } = await pageOf(collection, next);
      pages.push(items);
      if (!metadata.continue) return { items: pages.flat(), metadata };
      next = { limit, continue: metadata.continue };
    } catch (error) {
      if (isExpired(error, next)) return pageOf(collection, {});
      throw error;
    }
  }
}

async function pageOf({ connection, resource, selection }: Collection, paging: Paging): Promise<Page> {
  const { namespace, labelSelector, fieldSelector, signal } = selection;
  const { apiVersion, kind } = resource;
  const call = { query: { labelSelector, fieldSelector, ...paging }, signal };
  type Answer = Pick<Page, "metadata"> & { items: Item[] | null };
  const { items, metadata } = await exchange<Answer>(connection, collectionPath(resource, namespace), call);
  // The server leaves `apiVersion` and `kind` out of the items of a built-in kind's list.
  return { items: (items ?? []).map((item) => Object.assign({ apiVersion, kind }, item)), metadata };
}

function isExpired(error: unknown, paging: Paging): error is ApiError {
  return paging.continue !== undefined && error instanceof ApiError && error.code === 410;
}

/** What is there now, and then each change, through dropped connections and restarts. */
export async function* watch(collection: Collection): AsyncGenerator<WatchEvent<Item>, never> {
  const { signal, onListed, onRetry } = collection.selection;
  const seen = new Map<string, Item>();
  let [version, hasListed, failures, refusals] = ["", false, 0, 0];
  for (;;) {
    try {
      if (!version) {
        const { items, metadata } = await snapshotOf(collection);
        for (const event of catchUp(items, seen)) {
          yield event;
          signal?.throwIfAborted();
        }
        if (!hasListed) onListed?.();
        [version, hasListed] = [metadata.resourceVersion, true];
      }
      for await (const { type, object } of changesSince(version, collection)) {
        [version, failures, refusals] = [object.metadata.resourceVersion, 0, 0];
        if (type === "BOOKMARK") continue;
        if (type === "DELETED") seen.delete(keyOf(object));
        else seen.set(keyOf(object), object);
        yield { type, object };
        signal?.throwIfAborted();
      }
      refusals = 0;
    } catch (error) {
      signal?.throwIfAborted();
      const code = error instanceof ApiError ? error.code : 0;
      if (!hasListed) throw error;
      // 410 says that the version is too old, and 504 that a restored server has not reached it.
      if (code === 410 || code === 504) version = "";
      else if (code >= 300 && code < 500 && code !== 429 && ++refusals > MOST_REFUSALS) throw error;
      if (code !== 410) onRetry?.(error);
    }
    await pause(Math.min(FIRST_DELAY_MS * 2 ** failures++, LONGEST_DELAY_MS), signal);
  }
}

/** How a new list differs from what has been seen. */
function* catchUp(items: Item[], seen: Map<string, Item>): Generator<WatchEvent<Item>> {
  const present = new Map(items.map((item): [string, Item] => [keyOf(item), item]));
  for (const [key, object] of seen) {
    if (present.get(key)?.metadata.uid === object.metadata.uid) continue;
    seen.delete(key);
    yield { type: "DELETED", object };
  }
  for (const [key, object] of present) {
    const known = seen.get(key);
    if (known?.metadata.resourceVersion === object.metadata.resourceVersion) continue;
    seen.set(key, object);
    yield { type: known ? "MODIFIED" : "ADDED", object };
  }
}

type CollectionChange = WatchEvent<Item> | { type: "BOOKMARK"; object: Item };

async function* changesSince(resourceVersion: string, collection: Collection): AsyncGenerator<CollectionChange> {
  const { namespace, labelSelector, fieldSelector, signal } = collection.selection;
  const controller = new host.AbortController();
  const hangUp = (): void => {
    controller.abort();
  };
  const release = onAbort(signal, hangUp);
  const timer = host.setTimeout(hangUp, (WATCH_SECONDS + GRACE_SECONDS) * 1000);
  try {
    const selectors = { labelSelector, fieldSelector };
    const query = {
      watch: true,
      allowWatchBookmarks: true,
      timeoutSeconds: WATCH_SECONDS,
      resourceVersion,
      ...selectors,
    };
    const path = collectionPath(collection.resource, namespace);
    const response = await send(collection.connection, path, { query, retries: 0, signal: controller.signal });
    for await (const line of linesOf(response, controller.signal)) {
      if (line.trim() === "") continue;
      const change = parseJson(line) as CollectionChange | { type: "ERROR"; object: { code: number } };
      if (change.type === "ERROR") throw new ApiError(change.object.code, change.object);
      yield change;
    }
  } finally {
    host.clearTimeout(timer);
    release();
  }
}

export function keyOf({
  metadata: { namespace = "", name },
}: {
  metadata: { name: string; namespace?: string | undefined };
}): string {
  return `${namespace}/${name}`;
}
