import { resolve } from "node:path";
import { fingerprint, without } from "../../runtime/objects.js";
import { InputError, unlessBadInput } from "../base/errors.js";
import type { SourceInfo } from "../model/types.js";
import { openSchemas } from "../pipeline/links.js";
import { redact, repositoryName } from "../sources/location.js";
import { bytesPath, markUsed, recall, remember, sha256, storeBytes } from "../sources/store.js";
import type { OpenOptions, SourceFile, SourceOptions } from "../sources/types.js";
import { digestMeaning, digestSchemas, isManagedOnly } from "./digest.js";
import type { Pin } from "./lock.js";
import { readOverride } from "./overrides.js";
import type { Source } from "./types.js";
import { YamlFile } from "./yaml-file.js";

export interface Reading {
  files: SourceFile[];
  pin: Pin;
}

export async function readLocal(source: Source, options: OpenOptions): Promise<SourceFile[]> {
  const { files } = await openSchemas(source.location, optionsFor(source, options));
  const { license } = source.settings;
  return license ? files.map((file) => ({ ...file, source: { ...file.source, license } })) : files;
}

/** Whether a pin was made for the source as the config has it now. */
export function isPinFor(pin: Pin, source: Source): boolean {
  const isSameRef = (refOf(source) ?? pin.version) === pin.version;
  return pin.from === redact(source.input) && isSameRef && pin.values === valuesDigest(source);
}

/** Reads what a remote source holds now, or what its override holds, and makes a pin for that. */
export async function readAfresh(
  source: Source,
  override: string | undefined,
  options: OpenOptions,
  locked?: Pin,
): Promise<Reading> {
  const settings = optionsFor(source, options);
  const snapshot = override
    ? { files: await readOverride(source, override, { ...settings, cwd: options.cwd }) }
    : await openSchemas(source.location, settings);
  const digestOf = locked ? locked.digestOf : isRendered(snapshot.files) ? "meaning" : undefined;
  const { files, digest } = digestOf ? digestMeaning(snapshot.files) : digestText(snapshot.files, locked);
  const [first] = files;
  if (!first) {
    throw new InputError("holds no CustomResourceDefinition or OpenAPI schema", {
      file: redact(override ?? source.input),
      hint: `Check the path of the source "${source.name}", and for a Helm chart, its values.`,
    });
  }
  const pin: Pin = {
    from: redact(source.input),
    commit: snapshot.commit,
    manifest: snapshot.manifest,
    version: refOf(source) ?? first.source.version,
    license: first.source.license,
    values: valuesDigest(source),
    digestOf,
    digest,
  };
  if (!override) await keepInCache(files, pin, queryOf(source));
  return { files: describedAs(files, source, pin), pin };
}

/** A pin from before JSON Schemas, catalogs and ManagedResourceDefinitions were read goes on leaving them out. */
function digestText(files: SourceFile[], locked: Pin | undefined): { files: SourceFile[]; digest: string } {
  const current = digestSchemas(files);
  if (!locked || current.digest === locked.digest) return current;
  const earlier = digestSchemas(
    files.filter((file) => !isManagedOnly(file)).map((file) => without(file, "links", "catalog")),
  );
  return earlier.digest === locked.digest ? earlier : current;
}

/** Reads exactly the schemas that a pin records, from the override, else the cache, else the source. */
export async function readPinned(
  source: Source,
  pin: Pin,
  override: string | undefined,
  options: SourceOptions,
): Promise<SourceFile[]> {
  const { type } = source.location;
  // A cluster is asked whenever it may be, since its drift is what a lock is there to catch.
  const mayUseCache = !override && (type !== "cluster" || options.offline);
  const cached = mayUseCache && readCached(source, pin, queryOf(source));
  if (cached) return cached;

  const { commit, manifest } = pin;
  let found = await readAfresh(source, override, { ...options, commit, manifest }, pin);
  if (found.pin.digest !== pin.digest && !override && !options.offline && type !== "cluster") {
    // The fault may lie in the cache.
    found = await readAfresh(source, undefined, { ...options, commit, manifest, refresh: true }, pin);
  }
  if (found.pin.digest === pin.digest) return describedAs(found.files, source, pin);
  const digests = `locked ${pin.digest}\n  found  ${found.pin.digest}`;
  const cause =
    !pin.digestOf && isRendered(found.files)
      ? "This pin covers the chart's text, which also changes with Helm's version and with random values."
      : "The source has changed since it was pinned.";
  const advice = override
    ? `An override must hold the same schema files as ${pin.from}, and no others.`
    : `${cause} To see how, and accept it, run \`crd-gen update ${source.name}\`.`;
  throw new InputError(`the schemas of "${source.name}" do not match the digest in the lock`, {
    file: override ? redact(override) : pin.from,
    hint: `${digests}\n  ${advice}`,
  });
}

