// A cluster in memory, for tests.
import { createClient } from "../client/index.js";
import type { AnyKind, ObjectOf } from "../client/kinds.js";
import type { Client, ClientOptions } from "../client/types.js";
import type { Input } from "../input.js";
import type { ObjectMeta } from "../metadata.js";
import type { KindTable } from "../table.js";
import { UNMODELLED } from "./builtin-traits.js";
import type { ClusterState } from "./exchange.js";
import { failing, type PlannedFailure } from "./failures.js";
import { garbageCollector } from "./garbage-collector.js";
import { qualified } from "./refusals.js";
import { seed } from "./seeding.js";
import { type ServedKind, servedKind } from "./served-kind.js";
import { serve } from "./server.js";
import { allocatedIn } from "./services.js";
import { LEASE, NAMESPACE } from "./standing-kinds.js";
import { ObjectStore } from "./store.js";
import {
  clientFetch,
  type ClusterListener,
  listen,
  type Responder,
  type StandardFetch,
  standardFetch,
} from "./transports.js";

export type { PlannedFailure } from "./failures.js";
export type { ClusterListener } from "./transports.js";

/** No network has this name, so a request that is sent with another `fetch` goes nowhere. */
const BASE_URL = "http://cluster.invalid";

/** A kind from output that was generated with `--emit testing`. */
export interface TestKind extends AnyKind {
  "~table"(): KindTable;
}

/** An object to start with. It may have a status, and the times that otherwise only the server sets. */
export type Seed<K> = Input<
  (ObjectOf<K> | { apiVersion: "v1"; kind: "Namespace"; metadata: ObjectMeta }) & {
    metadata: { creationTimestamp?: string; deletionTimestamp?: string };
  }
>;

export interface TestClusterOptions<Kinds extends readonly TestKind[] = readonly TestKind[]> extends ClientOptions {
  /** The kinds to serve. Namespace and Lease are always served. */
  kinds: Kinds;
  /** One that names no namespace goes to `default`, and any other namespace is made. */
  objects?: readonly NoInfer<Seed<Kinds[number]>>[] | undefined;
}

export interface TestCluster {
  /** Its namespace is `default`. */
  client: Client;
  /** With `fetch`, the cluster for any other client. */
  baseUrl: string;
  fetch: StandardFetch;
  /** Makes the next request fail, or the next that matches. That request changes nothing. */
  failNext(failure?: PlannedFailure): void;
  /** Serves the cluster on a free port of 127.0.0.1, for a client that takes no `fetch`, such as kubectl. */
  listen(): Promise<ClusterListener>;
}

/** A cluster that answers as the API server does. It throws `ApiError` if one of the objects would be refused. */
export function createTestCluster<const Kinds extends readonly TestKind[]>(
  options: TestClusterOptions<Kinds>,
): TestCluster {
  const store = new ObjectStore();
  const state: ClusterState = {
    store,
    allocated: allocatedIn(store),
    kinds: kindsOf(options.kinds),
    snapshots: new Map(),
    counters: { snapshots: 0, addresses: 0, ports: 0 },
  };
  const collectGarbage = garbageCollector(state);
  seed(state, options.objects ?? []);
  collectGarbage();
  const plans: PlannedFailure[] = [];
  const intercept = failing(plans);
  const respond: Responder = (request) => {
    const response = serve(state, request, intercept);
    collectGarbage();
    return response;
  };
  return {
    client: createClient({ baseUrl: BASE_URL, fetch: clientFetch(respond), namespace: "default" }, options),
    baseUrl: BASE_URL,
    fetch: standardFetch(respond),
    failNext: (failure) => void plans.push({ ...failure }),
    listen: () => listen(respond),
  };
}

function kindsOf(given: readonly TestKind[]): Map<string, ServedKind> {
  const kinds = new Map<string, ServedKind>();
  for (const each of given) {
    const subject = `${each.apiVersion} ${each.kind}`;
    const table = (each as Partial<TestKind>)["~table"]?.();
    if (!table?.serving)
      throw new TypeError(`${subject} must come from output that was generated with --emit testing.`);
    const kind = servedKind(table);
    const other = kinds.get(qualified(kind.resource));
    if (other && other.apiVersion !== kind.apiVersion) {
      throw new TypeError(`The cluster in memory does not model conversion. Give one version of ${each.kind}.`);
    }
    // What cannot be watched, such as a TokenReview, is worked out and not stored.
    if (table.builtin && (!kind.goType || UNMODELLED.includes(each.kind) || !kind.verbs.includes("watch"))) {
      throw new TypeError(`The cluster in memory does not model ${subject}.`);
    }
    kinds.set(qualified(kind.resource), kind);
  }
  for (const kind of [NAMESPACE, LEASE].map(servedKind)) {
    if (!kinds.has(qualified(kind.resource))) kinds.set(qualified(kind.resource), kind);
  }
  return kinds;
}
