// A second thread parses many files while the first judges them. The first never waits for it.
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { MessageChannel, receiveMessageOnPort, Worker, type MessagePort } from "node:worker_threads";
import { PACKAGE_ROOT } from "../base/installation.js";
import type { SourceFile } from "../sources/types.js";

/** With less text, the first thread is done before the second has warmed up. */
const FEWEST_CHARACTERS = 1024 * 1024;

export interface AheadRequest {
  texts: string[];
  port: MessagePort;
}

/** For each of the next texts, its documents' values as a JSON array. Nothing where only parsing it again will do. */
export type AheadReply = (string | undefined)[];

/** Takes on those of some files whose text is already in memory. */
export function parseAhead(files: SourceFile[]): void {
  const read = files.flatMap(({ content }) => ("kept" in content && content.kept?.text ? content.kept : []));
  const texts = read.map(({ text = "" }) => text);
  if (texts.reduce((sum, { length }) => sum + length, 0) < FEWEST_CHARACTERS || availableParallelism() < 2) return;

  const { port1, port2 } = new MessageChannel();
  const start = 'require(require("node:worker_threads").workerData.loader).loadBundle("validate").serveAhead()';
  const workerData: AheadRequest & { loader: string } = {
    texts,
    port: port2,
    loader: join(PACKAGE_ROOT, "bin/bundle.js"),
  };
  // Whatever stops it will stop the first thread too, which says why.
  new Worker(start, { eval: true, workerData, transferList: [port2], execArgv: [] }).on("error", () => {}).unref();

  const parsed: AheadReply = [];
  const receive = (): boolean => {
    const reply = receiveMessageOnPort(port1);
    if (reply && parsed.push(...(reply.message as AheadReply)) === texts.length) port1.close();
    return reply !== undefined;
  };
  read.forEach((kept, index) => {
    kept.values = () => {
      while (parsed.length <= index && receive());
      const json = parsed[index];
      return json === undefined ? undefined : (JSON.parse(json) as unknown[]);
    };
  });
}
