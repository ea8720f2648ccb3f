// Deletes what an owner owned. It is done before the next request is served, so a test need not wait for it.
import type { OwnerReference } from "../metadata.js";
import { deleteObject, FOREGROUND, ORPHAN } from "./deletion.js";
import { type ClusterState, type Exchange, ownExchange } from "./exchange.js";
import { type ClusterMetadata, type ClusterObject, withMetadata } from "./objects.js";
import type { Held } from "./store.js";
import { tracked, update } from "./writes.js";

/** Starts to follow a cluster's changes. The function that it gives does the work that they have made. */
export function garbageCollector(state: ClusterState): () => void {
  const { store } = state;
  const due = new Set<string>();
  store.listeners.add(({ before, after }) => {
    const { uid = "", deletionTimestamp } = (after ?? before)?.metadata ?? {};
    if (after && (deletionTimestamp || after.metadata.ownerReferences)) due.add(uid);
    if (!after || deletionTimestamp) for (const dependent of store.dependentsOf(uid)) due.add(dependent);
    for (const owner of before?.metadata.ownerReferences ?? [])
      if (isWaiting(store.byUid(owner.uid))) due.add(owner.uid);
  });
  return () => {
    // A set's loop also visits what is added to it meanwhile.
    for (const uid of due) {
      due.delete(uid);
      const held = store.byUid(uid);
      if (held?.object.metadata.deletionTimestamp) finishDeleting(state, held, uid);
      else if (held) checkOwners(state, held, uid);
    }
  };
}

/** Whether an object is being deleted in the foreground, and so waits for its dependents. */
function isWaiting(held: Held | undefined): boolean {
  const { deletionTimestamp, finalizers = [] } = held?.object.metadata ?? {};
  return deletionTimestamp !== undefined && finalizers.includes(FOREGROUND);
}

/** An owner that the cluster never held counts as present, since a test often leaves owners out. */
function checkOwners(state: ClusterState, held: Held, uid: string): void {
  const { store } = state;
  const owners = ownersOf(held);
  const left = owners.filter((owner) => !store.wasDeleted(owner.uid) && !isWaiting(store.byUid(owner.uid)));
  if (left.length === owners.length) return;
  if (left.length > 0) {
    edit(state, held, { ownerReferences: left });
    return;
  }
  const passesOn = owners.some((owner) => isWaiting(store.byUid(owner.uid))) && store.dependentsOf(uid).length > 0;
  // Owners that own each other would otherwise wait for each other.
  if (passesOn && dependentsOf(state, uid).some(isWaiting)) {
    edit(state, held, { ownerReferences: owners.map((owner) => ({ ...owner, blockOwnerDeletion: false })) });
  }
  const hasOwnPolicy = held.object.metadata.finalizers?.some((name) => name === ORPHAN || name === FOREGROUND);
  const propagationPolicy = passesOn ? "Foreground" : hasOwnPolicy ? undefined : "Background";
  deleteObject(exchangeFor(state, held), { propagationPolicy });
}

function finishDeleting(state: ClusterState, held: Held, uid: string): void {
  const { finalizers = [] } = held.object.metadata;
  const finalizer = finalizers.find((name) => name === ORPHAN || name === FOREGROUND);
  if (!finalizer) return;
  for (const dependent of dependentsOf(state, uid)) {
    const owners = ownersOf(dependent);
    if (finalizer === ORPHAN) edit(state, dependent, { ownerReferences: owners.filter((owner) => owner.uid !== uid) });
    else if (owners.some((owner) => owner.uid === uid && owner.blockOwnerDeletion)) return;
  }
  edit(state, state.store.byUid(uid) ?? held, { finalizers: finalizers.filter((name) => name !== finalizer) });
}

function ownersOf({ object }: Held): OwnerReference[] {
  return object.metadata.ownerReferences ?? [];
}

function dependentsOf({ store }: ClusterState, uid: string): Held[] {
  return store.dependentsOf(uid).flatMap<Held>((dependent) => store.byUid(dependent) ?? []);
}

function exchangeFor(state: ClusterState, { kind, object }: Held): Exchange {
  return ownExchange(state, kind, object, "kube-controller-manager");
}

function edit(state: ClusterState, held: Held, changes: ClusterMetadata): void {
  const exchange = exchangeFor(state, held);
  const edited: ClusterObject = withMetadata(held.object, changes);
  update(exchange, held.object, tracked(exchange, held.object, edited));
}
