import { escapeJson, parseJson, printJson } from "../json.js";
import { getOwn } from "../objects.js";
import { ApiError } from "./api-error.js";
import type { Connection, Request, HttpResponse } from "./connection.js";
import { host, pause, type Signal, untilAborted } from "./host.js";

/** How often a request is sent again. */
const MOST_RETRIES = 10;
const RETRY_MS = 1000;

/** The server reads an apply as YAML, which refuses some of these characters and takes others for line breaks. */
const UNSAFE_IN_YAML = /[\u007f-\u009f\u2028\u2029\ufeff\ufffe\uffff]/g;

/** How Node's `https` and `fetch` say that the other end hung up. */
const RESETS: unknown[] = ["ECONNRESET", "EPIPE", "UND_ERR_SOCKET"];

export interface ApiCall {
  /** The default is `GET`. */
  method?: string | undefined;
  query?: { [name: string]: string | number | boolean | undefined } | undefined;
  /** It is sent as JSON. */
  body?: unknown;
  /** The default is `application/json`. */
  contentType?: string | undefined;
  /** The default is `application/json`, or else whatever the server has. */
  accept?: string | undefined;
  /** How often it may be sent again, if the server asks for that or a read's connection is reset. The default is 10. */
  retries?: number | undefined;
  signal?: Signal | undefined;
}

/** Sends a request, and throws `ApiError` unless it succeeds. */
export async function send(connection: Connection, path: string, call: ApiCall): Promise<HttpResponse> {
  const { query = {}, body, contentType = "application/json", retries = MOST_RETRIES, signal } = call;
  const pairs = Object.entries(query).flatMap(([name, value]): string | string[] =>
    value === undefined ? [] : `${encodeURIComponent(name)}=${encodeURIComponent(value)}`,
  );
  const target = pairs.length > 0 ? `${path}${path.includes("?") ? "&" : "?"}${pairs.join("&")}` : path;
  const method = call.method?.toUpperCase() ?? "GET";
  const request: Request = { method, headers: { accept: call.accept ?? "application/json, */*" } };
  if (signal) request.signal = signal;
  if (body !== undefined) {
    request.body = escapeJson(printJson(body), UNSAFE_IN_YAML);
    request.headers["content-type"] = contentType;
  }
  for (let left = retries; ; left--) {
    signal?.throwIfAborted();
    const response = await untilAborted(connection.send(target, request), signal).catch((error: unknown): undefined => {
      // A write may have been carried out before the connection was lost.
      if (method !== "GET" || left <= 0 || !isReset(error)) throw error;
    });
    for (const warning of warningsIn(response?.header("warning"))) connection.onWarning?.(warning);
    if (response && response.status >= 200 && response.status < 300) return response;
    const retryAfter = response?.header("retry-after");
    if (response) {
      const error = await refusalOf(response, signal);
      if (left <= 0 || !(error.code === 429 || (error.code >= 500 && retryAfter))) throw error;
    }
    await pause(retryAfter ? delayOf(retryAfter) : RETRY_MS, signal);
  }
}

/** The object that a request is answered with. */
export async function exchange<T>(connection: Connection, path: string, call: ApiCall): Promise<T> {
  const response = await send(connection, path, call);
  const answer = parsedIfJson(await textOf(response, call.signal));
  if (typeof answer === "object" && answer !== null) return answer as T;
  throw new ApiError(response.status, `The answer to ${path} is not JSON. Is this a Kubernetes API server?`);
}

/** The body of an answer: parsed if the server calls it JSON, and otherwise as text. */
export async function bodyOf(response: HttpResponse, signal: Signal | undefined): Promise<unknown> {
  const text = await textOf(response, signal);
  return /json/.test(response.header("content-type") ?? "json") ? parsedIfJson(text) : text;
}

/** The lines of a stream, without their ends. */
export async function* linesOf(response: HttpResponse, signal: Signal | undefined): AsyncGenerator<string> {
  let partial = "";
  for await (const text of textsOf(response, signal)) {
    const [first = "", ...rest] = text.split("\n");
    const lines = [partial + first].concat(rest);
    partial = lines.pop() ?? "";
    for (const line of lines) {
      yield line;
      signal?.throwIfAborted();
    }
  }
  if (partial) yield partial;
}

async function* textsOf({ chunks }: HttpResponse, signal: Signal | undefined): AsyncGenerator<string> {
  const decoder = new host.TextDecoder();
  const source = chunks[Symbol.asyncIterator]();
  try {
    for (;;) {
      const next = await untilAborted(source.next(), signal);
      if (next.done === true) break;
      yield decoder.decode(next.value, { stream: true });
    }
    yield decoder.decode();
  } finally {
    // Not waited for, as it waits behind a read that an abort has left unanswered.
    source.return?.().catch((): void => undefined);
  }
}

async function textOf(response: HttpResponse, signal: Signal | undefined): Promise<string> {
  let whole = "";
  for await (const text of textsOf(response, signal)) whole += text;
  return whole;
}

async function refusalOf(response: HttpResponse, signal: Signal | undefined): Promise<ApiError> {
  const body = parsedIfJson(await textOf(response, signal));
  // A browser hides a redirect behind the status 0.
  if (response.status >= 400) return new ApiError(response.status, body);
  const where = response.header("location")?.replace(/\?.*/, "") ?? "another address";
  return new ApiError(response.status, `The request was redirected to ${where}. Give the client the server's own URL.`);
}

function isReset(error: unknown): boolean {
  return [error, getOwn(error, "cause")].some((each) => RESETS.includes(getOwn(each, "code")));
}

/** The header is a list of `299 - "text"`. */
function warningsIn(header: string = ""): string[] {
  return Array.from(header.matchAll(/\b299 \S+ "((?:[^"\\]|\\.)*)"/g), ([, quoted = ""]) => {
    // A header's bytes arrive as one character each, and the server means UTF-8.
    const bytes = Uint8Array.from(quoted.replace(/\\(.)/g, "$1"), (character) => character.charCodeAt(0));
    return new host.TextDecoder().decode(bytes);
  });
}

function parsedIfJson(text: string): unknown {
  try {
    return parseJson(text);
  } catch {
    return text;
  }
}

/** `Retry-After` is a number of seconds or a date. */
function delayOf(retryAfter: string): number {
  const milliseconds = /^\d+$/.test(retryAfter) ? Number(retryAfter) * 1000 : Date.parse(retryAfter) - Date.now();
  return Number.isNaN(milliseconds) ? RETRY_MS : Math.min(Math.max(milliseconds, 0), 2 ** 31 - 1);
}
