// Gathers the files that schemas refer to while it is still possible to wait, so that parsing never has to.
import { statSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { InputError } from "../base/errors.js";
import { catalogEntryOf, catalogFiles, kindsNamedBy } from "../sources/catalog.js";
import { openSource, resolveSources } from "../sources/index.js";
import type { Location } from "../sources/location.js";
import type { Neighbours } from "../sources/neighbours.js";
import { readHead, readWhole } from "../sources/text.js";
import type { Links, OpenOptions, Snapshot, SourceFile, SourceOptions } from "../sources/types.js";
import { claimsToBeSchema, linkJsonSchema, looksLikeSchema } from "../parser/json-schema/schema-file.js";
import { documentOf } from "../parser/linking/loader.js";
import { linkOpenApi } from "../parser/json-schema/openapi.js";
import type { Loader } from "../parser/linking/resources.js";

type SchemaFormat = "openapi" | "schema";

const CRD_MARK = /^[ \t{-]{0,8}"?apiVersion"?: *["']?apiextensions\./m;
const OPENAPI_MARK = /^ {0,3}["']?(openapi|swagger)["']? *:|"(openapi|swagger)"\s*:\s*"[23]\./m;
const SCHEMA_MARK = /json-schema\.org\//;
const OUTWARD_REFERENCE =
  /\$(r|dynamicR)ef["']?\s*:\s*(?!["']?#)\S|\.(ya?ml|json)#\/|mapping["']?\s*:[^}$]{0,999}\.(ya?ml|json)/;

/** Like `resolveSources`, for inputs that hold schemas: it also reads or fetches the files that they refer to. */
export async function resolveSchemas(inputs: string[], options: SourceOptions = {}): Promise<SourceFile[]> {
  return resolveSources(inputs, options, openSchemas);
}

export async function openSchemas(location: Location, options: OpenOptions): Promise<Snapshot> {
  const snapshot = await openSource(location, options);
  if (location.type === "cluster" || location.type === "kubernetes") return snapshot;
  if (location.type === "template") {
    return {
      files: [...snapshot.files, ...(await catalogFiles(snapshot.files, kindsNamedBy(options.include), options))],
    };
  }
  const named = kindsNamedBy(options.include);
  const files = snapshot.files
    .filter(({ name }) => !options.isIgnored?.(name))
    .map((file) => {
      const catalog = file.catalog ?? catalogEntryOf(file.name, named);
      return catalog ? { ...file, catalog } : file;
    });
  const formats = files.map(formatOf);
  // A chart's values.schema.json or an editor's schema is not what a folder of CRDs is given for.
  const takesSchemas = !formats.some((format) => format === "complete" || format === "openapi");
  let neighbours: Neighbours | undefined;
  for (const [index, file] of files.entries()) {
    const format = formats[index];
    if (format !== "openapi" && !(format === "schema" && (takesSchemas || file.explicit))) continue;
    const sources = await import("../sources/neighbours.js");
    neighbours ??= new sources.Neighbours(location, { ...options, commit: snapshot.commit });
    const piped = location.type === "stdin" ? pathToFileURL(join(options.cwd ?? "", "-")).href : "input:/";
    const address = localAddress(file) ?? neighbours.addressOf(file) ?? piped;
    files[index] = { ...file, links: await gather(file, address, format, neighbours) };
  }
  return { ...snapshot, files };
}

/** `complete` defines something, and needs no other file. Most are CRDs, which show as much in their first lines. */
function formatOf(file: SourceFile): "complete" | SchemaFormat | undefined {
  if (file.catalog) return undefined;
  try {
    if (CRD_MARK.test(readHead(file))) return "complete";
    const text = readWhole(file);
    if (OPENAPI_MARK.test(text)) return OUTWARD_REFERENCE.test(text) ? "openapi" : "complete";
    if (CRD_MARK.test(text)) return "complete";
    if (!file.explicit && !SCHEMA_MARK.test(text) && !file.name.includes(".schema.")) return undefined;
    return (file.explicit ? looksLikeSchema : claimsToBeSchema)(documentOf(file).value, file.name)
      ? "schema"
      : undefined;
  } catch (error) {
    // The parser says what is wrong with it, if it is ever needed.
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

/** Follows the references as the parser will, and again whenever they have led to files that had to be fetched. */
async function gather(file: SourceFile, address: string, format: SchemaFormat, neighbours: Neighbours): Promise<Links> {
  for (;;) {
    const { links, wanted } = follow(file, address, format, neighbours);
    if (wanted.length === 0) return links;
    await neighbours.fetch(wanted, file);
  }
}

/** A JSON Schema on this machine, with the files there that it refers to. */
export function withLocalLinks(file: SourceFile): SourceFile {
  return { ...file, links: follow(file, localAddress(file) ?? "input:/", "schema").links };
}

function follow(
  file: SourceFile,
  address: string,
  format: SchemaFormat,
  neighbours?: Neighbours,
): { links: Links; wanted: string[] } {
  const files: Links["files"] = {};
  const wanted = new Set<string>();
  const load: Loader = (target) => {
    if (neighbours?.isDue(target)) return wanted.add(target) && "pending";
    const found = neighbours?.get(target) ?? localFile(target, file);
    return found && documentOf((files[target] = found));
  };
  (format === "openapi" ? linkOpenApi : linkJsonSchema)(documentOf(file), { address, load });
  return { links: { address, files }, wanted: [...wanted] };
}

/** Only a file that is named by its own path is local. The others on disk are copies in the cache. */
function localAddress({ name, content }: SourceFile): string | undefined {
  return "path" in content && resolve(name) === content.path ? pathToFileURL(content.path).href : undefined;
}

function localFile(address: string, { source }: SourceFile): SourceFile | undefined {
  if (!address.startsWith("file:///") || /%2f|%00/i.test(address)) return undefined;
  const path = fileURLToPath(address);
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isFile()) return undefined;
  return { name: relative("", path), content: { path }, size: stats.size, explicit: false, source };
}
