import { setMaxListeners } from "node:events";
import { STATUS_CODES } from "node:http";
import { unescape } from "node:querystring";
import { isNativeError } from "node:util/types";
import { brotliDecompressSync, unzipSync } from "node:zlib";
import type { Dispatcher } from "undici";
import { InputError } from "../base/errors.js";
import { VERSION } from "../base/installation.js";
import { durationLimit, overSizeLimit, sizeLimit } from "./limits.js";
import { redact } from "./location.js";
import { dispatcherFor, hasProxy } from "./proxy.js";
import { TransientError, withRetries } from "./retry.js";
import { NotFoundError } from "./store.js";
import type { SourceOptions } from "./types.js";

export interface Download {
  bytes: Buffer;
  etag: string | undefined;
}

export interface HttpReply {
  status: number;
  header: (name: string) => string | undefined;
  bytes: Buffer;
}

export interface HttpRequest {
  headers?: Record<string, string>;
  /** Sent only to the URL's own host and port. */
  authorization?: string | undefined;
  /** A form to post. */
  form?: URLSearchParams;
}

const MOST_REDIRECTS = 10;

/** Downloads a URL. Gives nothing when the server says that the copy with `etag` is still current. */
export async function download(
  url: URL,
  etag: string | undefined,
  options: SourceOptions,
): Promise<Download | undefined> {
  const headers = etag ? { "if-none-match": etag } : {};
  const { status, header, bytes } = await ask(url, { headers, authorization: authorizationFor(url) }, options);
  if (status === 304 && etag) return undefined;
  if (status < 300) return { bytes, etag: header("etag") };
  const proxyHint = status !== 404 && hasProxy(url) ? " A proxy is set, and the answer may be its own." : "";
  throw new (status === 404 ? NotFoundError : InputError)(`the server answered ${describeStatus(status)}`, {
    file: redact(url.href),
    hint: `Check the URL. If it needs a token, put that in ${tokenVariable(url)}.${proxyHint}`,
  });
}

/** A server's answer, after redirects, and after retries of failures that may pass. */
export function ask(url: URL, settings: HttpRequest, options: SourceOptions): Promise<HttpReply> {
  const name = redact(url.href);
  return withRetries(async () => {
    const reply = await follow(url, settings).catch((error: Error) => {
      throw error instanceof InputError ? error : networkFailure(error, name);
    });
    const { status, header } = reply;
    if (status < 500 && status !== 408 && status !== 429) return reply;
    const pause = Number(header("retry-after")) * 1000 || 0;
    throw new TransientError(`the server answered ${describeStatus(status)}`, name, { pause });
  }, options);
}

export function describeStatus(status: number): string {
  return `${status} ${STATUS_CODES[status] ?? ""}`.trim();
}

/** Follows redirects by hand, so that each host gets only its own credentials. */
async function follow(start: URL, { headers: extraHeaders, authorization, form }: HttpRequest): Promise<HttpReply> {
  // It is slow to load, and a run that finds all in the cache never needs it.
  const { request } = await import("undici");
  const name = redact(start.href);
  const signal = AbortSignal.timeout(durationLimit());
  setMaxListeners(MOST_REDIRECTS + 1, signal);
  let url = start;
  for (let redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
    if (url.protocol !== "https:" && !(url.protocol === "http:" && isLoopback(url) && isLoopback(start))) {
      throw new InputError(
        url === start ? "is not encrypted" : `redirects to ${redact(url.href)}, which is not HTTPS`,
        {
          file: name,
          hint: "Use an https:// URL. Plain HTTP is accepted only from this machine.",
        },
      );
    }
    const isOwnHost = url.origin === start.origin;
    const body = isOwnHost && form ? form.toString() : null;
    const headers = {
      "user-agent": `crd-gen/${VERSION}`,
      accept: "*/*",
      "accept-encoding": "gzip",
      ...extraHeaders,
      ...(isOwnHost && authorization && { authorization }),
      ...(body && { "content-type": "application/x-www-form-urlencoded" }),
    };
    const address = url.origin + url.pathname + url.search;
    const dispatcher = await dispatcherFor(url);
    try {
      const response = await request(address, { method: body ? "POST" : "GET", body, headers, dispatcher, signal });
      const status = response.statusCode;
      const header = (key: string): string | undefined => response.headers[key]?.toString();
      // A body that is left unread is broken off, which is no failure.
      response.body.on("error", () => {});
      const location = header("location");
      if ([301, 302, 303, 307, 308].includes(status) && location !== undefined) url = new URL(location, address);
      else if (status >= 300) return { status, header, bytes: Buffer.alloc(0) };
      else return { status, header, bytes: decode(await readBody(response, name), header("content-encoding"), name) };
    } finally {
      await dispatcher.destroy();
    }
  }
  throw new InputError(`redirects more than ${MOST_REDIRECTS} times`, { file: name, hint: "Check the URL." });
}

