import { parentPort } from "node:worker_threads";
import { InputError } from "../base/errors.js";
import type { TaskReply, TaskRequest } from "./threads.js";
import { Tasks } from "./tasks.js";

const tasks = new Tasks();

parentPort?.on("message", (request: TaskRequest) => void answer(request));

async function answer({ id, task, input }: TaskRequest): Promise<void> {
  let reply: TaskReply;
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
