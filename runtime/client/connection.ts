// The two ways to reach a server. Credentials are the job of the `fetch` or the `KubeConfig` that is given.
import { host, type Signal } from "./host.js";

export interface Request {
  method: string;
  headers: { [name: string]: string };
  body?: string;
  signal?: Signal;
}

export interface FetchConfig {
  /** The server's URL, with its path prefix if it has one. */
  baseUrl: string;
  /** A `fetch` that adds the credentials. The default is the global one, which suits `kubectl proxy`. */
  fetch?: Fetch | undefined;
  /** For objects that name no namespace. */
  namespace?: string | undefined;
}

type Fetch = (
  url: string,
  request: Request,
) => Promise<{ status: number; headers: { get(name: string): string | null }; body: unknown }>;

/** What is used of `KubeConfig` from `@kubernetes/client-node`. */
export interface KubeConfigLike {
  getCurrentCluster(): { server: string } | null;
  getCurrentContext(): string;
  getContextObject(name: string): { namespace?: string | undefined } | null;
  applyToHTTPSOptions(options: object): Promise<void>;
}

export interface Response {
  status: number;
  header(name: string): string | undefined;
  chunks: AsyncIterable<Uint8Array>;
}

export interface Connection {
  namespace: string | undefined;
  send(path: string, request: Request): Promise<Response>;
}

export function connect(config: FetchConfig | KubeConfigLike): Connection {
  return "baseUrl" in config ? overFetch(config) : overKubeConfig(config);
}

function overFetch({ baseUrl, fetch = host.fetch as Fetch, namespace }: FetchConfig): Connection {
  return {
    namespace,
    async send(path, request) {
      const { status, headers, body } = await fetch(baseUrl.replace(/\/$/, "") + path, request);
      return { status, header: (name) => headers.get(name) ?? undefined, chunks: chunksOf(body as Body) };
    },
  };
}

type Reader = { read(): Promise<{ value?: Uint8Array }>; cancel(): Promise<void> };
type Body = AsyncIterable<Uint8Array> | { getReader(): Reader } | null;

/** Safari's streams cannot be iterated, and node-fetch's have no reader. */
async function* chunksOf(body: Body): AsyncGenerator<Uint8Array> {
  if (!body || !("getReader" in body)) {
    if (body) for await (const chunk of body as AsyncIterable<Uint8Array>) yield chunk;
    return;
  }
  const reader = body.getReader();
  try {
    for (let next = await reader.read(); next.value; next = await reader.read()) yield next.value;
  } finally {
    await reader.cancel().catch((): void => undefined);
  }
}

interface NodeHttp {
  request(
    url: string,
    options: object,
    onResponse: (response: AsyncIterable<Uint8Array> & { statusCode: number; headers: Request["headers"] }) => void,
  ): { on(event: "error", listener: (error: Error) => void): { end(body?: string): void } };
}

/** A `KubeConfig` hands over its certificates and proxy as an agent, which Node's `https` takes and `fetch` does not. */
function overKubeConfig(config: KubeConfigLike): Connection {
  const server = config.getCurrentCluster()?.server.replace(/\/$/, "");
  if (!server) throw new TypeError("The KubeConfig has no current cluster. Load one, as with loadFromDefault().");
  const http = host.process?.getBuiltinModule?.(/^http:/i.test(server) ? "node:http" : "node:https") as
    NodeHttp | undefined;
  if (!http) throw new TypeError("A KubeConfig needs Node 20.16 or later. Elsewhere, give { baseUrl, fetch }.");
  return {
    namespace: config.getContextObject(config.getCurrentContext())?.namespace,
    async send(path, { body, ...request }) {
      // Node would send the body of a DELETE with no length, and the server would not read it.
      const options = { ...request, headers: { ...request.headers, ...(body && { "transfer-encoding": "chunked" }) } };
      // It is asked each time, so that it can renew a token.
      await config.applyToHTTPSOptions(options);
      return new Promise((resolve, reject) => {
        const outgoing = http.request(server + path, options, (response) => {
          resolve({ status: response.statusCode, header: (name) => response.headers[name], chunks: response });
        });
        outgoing.on("error", reject).end(body);
      });
    },
  };
}