export function isLoopback({ hostname }: URL): boolean {
  return hostname === "localhost" || hostname === "[::1]" || /^127(\.\d+){3}$/.test(hostname);
}

function authorizationFor(url: URL): string | undefined {
  const { username, password } = url;
  if (username || password) return `Basic ${Buffer.from(unescape(`${username}:${password}`)).toString("base64")}`;
  const token = process.env[tokenVariable(url)]?.trim();
  if (!token) return undefined;
  if (/^[!-~]+$/.test(token)) return `Bearer ${token}`;
  // The HTTP client's own error would quote the token.
  throw new InputError(`${tokenVariable(url)} holds a space or a character that no token has`, {
    hint: "Set it to the token alone.",
  });
}

/** No two hosts share a variable: a dot becomes one underscore, and a hyphen two. */
function tokenVariable({ hostname }: URL): string {
  const host = hostname.replace(/[^a-z\d.-]/g, "$$").replaceAll("-", "__");
  return `CRD_GEN_TOKEN_${host.replaceAll(".", "_").toUpperCase()}`;
}

async function readBody(response: Dispatcher.ResponseData, name: string): Promise<Buffer> {
  const limit = sizeLimit();
  if (Number(response.headers["content-length"]) > limit) throw overSizeLimit(name);
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of response.body as AsyncIterable<Uint8Array>) {
    size += chunk.length;
    if (size > limit) throw overSizeLimit(name);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** `fetch` would do this, but it takes a stream that stops early for a whole one. */
function decode(bytes: Buffer, encoding = "", name: string): Buffer {
  if (!/^((x-)?gzip|deflate|br)$/i.test(encoding)) return bytes;
  try {
    return (/br/i.test(encoding) ? brotliDecompressSync : unzipSync)(bytes, { maxOutputLength: sizeLimit() });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ERR_BUFFER_TOO_LARGE") throw overSizeLimit(name);
    throw new TransientError(`its ${encoding} stream is cut short or damaged`, name);
  }
}

function networkFailure(error: Error, name: string): InputError {
  let cause: NodeJS.ErrnoException = error;
  while (isNativeError(cause.cause)) cause = cause.cause;
  const code = String(cause.code ?? cause.name);
  if (/CERT|SIGNATURE|ISSUER/.test(code)) {
    return new InputError(`the server's certificate is not trusted: ${cause.message}`, {
      file: name,
      hint: "For a private certificate authority, set NODE_EXTRA_CA_CERTS to its PEM file.",
    });
  }
  const [, proxyStatus] = /^Proxy (?:response|Authentication Required) \((\d+)\)/.exec(cause.message) ?? [];
  if (proxyStatus) {
    const problem = `the proxy answered ${describeStatus(Number(proxyStatus))}`;
    const hint = "Check HTTPS_PROXY, HTTP_PROXY and the login in them, or list the host in NO_PROXY.";
    return Number(proxyStatus) >= 500
      ? new TransientError(problem, name)
      : new InputError(problem, { file: name, hint });
  }
  const isTimeout = /TIMEOUT/i.test(code + cause.name);
  return new TransientError(isTimeout ? "timed out" : `cannot be downloaded: ${redact(cause.message || code)}`, name, {
    hungUp: code === "ECONNRESET" || code === "UND_ERR_SOCKET",
  });
}
