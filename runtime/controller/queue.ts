import { host } from "../client/host.js";

const FIRST_DELAY_MS = 5;
const LONGEST_DELAY_MS = 1_000_000;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** Holds each key once, and hands none to two workers at a time. A key that is added while it is worked on comes again. */
export class WorkQueue {
  /** A set keeps the order of insertion. */
  readonly #ready = new Set<string>();
  /** Each key that is being worked on, and whether it has been added since. */
  readonly #active = new Map<string, boolean>();
  readonly #delayed = new Map<string, { due: number; timer: unknown }>();
  readonly #failures = new Map<string, number>();
  readonly #idleWorkers: (() => void)[] = [];
  #isClosed = false;

  add(key: string): void {
    if (this.#active.has(key)) this.#active.set(key, true);
    else this.#ready.add(key);
    this.#idleWorkers.pop()?.();
  }

  /** Of two delays for one key, the one that ends sooner stands. */
  addAfter(key: string, milliseconds: number): void {
    const due = Date.now() + milliseconds;
    const waiting = this.#delayed.get(key);
    if (this.#isClosed || (waiting && waiting.due <= due)) return;
    host.clearTimeout(waiting?.timer);
    const add = (): void => {
      this.#delayed.delete(key);
      this.add(key);
    };
    this.#delayed.set(key, { due, timer: host.setTimeout(add, Math.min(milliseconds, LONGEST_TIMER_MS)) });
  }

  /** Adds a key after a delay that doubles with each failure in a row. */
  retry(key: string): void {
    const failures = this.#failures.get(key) ?? 0;
    this.#failures.set(key, failures + 1);
    this.addAfter(key, Math.min(FIRST_DELAY_MS * 2 ** failures, LONGEST_DELAY_MS));
  }

  /** Ends a key's run of failures, and drops the retry that may be waiting. */
  forget(key: string): void {
    this.#failures.delete(key);
    host.clearTimeout(this.#delayed.get(key)?.timer);
    this.#delayed.delete(key);
  }

  /** Runs `work` on one key after another until the queue is closed. */
  async serve(work: (key: string) => Promise<void>): Promise<void> {
    // One iterator goes on through what is added later. A new one would step over every deleted key first.
    let keys = this.#ready.values();
    while (!this.#isClosed) {
      const next = keys.next();
      if (next.done === true) {
        await new Promise<void>((resolve) => this.#idleWorkers.push(resolve));
        keys = this.#ready.values();
        continue;
      }
      this.#ready.delete(next.value);
      this.#active.set(next.value, false);
      await work(next.value);
      if (this.#active.get(next.value)) this.#ready.add(next.value);
      this.#active.delete(next.value);
    }
  }

  close(): void {
    this.#isClosed = true;
    for (const { timer } of this.#delayed.values()) host.clearTimeout(timer);
    for (const wake of this.#idleWorkers.splice(0)) wake();
  }
}
