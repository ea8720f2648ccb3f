import { basename } from "node:path";
import { InputError } from "../base/errors.js";
import type { Definition, Origin } from "../model/types.js";
import type { SourceFile } from "../sources/types.js";
import { readCatalogFile } from "./kubernetes/catalog.js";
import { readCrd } from "./kubernetes/crd.js";
import { type Document, readDocuments, withWordsKept } from "../documents/index.js";
import { declaresKinds, kubernetesVersionOf, readKubernetesDocument } from "./kubernetes/published.js";
import { looksLikeSchema, readJsonSchemaFile } from "./json-schema/schema-file.js";
import { neighbourhoodOf } from "./linking/loader.js";
import { readPlainDocument } from "./json-schema/openapi.js";
import { Cursor } from "./cursor.js";
import { releaseOf } from "./release.js";
import { readMrd, readXrd } from "./kubernetes/xrd.js";

export { readJsonSchema } from "./json-schema/schema-file.js";

export interface ParsedFile {
  definitions: Definition[];
  /** What the file holds that defines nothing, such as "Deployment". */
  skipped: string[];
  /** Why a catalog's file cannot be used. That is an error only where its kind is asked for. */
  fault?: Pick<InputError, "problem" | "details">;
}

/** All that a file's definitions depend on, besides its bytes and those of its links. Their origin is left aside. */
export function circumstancesOf({ name, explicit, links, catalog, source }: SourceFile): unknown {
  return [explicit, (explicit || links) && basename(name), links !== undefined, catalog, kubernetesVersionOf(source)];
}

/** The definitions in one file, before any dialect has seen them. */
export function parseFile(file: SourceFile): ParsedFile {
  if (!file.catalog || file.explicit) return parseDocuments(file);
  try {
    const parsed = parseDocuments(file);
    if (parsed.definitions.length + parsed.skipped.length === 0) throw new InputError("is empty");
    return parsed;
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { definitions: [], skipped: [], fault: { problem: error.problem, details: error.details } };
  }
}

function parseDocuments(file: SourceFile): ParsedFile {
  const parsed: ParsedFile = { definitions: [], skipped: [] };
  for (const document of readDocuments(file)) {
    const definitions = readDefinitions(document, file);
    if (definitions.length === 0) parsed.skipped.push(describeSkipped(new Cursor(document)));
    parsed.definitions.push(...definitions);
  }
  return parsed;
}

function readDefinitions(source: Document, file: SourceFile): Definition[] {
  const document = new Cursor(source);
  const origin = (format: Origin["format"]): Origin => {
    const release = releaseOf(document);
    return { file: file.name, format, source: file.source, ...(release && { release }) };
  };
  const kind = document.at("kind").value;
  const apiVersion = String(document.at("apiVersion").value);
  // A kustomize patch or a reference has the kind of a CRD, but neither its group nor its names.
  const isWhole = ["group", "names"].some((key) => document.at("spec").at(key).exists) || !document.at("spec").exists;
  if (kind === "CustomResourceDefinition" && isWhole) return readCrd(document, origin("crd"));
  if (kind === "CompositeResourceDefinition") return readXrd(document, origin("crd"));
  if (kind === "ManagedResourceDefinition" && isWhole) return readMrd(document, origin("crd"));
  if (apiVersion.startsWith("apiextensions.k8s.io/") && document.at("spec").at("names").exists) {
    document.at("kind").oneOf(["CustomResourceDefinition"]);
  }
  if (document.at("swagger").exists) return readOpenApi(source, file, origin("openapi2"));
  if (document.at("openapi").exists) return kind ? [] : readOpenApi(source, file, origin("openapi3"));
  if (file.catalog && !kind && source.prefix.length === 0)
    return [readCatalogFile(document, file.catalog, origin("json-schema"))];
  const isSchema =
    source.prefix.length === 0 && (file.links ?? file.explicit) && looksLikeSchema(source.value, file.name);
  if (isSchema && ["info", "paths"].every((key) => document.at(key).exists)) {
    document.fail("does not say its version of OpenAPI", 'Add `swagger: "2.0"` or `openapi: 3.0.3` at the top.');
  }
  return isSchema ? readJsonSchemaFile(withWordsKept(source), file, origin("json-schema")) : [];
}

function readOpenApi(source: Document, file: SourceFile, origin: Origin): Definition[] {
  const document = new Cursor(source);
  const schemas = origin.format === "openapi2" ? document.at("definitions") : document.at("components").at("schemas");
  if (declaresKinds(schemas)) return readKubernetesDocument(document, schemas, origin);
  return isClusterPlumbing(document, schemas)
    ? []
    : readPlainDocument(withWordsKept(source), neighbourhoodOf(file), origin);
}

/** A cluster also publishes documents for /version and the like, which hold nothing to write. */
function isClusterPlumbing(document: Cursor, schemas: Cursor): boolean {
  const ids = schemas.entries().map(([id]) => id);
  const isFromCluster = ids.length > 0 || /^Kubernetes\b/.test(String(document.at("info").at("title").value));
  return isFromCluster && ids.every((id) => id.startsWith("io.k8s.apimachinery."));
}

function describeSkipped(document: Cursor): string {
  const kind = document.at("kind").value;
  if (kind === "CustomResourceDefinition") return "a CustomResourceDefinition that serves no version";
  if (typeof kind === "string") return `a ${JSON.stringify(kind).slice(1, -1).slice(0, 80)}`;
  const isOpenApi = document.at("openapi").exists || document.at("swagger").exists;
  return isOpenApi ? "an OpenAPI document with no schemas" : "a document with no kind";
}
