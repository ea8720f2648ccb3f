// How a server is reached. Credentials are the job of the `fetch` or the `KubeConfig` that is given.
import { host, type Signal } from "./host.js";

const MOST_REDIRECTS = 10;

export interface Request {
  method: string;
  headers: { [name: string]: string };
  body?: string;
  signal?: Signal;
  redirect?: "manual";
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
) => Promise<{ status: number; headers: { get(name: string): string | null }; body: unknown; redirected?: boolean }>;

export interface HttpResponse {
  status: number;
  header(name: string): string | undefined;
  chunks: AsyncIterable<Uint8Array>;
}

export interface Connection {
  namespace: string | undefined;
  onWarning?: (message: string) => void;
  send(path: string, request: Request): Promise<HttpResponse>;
}

export function overFetch({ baseUrl, fetch = host.fetch as Fetch, namespace }: FetchConfig): Connection {
  const send = async (url: string, request: Request, redirects: number): Promise<HttpResponse> => {
    // A `fetch` that follows a 301, 302 or 303 turns a write into a read, which then succeeds.
    const isWrite = request.method !== "GET";
    const { status, headers, body, redirected } = await fetch(
      url,
      isWrite ? { ...request, redirect: "manual" } : request,
    );
    const response = {
      status,
      header: (name: string) => headers.get(name) ?? undefined,
      chunks: chunksOf(body as Body),
    };
    if (isWrite && redirected) return { ...response, status: 302 };
    const location = (status === 307 || status === 308) && headers.get("location");
    const next = location && redirects < MOST_REDIRECTS ? new host.URL(location, url) : undefined;
    if (!next || next.origin !== new host.URL(url).origin) return response;
    await response.chunks.next();
    await response.chunks.return(undefined);
    return send(next.href, request, redirects + 1);
  };
  return { namespace, send: (path, request) => send(baseUrl.replace(/\/$/, "") + path, request, 0) };
}

type BodyReader = { read(): Promise<{ value?: Uint8Array }>; cancel(): Promise<void> };
type Body = AsyncIterable<Uint8Array> | { getReader(): BodyReader } | null;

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
