import { availableParallelism } from "node:os";
import { join } from "node:path";
import { Worker } from "node:worker_threads";
import { InputError } from "../base/errors.js";
import { PACKAGE_ROOT } from "../base/installation.js";
import { groupBy } from "../base/lists.js";
import { Tasks } from "./tasks.js";

type TaskName = keyof Tasks;
type TaskInput<Name extends TaskName> = Parameters<Tasks[Name]>[0];
type TaskOutput<Name extends TaskName> = Awaited<ReturnType<Tasks[Name]>>;

export interface TaskRequest {
  id: number;
  task: TaskName;
  input: unknown;
}

export interface TaskReply {
  id: number;
  result?: unknown;
  refusal?: ConstructorParameters<typeof InputError>;
  error?: Error;
  fields?: object;
}

/** Somewhere for tasks to run. */
export interface Thread {
  run<Name extends TaskName>(task: Name, input: TaskInput<Name>): Promise<TaskOutput<Name>>;
  close(): Promise<void>;
}

/** A thread takes longer to start and warm up than this much input takes to work through. */
const BYTES_PER_THREAD = 4 * 1024 * 1024;
const MAX_THREADS = 8;

/** This thread, and worker threads when there is enough work for them. */
export class ThreadPool {
  readonly main: Thread = thisThread(new Tasks());
  private readonly threads: Thread[] = [this.main];
  private readonly limit: number;

  constructor({ usesWorkers }: { usesWorkers: boolean }) {
    this.limit = usesWorkers ? Math.min(availableParallelism(), MAX_THREADS) : 1;
  }

  /** Starts as many threads as this much work repays. */
  growFor(bytes: number): void {
    const wanted = Math.min(this.limit, Math.ceil(bytes / BYTES_PER_THREAD));
    while (this.threads.length < wanted) this.threads.push(workerThread());
  }

  async everywhere<Name extends TaskName>(task: Name, input: TaskInput<Name>): Promise<void> {
    await Promise.all(this.threads.map((thread) => thread.run(task, input)));
  }

  /**
   * Gives each item to the next free thread, which takes first those whose home it is. Of several failures, the first
   * item's is thrown.
   */
  async forEach<Item>(
    items: Item[],
    work: (item: Item, thread: Thread) => Promise<void>,
    homeOf?: (item: Item) => Thread | undefined,
  ): Promise<void> {
    const queues = groupBy([...items.entries()].reverse(), ([, item]) => homeOf?.(item));
    const nextFor = (thread: Thread): [number, Item] | undefined =>
      [thread, undefined, ...this.threads]
        .map((home) => queues.get(home))
        .find((queue) => queue?.length)
        ?.pop();
    let failure = { index: Infinity, error: undefined as unknown };
    const drain = async (thread: Thread): Promise<void> => {
      for (let next = nextFor(thread); next; next = nextFor(thread)) {
        const [index, item] = next;
        if (index > failure.index) continue;
        await work(item, thread).catch((error: unknown) => {
          if (index < failure.index) failure = { index, error };
        });
      }
    };
    // A worker has several items in hand, as it gets new ones only between this thread's own.
    await Promise.all(
      this.threads.flatMap((thread, index) => Array.from({ length: index === 0 ? 1 : 4 }, () => drain(thread))),
    );
    if (failure.index < Infinity) throw failure.error;
  }

  async close(): Promise<void> {
    await Promise.all(this.threads.map((thread) => thread.close()));
  }
}

function thisThread(tasks: Tasks): Thread {
  return {
    async run(task, input) {
      // Lets signals and the workers' replies in.
      await new Promise((resolve) => setImmediate(resolve));
      return tasks[task](input as never) as never;
    },
    close: async () => {},
  };
}

function workerThread(): Thread {
  const worker = new Worker(join(PACKAGE_ROOT, "dist/generator/bundle/worker.cjs"), { execArgv: [] });
  const waiting = new Map<number, (reply: TaskReply) => void>();
  let nextId = 0;
  let crash: Error | undefined;
  worker.on("message", (reply: TaskReply) => waiting.get(reply.id)?.(reply));
  worker.on("error", (error) => {
    crash = error;
    for (const [id, settle] of waiting) settle({ id, error });
  });
  return {
    async run(task, input) {
      if (crash) throw crash;
      const id = nextId++;
      const { result, refusal, error, fields } = await new Promise<TaskReply>((settle) => {
        waiting.set(id, settle);
        worker.postMessage({ id, task, input } satisfies TaskRequest);
      });
      waiting.delete(id);
      if (refusal) throw new InputError(...refusal);
      if (error) throw Object.assign(error, fields);
      return result as never;
    },
    async close() {
      await worker.terminate();
    },
  };
}
