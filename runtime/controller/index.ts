// A controller: it keeps calling a reconciler, so that what is in a cluster comes to match what its objects ask for.
import { host, onAbort } from "../client/host.js";
import type { AnyKind } from "../client/kinds.js";
import type { Client } from "../client/types.js";
import type { CachedObject } from "./cache.js";
import { Candidate } from "./election.js";
import { type LoopOptions, runLoop } from "./loop.js";
import type { ControllerOptions } from "./types.js";

export type { ControllerCache } from "./cache.js";
export type { LeaderElection } from "./election.js";
export type { ControllerOptions, ReconcileContext, Reconciler, Requeue } from "./types.js";

/**
 * Reconciles the objects of a kind until the signal aborts. It resolves once the reconcilers that were running have
 * returned and the Lease is released. It rejects if a kind cannot be watched, or if the Lease is lost.
 */
export async function runController<K extends AnyKind>(
  client: Client,
  kind: K,
  options: NoInfer<ControllerOptions<K>>,
): Promise<void> {
  const { concurrency = 1, leaderElection, signal, onError = logError } = options;
  if (!Number.isInteger(concurrency) || concurrency < 1)
    throw new TypeError("concurrency must be a whole number above 0.");
  const settings = { ...options, onError } as unknown as LoopOptions;
  const candidate = leaderElection && new Candidate(client, leaderElection, settings.onError);
  const [working, leading] = [new host.AbortController(), new host.AbortController()];
  const stopListening = onAbort(signal, () => {
    working.abort();
  });
  const losses: unknown[] = [];
  let lease: Promise<void> | undefined;
  try {
    await candidate?.acquire(working.signal);
    // The Lease is renewed until the last reconciler has returned, so that no other leader overlaps with it.
    lease = candidate?.hold(leading.signal).catch((error: unknown) => {
      if (!leading.signal.aborted) losses.push(error);
      working.abort();
    });
    await runLoop(client, kind, settings, working.signal);
  } catch (error) {
    if (!signal?.aborted) throw error;
  } finally {
    stopListening();
    leading.abort();
    await lease;
    if (lease && losses.length === 0) await candidate?.release();
  }
  if (losses.length > 0) throw losses[0];
}

function logError(error: unknown, object?: CachedObject): void {
  const { namespace, name } = object?.metadata ?? {};
  const subject = object ? `${object.kind} ${[namespace, name].filter(Boolean).join("/")}` : "The controller";
  host.console.error(`${subject} will be tried again after this error:`, error);
}
