import { BlockList, isIP } from "node:net";
import type { Dispatcher } from "undici";
import { InputError } from "../base/errors.js";
import { silenceLimit } from "./limits.js";

/** Reaches a URL directly or through a proxy, as the environment says. */
export async function dispatcherFor(url: URL): Promise<Dispatcher> {
  const { Agent, EnvHttpProxyAgent } = await import("undici");
  const timeout = silenceLimit();
  const timeouts = { connectTimeout: timeout, headersTimeout: timeout, bodyTimeout: timeout };
  if (isInExemptRange(url)) return new Agent(timeouts);
  const [httpProxy, httpsProxy] = [proxyFrom("http_proxy"), proxyFrom("https_proxy")];
  return new EnvHttpProxyAgent({ httpProxy, httpsProxy, proxyTunnel: false, ...timeouts });
}

export function hasProxy({ protocol }: URL): boolean {
  return Boolean(setting("http_proxy") || (protocol === "https:" && setting("https_proxy")));
}

/** The HTTP client matches the names in NO_PROXY, but not its CIDR ranges. As in curl and Go, no name is resolved. */
function isInExemptRange({ hostname }: URL): boolean {
  const address = hostname.replace(/^\[|\]$/g, "");
  const family = isIP(address);
  if (family === 0) return false;
  const type = family === 4 ? "ipv4" : "ipv6";
  const ranges = new BlockList();
  for (const entry of setting("no_proxy").split(/[,\s]+/)) {
    const [, network = "", bits] = /^(.+)\/(\d+)$/.exec(entry) ?? [];
    if (isIP(network) === family && Number(bits) <= (family === 4 ? 32 : 128)) {
      ranges.addSubnet(network, Number(bits), type);
    }
  }
  return ranges.check(address, type);
}

/** Like curl, takes `proxy:3128` to mean `http://proxy:3128`. */
function proxyFrom(variable: string): string {
  const value = setting(variable);
  const proxy = value === "" || value.includes("://") ? value : `http://${value}`;
  if (proxy === "" || URL.canParse(proxy)) return proxy;
  throw new InputError(`${variable.toUpperCase()} is not a valid URL`, { hint: "Write it as http://host:port." });
}

function setting(variable: string): string {
  return process.env[variable] || process.env[variable.toUpperCase()] || "";
}
