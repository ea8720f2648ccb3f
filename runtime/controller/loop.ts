// Watches feed a cache and a queue, and workers reconcile what the queue holds.
import { ApiError, ignoreNotFound } from "../client/api-error.js";
import { keyOf } from "../client/collections.js";
import { host, onAbort, type Signal } from "../client/host.js";
import type { AnyKind } from "../client/kinds.js";
import type { Client } from "../client/types.js";
import { getOwn, toPlain } from "../objects.js";
import { type CachedObject, ObjectCache } from "./cache.js";
import { WorkQueue } from "./queue.js";
import type { ControllerOptions, ReconcileContext, Requeue } from "./types.js";

const CONFLICT_DELAY_MS = 100;

export type LoopOptions = ControllerOptions<AnyKind> & { onError: (error: unknown, object?: CachedObject) => void };

/** Runs until the signal aborts or a watch fails for good, and then waits for the reconcilers that are running. */
export async function runLoop(client: Client, kind: AnyKind, options: LoopOptions, outer: Signal): Promise<void> {
  const { owns = [], concurrency = 1, namespace, onError } = options;
  const kinds = [kind, ...owns.filter((each) => each.apiVersion !== kind.apiVersion || each.kind !== kind.kind)];
  const [cache, queue, stop] = [new ObjectCache(kinds), new WorkQueue(), new host.AbortController()];
  const { signal } = stop;
  const failures: unknown[] = [];
  const end = (): void => {
    queue.close();
    stop.abort();
  };
  const fail = (error: unknown): void => {
    if (!signal.aborted) failures.push(error);
    end();
  };

  const follow = async (watched: AnyKind, onListed: () => void): Promise<void> => {
    const objects = cache.objectsOf(watched);
    const isOwned = watched !== kind || kinds.length === owns.length;
    for await (const event of client.watch(watched, { namespace, signal, onListed, onRetry: onError })) {
      const object: CachedObject = event.object;
      const key = keyOf(object);
      // An object that has changed hands concerns both owners.
      const owners = isOwned ? [objects.get(key), object].flatMap((each) => ownerKeys(kind, each)) : [];
      if (event.type === "DELETED") objects.delete(key);
      else objects.set(key, object);
      for (const each of watched === kind ? [key, ...owners] : owners) queue.add(each);
    }
  };

  const work = async (key: string): Promise<void> => {
    const object = cache.objectsOf(kind).get(key);
    try {
      const delay = object && delayOf(await reconcile(kind, object, options, { client, cache, signal }));
      queue.forget(key);
      if (delay !== undefined) queue.addAfter(key, delay);
    } catch (error) {
      if (signal.aborted) return;
      queue.retry(key);
      onError(error, object);
    }
  };

  const release = onAbort(outer, end);
  const watches: Promise<void>[] = [];
  // No reconciler runs on a cache that is still filling, where what exists would seem to be missing.
  await Promise.all(
    kinds.map(
      (watched) =>
        new Promise<void>((resolve) => void watches.push(follow(watched, resolve).catch(fail).then(resolve))),
    ),
  );
  await Promise.all([...watches, ...Array.from({ length: concurrency }, () => queue.serve(work).catch(fail))]);
  release();
  if (failures.length > 0) throw failures[0];
}

function delayOf(outcome: unknown): number | undefined {
  const delay = getOwn(outcome, "requeueAfterMs");
  return typeof delay === "number" ? delay : undefined;
}

/** An owner is of the same group and kind, in any version. */
function ownerKeys({ apiVersion, kind, scope }: AnyKind, object: CachedObject | undefined): string[] {
  const groupOf = (text: string): string => text.replace(/[^/]*$/, "");
  const namespace = scope === "Namespaced" ? object?.metadata.namespace : undefined;
  return (object?.metadata.ownerReferences ?? [])
    .filter((owner) => owner.kind === kind && groupOf(owner.apiVersion) === groupOf(apiVersion))
    .map(({ name }) => keyOf({ metadata: { name, namespace } }));
}

async function reconcile(
  kind: AnyKind,
  object: CachedObject,
  options: LoopOptions,
  context: ReconcileContext,
): Promise<unknown> {
  const { finalizer } = options;
  const { deletionTimestamp, finalizers = [] } = object.metadata;
  const isHeld = finalizer !== undefined && finalizers.includes(finalizer.name);
  if (!deletionTimestamp) {
    // The change that this makes brings the object back, so nothing is made before it can be cleaned up.
    if (finalizer && !isHeld) return setFinalizers(kind, object, [...finalizers, finalizer.name], context);
    return options.reconcile(toPlain(object) as CachedObject, context);
  }
  if (!isHeld) return undefined;
  // The cache may not have heard yet that the finalizer is gone, and `cleanUp` may itself change the object.
  const read = async (): Promise<CachedObject | undefined> => {
    const { name, namespace, uid } = object.metadata;
    const latest: CachedObject | undefined = await context.client
      .get(kind, { name, namespace, signal: context.signal })
      .catch(ignoreNotFound);
    return latest?.metadata.uid === uid && latest.metadata.finalizers?.includes(finalizer.name) ? latest : undefined;
  };
  const before = await read();
  const outcome = before && (await finalizer.cleanUp(before, context));
  if (delayOf(outcome) !== undefined) return outcome;
  const after = before && (await read());
  const others = after?.metadata.finalizers?.filter((name) => name !== finalizer.name) ?? [];
  return after && setFinalizers(kind, after, others, context);
}

/** It sets nothing if the object has changed meanwhile, as another's finalizer would be lost. */
async function setFinalizers(
  kind: AnyKind,
  { metadata }: CachedObject,
  finalizers: string[],
  { client, signal }: ReconcileContext,
): Promise<Requeue | undefined> {
  const { name, namespace, resourceVersion } = metadata;
  try {
    await client.patch(
      kind,
      { name, namespace, signal },
      { metadata: { finalizers, resourceVersion } },
      { type: "merge" },
    );
  } catch (error) {
    if (error instanceof ApiError && error.code === 409) return { requeueAfterMs: CONFLICT_DELAY_MS };
    ignoreNotFound(error);
  }
  return undefined;
}
