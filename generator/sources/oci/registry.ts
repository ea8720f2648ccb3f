// The reading half of the OCI distribution specification.
import { InputError } from "../../base/errors.js";
import { ask, describeStatus, isLoopback, type HttpReply } from "../download.js";
import { TransientError } from "../retry.js";
import { sha256 } from "../store.js";
import type { SourceOptions } from "../types.js";
import { DOCKER_HUB, loginFor } from "./logins.js";
import { formatOci, type OciLocation } from "./reference.js";

const MANIFEST_TYPES = [
  "application/vnd.oci.image.manifest.v1+json",
  "application/vnd.oci.image.index.v1+json",
  "application/vnd.docker.distribution.manifest.v2+json",
  "application/vnd.docker.distribution.manifest.list.v2+json",
].join(", ");
const MOST_TAG_PAGES = 1000;
const NEXT_PAGE = /<[^>?]*(\?[^>]*)>[^,<]*;\s*rel\s*=\s*"?(?:[\w-]+ )*next\b/i;
/** A scheme, or a parameter whose value may be in quotes (RFC 9110, 11.2). */
const CHALLENGE_PART = /([\w-]+)(?:\s*=\s*(?:"((?:[^"\\]|\\.)*)"|([^\s,]*)))?/g;

/** One repository of a registry. */
export class Registry {
  readonly #location: OciLocation;
  readonly #options: SourceOptions;
  readonly #base: URL;
  #authorization: string | undefined;
  #hasLogin = false;

  constructor(location: OciLocation, options: SourceOptions) {
    this.#location = location;
    this.#options = options;
    const isHub = DOCKER_HUB.test(location.host);
    const repository =
      isHub && !location.repository.includes("/") ? `library/${location.repository}` : location.repository;
    this.#base = new URL(`https://${isHub ? "registry-1.docker.io" : location.host}/v2/${repository}/`);
    if (isLoopback(this.#base)) this.#base.protocol = "http:";
  }

  /** A manifest by tag or digest, or a blob by digest. What is asked for by digest is checked against it. */
  async read(endpoint: "manifests" | "blobs", reference: string): Promise<Buffer> {
    const { bytes } = await this.#get(`${endpoint}/${reference}`, endpoint === "manifests" ? MANIFEST_TYPES : "*/*");
    if (!reference.includes(":") || reference === `sha256:${sha256(bytes)}`) return bytes;
    throw this.#error(`what the registry sent does not have the digest ${reference}`, "Try again, or push it again.");
  }

  /** Helm writes the `+` of a version as `_`, since a tag cannot hold it. */
  async tags(): Promise<string[]> {
    const tags: string[] = [];
    let next: string | undefined = "tags/list";
    for (let page = 0; next; page++) {
      if (page === MOST_TAG_PAGES) throw this.#error("the registry's list of tags does not end", "Name a tag.");
      const { bytes, header } = await this.#get(next, "application/json");
      const listed = this.parse<{ tags?: unknown }>(bytes).tags;
      for (const tag of Array.isArray(listed) ? listed : [])
        tags.push(String(tag).replace(/(?<=\.\d[\w.-]{0,128})_/, "+"));
      // Only the query is taken, so that the login stays with this registry.
      const query = NEXT_PAGE.exec(header("link") ?? "")?.[1];
      next = query && `tags/list${query}`;
    }
    return tags;
  }

  parse<T extends object>(bytes: Buffer): T {
    try {
      return { ...(JSON.parse(bytes.toString()) as T) };
    } catch {
      throw this.#error("the registry's answer is not JSON", "Check that the host is an OCI registry.");
    }
  }

  async #get(path: string, accept: string): Promise<HttpReply> {
    const attempt = (): Promise<HttpReply> =>
      ask(new URL(path, this.#base), { headers: { accept }, authorization: this.#authorization }, this.#options);
    // On this machine a registry may or may not use TLS. One that does refuses plain HTTP, or hangs up.
    const mayNeedTls = this.#base.protocol === "http:";
    let reply = await attempt().catch((error: unknown) => {
      if (mayNeedTls && error instanceof TransientError && error.hungUp) return undefined;
      throw error;
    });
    if (!reply || (mayNeedTls && reply.status === 400)) {
      this.#base.protocol = "https:";
      reply = await attempt();
    }
    if (reply.status === 401) {
      this.#authorization = await this.#answer(reply.header("www-authenticate") ?? "");
      if (this.#authorization) reply = await attempt();
    }
    return this.#accepted(reply);
  }

  async #answer(challenge: string): Promise<string | undefined> {
    const login = await loginFor(this.#location.host);
    this.#hasLogin = login !== undefined;
    const basic =
      login && "username" in login
        ? `Basic ${Buffer.from(`${login.username}:${login.password}`).toString("base64")}`
        : undefined;
    const stated = bearerParameters(challenge);
    if (stated && login && "registryToken" in login) return `Bearer ${login.registryToken}`;
    const realm = stated?.get("realm") ?? "";
    if (!stated || !URL.canParse(realm)) return basic;

    const url = new URL(realm);
    if (url.protocol !== "https:" && !isLoopback(this.#base)) {
      throw this.#error("the registry asks for a login at an address that is not HTTPS", "Tell its operator.");
    }
    const form = login && "identityToken" in login ? refreshForm(login.identityToken) : undefined;
    const parameters = form ?? url.searchParams;
    const service = stated.get("service");
    if (service) parameters.set("service", service);
    parameters.set("scope", stated.get("scope") ?? `repository:${this.#base.pathname.slice("/v2/".length, -1)}:pull`);
    const { bytes } = this.#accepted(await ask(url, form ? { form } : { authorization: basic }, this.#options));
    const { token, access_token } = this.parse<{ token?: string; access_token?: string }>(bytes);
    return `Bearer ${token ?? access_token}`;
  }

  #accepted(reply: HttpReply): HttpReply {
    if (reply.status < 300) return reply;
    const signIn = `with \`docker login ${this.#location.host}\` or \`helm registry login\`.`;
    const hint =
      this.#hasLogin && reply.status === 401
        ? `It did not accept your saved login. Sign in again ${signIn}`
        : `Check the name and the tag. If it is private, sign in ${signIn}`;
    throw this.#error(`the registry answered ${describeStatus(reply.status)}`, hint);
  }

  #error(problem: string, hint: string): InputError {
    return new InputError(problem, { file: formatOci(this.#location), hint });
  }
}

/** Nothing when none of a header's challenges asks for a token. */
function bearerParameters(header: string): Map<string, string> | undefined {
  const challenges = new Map<string, Map<string, string>>();
  let parameters = new Map<string, string>();
  for (const [, name = "", quoted, bare] of header.matchAll(CHALLENGE_PART)) {
    const value = quoted?.replace(/\\(.)/g, "$1") ?? bare;
    if (value === undefined) challenges.set(name.toLowerCase(), (parameters = new Map<string, string>()));
    else parameters.set(name.toLowerCase(), value);
  }
  return challenges.get("bearer");
}

function refreshForm(token: string): URLSearchParams {
  return new URLSearchParams({ grant_type: "refresh_token", refresh_token: token, client_id: "crd-gen" });
}
