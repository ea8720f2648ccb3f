// The objects that a cluster starts with.
import { ApiError } from "../client/api-error.js";
import { getOwn, toPlain, type PlainObject } from "../objects.js";
import { admitted } from "./admission.js";
import { type ClusterState, ownExchange } from "./exchange.js";
import { type ClusterObject, withMetadata } from "./objects.js";
import { badRequest, notModelled, StatusError } from "./refusals.js";
import type { ServedKind } from "./served-kind.js";
import { asNewObject, create, newObject, tracked } from "./writes.js";

const MANAGER = "seed";

/** Namespaces come first, and one that an object names is made if it is not among them. */
export function seed(state: ClusterState, objects: readonly unknown[]): void {
  const isNamespace = (object: unknown): boolean =>
    getOwn(object, "apiVersion") === "v1" && getOwn(object, "kind") === "Namespace";
  try {
    for (const object of objects.filter(isNamespace)) seedObject(state, toPlain(object) as PlainObject);
    ensureNamespace(state, "default");
    for (const object of objects) if (!isNamespace(object)) seedObject(state, toPlain(object) as PlainObject);
  } catch (error) {
    throw error instanceof StatusError ? new ApiError(error.code, error.status) : error;
  }
}

function ensureNamespace(state: ClusterState, name: string): void {
  if (state.store.get(state.kinds.get("namespaces") as ServedKind, { name })) return;
  seedObject(state, { apiVersion: "v1", kind: "Namespace", metadata: { name } });
}

/** An object is judged as a create and then a write to its status. It keeps what the server would have set. */
function seedObject(state: ClusterState, source: PlainObject): void {
  const type = `${String(source["apiVersion"])} ${String(source["kind"])}`;
  const kind = Array.from(state.kinds.values()).find(({ apiVersion, table }) => `${apiVersion} ${table.kind}` === type);
  if (!kind) throw notModelled(type, "Add the kind to `kinds`.");
  const { object: decoded, unknownFields, faults } = kind.decode(source);
  const problems = [
    ...unknownFields.map((field) => `unknown field "${field}"`),
    ...faults.map(({ field, message }) => `${field} ${message}`),
  ];
  if (problems.length > 0)
    throw badRequest(`A ${kind.table.kind} among the objects is invalid: ${problems.join(", ")}`);

  const given = decoded.metadata;
  const namespace = kind.isNamespaced ? (given.namespace ?? "default") : undefined;
  if (namespace) ensureNamespace(state, namespace);
  const placed = asNewObject(withMetadata(decoded, { namespace, resourceVersion: undefined }));
  const exchange = ownExchange(state, kind, placed, MANAGER);
  let object: ClusterObject = newObject(
    exchange,
    given.managedFields ? placed : tracked(exchange, undefined, placed),
    given.uid,
  );
  // No manager owns a seeded status, so the code under test can apply its own without force.
  if (kind.table.statusSubresource && source["status"] !== undefined) {
    object = admitted({ ...exchange, subresource: "status" }, { ...object, status: decoded["status"] }, object);
  }
  const {
    generation = object.metadata.generation,
    creationTimestamp = object.metadata.creationTimestamp,
    deletionTimestamp,
  } = given;
  const deletionGracePeriodSeconds = deletionTimestamp ? (given.deletionGracePeriodSeconds ?? 0) : undefined;
  create(
    exchange,
    withMetadata(object, { generation, creationTimestamp, deletionTimestamp, deletionGracePeriodSeconds }),
  );
}
