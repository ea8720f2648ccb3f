// Leader election by a Lease, with client-go's rules and times, so that the two can contend with each other.
import { ApiError, ignoreNotFound } from "../client/api-error.js";
import { host, onAbort, pause, type Signal } from "../client/host.js";
import type { AnyKind, UntypedObject } from "../client/kinds.js";
import type { Client } from "../client/types.js";
import { getOwn } from "../objects.js";

export interface LeaderElection {
  /** The name of the Lease, which all copies of one controller share. */
  name: string;
  namespace: string;
  /** What this copy is called in the Lease. The default is its host's name and a random suffix. */
  identity?: string | undefined;
  /** How long the others wait for a leader that has gone silent. The default is 15. */
  leaseSeconds?: number | undefined;
}

interface LeaseTerms {
  holderIdentity?: string;
  leaseDurationSeconds?: number;
  leaseTransitions?: number;
  acquireTime?: string;
  renewTime?: string;
}

const LEASE: AnyKind<UntypedObject> = {
  apiVersion: "coordination.k8s.io/v1",
  kind: "Lease",
  plural: "leases",
  scope: "Namespaced",
  is: (value): value is UntypedObject => getOwn(value, "kind") === "Lease",
};

export class Candidate {
  readonly #client: Client;
  readonly #address: { name: string; namespace: string };
  readonly #identity: string;
  readonly #seconds: number;
  readonly #onError: (error: unknown) => void;
  /** When the Lease was last seen to change, by this machine's clock, as the holder's may differ. */
  #seen = { version: "", at: 0 };
  /** When the last claim that succeeded was begun. */
  #claimedAt = 0;

  constructor(
    client: Client,
    { name, namespace, identity, leaseSeconds = 15 }: LeaderElection,
    onError: (error: unknown) => void,
  ) {
    if (!Number.isInteger(leaseSeconds) || leaseSeconds < 1)
      throw new TypeError("leaseSeconds must be a whole number above 0.");
    this.#client = client;
    this.#address = { name, namespace };
    this.#identity =
      identity || `${host.process?.env?.["HOSTNAME"] ?? "controller"}_${Math.random().toString(36).slice(2)}`;
    this.#seconds = leaseSeconds;
    this.#onError = onError;
  }

  get #retryMs(): number {
    return (this.#seconds * 2000) / 15;
  }

  /** A leader gives up a third of the lease before another may take over. */
  get #renewMs(): number {
    return (this.#seconds * 2000) / 3;
  }

  /** Resolves once this is the leader. Throws what no retry would mend, such as a missing permission. */
  async acquire(signal: Signal): Promise<void> {
    for (;;) {
      try {
        if (await this.#claim(this.#renewMs, signal)) return;
      } catch (error) {
        signal.throwIfAborted();
        const isLasting = error instanceof ApiError && error.code < 500 && error.code !== 429;
        if (isLasting || (error instanceof TypeError && !error.cause)) throw error;
        this.#onError(error);
      }
      await pause(this.#retryMs * (1 + Math.random()), signal);
    }
  }

  /** Renews the Lease until the signal aborts. Throws as soon as this can no longer be sure that it leads. */
  async hold(signal: Signal): Promise<never> {
    const timeLeft = (): number => this.#claimedAt + this.#renewMs - host.performance.now();
    let cause: unknown;
    for (;;) {
      await pause(Math.max(0, Math.min(this.#retryMs, timeLeft())), signal);
      try {
        if (timeLeft() <= 0 || (await this.#claim(timeLeft(), signal)) === false) break;
      } catch (error) {
        signal.throwIfAborted();
        this.#onError((cause = error));
      }
    }
    throw new Error(`The controller has lost the Lease ${this.#address.namespace}/${this.#address.name}.`, { cause });
  }

  /** Lets another lead at once. If that fails, the Lease runs out by itself. */
  async release(): Promise<void> {
    await within(this.#retryMs, undefined, async (signal) => {
      const lease = await this.#client.get(LEASE, { ...this.#address, signal });
      const terms = termsOf(lease);
      if (terms.holderIdentity !== this.#identity) return;
      await this.#client.replace(
        { ...lease, spec: { ...terms, holderIdentity: "", leaseDurationSeconds: 1 } },
        { signal },
      );
    }).catch(this.#onError);
  }

  /** Whether this now holds the Lease, or `undefined` if another write came first. */
  #claim(milliseconds: number, outer: Signal): Promise<boolean | undefined> {
    return within(milliseconds, outer, async (signal) => {
      const begunAt = host.performance.now();
      const lease = await this.#client.get(LEASE, { ...this.#address, signal }).catch(ignoreNotFound);
      const { holderIdentity, leaseDurationSeconds = 0, leaseTransitions = 0, acquireTime } = termsOf(lease);
      const version = lease?.metadata.resourceVersion ?? "";
      if (version !== this.#seen.version) this.#seen = { version, at: host.performance.now() };
      const isMine = holderIdentity === this.#identity;
      if (holderIdentity && !isMine && host.performance.now() < this.#seen.at + leaseDurationSeconds * 1000)
        return false;

      const now = new Date().toISOString().replace("Z", "000Z");
      const spec = {
        holderIdentity: this.#identity,
        leaseDurationSeconds: this.#seconds,
        acquireTime: isMine ? acquireTime : now,
        renewTime: now,
        leaseTransitions: leaseTransitions + (lease && !isMine ? 1 : 0),
      };
      const { apiVersion, kind } = LEASE;
      const path = `/apis/${apiVersion}/namespaces/${encodeURIComponent(this.#address.namespace)}/leases`;
      try {
        if (lease) await this.#client.replace({ ...lease, spec }, { signal });
        else
          await this.#client.request(path, {
            method: "POST",
            body: { apiVersion, kind, metadata: this.#address, spec },
            signal,
          });
      } catch (error) {
        if (error instanceof ApiError && error.code === 409) return undefined;
        throw error;
      }
      this.#claimedAt = begunAt;
      return true;
    });
  }
}

function termsOf(lease: unknown): LeaseTerms {
  return getOwn(lease, "spec") ?? {};
}

async function within<T>(
  milliseconds: number,
  outer: Signal | undefined,
  work: (signal: Signal) => Promise<T>,
): Promise<T> {
  const controller = new host.AbortController();
  const abort = (): void => {
    controller.abort(new Error("The server did not answer about the Lease in time."));
  };
  const [timer, release] = [host.setTimeout(abort, milliseconds), onAbort(outer, abort)];
  try {
    return await work(controller.signal);
  } finally {
    host.clearTimeout(timer);
    release();
  }
}
