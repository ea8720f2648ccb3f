// A KubeConfig hands over its certificates and proxy as an agent, which Node's `https` takes and `fetch` does not.
import { getOwn } from "../objects.js";
import type { Connection, Request } from "./connection.js";
import { host } from "./host.js";

/** What is used of `KubeConfig` from `@kubernetes/client-node`. */
export interface KubeConfigLike {
  getCurrentCluster(): { server: string } | null;
  getCurrentContext(): string;
  getContextObject(name: string): { namespace?: string | undefined } | null;
  applyToHTTPSOptions(options: object): Promise<void>;
}

interface NodeHttp {
  request(
    url: string,
    options: object,
    onResponse: (response: AsyncIterable<Uint8Array> & { statusCode: number; headers: Request["headers"] }) => void,
  ): { on(event: "error", listener: (error: Error) => void): { end(body?: string): void } };
}

interface KubeConfigOptions extends Request {
  agent?: { keepAlive?: boolean };
}

/** What a connection is made with, so that it cannot serve a request that has other values. */
const TLS_OPTIONS = ["ca", "cert", "key", "pfx", "passphrase", "rejectUnauthorized", "servername"];

export function overKubeConfig(config: KubeConfigLike): Connection {
  const server = config.getCurrentCluster()?.server.replace(/\/$/, "");
  if (!server) throw new TypeError("The KubeConfig has no current cluster. Load one, as with loadFromDefault().");
  const http = host.process?.getBuiltinModule?.(/^http:/i.test(server) ? "node:http" : "node:https") as
    NodeHttp | undefined;
  if (!http) throw new TypeError("A KubeConfig needs Node 20.16 or later. Elsewhere, give { baseUrl, fetch }.");
  const authorize = authorizerOf(config);
  let pool: { key: string; agent: NonNullable<KubeConfigOptions["agent"]> } | undefined;
  return {
    namespace: config.getContextObject(config.getCurrentContext())?.namespace,
    async send(path, { body, ...request }) {
      // Node would send the body of a DELETE with no length, and the server would not read it.
      const length: Request["headers"] = body ? { "transfer-encoding": "chunked" } : {};
      const options: KubeConfigOptions = { ...request, headers: { ...request.headers, ...length } };
      const cluster = await authorize(options);
      // A KubeConfig makes a new agent each time, which would cost each request a TLS handshake.
      const key = JSON.stringify([
        getOwn(cluster, "proxyUrl"),
        TLS_OPTIONS.map((name) => String(getOwn(options, name))),
      ]);
      if (options.agent) {
        if (pool?.key !== key) pool = { key, agent: Object.assign(options.agent, { keepAlive: true }) };
        options.agent = pool.agent;
      }
      return new Promise((resolve, reject) => {
        const outgoing = http.request(server + path, options, (response) => {
          resolve({ status: response.statusCode, header: (name) => response.headers[name], chunks: response });
        });
        outgoing.on("error", reject).end(body);
      });
    },
  };
}

/**
 * Adds the credentials of the context that is current now, and never those of another. The KubeConfig is asked each
 * time, so that it can renew a token. Once it has moved to another context, its last copy from before is asked.
 */
function authorizerOf(config: KubeConfigLike): (options: KubeConfigOptions) => Promise<unknown> {
  const placeOf = (of: KubeConfigLike): string =>
    JSON.stringify([of.getCurrentContext(), of.getCurrentCluster()?.server]);
  const [context, place] = [config.getCurrentContext(), placeOf(config)];
  const copy = (): KubeConfigLike => {
    try {
      const clone = Object.assign(Object.create(Object.getPrototypeOf(config) as object) as object, config);
      return placeOf(clone) === place ? clone : config;
    } catch {
      // A class with private fields cannot be copied.
      return config;
    }
  };
  const check = (source: KubeConfigLike): void => {
    if (placeOf(source) === place) return;
    throw new Error(`The KubeConfig has left the context "${context}" that this client is for. Create another client.`);
  };
  let latest = copy();
  return async (options) => {
    if (placeOf(config) === place) latest = copy();
    const source = latest;
    check(source);
    await source.applyToHTTPSOptions(options);
    check(source);
    return source.getCurrentCluster();
  };
}
