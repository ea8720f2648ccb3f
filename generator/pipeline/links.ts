// Gathers the files that schemas refer to while it is still possible to wait, so that parsing never has to.
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { InputError } from "../base/errors.js";
import { catalogEntryOf, catalogFiles, kindsNamedBy } from "../sources/catalog.js";
import { openSource } from "../sources/index.js";
import { type Location, parseLocation } from "../sources/location.js";
import type { Neighbours } from "../sources/neighbours.js";
import { readHead, readText } from "../sources/text.js";
import type { OpenOptions, Snapshot, SourceFile, SourceOptions } from "../sources/types.js";
import { claimsToBeSchema, linkJsonSchema, looksLikeSchema } from "../parser/json-schema/schema-file.js";
import { documentOf, localAddress, localFile } from "../parser/json-schema/loader.js";
import { linkOpenApi } from "../parser/json-schema/openapi.js";
import type { Loader } from "../parser/linking/resources.js";

const CRD_MARK = /^[ \t{-]{0,8}"?apiVersion"?: *["']?apiextensions\./m;
const OPENAPI_MARK = /^ {0,3}["']?(openapi|swagger)["']? *:|"(openapi|swagger)"\s*:\s*"[23]\./m;
const SCHEMA_MARK = /json-schema\.org\//;
const OUTWARD_REFERENCE = /\$(r|dynamicR)ef["']?\s*:\s*(?!["']?#)\S|\.(ya?ml|json)#\//;

/** Like `resolveSources`, for inputs that hold schemas: it also reads or fetches the files that they refer to. */
export async function resolveSchemas(inputs: string[], options: SourceOptions = {}): Promise<SourceFile[]> {
  const locations = [...new Set(inputs)].map((input) => parseLocation(input, options.cwd));
  const snapshots: Snapshot[] = [];
  for (const location of locations) snapshots.push(await openSchemas(location, options));
  return snapshots.flatMap(({ files }) => files);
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
  const files = snapshot.files.map((file) => {
    const catalog = file.catalog ?? catalogEntryOf(file.name, named);
    return catalog ? { ...file, catalog } : file;
  });
  const sorts = files.map(sortOf);
  // A chart's values.schema.json or an editor's schema is not what a folder of CRDs is given for.
  const takesSchemas = !sorts.some((sort) => sort === "complete" || sort === "openapi");
  let neighbours: Neighbours | undefined;
  for (const [index, file] of files.entries()) {
    const sort = sorts[index];
    if (sort !== "openapi" && !(sort === "schema" && (takesSchemas || file.explicit))) continue;
    const sources = await import("../sources/neighbours.js");
    neighbours ??= new sources.Neighbours(location, { ...options, commit: snapshot.commit });
    const piped = location.type === "stdin" ? pathToFileURL(join(options.cwd ?? "", "-")).href : "input:/";
    const address = localAddress(file) ?? neighbours.addressOf(file) ?? piped;
    files[index] = { ...file, links: { address, files: await gather(file, address, sort, neighbours) } };
  }
  return { ...snapshot, files };
}

/** `complete` defines something, and needs no other file. Most are CRDs, which show as much in their first lines. */
function sortOf(file: SourceFile): "complete" | "openapi" | "schema" | undefined {
  if (file.catalog) return undefined;
  try {
    if (CRD_MARK.test(readHead(file))) return "complete";
    const text = [...readText(file)].join("");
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

/** Follows the references as the parser will, and again whenever they have led to files that were not at hand. */
async function gather(
  file: SourceFile,
  address: string,
  sort: "openapi" | "schema",
  neighbours: Neighbours,
): Promise<Record<string, SourceFile>> {
  const files: Record<string, SourceFile> = {};
  const wanted = new Set<string>();
  const load: Loader = (target) => {
    if (neighbours.isDue(target)) return wanted.add(target) && "pending";
    const found = files[target] ?? neighbours.get(target) ?? localFile(target, file);
    return found && documentOf((files[target] = found));
  };
  do {
    await neighbours.fetch([...wanted], file);
    wanted.clear();
    (sort === "openapi" ? linkOpenApi : linkJsonSchema)(documentOf(file), { address, load });
  } while (wanted.size > 0);
  return files;
}
