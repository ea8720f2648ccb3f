// One request to a kind's endpoint, and its answer.
import type { HostUrl } from "../client/host.js";
import type { Path } from "../result.js";
import type { ClusterObject } from "./objects.js";
import type { ServedKind } from "./served-kind.js";
import type { ObjectStore } from "./store.js";

export interface ClusterState {
  store: ObjectStore;
  /** The addresses and node ports of its Services. */
  allocated: ReadonlySet<unknown>;
  /** By group and plural, such as `deployments.apps`. */
  kinds: Map<string, ServedKind>;
  /** The lists that are being read a page at a time, by their number. */
  snapshots: Map<number, { version: number; objects: ClusterObject[] }>;
  /** How many lists, addresses and ports have been handed out. */
  counters: { snapshots: number; addresses: number; ports: number };
}

export interface Exchange extends ClusterState {
  kind: ServedKind;
  /** Each of these three is empty where the path has none. */
  namespace: string;
  name: string;
  subresource: string;
  query: HostUrl["searchParams"];
  contentType: string;
  body: string;
  manager: string;
  isDryRun: boolean;
  warnings: string[];
  /** Where an apply has left a null, which decoding drops but validation must see. */
  nulls?: Path[];
  /** The object that was last decoded, as it was written. */
  written?: unknown;
}

export interface Reply {
  code: number;
  body: unknown;
}

/** A watch. It calls `send` with each event and `end` when its time is up, until the function that it gives is called. */
export type EventSource = (send: (event: unknown) => void, end: () => void) => () => void;

const NO_QUERY: HostUrl["searchParams"] = { get: (): null => null, getAll: (): string[] => [] };

/** For what the cluster does of its own accord. */
export function ownExchange(state: ClusterState, kind: ServedKind, object: ClusterObject, manager: string): Exchange {
  const { namespace = "", name = "" } = object.metadata;
  const empty = { subresource: "", query: NO_QUERY, contentType: "", body: "", isDryRun: false };
  return { ...state, ...empty, kind, namespace, name, manager, warnings: [] };
}

/** The server takes any value but these two for true. */
export function flagOf({ query }: Pick<Exchange, "query">, name: string): boolean {
  return !/^(0|false)$/i.test(query.get(name) ?? "false");
}
