// Listing and watching.
import type { Resource } from "../defined-kinds.js";
import { ApiError } from "./api-error.js";
import type { Connection } from "./connection.js";
import { host, pause } from "./host.js";
import { collectionPath } from "./paths.js";
import { exchange, linesOf, send } from "./requests.js";
import type { Selection, WatchEvent } from "./types.js";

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
  resource: Resource;
  selection: Selection & { namespace?: string | undefined };
}

interface Page {
  items: Item[] | null;
  metadata: { continue?: string; resourceVersion: string };
}

/** Every item, a page at a time. It returns the version of the collection that they are from. */
export async function* list({ connection, resource, selection }: Collection): AsyncGenerator<Item, string> {
  const { namespace, labelSelector, fieldSelector, pageSize = PAGE_SIZE, signal } = selection;
  const { apiVersion, kind } = resource;
  for (let token: string | undefined; ;) {
    const query = { labelSelector, fieldSelector, limit: pageSize, continue: token };
    const { items, metadata } = await exchange<Page>(connection, collectionPath(resource, namespace), {
      query,
      signal,
    });
    // The server leaves `apiVersion` and `kind` out of the items of a built-in kind's list.
    for (const item of items ?? []) yield Object.assign({ apiVersion, kind }, item);
    if (!(token = metadata.continue)) return metadata.resourceVersion;
  }
}

/** What is there now, and then each change, through dropped connections and restarts. */
export async function* watch(collection: Collection): AsyncGenerator<WatchEvent<Item>, never> {
  const { signal } = collection.selection;
  const seen = new Map<string, Item>();
  let [version, hasListed, failures, refusals] = ["", false, 0, 0];
  for (;;) {
    try {
      if (!version) version = yield* catchUp(collection, seen);
      hasListed = true;
      for await (const { type, object } of changesSince(version, collection)) {
        [version, failures, refusals] = [object.metadata.resourceVersion, 0, 0];
        if (type === "BOOKMARK") continue;
        if (type === "DELETED") seen.delete(keyOf(object));
        else seen.set(keyOf(object), object);
        yield { type, object };
      }
      refusals = 0;
    } catch (error) {
      signal?.throwIfAborted();
      const code = error instanceof ApiError ? error.code : 0;
      // 410 says that the version is too old, and 504 that a restored server has not reached it.
      if (code === 410 || code === 504) version = "";
      else if (!hasListed || (code >= 400 && code < 500 && code !== 429 && ++refusals > MOST_REFUSALS)) throw error;
    }
    await pause(Math.min(FIRST_DELAY_MS * 2 ** failures++, LONGEST_DELAY_MS), signal);
  }
}

/** Lists anew, and tells how that differs from what has been seen. */
async function* catchUp(collection: Collection, seen: Map<string, Item>): AsyncGenerator<WatchEvent<Item>, string> {
  const present = new Map<string, Item>();
  const items = list(collection);
  let next = await items.next();
  for (; next.done !== true; next = await items.next()) present.set(keyOf(next.value), next.value);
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
  return next.value;
}

type Change = WatchEvent<Item> | { type: "BOOKMARK"; object: Item };

async function* changesSince(resourceVersion: string, collection: Collection): AsyncGenerator<Change> {
  const { namespace, labelSelector, fieldSelector, signal } = collection.selection;
  const controller = new host.AbortController();
  const hangUp = (): void => {
    controller.abort();
  };
  signal?.throwIfAborted();
  signal?.addEventListener("abort", hangUp);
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
    for await (const line of linesOf(await send(collection.connection, path, { query, signal: controller.signal }))) {
      signal?.throwIfAborted();
      const change = JSON.parse(line) as Change | { type: "ERROR"; object: { code: number } };
      if (change.type === "ERROR") throw new ApiError(change.object.code, change.object);
      yield change;
    }
  } finally {
    host.clearTimeout(timer);
    signal?.removeEventListener("abort", hangUp);
  }
}

function keyOf({ metadata: { namespace = "", name } }: Item): string {
  return `${namespace}/${name}`;
}
