// The ways in which a request reaches the cluster: the client's own, a standard `fetch`, and a port on loopback.
import type { FetchConfig } from "../client/connection.js";
import { host, onAbort, type Signal, untilAborted } from "../client/host.js";
import { printJson } from "../json.js";
import type { StringMap } from "../metadata.js";
import type { ClusterRequest, ClusterResponse } from "./server.js";

export type Responder = (request: ClusterRequest) => ClusterResponse;

/** The platform's `fetch`, or where the compiler knows none, one that the client takes. */
export type StandardFetch = typeof globalThis extends { fetch: infer Own } ? Own : NonNullable<FetchConfig["fetch"]>;

interface Chunks extends AsyncIterable<Uint8Array> {
  next(): Promise<IteratorResult<Uint8Array, undefined>>;
  return(): Promise<IteratorResult<Uint8Array, undefined>>;
}

interface WebHost {
  Request: new (
    input: unknown,
    init: unknown,
  ) => { method: string; url: string; headers: Iterable<[string, string]>; text(): Promise<string> };
  Response: new (body: unknown, init: { status: number; headers: StringMap }) => unknown;
  ReadableStream: new (source: {
    pull(controller: { enqueue(chunk: Uint8Array): void; close(): void }): Promise<void>;
    cancel(): Promise<unknown>;
  }) => unknown;
}

/** A loop of requests must let timers run, as over a network. Node's own function works under fake timers too. */
function nextTurn(): Promise<void> {
  const timers = host.process?.getBuiltinModule?.("node:timers") as
    { setImmediate(callback: () => void): void } | undefined;
  return new Promise((resolve) => {
    if (timers) timers.setImmediate(resolve);
    else host.setTimeout(resolve, 0);
  });
}

async function answer(
  respond: Responder,
  request: ClusterRequest,
  signal: Signal | undefined,
): Promise<[ClusterResponse, Chunks]> {
  await untilAborted(nextTurn(), signal);
  const response = respond(request);
  return [response, chunksOf(response, signal)];
}

/** A watch begins at once, and holds its events until they are read. */
function chunksOf({ body, events }: ClusterResponse, signal: Signal | undefined): Chunks {
  let waiting: unknown[] = events ? [] : [body];
  let [isOver, wake] = [!events, (): void => undefined];
  const end = (): void => {
    isOver = true;
    wake();
  };
  const stop = events?.((event) => {
    waiting.push(event);
    wake();
  }, end);
  const close = (): IteratorReturnResult<undefined> => {
    stop?.();
    end();
    return { done: true, value: undefined };
  };
  const release = onAbort(events && signal, close);
  const chunks: Chunks = {
    [Symbol.asyncIterator]: () => chunks,
    async next() {
      if (waiting.length === 0 && !isOver) await new Promise<void>((resolve) => (wake = resolve));
      signal?.throwIfAborted();
      if (waiting.length === 0) return chunks.return();
      const text = waiting.map((each) => `${printJson(each)}\n`).join("");
      waiting = [];
      return { done: false, value: new host.TextEncoder().encode(text) };
    },
    return() {
      release();
      return Promise.resolve(close());
    },
  };
  return chunks;
}

/** It does without `Response`, which takes Node longer to load than a test takes to run. */
export function clientFetch(respond: Responder): FetchConfig["fetch"] {
  return async (url, { method, headers, body = "", signal }) => {
    const [response, chunks] = await answer(respond, { method, url, headers, body }, signal);
    return { status: response.code, headers: { get: (name) => response.headers[name] ?? null }, body: chunks };
  };
}

export function standardFetch(respond: Responder): StandardFetch {
  const web = globalThis as unknown as WebHost;
  const fetch = async (input: { signal?: Signal }, init?: { signal?: Signal | null }): Promise<unknown> => {
    const request = new web.Request(input, init);
    const { method, url } = request;
    const sent = { method, url, headers: Object.fromEntries(request.headers), body: await request.text() };
    const [{ code, headers }, chunks] = await answer(respond, sent, init?.signal ?? input.signal);
    const body = new web.ReadableStream({
      async pull(controller) {
        const next = await chunks.next();
        if (next.value) controller.enqueue(next.value);
        else controller.close();
      },
      cancel: () => chunks.return(),
    });
    return new web.Response(body, { status: code, headers });
  };
  return fetch as unknown as StandardFetch;
}

interface Incoming extends AsyncIterable<string> {
  method: string;
  url: string;
  headers: StringMap;
  setEncoding(encoding: "utf8"): void;
}

interface Outgoing {
  writeHead(code: number, headers: StringMap): void;
  flushHeaders(): void;
  write(chunk: Uint8Array): void;
  end(): void;
  destroy(): void;
  on(event: "close", listener: () => void): void;
}

interface HttpServer {
  listen(port: number, address: string, listener: () => void): void;
  on(event: "error", listener: (error: Error) => void): void;
  address(): { port: number };
  close(listener: () => void): void;
  closeAllConnections(): void;
}

export interface ClusterListener {
  /** Such as `http://127.0.0.1:41234`. It asks for no credentials. */
  url: string;
  close(): Promise<void>;
}

export async function listen(respond: Responder): Promise<ClusterListener> {
  type Handler = (incoming: Incoming, outgoing: Outgoing) => void;
  const http = host.process?.getBuiltinModule?.("node:http") as
    { createServer(handler: Handler): HttpServer } | undefined;
  if (!http) throw new TypeError("listen() needs Node 20.16 or later.");
  const handle = async (incoming: Incoming, outgoing: Outgoing): Promise<void> => {
    const { method, url, headers } = incoming;
    let body = "";
    incoming.setEncoding("utf8");
    for await (const text of incoming) body += text;
    const response = respond({ method, url, headers, body });
    const chunks = chunksOf(response, undefined);
    outgoing.on("close", () => void chunks.return());
    outgoing.writeHead(response.code, response.headers);
    if (response.events) outgoing.flushHeaders();
    for await (const chunk of chunks) outgoing.write(chunk);
    outgoing.end();
  };
  const server = http.createServer((incoming, outgoing) => {
    handle(incoming, outgoing).catch(() => {
      outgoing.destroy();
    });
  });
  await new Promise<void>((resolve, reject) => {
    server.on("error", reject);
    server.listen(0, "127.0.0.1", resolve);
  });
  const close = (): Promise<void> =>
    new Promise((resolve) => {
      server.close(resolve);
      server.closeAllConnections();
    });
  return { url: `http://127.0.0.1:${String(server.address().port)}`, close };
}
