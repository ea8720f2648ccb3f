import { unescape } from "node:querystring";
import { isNativeError } from "node:util/types";
import { EnvHttpProxyAgent, fetch, type Dispatcher, type Response } from "undici";
import { InputError } from "../base/errors.js";
import { VERSION } from "../base/installation.js";
import { durationLimit, overSizeLimit, silenceLimit, sizeLimit } from "./limits.js";
import { redact } from "./location.js";
import { TransientError, withRetries } from "./retry.js";
import { NotFoundError } from "./store.js";
import type { SourceOptions } from "./types.js";

export interface Download {
  bytes: Buffer;
  etag: string | undefined;
}

const MOST_REDIRECTS = 10;

/** Downloads a URL. Gives nothing when the server says that the copy with `etag` is still current. */
export async function download(
  url: URL,
  etag: string | undefined,
  options: SourceOptions,
): Promise<Download | undefined> {
  const name = redact(url.href);
  const dispatcher = createDispatcher();
  try {
    return await withRetries(async () => {
      try {
        const response = await follow(url, etag, dispatcher);
        if (response.status === 304 && etag) return undefined;
        if (!response.ok) throw refusal(response, url);
        return { bytes: await readBody(response, name), etag: response.headers.get("etag") ?? undefined };
      } catch (error) {
        throw error instanceof InputError ? error : networkFailure(error as Error, name);
      }
    }, options);
  } finally {
    await dispatcher.destroy();
  }
}

function createDispatcher(): Dispatcher {
  const timeout = silenceLimit();
  return new EnvHttpProxyAgent({
    httpProxy: proxyFrom("http_proxy"),
    httpsProxy: proxyFrom("https_proxy"),
    proxyTunnel: false,
    connectTimeout: timeout,
    headersTimeout: timeout,
    bodyTimeout: timeout,
  });
}

/** Like curl, takes `proxy:3128` to mean `http://proxy:3128`. */
function proxyFrom(variable: string): string {
  const value = process.env[variable] || process.env[variable.toUpperCase()] || "";
  const proxy = value === "" || value.includes("://") ? value : `http://${value}`;
  if (proxy === "" || URL.canParse(proxy)) return proxy;
  throw new InputError(`${variable.toUpperCase()} is not a valid URL`, { hint: "Write it as http://host:port." });
}

/** Follows redirects by hand, so that each host gets only its own credentials. */
async function follow(start: URL, etag: string | undefined, dispatcher: Dispatcher): Promise<Response> {
  const name = redact(start.href);
  const signal = AbortSignal.timeout(durationLimit());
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
    const authorization = authorizationFor(url, start);
    const headers = {
      "user-agent": `crd-gen/${VERSION}`,
      ...(authorization && { authorization }),
      ...(etag && { "if-none-match": etag }),
    };
    const address = url.origin + url.pathname + url.search;
    const response = await fetch(address, { headers, redirect: "manual", dispatcher, signal });
    const location = response.headers.get("location");
    if (![301, 302, 303, 307, 308].includes(response.status) || location === null) return response;
    await response.body?.cancel();
    url = new URL(location, address);
  }
  throw new InputError(`redirects more than ${MOST_REDIRECTS} times`, { file: name, hint: "Check the URL." });
}

function isLoopback({ hostname }: URL): boolean {
  return hostname === "localhost" || hostname === "[::1]" || /^127(\.\d+){3}$/.test(hostname);
}

function authorizationFor(url: URL, start: URL): string | undefined {
  if (url.origin !== start.origin) return undefined;
  const { username, password } = start;
  if (username || password) return `Basic ${Buffer.from(unescape(`${username}:${password}`)).toString("base64")}`;
  const token = process.env[tokenVariable(url)]?.trim();
  if (!token) return undefined;
  if (/^[!-~]+$/.test(token)) return `Bearer ${token}`;
  // The HTTP client's own complaint would quote the token.
  throw new InputError(`${tokenVariable(url)} holds a space or a character that no token has`, {
    hint: "Set it to the token alone.",
  });
}

/** No two hosts share a variable: a dot becomes one underscore, and a hyphen two. */
function tokenVariable({ hostname }: URL): string {
  const host = hostname.replace(/[^a-z\d.-]/g, "$$").replaceAll("-", "__");
  return `CRD_GEN_TOKEN_${host.replaceAll(".", "_").toUpperCase()}`;
}

async function readBody(response: Response, name: string): Promise<Buffer> {
  const limit = sizeLimit();
  if (Number(response.headers.get("content-length")) > limit) throw overSizeLimit(name);
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of (response.body ?? []) as AsyncIterable<Uint8Array>) {
    size += chunk.length;
    if (size > limit) throw overSizeLimit(name);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

function refusal({ status, statusText, headers }: Response, url: URL): InputError {
  const problem = `the server answered ${status} ${statusText}`.trim();
  const name = redact(url.href);
  if (status >= 500 || status === 408 || status === 429) {
    return new TransientError(problem, name, { pause: Number(headers.get("retry-after")) * 1000 || 0 });
  }
  return new (status === 404 ? NotFoundError : InputError)(problem, {
    file: name,
    hint: `Check the URL. If it needs a token, put that in ${tokenVariable(url)}.`,
  });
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
  const isTimeout = /TIMEOUT/i.test(code + cause.name);
  return new TransientError(isTimeout ? "timed out" : `cannot be downloaded: ${redact(cause.message || code)}`, name);
}
