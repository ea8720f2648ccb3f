import { parentPort, workerData } from "node:worker_threads";
import { InputError } from "../base/errors.js";
import type { Reply, Request } from "./threads.js";
import { Tasks } from "./tasks.js";

const tasks = new Tasks(workerData as number | undefined);

parentPort?.on("message", async ({ id, task, input }: Request) => {
  let reply: Reply;
  try {
    reply = { id, result: await tasks[task](input as never) };
  } catch (error) {
    // An error loses its class and its own fields on the way to another thread.
    const fields = { ...(error as object) };
    reply = error instanceof InputError ? { id, refusal: [error.problem, error.details] } : { id, error, fields };
  }
  parentPort?.postMessage(reply);
});
