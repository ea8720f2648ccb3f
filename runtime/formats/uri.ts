import type { Part } from "../validate/part.js";
import { isIpv6 } from "./addresses.js";
import { formatCheck } from "./format.js";

const SCHEME = /^[a-z][a-z\d+.-]*:/i;
const BAD_ESCAPE = /%(?![\da-f]{2})/i;
const USER = /^[\w\-.:~!$&'()*+,;=%@]*$/;
/** In a host, only a percent sign and bytes beyond ASCII may be escaped. */
const HOST = /^(?:[\w\-.~!$&'()*+,;=:[\]<>"\x80-\uffff]|%25|%[89a-f][\da-f])*$/i;
const RFC_3986_CHARACTERS = /^[\w\-.~:/?#[\]@!$&'()*+,;=%]*$/;

export const uriFormat: Part = {
  check: formatCheck,
  formats: {
    uri: {
      expected: "a URI such as https://example.com/path",
      custom: isRequestUri,
      plain: (text) => SCHEME.test(text) && RFC_3986_CHARACTERS.test(text) && !BAD_ESCAPE.test(text),
    },
  },
};

/** What may follow the method in an HTTP request: an absolute URI, a rooted path or `*`. The query is not examined. */
export function isRequestUri(text: string): boolean {
  if (text === "*") return true;
  if (/[^ -~\x80-\uffff]/.test(text)) return false;
  const scheme = SCHEME.exec(text)?.[0] ?? "";
  const [rest = ""] = text.slice(scheme.length).split("?");
  if (!rest.startsWith("/")) return scheme !== "";
  const authority = scheme && /^\/\/([^/]*)/.exec(rest)?.[1];
  return !BAD_ESCAPE.test(rest) && (!authority || isAuthority(authority));
}

function isAuthority(authority: string): boolean {
  const hostStart = authority.lastIndexOf("@") + 1;
  const host = authority.slice(hostStart);
  if (!USER.test(authority.slice(0, hostStart))) return false;
  if (!host.includes("[")) return HOST.test(host) && (!host.includes(":") || /:\d*$/.test(host));
  const [, address = "", zone = ""] = /\[([^%[]*)(?:%25([^[]+))?\](?::\d*)?$/.exec(host) ?? [];
  return isIpv6(address, "strict") && HOST.test(zone.replaceAll("%20", "_"));
}
