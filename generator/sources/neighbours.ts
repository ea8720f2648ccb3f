// The files that a schema refers to and that are not on this machine: at URLs, or elsewhere in its archive or commit.
import { posix } from "node:path";
import { unescape } from "node:querystring";
import { fewAtOnce } from "../base/limiter.js";
import { openSource } from "./index.js";
import type { Location } from "./location.js";
import type { OpenOptions, SourceFile } from "./types.js";
import { pathInTree } from "./unpack.js";

const TREE = "tree:/";

export class Neighbours {
  private readonly location: Location;
  private readonly options: OpenOptions;
  private readonly readRemote: NonNullable<OpenOptions["readRemote"]>;
  /** By address. One that was asked for and is not there has no file. */
  private readonly known = new Map<string, SourceFile | undefined>();

  constructor(location: Location, options: OpenOptions) {
    this.location = location;
    this.options = options;
    this.readRemote = options.readRemote ?? (async (url) => (await import("./url.js")).readUrlIfThere(url, options));
  }

  /** The address of a file that came from a URL, an archive or a commit. It holds no credentials. */
  addressOf(file: SourceFile): string | undefined {
    const path = pathInTree(file);
    if (path !== undefined) return new URL(path.replace(/[%?#:\\]/g, encodeURIComponent), TREE).href;
    return this.location.type === "url" ? new URL(file.name).href : undefined;
  }

  isDue(address: string): boolean {
    return /^(https?|tree):/.test(address) && !this.known.has(address);
  }

  get(address: string): SourceFile | undefined {
    return this.known.get(address);
  }

  /** `referrer` is the file of the input whose references have led to the addresses. */
  async fetch(addresses: string[], referrer: SourceFile): Promise<void> {
    for (const address of addresses) this.known.set(address, undefined);
    const paths = addresses.flatMap((address) =>
      address.startsWith(TREE) ? unescape(address.slice(TREE.length)) : [],
    );
    if (paths.length > 0) await this.openFolderAround([pathInTree(referrer) ?? "", ...paths]);
    const urls = addresses.filter((address) => !address.startsWith("tree:"));
    await fewAtOnce(urls, async (address) =>
      this.known.set(address, await this.readRemote(this.withCredentials(address).href)),
    );
  }

  /** Only the path that an input names has been unpacked. One folder costs less than each of its files would. */
  private async openFolderAround(paths: string[]): Promise<void> {
    const { location } = this;
    if (!("path" in location)) return;
    let folder = posix.dirname(paths[0] ?? "");
    while (folder !== "." && !paths.every((path) => path.startsWith(`${folder}/`))) folder = posix.dirname(folder);
    const wider = { ...location, path: folder === "." ? "" : folder, isBare: true };
    const archive =
      location.type === "path" ? { type: "archive" as const, file: location.path, path: wider.path } : wider;
    const { files } = await openSource(archive, { ...this.options, rendersCharts: false });
    for (const file of files) this.known.set(this.addressOf(file) ?? "", file);
  }

  /** The password in an input's URL holds for its own server, and no other. */
  private withCredentials(address: string): URL {
    const url = new URL(address);
    const input = this.location.type === "url" ? new URL(this.location.url) : undefined;
    if (input?.origin !== url.origin || url.username) return url;
    return Object.assign(url, { username: input.username, password: input.password });
  }
}
