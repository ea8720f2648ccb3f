// The second thread of `ahead.ts`.
import { workerData } from "node:worker_threads";
import type { Judgement } from "../judge/types.js";
import { openDeployed } from "../manifests/deployed.js";
import { isManifest } from "../manifests/types.js";
import { loadRelease } from "../sources/kubernetes/index.js";
import { listingOf, type AheadReply, type AheadRequest } from "./ahead.js";
import { ValidationRun } from "./run.js";

const FILES_PER_REPLY = 32;

export async function serveAhead(): Promise<void> {
  const { inputs, settings, listing, reached, port } = workerData as AheadRequest;
  await loadRelease(settings.kubernetesVersion, settings);
  const deployed = await openDeployed(inputs, settings);
  if (listingOf(deployed) !== listing) return;
  const { judge } = await ValidationRun.open(deployed, settings);
  // What is said once for a kind, or uses up an entry of `accept`, is left to the first thread, which goes in order.
  const judgementsOf = (index: number): Judgement[] | undefined => {
    const outcomes = [...deployed.outcomesAt(index)];
    const before = judge.results.orderedFindings;
    const judgements = outcomes.filter(isManifest).map((manifest) => judge.judge(manifest));
    const isWhole = judgements.length === outcomes.length && judge.results.orderedFindings === before;
    return isWhole && !judgements.some(({ result }) => result?.accepted) ? judgements : undefined;
  };
  const reply: AheadReply = [];
  for (let index = deployed.files.length - 1; index > Atomics.load(reached, 0); index--) {
    const judgements = judgementsOf(index);
    if (judgements) reply.push([index, judgements]);
    if (reply.length === FILES_PER_REPLY) port.postMessage(JSON.stringify(reply.splice(0)));
  }
}
