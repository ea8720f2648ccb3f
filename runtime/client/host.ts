// What the client needs of its platform. It declares this itself, so that it compiles with neither the DOM's nor Node's types.

interface BareSignal {
  readonly aborted: boolean;
  throwIfAborted(): void;
  addEventListener(type: "abort", listener: () => void): void;
  removeEventListener(type: "abort", listener: () => void): void;
}

/** The platform's `AbortSignal`. */
export type Signal = typeof globalThis extends { AbortSignal: { prototype: infer Own } } ? Own : BareSignal;

interface Host {
  AbortController: new () => { signal: Signal; abort(): void };
  TextDecoder: new () => { decode(bytes?: Uint8Array, options?: { stream: boolean }): string };
  setTimeout(callback: () => void, milliseconds: number): unknown;
  clearTimeout(timer: unknown): void;
  fetch: unknown;
  process?: { getBuiltinModule?(name: string): unknown };
}

export const host = globalThis as unknown as Host;

export async function pause(milliseconds: number, signal: Signal | undefined): Promise<void> {
  signal?.throwIfAborted();
  await new Promise<void>((resolve) => {
    const end = (): void => {
      host.clearTimeout(timer);
      signal?.removeEventListener("abort", end);
      resolve();
    };
    const timer = host.setTimeout(end, milliseconds);
    signal?.addEventListener("abort", end);
  });
  signal?.throwIfAborted();
}
