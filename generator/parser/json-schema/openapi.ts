import { isObject } from "../../../runtime/objects.js";
import { compareText } from "../../model/query.js";
import type { Definition, Operation, Origin } from "../../model/types.js";
import type { Document } from "../../documents/index.js";
import { assignKinds, definitionsOf, readTypes } from "./definitions.js";
import { openApiDialect } from "../linking/dialect.js";
import { Linker } from "./linker.js";
import type { Neighbourhood } from "./loader.js";
import { operationsDefinition, settleOperations } from "./messages.js";
import { KindNames, slug } from "./names.js";
import { OperationReader } from "./operations.js";
import { Resources, type Site } from "../linking/resources.js";

export interface LinkedDocument {
  linker: Linker;
  operations: Operation[];
  /** The parts of `paths` that could not be read, a sentence each. */
  problems: string[];
}

export function linkOpenApi(document: Document, { address, load }: Neighbourhood): LinkedDocument {
  const resources = new Resources(document, address, openApiDialect("3.0"), load);
  const linker = new Linker(resources);
  const top: Site = { cursor: resources.main.root, resource: resources.main };
  const reader = new OperationReader(linker);
  const path = top.cursor.at("swagger").exists ? ["definitions"] : ["components", "schemas"];
  const schemas = reader.follow(resources.at(top, ...path));
  const ids = isObject(schemas?.cursor.value) ? Object.keys(schemas.cursor.value).sort(compareText) : [];
  if (schemas) linker.addOwn(ids.map((id) => [id, resources.at(schemas, id)]));
  const operations = reader.readAll(top);
  linker.finish();
  return { linker, operations, problems: reader.problems };
}

/** A definition for each named schema and inline body of a document with no Kubernetes kinds, and one for its paths. */
export function readPlainDocument(document: Document, neighbourhood: Neighbourhood, origin: Origin): Definition[] {
  const { linker, operations, problems } = linkOpenApi(document, neighbourhood);
  const roots = [...linker.targets.values()].filter(({ standing }) => standing === "own" || standing === "message");
  const named = readTypes(
    linker,
    roots.map(({ id }) => id),
  );
  const names = new KindNames();
  assignKinds(named, linker, names);
  settleOperations(operations, named, linker.targets, names);

  const info = linker.resources.main.root.at("info");
  const [title, release] = [info.at("title").value, info.at("version").value].map((value) =>
    typeof value === "string" || typeof value === "number" ? String(value) : "",
  );
  // Only the major version, so that import paths outlive a minor release.
  const version = `v${/\d+/.exec(release ?? "")?.[0].slice(0, 20) ?? 1}`;
  const family = { group: slug(title ?? "") || "api", version, origin };
  const definitions = definitionsOf(named, family);
  if (operations.length + problems.length === 0) return definitions;
  // A schema called `Operations` has the file of that name, where names ignore case.
  const kind = names.isFree("operations") ? "operations" : "api-operations";
  return [...definitions, operationsDefinition(kind, operations, problems, named, family)];
}
