// Get, list and watch.
import { host } from "../client/host.js";
import { without, type PlainObject } from "../objects.js";
import { type EventSource, type Exchange, flagOf } from "./exchange.js";
import { type ClusterObject, withMetadata } from "./objects.js";
import { badRequest, notFound, notModelled, StatusError } from "./refusals.js";
import { filterOf, type ObjectFilter } from "./selectors.js";
import type { ServedKind } from "./served-kind.js";
import type { StoreChange } from "./store.js";

/** The token of a list expires once this many later ones have been paged. */
const KEPT_SNAPSHOTS = 100;

export function existing(exchange: Exchange): ClusterObject {
  const object = exchange.store.get(exchange.kind, exchange);
  if (!object) throw notFound(exchange.kind.resource, exchange.name);
  return object;
}

export function candidatesOf({ store, kind, namespace }: Exchange, { name }: ObjectFilter): ClusterObject[] {
  if (name === undefined || (kind.isNamespaced && !namespace)) return store.list(kind, namespace);
  const object = store.get(kind, { namespace, name });
  return object ? [object] : [];
}

export function listObjects(exchange: Exchange): PlainObject {
  const { query, snapshots, store, counters } = exchange;
  const filter = filterOf(exchange);
  const [token, limit] = [query.get("continue"), integerOf(exchange, "limit")];
  const wanted = versionOf(exchange);
  const isExact = query.get("resourceVersionMatch") === "Exact" || (limit > 0 && !query.get("resourceVersionMatch"));
  if (token && wanted) throw badRequest("specifying resource version is not allowed when using continue");
  if (wanted && wanted < store.version && isExact) throw notModelled("a list as of an earlier resourceVersion");
  if (token && !/^\d+-\d+$/.test(token)) throw badRequest("invalid continue token");

  const [id = counters.snapshots + 1, start = 0] = token ? token.split("-").map(Number) : [];
  const snapshot = token ? snapshots.get(id) : { version: store.version, objects: candidatesOf(exchange, filter) };
  if (!snapshot) throw new StatusError(410, "Expired", "The provided continue parameter is too old.");
  const items: ClusterObject[] = [];
  let next = start;
  for (; next < snapshot.objects.length && (limit <= 0 || items.length < limit); next++) {
    const object = snapshot.objects[next] as ClusterObject;
    if (filter.matches(object)) items.push(object);
  }
  const remaining = snapshot.objects.length - next;
  if (remaining > 0 && !token) {
    snapshots.set(++counters.snapshots, snapshot);
    snapshots.delete(id - KEPT_SNAPSHOTS);
  }
  const paging = {
    continue: `${String(id)}-${String(next)}`,
    remainingItemCount: filter.isSelective ? undefined : remaining,
  };
  return listOf(exchange.kind, items, { resourceVersion: String(snapshot.version), ...(remaining > 0 ? paging : {}) });
}

export function listOf(
  { table, apiVersion }: ServedKind,
  objects: ClusterObject[],
  metadata: PlainObject,
): PlainObject {
  return {
    apiVersion,
    kind: table.listKind ?? `${table.kind}List`,
    metadata: table.builtin ? metadata : { continue: "", ...metadata },
    items: table.builtin ? objects.map((object) => without(object, "apiVersion", "kind")) : objects,
  };
}

export function watchObjects(exchange: Exchange): EventSource {
  const { store, kind, query } = exchange;
  const filter = filterOf(exchange);
  const [since, seconds] = [versionOf(exchange), integerOf(exchange, "timeoutSeconds")];
  const marksStart = flagOf(exchange, "sendInitialEvents");
  const startsWithAll = query.get("sendInitialEvents") === null ? !since : marksStart;
  return (send, end) => {
    const tell = ({ kind: changed, version, before, after }: StoreChange): void => {
      if (changed !== kind) return;
      const matched = before && filter.matches(before);
      if (after && filter.matches(after)) send({ type: matched ? "MODIFIED" : "ADDED", object: after });
      else if (matched) send({ type: "DELETED", object: withMetadata(before, { resourceVersion: String(version) }) });
    };
    const missed = store.changesSince(since && !startsWithAll ? since : store.version);
    if (!missed) {
      send({
        type: "ERROR",
        object: new StatusError(410, "Expired", `too old resource version: ${String(since)}`).status,
      });
      end();
    }
    for (const object of startsWithAll ? candidatesOf(exchange, filter) : []) {
      if (filter.matches(object)) send({ type: "ADDED", object });
    }
    if (marksStart) {
      const metadata = { resourceVersion: String(store.version), annotations: { "k8s.io/initial-events-end": "true" } };
      send({ type: "BOOKMARK", object: { ...kind.blank, metadata } });
    }
    missed?.forEach(tell);
    if (missed) store.listeners.add(tell);
    const timer = seconds > 0 ? host.setTimeout(end, Math.min(seconds * 1000, 2 ** 31 - 1)) : undefined;
    // A watch that a test has left open must not keep its process alive.
    (timer as { unref?: () => void } | undefined)?.unref?.();
    return () => {
      store.listeners.delete(tell);
      host.clearTimeout(timer);
    };
  };
}

function integerOf({ query }: Exchange, name: string): number {
  const text = query.get(name) || "0";
  if (!/^-?\d+$/.test(text)) throw badRequest(`${name} must be an integer, not ${JSON.stringify(text)}`);
  return Number(text);
}

function versionOf(exchange: Exchange): number {
  const [wanted, { version }] = [integerOf(exchange, "resourceVersion"), exchange.store];
  if (wanted <= version) return wanted;
  const causes = [{ reason: "ResourceVersionTooLarge", message: "Too large resource version" }];
  const message = `Timeout: Too large resource version: ${String(wanted)}, current: ${String(version)}`;
  throw new StatusError(504, "Timeout", message, { causes, retryAfterSeconds: 1 });
}