/** A chart's text may render differently each time, but its commit and its values still decide its schemas. */
export async function renderAsPinned(
  source: Source,
  pin: Pin,
  options: SourceOptions,
): Promise<SourceFile[] | undefined> {
  if (pin.digestOf || !pin.commit || pin.values !== valuesDigest(source)) return undefined;
  const { files } = await readAfresh(source, undefined, { ...options, commit: pin.commit });
  return isRendered(files) ? files : undefined;
}

function isRendered(files: SourceFile[]): boolean {
  return files.some(({ fromHelm }) => fromHelm);
}

/** The pinned schemas, if the cache has them intact, whatever the source has held since. */
export function readCached(source: Source, pin: Pin, query = ""): SourceFile[] | undefined {
  const isListed = ({ name, content }: SourceFile): boolean => typeof name === "string" && "path" in content;
  const files = recall<SourceFile[]>(cacheKey(pin, query), (list) => list.every(isListed)) ?? [];
  for (const { content } of files) if ("path" in content) markUsed(content.path);
  const found = unlessBadInput(() => (pin.digestOf ? digestMeaning : digestSchemas)(files));
  return found?.digest === pin.digest ? describedAs(files, source, pin) : undefined;
}

async function keepInCache(files: SourceFile[], pin: Pin, query: string): Promise<void> {
  const stored: SourceFile[] = [];
  for (const { content, ...file } of files) {
    const path = "path" in content ? content.path : bytesPath(await storeBytes(content.bytes));
    stored.push({ ...file, content: { path } });
  }
  for (const known of new Set([query, ""])) await remember(cacheKey(pin, known), stored);
}

function cacheKey({ from, digest }: Pin, query: string): string[] {
  return ["pin", from, digest, query];
}

/** The lock leaves out a URL's query, so it takes a download to tell whether a new query means new schemas. */
function queryOf({ location }: Source): string {
  return location.type === "url" ? new URL(location.url).search : "";
}

export function refOf({ settings, location }: Source): string | undefined {
  if (location.type === "oci") return settings.ref ?? location.tag;
  return settings.ref ?? (location.type === "git" ? location.ref : undefined);
}

function optionsFor(source: Source, options: OpenOptions): OpenOptions {
  const { values: inlineValues, range } = source.settings;
  return { ...options, cwd: source.folder, values: valuesFilesOf(source), inlineValues, range };
}

export function valuesFilesOf({ settings, folder }: Source): string[] {
  return (settings.valuesFiles ?? []).map((file) => resolve(folder, file));
}

function valuesDigest(source: Source): string | undefined {
  const { values, valuesFiles } = source.settings;
  if (!values && !valuesFiles) return undefined;
  const layers = [...valuesFilesOf(source).map((path) => new YamlFile(path).data), values ?? {}];
  return `sha256:${sha256(fingerprint(layers))}`;
}

/** Only the config and the lock describe a pinned source, so that where it was read from changes no output. */
function describedAs(files: SourceFile[], { location, settings }: Source, pin: Pin): SourceFile[] {
  const name = location.type === "git" ? repositoryName(location) : pin.from;
  const version = pin.version ?? pin.commit;
  const license = settings.license ?? pin.license;
  const source: SourceInfo = { name, ...(version && { version }), ...(license && { license }) };
  return files.map((file) => ({ ...file, source }));
}
