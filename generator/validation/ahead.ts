// A second thread judges a long list of files from its end, while the first starts at the front. The first never waits for it.
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { MessageChannel, receiveMessageOnPort, Worker, type MessagePort } from "node:worker_threads";
import { digestOf } from "../base/digest.js";
import { PACKAGE_ROOT } from "../base/installation.js";
import type { Judgement } from "../judge/types.js";
import type { Deployed } from "../manifests/deployed.js";
import type { Settings } from "./settings.js";

/** With fewer, the first thread is done before the second has warmed up. */
const FEWEST_FILES = 2000;

export interface AheadRequest {
  inputs: string[];
  settings: Settings;
  /** Both threads must have found the same files. */
  listing: string;
  /** The index of the file that the first thread has reached. */
  reached: Int32Array;
  port: MessagePort;
}

/** The verdicts on the manifests of some files, by each file's index. */
export type AheadReply = [index: number, judgements: Judgement[]][];

/** Gives the verdicts on a file, if the second thread has them. Files are asked for in order. */
export type Ahead = (index: number) => Judgement[] | undefined;

export function listingOf({ files }: Deployed): string {
  return digestOf(files.map(({ name, size }) => `${name} ${size}`).join("\n"));
}

/** Nothing where a verdict depends on the other files' verdicts, or where the second thread would have to build or fetch. */
export function judgeAhead(inputs: string[], settings: Settings, deployed: Deployed): Ahead | undefined {
  const { files, others } = deployed;
  const { old = [], policies = [], checkReferences, schemaFiles } = settings;
  const isAlone =
    old.length === 0 && !checkReferences && others.every((each) => "status" in each && each.status === "skipped");
  const isAtHand =
    files.every(({ content }) => "kept" in content) &&
    !policies.includes("-") &&
    schemaFiles.every(({ template }) => !template);
  if (files.length < FEWEST_FILES || availableParallelism() < 2 || !isAlone || !isAtHand) return undefined;

  const { port1, port2 } = new MessageChannel();
  const data = Object.fromEntries(
    Object.entries(settings).filter(([, value]) => typeof value !== "function"),
  ) as unknown as Settings;
  const reached = new Int32Array(new SharedArrayBuffer(4));
  const request: AheadRequest = {
    inputs,
    settings: { ...data, offline: true },
    listing: listingOf(deployed),
    reached,
    port: port2,
  };
  const start = 'require(require("node:worker_threads").workerData.loader).loadBundle("validate").serveAhead()';
  const workerData = { ...request, loader: join(PACKAGE_ROOT, "bin/bundle.js") };
  // Whatever stops it will stop the first thread too, which says why.
  new Worker(start, { eval: true, workerData, transferList: [port2], execArgv: [] }).on("error", () => {}).unref();

  const known = new Map<number, Judgement[]>();
  return (index) => {
    Atomics.store(reached, 0, index);
    for (let reply = receiveMessageOnPort(port1); reply; reply = receiveMessageOnPort(port1)) {
      for (const [at, judgements] of JSON.parse(reply.message as string) as AheadReply) known.set(at, judgements);
    }
    if (index === files.length - 1) port1.close();
    return known.get(index);
  };
}
