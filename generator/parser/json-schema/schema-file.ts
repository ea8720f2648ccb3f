import { getOwn, isObject } from "../../../runtime/objects.js";
import type { Definition, Origin } from "../../model/types.js";
import type { SourceFile } from "../../sources/types.js";
import type { Document } from "../../documents/index.js";
import { inlineDocument } from "../../documents/whole.js";
import { Cursor } from "../cursor.js";
import { assignKinds, definitionOf, definitionsOf, type DocumentIdentity, readTypes } from "./definitions.js";
import { guessedDraft } from "../linking/draft.js";
import { NodeReader } from "./node-reader.js";
import { documentOf, type Neighbourhood, neighbourhoodOf } from "../linking/loader.js";
import { KindNamer, slug } from "./names.js";
import { Resources } from "../linking/resources.js";

const ROOT = "#";
const SCHEMA_FILE = /\.schema\.(json|ya?ml)$/i;
const SHAPES = "$defs definitions properties patternProperties items allOf anyOf oneOf $ref".split(" ");

/** Whether a document says that it is a JSON Schema, by its `$schema` or its file's name. */
export function claimsToBeSchema(value: unknown, fileName: string): boolean {
  if (isObject(value) && typeof value["apiVersion"] === "string" && typeof value["kind"] === "string") return false;
  if (SCHEMA_FILE.test(fileName)) return isObject(value) || typeof value === "boolean";
  return /^https?:\/\/json-schema\.org\//.test(String(getOwn(value, "$schema")));
}

/** A file that the user names need only look like one. */
export function looksLikeSchema(value: unknown, fileName: string): boolean {
  if (claimsToBeSchema(value, fileName)) return true;
  if (!isObject(value) || "apiVersion" in value || "kind" in value) return false;
  return (
    SHAPES.some((key) => key in value) || /^(object|array|string|integer|number|boolean)\b/.test(String(value["type"]))
  );
}

export function linkJsonSchema(document: Document, { address, load }: Neighbourhood): NodeReader {
  const resources = new Resources(new Cursor(document), address, guessedDraft(document.value), load);
  const nodes = new NodeReader(resources);
  const root = { cursor: resources.main.root, resource: resources.main };
  const own = new Map([[ROOT, root]]);
  for (const key of ["$defs", "definitions"]) {
    const schemas = root.cursor.at(key).value;
    for (const name of isObject(schemas) ? Object.keys(schemas) : []) {
      own.set(own.has(name) ? `${key} ${name}` : name, resources.at(root, key, name));
    }
  }
  nodes.addOwn([...own]);
  nodes.finish();
  return nodes;
}

/** A definition named for the file, and one beside it for each of its `$defs`. */
export function readJsonSchemaFile(document: Document, file: SourceFile, origin: Origin): Definition[] {
  const nodes = linkJsonSchema(document, neighbourhoodOf(file));
  const own = [...nodes.targets.values()].filter(({ standing }) => standing === "own").map(({ id }) => id);
  const named = readTypes(nodes, own);
  const stem = stemOf(file.name, document);
  const names = new KindNamer();
  const kind = names.claim([stem]);
  Object.assign(named.get(ROOT) ?? {}, { name: kind, definedBy: kind });
  assignKinds(named, nodes, names);
  return definitionsOf(named, { group: slug(stem) || "schema", version: "", origin });
}

/**
 * One JSON Schema as one definition, which declares every type that it uses. `schema` is a file with its links,
 * or a value. `name` becomes its kind. Throws `InputError`.
 */
export function readJsonSchema(schema: SourceFile | { value: unknown }, name: string): Definition {
  const isFile = "content" in schema;
  const document = isFile ? documentOf(schema) : inlineDocument(schema.value, name);
  const nodes = linkJsonSchema(document, neighbourhoodOf(isFile ? schema : {}));
  const named = readTypes(nodes, [ROOT]);
  const kind = new KindNamer().claim([name]);
  const root = named.get(ROOT) ?? { name: kind, type: { type: "unknown" } };
  root.name = `${kind}Root`;
  const origin: Origin = { file: document.file, format: "json-schema", source: isFile ? schema.source : { name } };
  const identity: DocumentIdentity = { group: slug(name) || "schema", version: "", origin };
  return definitionOf(kind, root.type, named, identity);
}

/** A pipe has no name worth keeping. */
function stemOf(fileName: string, { value }: Document): string {
  const title = getOwn(value, "title");
  if (/^<stdin>$|^\/(dev|proc)\//.test(fileName)) return typeof title === "string" ? title : "schema";
  return fileName.replace(/^.*[/\\:]/, "").replace(/(\.schema)?\.(json|ya?ml)$/i, "");
}
