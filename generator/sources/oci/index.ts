import { readFileSync } from "node:fs";
import semver from "semver";
import { InputError } from "../../base/errors.js";
import { packedArchive } from "../archive.js";
import { readPacked } from "../local.js";
import { bytesPath, hasBytes, latestAnswer, NotCachedError, recall, remember, storeBytes } from "../store.js";
import type { OpenOptions, Snapshot } from "../types.js";
import { packageIn, packageLayers, platformRank, type Descriptor } from "../xpkg.js";
import { DIGEST, formatOci, type OciLocation } from "./reference.js";
import { Registry } from "./registry.js";

interface OciManifest {
  manifests?: unknown;
  layers?: unknown;
}

// Helm wrote the second before 3.7, and still reads it.
const CHART_LAYERS = ["application/vnd.cncf.helm.chart.content.v1.tar+gzip", "application/tar+gzip"];
const MOST_NESTED_INDEXES = 4;

/** Reads a Helm chart or a Crossplane package from a registry. */
export async function readOci(location: OciLocation, options: OpenOptions): Promise<Snapshot> {
  const name = formatOci(location);
  const { layers, tag, digest, blob } = await openImage(location, options);
  const source = { name: `${location.host}/${location.repository}`, ...(tag && { version: tag }) };
  const chart = layers.find(({ mediaType = "" }) => CHART_LAYERS.includes(mediaType));
  if (chart) {
    const packed = packedArchive(await blob(chart.digest), "", name, source);
    return { files: await readPacked(packed, options), manifest: digest };
  }
  for (const layer of packageLayers(layers)) {
    const file = packageIn(await blob(layer.digest), name, source);
    if (file) return { files: [file], manifest: digest };
  }
  throw new InputError("is neither a Helm chart nor a Crossplane package", {
    file: name,
    hint: "Name what `helm push` or `crossplane xpkg push` published, not the image of a controller.",
  });
}

/** The archive of a chart in a registry. */
export async function readOciChart(location: OciLocation, options: OpenOptions): Promise<Buffer> {
  const { layers, blob } = await openImage(location, options);
  const chart = layers.find(({ mediaType = "" }) => CHART_LAYERS.includes(mediaType)) ?? layers[0];
  if (!chart) throw new InputError("is not a Helm chart", { file: formatOci(location) });
  return blob(chart.digest);
}

interface Image {
  layers: Descriptor[];
  tag: string | undefined;
  digest: string;
  blob: (digest: string) => Promise<Buffer>;
}

async function openImage(location: OciLocation, options: OpenOptions): Promise<Image> {
  const name = formatOci(location);
  const registry = new Registry(location, options);

  async function content(endpoint: "manifests" | "blobs", digest: string): Promise<Buffer> {
    const hash = digest.slice("sha256:".length);
    if (hasBytes(hash)) return readFileSync(bytesPath(hash));
    if (options.offline) throw new NotCachedError(name);
    if (endpoint === "blobs") options.log?.(`Fetching ${name}`);
    const bytes = await registry.read(endpoint, digest);
    await storeBytes(bytes);
    return bytes;
  }

  let { tag } = location;
  let digest = location.digest ?? options.manifest;
  if (digest === undefined) {
    tag ??= await chooseTag(location, registry, options);
    digest = await resolveTag({ ...location, tag }, registry, options);
  }
  let manifest = registry.parse<OciManifest>(await content("manifests", digest));
  for (let depth = 0; depth < MOST_NESTED_INDEXES; depth++) {
    const [image] = descriptors(manifest.manifests).sort((a, b) => platformRank(a) - platformRank(b));
    if (image) manifest = registry.parse<OciManifest>(await content("manifests", image.digest));
  }

  return { layers: descriptors(manifest.layers), tag, digest, blob: (id) => content("blobs", id) };
}

export function listOciTags(location: OciLocation, options: OpenOptions): Promise<string[]> {
  const name = formatOci({ ...location, tag: undefined, digest: undefined });
  return latestAnswer<string[]>({ key: ["tags", name], name, isSound: Array.isArray }, options, () =>
    new Registry(location, options).tags(),
  );
}

/** As for Helm, no tag means the highest release. */
function chooseTag(location: OciLocation, registry: Registry, options: OpenOptions): Promise<string> {
  const [{ range = "" }, name] = [options, formatOci(location)];
  const isSound = (tag: string): boolean => typeof tag === "string";
  return latestAnswer({ key: ["oci-release", name, range], name, isSound }, options, async () => {
    const tag = semver.maxSatisfying(await registry.tags(), range || "*");
    if (tag || !range) return tag ?? "latest";
    const hint = "Change the source's `range`, or name a tag.";
    throw new InputError(`has no release within ${range}`, { file: name, hint });
  });
}

/** The digest that a tag stands for. */
async function resolveTag(
  location: OciLocation & { tag: string },
  registry: Registry,
  options: OpenOptions,
): Promise<string> {
  const key = ["oci", formatOci(location)];
  if (options.offline) {
    const known = recall<string>(key, (digest) => DIGEST.test(digest));
    if (known === undefined) throw new NotCachedError(formatOci(location));
    return known;
  }
  const bytes = await registry.read("manifests", location.tag.replaceAll("+", "_"));
  // A notice in the manifest's place must not be remembered.
  const { layers, manifests } = registry.parse<OciManifest>(bytes);
  const digest = `sha256:${await storeBytes(bytes)}`;
  if (layers ?? manifests) await remember(key, digest);
  return digest;
}

function descriptors(list: unknown): Descriptor[] {
  const entries = (Array.isArray(list) ? list : []) as (Descriptor | null)[];
  return entries.filter((entry): entry is Descriptor => DIGEST.test(String(entry?.digest)));
}
