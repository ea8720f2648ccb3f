// Charts from a chart repository, a registry or a mirror's folder.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import { FAILSAFE_SCHEMA, load } from "js-yaml";
import { InputError } from "../../base/errors.js";
import { DOWNLOADS_AT_ONCE, limiter } from "../../base/limiter.js";
import { cached } from "../../base/lists.js";
import { typeOfPath } from "../../base/paths.js";
import { listAt, textAt } from "../../base/values.js";
import { redact } from "../location.js";
import { mirrored, type MirrorOptions } from "../mirrors.js";
import { parseOci } from "../oci/reference.js";
import { bytesPath, hasBytes } from "../store.js";
import type { SourceOptions } from "../types.js";
import { readUrlBytes } from "../url.js";
import { metadataOf, readChartFolder, unpackChart, type Chart } from "./chart.js";
import { chooseVersion } from "./versions.js";

export interface ChartReference {
  /** A chart repository, or the folder of a registry, such as `oci://ghcr.io/example`. */
  repository: string;
  name: string;
  /** A version or a range. Empty for the newest release. */
  version: string;
  /** For a registry: a tag or digest to take as it is, or else the tags to choose among. */
  tag?: string | undefined;
  digest?: string | undefined;
  isWanted?: ((tag: string) => boolean) | undefined;
}

/** The repository answered, and has no such chart or version. That is the fault of whoever asked for it. */
export class NoSuchChartError extends InputError {}

/** Fetches each index and each chart once, however many releases ask for it. */
export class ChartFetcher {
  private readonly options: SourceOptions & MirrorOptions;
  private readonly answers = new Map<string, Promise<unknown>>();
  private readonly inTurn = limiter(DOWNLOADS_AT_ONCE);

  constructor(options: SourceOptions & MirrorOptions) {
    this.options = options;
  }

  /** Throws `NotCachedError` for what `--offline` rules out, and another `InputError` when a download fails. */
  async fetch(reference: ChartReference): Promise<Chart> {
    const repository = reference.repository.replace(/\/+$/, "");
    const isRegistry = repository.startsWith("oci://");
    // A registry's chart has a URL of its own, for which there may be a mirror.
    const place = mirrored(isRegistry ? `${repository}/${reference.name}` : repository, this.options);
    if ("path" in place) return this.fromFolder(place.path, reference);
    if (!place.url.startsWith("oci://")) {
      return this.fromIndex(`${isRegistry ? dirname(place.url) : place.url.replace(/\/+$/, "")}/`, reference);
    }
    return this.fromRegistry(isRegistry ? place.url : `${place.url.replace(/\/+$/, "")}/${reference.name}`, reference);
  }

  /** Does one download for all who ask with the same key, when its turn comes. */
  once<Result>(key: string, download: () => Promise<Result>): Promise<Result> {
    return cached(this.answers, key, () => this.inTurn(download)) as Promise<Result>;
  }

  private async fromIndex(base: string, reference: ChartReference): Promise<Chart> {
    const address = `${base}index.yaml`;
    const index = await this.once(address, async () => readIndex(await readUrlBytes(address, this.options), address));
    const { entry, name } = choose(listAt(index, "entries", reference.name), reference);
    const written = textAt(entry, "urls", 0);
    if (!URL.canParse(written, base))
      throw new InputError(`its entry for ${name} has no URL`, { file: redact(address) });
    const url = new URL(written, base).href;
    const place = URL.canParse(written) ? mirrored(url, this.options) : { url };
    if ("url" in place && place.url.startsWith("oci://")) return this.pull(place.url, name);
    return this.once(url, async () => {
      if ("path" in place) return unpackChart(readFile(place.path), name);
      const digest = textAt(entry, "digest");
      return unpackChart(
        hasBytes(digest) ? readFileSync(bytesPath(digest)) : await readUrlBytes(place.url, this.options),
        name,
      );
    });
  }

  private async fromRegistry(url: string, reference: ChartReference): Promise<Chart> {
    const { name, version, tag, digest, isWanted = () => true } = reference;
    if (digest) return this.pull(`${url}@${digest}`, name);
    const exact = tag ?? (/^v?\d+\.\d+\.\d+([-+][\w.+-]+)?$/.test(version) ? version : undefined);
    if (exact) return this.pull(`${url}:${exact}`, `${name} ${exact}`);
    const { listOciTags } = await import("../oci/index.js");
    const tags = await this.once(url, () => listOciTags(parseOci(url), this.options));
    const chosen = choose(
      tags.filter(isWanted).map((each) => ({ version: each })),
      reference,
    );
    return this.pull(`${url}:${textAt(chosen.entry, "version")}`, chosen.name);
  }

  private async pull(url: string, name: string): Promise<Chart> {
    const { readOciChart } = await import("../oci/index.js");
    return this.once(url, async () => unpackChart(await readOciChart(parseOci(url), this.options), name));
  }

  /** A mirror's folder may be the chart, or hold charts, packed or not. A registry's chart may also lie beside it, packed. */
  private async fromFolder(folder: string, reference: ChartReference): Promise<Chart> {
    const below = (path: string): string[] =>
      typeOfPath(path) === "folder" ? readdirSync(path).map((entry) => join(path, entry)) : [];
    const paths = [folder, ...below(folder), ...below(dirname(folder)).filter((path) => path.endsWith(".tgz"))].filter(
      (path) =>
        path.endsWith(".tgz") ? basename(path).startsWith(`${reference.name}-`) : existsSync(join(path, "Chart.yaml")),
    );
    const read = (path: string): Promise<Chart> =>
      this.once(resolve(path), () => {
        const name = relative("", path);
        return Promise.resolve(
          path.endsWith(".tgz") ? unpackChart(readFile(path), name) : readChartFolder({ path, name }),
        );
      });
    const entries = (await Promise.all(paths.map(read)))
      .filter((chart) => textAt(metadataOf(chart), "name") === reference.name)
      .map((chart) => ({ chart, version: textAt(metadataOf(chart), "version") }));
    const version = reference.tag === "latest" ? "" : (reference.tag ?? reference.version);
    try {
      return choose(entries, { ...reference, version }).entry.chart;
    } catch (error) {
      // A mirror that lacks a chart says nothing of the real repository.
      throw error instanceof NoSuchChartError
        ? new InputError(error.problem, { file: `the mirror ${relative("", folder)}` })
        : error;
    }
  }
}

function choose<Entry>(
  entries: Entry[],
  { repository, name, version }: ChartReference,
): { entry: Entry; name: string } {
  const chosen = chooseVersion(
    entries.map((entry) => textAt(entry, "version")),
    version,
  );
  const entry = entries.find((each) => textAt(each, "version") === chosen);
  if (entry !== undefined) return { entry, name: `${name} ${chosen}` };
  const what =
    entries.length > 0
      ? `version of ${name} within ${JSON.stringify(version || "*")}`
      : `chart ${JSON.stringify(name)}`;
  throw new NoSuchChartError(`has no ${what}`, { file: redact(repository) });
}

function readIndex(bytes: Buffer, address: string): unknown {
  let index: unknown;
  try {
    index = load(bytes.toString(), { schema: FAILSAFE_SCHEMA, json: true });
  } catch {
    // Said below, as for any other file that is no index.
  }
  if (textAt(index, "apiVersion")) return index;
  throw new InputError("is not the index of a chart repository", { file: redact(address) });
}

function readFile(path: string): Buffer {
  if (existsSync(path)) return readFileSync(path);
  throw new InputError("no such file", { file: relative("", path) });
}
