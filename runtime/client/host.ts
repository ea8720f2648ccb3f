// What the client needs of its platform. It declares this itself, so that it compiles with neither the DOM's nor Node's types.

interface BareSignal {
  readonly aborted: boolean;
  throwIfAborted(): void;
  addEventListener(type: "abort", listener: () => void): void;
  removeEventListener(type: "abort", listener: () => void): void;
}

/** The platform's `AbortSignal`. */
export type Signal = typeof globalThis extends { AbortSignal: { prototype: infer Own } } ? Own : BareSignal;

export interface HostUrl {
  href: string;
  origin: string;
  pathname: string;
  searchParams: { get(name: string): string | null; getAll(name: string): string[] };
}

interface Host {
  AbortController: new () => { signal: Signal; abort(reason?: unknown): void };
  TextDecoder: new () => { decode(bytes?: Uint8Array, options?: { stream: boolean }): string };
  setTimeout(callback: () => void, milliseconds: number): unknown;
  clearTimeout(timer: unknown): void;
  TextEncoder: new () => { encode(text: string): Uint8Array };
  URL: new (url: string, base?: string) => HostUrl;
  fetch: unknown;
  console: { warn(...parts: unknown[]): void; error(...parts: unknown[]): void };
  performance: { now(): number };
  process?: { env?: { [name: string]: string | undefined }; getBuiltinModule?(name: string): unknown };
}

export const host = globalThis as unknown as Host;

/** Calls `listener` when the signal aborts, or at once if it has. The function that it gives stops listening. */
export function onAbort(signal: Signal | undefined, listener: () => void): () => void {
  if (signal?.aborted) listener();
  else signal?.addEventListener("abort", listener);
  return () => signal?.removeEventListener("abort", listener);
}

/** A promise's outcome, or the signal's reason if that comes first. Not all that is waited for takes a signal. */
export async function untilAborted<T>(promise: Promise<T>, signal: Signal | undefined): Promise<T> {
  if (!signal) return promise;
  let release = (): void => undefined;
  const aborted = new Promise<void>((resolve) => (release = onAbort(signal, resolve)));
  try {
    return (await Promise.race([promise, aborted])) as T;
  } finally {
    release();
    signal.throwIfAborted();
  }
}

export async function pause(milliseconds: number, signal: Signal | undefined): Promise<void> {
  let timer: unknown;
  try {
    await untilAborted(new Promise<void>((resolve) => (timer = host.setTimeout(resolve, milliseconds))), signal);
  } finally {
    host.clearTimeout(timer);
  }
}
