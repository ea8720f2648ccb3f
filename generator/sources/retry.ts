import { setTimeout as sleep } from "node:timers/promises";
import { InputError } from "../base/errors.js";
import type { SourceOptions } from "./types.js";

const ATTEMPTS = 3;
const FIRST_PAUSE = 500;
const LONGEST_PAUSE = 10_000;

interface TransientDetails {
  pause?: number;
  hint?: string;
  hungUp?: boolean;
}

/** A failure that may not happen again. */
export class TransientError extends InputError {
  /** How many milliseconds the server asked us to wait. */
  readonly pause: number;
  /** The server took the connection, and closed it without an answer. */
  readonly hungUp: boolean;

  constructor(problem: string, name: string | undefined, { pause = 0, hint, hungUp = false }: TransientDetails = {}) {
    super(problem, { file: name, hint });
    this.pause = pause;
    this.hungUp = hungUp;
  }
}

export async function withRetries<T>(attempt: () => Promise<T>, { log }: SourceOptions): Promise<T> {
  for (let count = 1; ; count++) {
    try {
      return await attempt();
    } catch (error) {
      if (!(error instanceof TransientError)) throw error;
      if (count === ATTEMPTS) {
        throw new TransientError(`${error.problem} (tried ${ATTEMPTS} times)`, error.details.file, {
          hungUp: error.hungUp,
          hint: "Check the address, the network and HTTPS_PROXY. CRD_GEN_TIMEOUT allows more seconds, and --offline uses the cache.",
        });
      }
      log?.(`${error.message}; trying again`);
      await sleep(Math.min(Math.max(error.pause, FIRST_PAUSE * 2 ** (count - 1)), LONGEST_PAUSE));
    }
  }
}
