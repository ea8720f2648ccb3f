import { spawn, type ChildProcessByStdio } from "node:child_process";
import type { Readable, Writable } from "node:stream";
import { isatty } from "node:tty";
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
  /** For a program that may ask the user to sign in. It gets the terminal's input, and more time once it has asked. */
  showPrompt?: ((line: string) => void) | undefined;
}

/** What a program says and then outlives by this long is a prompt, not its last words. */
const PROMPT_MS = 500;

export interface ProgramResult {
  succeeded: boolean;
  output: Buffer;
  /** What it printed as errors, without credentials. */
  stderr: string;
  /** The same, with every line. */
  fullStderr: string;
}

export class MissingProgramError extends InputError {}

/** The programs that are running, which must not outlive this one. */
const running = new Set<{ kill(): boolean }>();
process.prependListener("exit", () => running.forEach((child) => child.kill()));

/** Runs a program without a shell, within the time and size limits. */
export function runProgram(program: string, args: string[], options: ProgramOptions): Promise<ProgramResult> {
  const { name, cwd, env, input, signal, showPrompt, timeout = durationLimit() } = options;
  const limit = sizeLimit();
  return new Promise((resolve, reject) => {
    const child = spawn(program, args, {
      cwd,
      env: { ...process.env, ...env },
      windowsHide: true,
      stdio: [showPrompt && isatty(0) ? "inherit" : "pipe", "pipe", "pipe"],
    }) as ChildProcessByStdio<Writable | null, Readable, Readable>;
    running.add(child);
    const chunks: Buffer[] = [];
    let size = 0;
    let stderr = "";
    let shown = 0;
    let promptTimer: NodeJS.Timeout | undefined;

    const stop = (): void => {
      clearTimeout(timer);
      clearTimeout(promptTimer);
      child.kill();
      // Its own children may outlive it and hold the pipes open.
      child.stdout.destroy();
      child.stderr.destroy();
    };
    const fail = (error: Error): void => {
      stop();
      reject(error);
    };
    const giveUpAfter = (milliseconds: number): NodeJS.Timeout =>
      setTimeout(() => {
        stop();
        const stderr = `timed out after ${milliseconds / 1000} s`;
        resolve({ succeeded: false, output: Buffer.alloc(0), stderr, fullStderr: stderr });
      }, milliseconds);
    let timer = giveUpAfter(timeout);
    const passOnPrompt = (): void => {
      if (shown === 0) {
        clearTimeout(timer);
        timer = giveUpAfter(durationLimit());
      }
      showPrompt?.(stderr.slice(shown).trimEnd());
      shown = stderr.length;
      promptTimer = undefined;
    };

    signal?.addEventListener("abort", () => fail(signal.reason as Error));
    child.on("error", (error: NodeJS.ErrnoException) => {
      const cause = error.code === "ENOENT" ? "is not on the PATH" : `cannot be started (${error.code})`;
      fail(new MissingProgramError(`needs ${program}, which ${cause}`, { file: name, hint: options.whenMissing }));
    });
    child.stdout.on("data", (chunk: Buffer) => {
      chunks.push(chunk);
      size += chunk.length;
      if (size > limit) fail(overSizeLimit(name));
    });
    child.stderr.setEncoding("utf8").on("data", (text: string) => {
      stderr += text;
      if (showPrompt) promptTimer ??= setTimeout(passOnPrompt, PROMPT_MS);
    });
    child.on("close", (status) => {
      running.delete(child);
      clearTimeout(promptTimer);
      clearTimeout(timer);
      resolve({
        succeeded: status === 0,
        output: Buffer.concat(chunks),
        stderr: tidy(stderr),
        fullStderr: redact(stderr),
      });
    });
    // A program that fails early closes its input; its exit status tells us.
    child.stdin?.on("error", () => {}).end(input);
  });
}

function tidy(stderr: string): string {
  const lines = redact(stderr)
    .split(/[\r\n]+/)
    .map((line) => line.trim().replace(/^(fatal|error): /i, ""));
  return [...new Set(lines.filter(Boolean))].slice(-6).join("\n  ");
}
