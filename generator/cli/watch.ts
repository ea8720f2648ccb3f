import { once } from "node:events";
import { existsSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import { watch as watchFiles } from "chokidar";
import { InputError } from "../base/errors.js";
import { isWithin } from "../base/paths.js";
import type { OutputOptions } from "../pipeline/options.js";
import { describeFailure } from "./failure.js";
import { logStderr } from "./terminal.js";

/** Editors save in several steps. Waiting this long turns them into one run. */
const SETTLE_MS = 100;

interface Watchable {
  outputs: { options: OutputOptions }[];
  watched: string[];
}

/** Carries out a plan now, and a new one after each change, until the process is ended. A failed run is only reported. */
export async function watch<Plan extends Watchable>(
  first: Plan,
  replan: () => Promise<Plan>,
  carryOut: (plan: Plan) => Promise<unknown>,
): Promise<void> {
  if (first.watched.length === 0) {
    throw new InputError("--watch has nothing to watch, as no input is on this machine", { hint: "Leave it out." });
  }
  let plan = first;
  const watcher = watchFiles(plan.watched, { ignoreInitial: true, ignored: (path) => isIgnored(resolve(path), plan) });
  const attempt = async (step: () => Promise<unknown>): Promise<void> => {
    await step().catch((error: unknown) => logStderr(`error: ${describeFailure(error)}`));
    logStderr("Watching for changes. Press Ctrl-C to stop.");
  };
  const adopt = (next: Plan): void => {
    const added = next.watched.filter((path) => !plan.watched.some((known) => resolve(known) === resolve(path)));
    plan = next;
    watcher.add(added);
  };
  const again = async (): Promise<void> => {
    try {
      adopt(await replan());
    } catch (error) {
      // The config may name a new input that is missing or broken, and mending that must start a run.
      const file = error instanceof InputError ? error.details.file : undefined;
      if (file && existsSync(dirname(file))) adopt({ ...plan, watched: [...plan.watched, resolve(file)] });
      throw error;
    }
    await carryOut(plan);
  };

  await once(watcher, "ready");
  let running = attempt(() => carryOut(plan));
  let timer: NodeJS.Timeout | undefined;
  watcher.on("error", (error) => logStderr(`error: ${describeFailure(error)}`));
  watcher.on("all", () => {
    clearTimeout(timer);
    timer = setTimeout(() => void (running = running.then(() => attempt(again))), SETTLE_MS);
  });
}

/** Our own output, and what reading a folder skips. An input itself, and the folders above it, are always watched. */
function isIgnored(path: string, { outputs, watched }: Watchable): boolean {
  const holdsInput = (folder: string): boolean => watched.some((input) => isWithin(resolve(input), folder));
  if (holdsInput(path)) return false;
  const folders = outputs
    .flatMap(({ options }) => [options.out, options.docs?.out ?? options.out])
    .map((out) => resolve(out));
  if (folders.some((folder) => isWithin(path, folder) && !holdsInput(folder))) return true;
  return /^\.|^node_modules$|\.(ts|js|html|md)$/.test(basename(path));
}
