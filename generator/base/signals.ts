import { constants } from "node:os";
import { setImmediate as nextTurn } from "node:timers/promises";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
let guarded = 0;

/**
 * While `work` runs, a signal waits for the current synchronous step, and `exit` listeners get to clean up. At other
 * times signals keep their default, which ends even a busy process at once.
 */
export async function withOrderlyExit<T>(work: () => T | Promise<T>): Promise<T> {
  if (guarded++ === 0) for (const signal of SIGNALS) process.on(signal, exit);
  try {
    return await work();
  } finally {
    // A signal that has arrived is delivered when the event loop next polls, which it does between these two.
    await nextTurn();
    await nextTurn();
    if (--guarded === 0) for (const signal of SIGNALS) process.off(signal, exit);
  }
}

function exit(signal: NodeJS.Signals): void {
  // A program that has a handler of its own decides for itself.
  if (process.listenerCount(signal) === 1) process.exit(128 + constants.signals[signal]);
}
