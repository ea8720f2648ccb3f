import { existsSync, mkdirSync, readFileSync, rmdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { dirname, join, resolve } from "node:path";
import { InputError } from "../base/errors.js";

/** A run on another machine cannot be asked whether it lives, so it is trusted for this long after its last write. */
const FOREIGN_RUN_MS = 60_000;
/** The time that a run may take between making the folder and naming itself in it. */
const UNNAMED_RUN_MS = 2_000;

const heldHere = new Set<string>();

/** The folder inside the output where files wait until all of them are ready. Holding it locks other runs out. */
export class Workspace {
  readonly path: string;
  private readonly firstCreated: string | undefined;

  constructor(out: string) {
    this.path = resolve(out, ".crd-gen-work");
    if (existsSync(out) && !statSync(out).isDirectory()) {
      throw new InputError("the output folder is a file", { file: out, hint: "Choose another folder with -o." });
    }
    this.firstCreated = mkdirSync(resolve(out), { recursive: true });
    if (!this.take() && !(this.clearIfAbandoned() && this.take())) {
      throw new InputError("another crd-gen run is writing to this folder", {
        file: out,
        hint: `Let it finish, then run again. If there is none, delete ${join(out, ".crd-gen-work")}.`,
      });
    }
    heldHere.add(this.path);
    process.once("exit", this.release);
  }

  /** Also removes the folders that were made for it, if nothing came to be written in them. */
  readonly release = (): void => {
    process.off("exit", this.release);
    heldHere.delete(this.path);
    rmSync(this.path, { recursive: true, force: true, maxRetries: 3 });
    if (this.firstCreated) removeEmptyFolders(dirname(this.path), dirname(this.firstCreated));
  };

  private take(): boolean {
    try {
      mkdirSync(this.path);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === "EEXIST") return false;
      throw error;
    }
    try {
      writeFileSync(join(this.path, "owner"), `${process.pid} ${hostname()}`);
    } catch (error) {
      this.release();
      throw error;
    }
    return true;
  }

  private clearIfAbandoned(): boolean {
    if (heldHere.has(this.path)) return false;
    const idle = (): number => Date.now() - (statSync(this.path, { throwIfNoEntry: false })?.mtimeMs ?? 0);
    let owner = this.owner();
    while (!owner && Math.abs(idle()) < UNNAMED_RUN_MS) {
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20);
      owner = this.owner();
    }
    if (owner && (owner.host === hostname() ? isRunning(owner.pid) : idle() < FOREIGN_RUN_MS)) return false;
    rmSync(this.path, { recursive: true, force: true });
    return true;
  }

  private owner(): { pid: number; host: string } | undefined {
    try {
      const [pid, host] = readFileSync(join(this.path, "owner"), "utf8").split(" ");
      return host === undefined ? undefined : { pid: Number(pid), host };
    } catch {
      return undefined;
    }
  }
}

function isRunning(pid: number): boolean {
  // Containers hand out the same process ids again, so our own may be that of a killed run.
  if (pid === process.pid) return false;
  try {
    process.kill(pid, 0);
    return !isZombie(pid);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
}

/** A killed process still answers to its id until its parent collects it, which in a container may be never. */
function isZombie(pid: number): boolean {
  return process.platform === "linux" && /\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
}

/** Removes a folder and its parents for as long as they are empty, stopping below `top`. */
export function removeEmptyFolders(folder: string, top: string): void {
  for (let path = folder; path.length > top.length; path = dirname(path)) {
    try {
      rmdirSync(path);
    } catch {
      return;
    }
  }
}
