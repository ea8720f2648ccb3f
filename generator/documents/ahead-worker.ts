// The second thread of `ahead.ts`.
import { workerData } from "node:worker_threads";
import type { AheadReply, AheadRequest } from "./ahead.js";
import { plainValuesOf } from "./index.js";

const TEXTS_PER_REPLY = 64;

export function serveAhead(): void {
  const { texts, port } = workerData as AheadRequest;
  for (let start = 0; start < texts.length; start += TEXTS_PER_REPLY) {
    port.postMessage(texts.slice(start, start + TEXTS_PER_REPLY).map(asJson) satisfies AheadReply);
  }
}

function asJson(text: string): string | undefined {
  try {
    return JSON.stringify(plainValuesOf(text));
  } catch {
    // The text has a fault, which the first thread will report, or an integer that JSON cannot hold.
    return undefined;
  }
}
