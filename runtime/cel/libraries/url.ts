import { isRequestUri } from "../../formats/uri.js";
import { work } from "../budget.js";
import { firstArgumentCost } from "../core.js";
import type { CelPart } from "../library.js";
import { decodeUtf8, encodeUtf8, hexOf, percentDecode } from "../text.js";
import { fail, list, mapping, type Mapping, type Opaque } from "../values.js";

interface Url extends Opaque {
  scheme: string;
  /** With its port. */
  host: string;
  escapedPath: string;
  query: string;
}

const PARTS = /^(?:([a-z][a-z\d+.-]*):)?([^?#]*)(\?[^#]*)?(?:#([^]*))?$/i;
const BAD_ESCAPE = /%(?![\da-f]{2})/i;
const PORT = /:(\d*)$/;

function unescape(text: string): string {
  const bytes = percentDecode(encodeUtf8(text));
  return decodeUtf8(bytes) ?? bytes.replace(/[\x80-\xff]/g, "\ufffd");
}

/** A path is kept as written, unless it holds something that needs escaping. */
function escapePath(path: string): string {
  if (/^[\w\-.~!$&'()*+,;=:@[\]%/]*$/.test(path)) return path;
  return percentDecode(encodeUtf8(path)).replace(/[^\w\-.~$&+,/:;=@]/g, (byte) => `%${hexOf(byte).toUpperCase()}`);
}

/** The text must pass as the target of a request, and is then read as a link, with a fragment and maybe a bare `//host`. */
function url(text: string): Url {
  work(text.length);
  const [, written = "", rest = "", query = "", fragment = ""] = PARTS.exec(text) ?? [];
  const [start = "", authority = ""] = (written ? /^\/\/([^/]*)/ : /^\/\/(?!\/)([^/]*)/).exec(rest) ?? [];
  if (!isRequestUri(text) || !isRequestUri(`x://${authority}`) || BAD_ESCAPE.test(fragment)) {
    fail("not a URL, such as https://example.com/path");
  }
  const scheme = written.toLowerCase();
  const isOpaque = scheme !== "" && !rest.startsWith("/");
  const escapedPath = isOpaque ? "" : escapePath(rest.slice(start.length));
  const value = `${scheme}:${isOpaque ? rest : start + escapedPath}${query}#${escapePath(fragment)}`;
  const host = unescape(authority.slice(authority.lastIndexOf("@") + 1));
  return { type: "URL", value, scheme, host, escapedPath, query: query.slice(1) };
}

/** Pairs with a semicolon or a bad escape are skipped. */
function parseQuery({ query }: Url): Mapping {
  work(2 * query.length);
  const values = new Map<string, string[]>();
  for (const pair of query.split("&")) {
    if (!pair || pair.includes(";") || BAD_ESCAPE.test(pair)) continue;
    const [key = "", ...value] = pair.replaceAll("+", " ").split("=").map(unescape);
    if (!values.has(key)) values.set(key, []);
    values.get(key)?.push(value.join("="));
  }
  return mapping(Array.from(values, ([key, items]) => [key, list(items)]));
}

export const celUrl: CelPart = {
  celLibrary: {
    functions: {
      "url(string)": { run: url, cost: firstArgumentCost },
      "isURL(string)": isRequestUri,
      "URL.getScheme()": ({ scheme }: Url) => scheme,
      "URL.getHost()": ({ host }: Url) => host,
      "URL.getHostname()": ({ host }: Url) => host.replace(PORT, "").replace(/^\[([^]*)\]$/, "$1"),
      "URL.getPort()": ({ host }: Url) => PORT.exec(host)?.[1] ?? "",
      "URL.getEscapedPath()": ({ escapedPath }: Url) => escapedPath,
      "URL.getQuery()": parseQuery,
    },
  },
};
