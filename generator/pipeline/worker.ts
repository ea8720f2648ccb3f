import { parentPort, workerData } from "node:worker_threads";
import { InputError } from "../base/errors.js";
import type { Reply, Request } from "./threads.js";
import { Tasks } from "./tasks.js";

const tasks = new Tasks(workerData as number | undefined);

parentPort?.on("message", (request: Request) => void answer(request));

async function answer({ id, task, input }: Request): Promise<void> {
  let reply: Reply;
  try {
    reply = { id, result: await tasks[task](input as never) };
  } catch (error) {
    // An error loses its class and its own fields on the way to another thread.
    const fields = { ...(error as object) };
    reply =
      error instanceof InputError
        ? { id, refusal: [error.problem, error.details] }
        : { id, error: error as Error, fields };
  }
  parentPort?.postMessage(reply);
}
