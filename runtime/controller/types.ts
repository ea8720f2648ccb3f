import type { Signal } from "../client/host.js";
import type { AnyKind, StoredOf } from "../client/kinds.js";
import type { Client } from "../client/types.js";
import type { ControllerCache } from "./cache.js";
import type { LeaderElection } from "./election.js";

export interface ReconcileContext {
  client: Client;
  cache: ControllerCache;
  /** Aborts when the controller stops or loses its Lease. Pass it to whatever may take long. */
  signal: Signal;
}

/** What a reconciler returns to ask for another run after a while, though nothing changes. */
export interface Requeue {
  requeueAfterMs: number;
}

/** It is given its own copy of the object. If it throws, it is run again after a delay that grows. */
export type Reconciler<T> = (object: T, context: ReconcileContext) => unknown;

export interface ControllerOptions<K extends AnyKind> {
  /** Is run for each object at the start, and whenever it or something that it owns changes, unless it is being deleted. */
  reconcile: Reconciler<StoredOf<K>>;
  /** The kinds whose objects it makes, and marks as its own with `ownerRefTo`. */
  owns?: readonly AnyKind[] | undefined;
  /** The default is every namespace. */
  namespace?: string | undefined;
  /** How many objects are reconciled at once. The default is 1. No object is ever in two runs at once. */
  concurrency?: number | undefined;
  /** Keeps a deleted object until `cleanUp` has returned and asks for no other run. The name is such as `example.com/dns-record`. */
  finalizer?: { name: string; cleanUp: (object: StoredOf<K>, context: ReconcileContext) => unknown } | undefined;
  /** Lets only one of several copies of the controller work at a time. */
  leaderElection?: LeaderElection | undefined;
  /** Is given each failure that will be retried, with the object that it concerns. By default it is logged. */
  onError?: ((error: unknown, object?: StoredOf<K>) => void) | undefined;
  /** Stops the controller. */
  signal?: Signal | undefined;
}
