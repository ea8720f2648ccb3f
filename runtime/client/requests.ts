import { ApiError } from "./api-error.js";
import type { Connection, Request, Response } from "./connection.js";
import { host, pause, type Signal } from "./host.js";

/** How often a request that the server asks to come back later is sent again. */
const MOST_RETRIES = 10;

export interface Call {
  method?: string;
  query?: { [name: string]: string | number | boolean | undefined };
  body?: unknown;
  contentType?: string;
  signal?: Signal | undefined;
}

/** Sends a request, and throws `ApiError` unless it succeeds. */
export async function send(connection: Connection, path: string, call: Call): Promise<Response> {
  const { method = "GET", query = {}, body, contentType = "application/json", signal } = call;
  const pairs = Object.entries(query).flatMap<string>(([name, value]) =>
    value === undefined ? [] : `${name}=${encodeURIComponent(value)}`,
  );
  const request: Request = { method, headers: { accept: "application/json" }, ...(signal && { signal }) };
  if (body !== undefined) {
    request.body = JSON.stringify(body);
    request.headers["content-type"] = contentType;
  }
  for (let retries = 0; ; retries++) {
    signal?.throwIfAborted();
    const response = await connection.send(pairs.length > 0 ? `${path}?${pairs.join("&")}` : path, request);
    if (response.status >= 200 && response.status < 300) return response;
    const error = new ApiError(response.status, parsedIfJson(await textOf(response)));
    if (response.status !== 429 || retries === MOST_RETRIES) throw error;
    await pause(delayOf(response.header("retry-after") ?? "1"), signal);
  }
}

/** The object that a request is answered with. */
export async function exchange<T>(connection: Connection, path: string, call: Call): Promise<T> {
  try {
    const response = await send(connection, path, call);
    const answer = parsedIfJson(await textOf(response));
    if (typeof answer === "object" && answer !== null) return answer as T;
    throw new ApiError(response.status, `The answer to ${path} is not JSON. Is this a Kubernetes API server?`);
  } catch (error) {
    // Node's `https` reports an abort in its own words, and `fetch` with the signal's reason.
    call.signal?.throwIfAborted();
    throw error;
  }
}

/** The complete lines of a stream. */
export async function* linesOf({ chunks }: Response): AsyncGenerator<string> {
  const decoder = new host.TextDecoder();
  let partial = "";
  for await (const chunk of chunks) {
    const [first = "", ...rest] = decoder.decode(chunk, { stream: true }).split("\n");
    const lines = [partial + first, ...rest];
    partial = lines.pop() ?? "";
    for (const line of lines) if (line.trim() !== "") yield line;
  }
}

async function textOf({ chunks }: Response): Promise<string> {
  const decoder = new host.TextDecoder();
  let text = "";
  for await (const chunk of chunks) text += decoder.decode(chunk, { stream: true });
  return text + decoder.decode();
}

function parsedIfJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

/** `Retry-After` is a number of seconds or a date. */
function delayOf(retryAfter: string): number {
  const milliseconds = /^\d+$/.test(retryAfter) ? Number(retryAfter) * 1000 : Date.parse(retryAfter) - Date.now();
  return Number.isNaN(milliseconds) ? 1000 : Math.min(Math.max(milliseconds, 0), 2 ** 31 - 1);
}
