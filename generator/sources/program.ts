import { spawn } from "node:child_process";
import { InputError } from "../base/errors.js";
import { durationLimit, overSizeLimit, sizeLimit } from "./limits.js";
import { redact } from "./location.js";

export interface ProgramOptions {
  /** The input that it runs for, as messages name it. */
  name: string;
  /** What to do when the program is not installed. */
  whenMissing: string;
  cwd?: string | undefined;
  env?: Record<string, string | undefined>;
  input?: string;
  timeout?: number;
  /** Stops the program. The run fails with the signal's reason. */
  signal?: AbortSignal;
}

export interface ProgramResult {
  succeeded: boolean;
  output: Buffer;
  /** What it printed as errors, without credentials. */
  complaint: string;
  /** The same, with every line. */
  wholeComplaint?: string;
}

/** Runs a program without a shell, within the time and size limits. */
export function runProgram(program: string, args: string[], options: ProgramOptions): Promise<ProgramResult> {
  const { name, cwd, env, input, signal, timeout = durationLimit() } = options;
  const limit = sizeLimit();
  return new Promise((resolve, reject) => {
    const child = spawn(program, args, { cwd, env: { ...process.env, ...env }, windowsHide: true });
    const chunks: Buffer[] = [];
    let size = 0;
    let complaint = "";

    const stop = (): void => {
      clearTimeout(timer);
      child.kill();
      // Its own children may outlive it and hold the pipes open.
      child.stdout.destroy();
      child.stderr.destroy();
    };
    const fail = (error: Error): void => {
      stop();
      reject(error);
    };
    const timer = setTimeout(() => {
      stop();
      resolve({ succeeded: false, output: Buffer.alloc(0), complaint: `timed out after ${timeout / 1000} s` });
    }, timeout);

    signal?.addEventListener("abort", () => fail(signal.reason as Error));
    child.on("error", (error: NodeJS.ErrnoException) => {
      const cause = error.code === "ENOENT" ? "is not on the PATH" : `cannot be started (${error.code})`;
      fail(new InputError(`needs ${program}, which ${cause}`, { file: name, hint: options.whenMissing }));
    });
    child.stdout.on("data", (chunk: Buffer) => {
      chunks.push(chunk);
      size += chunk.length;
      if (size > limit) fail(overSizeLimit(name));
    });
    child.stderr.setEncoding("utf8").on("data", (text: string) => (complaint += text));
    child.on("close", (status) => {
      clearTimeout(timer);
      resolve({
        succeeded: status === 0,
        output: Buffer.concat(chunks),
        complaint: tidy(complaint),
        wholeComplaint: redact(complaint),
      });
    });
    // A program that fails early closes its input; its exit status tells us.
    child.stdin.on("error", () => {}).end(input);
  });
}

function tidy(complaint: string): string {
  const lines = redact(complaint)
    .split(/[\r\n]+/)
    .map((line) => line.trim().replace(/^(fatal|error): /i, ""));
  return [...new Set(lines.filter(Boolean))].slice(-6).join("\n  ");
}
