import { isObject } from "../../../runtime/objects.js";
import { compareText } from "../../base/order.js";
import type { Definition, Operation, Origin } from "../../model/types.js";
import type { Document } from "../../documents/index.js";
import { Cursor } from "../cursor.js";
import { assignKinds, definitionsOf, readTypes } from "./definitions.js";
import { openApiDraft } from "../linking/draft.js";
import { NodeReader } from "./node-reader.js";
import type { Neighbourhood } from "../linking/loader.js";
import { operationsDefinition, settleOperations } from "./messages.js";
import { KindNamer, slug } from "./names.js";
import { OperationReader } from "./operations.js";
import { Resources, type SchemaSite } from "../linking/resources.js";

export interface LinkedDocument {
  nodes: NodeReader;
  operations: Operation[];
  /** The parts of `paths` that could not be read, a sentence each. */
  problems: string[];
}

export function linkOpenApi(document: Document, { address, load }: Neighbourhood): LinkedDocument {
  const resources = new Resources(new Cursor(document), address, openApiDraft("3.0"), load);
  const nodes = new NodeReader(resources);
  const top: SchemaSite = { cursor: resources.main.root, resource: resources.main };
  const reader = new OperationReader(nodes);
  const path = top.cursor.at("swagger").exists ? ["definitions"] : ["components", "schemas"];
  const schemas = reader.follow(resources.at(top, ...path));
  const ids = isObject(schemas?.cursor.value) ? Object.keys(schemas.cursor.value).sort(compareText) : [];
  if (schemas) nodes.addOwn(ids.map((id) => [id, resources.at(schemas, id)]));
  const operations = reader.readAll(top);
  nodes.finish();
  return { nodes, operations, problems: reader.problems };
}

/** A definition for each named schema and inline body of a document with no Kubernetes kinds, and one for its paths. */
export function readPlainDocument(document: Document, neighbourhood: Neighbourhood, origin: Origin): Definition[] {
  const { nodes, operations, problems } = linkOpenApi(document, neighbourhood);
  const roots = [...nodes.targets.values()].filter(({ standing }) => standing === "own" || standing === "message");
  const named = readTypes(
    nodes,
    roots.map(({ id }) => id),
  );
  const names = new KindNamer();
  assignKinds(named, nodes, names);
  settleOperations(operations, named, nodes.targets, names);

  const info = nodes.resources.main.root.at("info");
  const [title, release] = [info.at("title").value, info.at("version").value].map((value) =>
    typeof value === "string" || typeof value === "number" ? String(value) : "",
  );
  // Only the major version, so that import paths outlive a minor release.
  const version = `v${/\d+/.exec(release ?? "")?.[0].slice(0, 20) ?? 1}`;
  const identity = { group: slug(title ?? "") || "api", version, origin };
  const definitions = definitionsOf(named, identity);
  if (operations.length + problems.length === 0) return definitions;
  // A schema called `Operations` has the file of that name, where names ignore case.
  const kind = names.isFree("operations") ? "operations" : "api-operations";
  return [...definitions, operationsDefinition(kind, operations, problems, named, identity)];
}
