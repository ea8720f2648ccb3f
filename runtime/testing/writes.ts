// Create and update, which every kind of write ends in.
import { recordUpdate, type Write } from "../apply/ownership.js";
import type { Shape } from "../apply/shape.js";
import { goJson, isEqual } from "../apply/values.js";
import { parseJson, printJson } from "../json.js";
import { getOwn, isObject, without, type PlainObject } from "../objects.js";
import { admitted, checkNamespace } from "./admission.js";
import type { Exchange, Reply } from "./exchange.js";
import { type ClusterObject, newUid, randomText, timestamp, withMetadata } from "./objects.js";
import { alreadyExists, badRequest, conflict, failure, invalid, notFound, notModelled } from "./refusals.js";
import type { ServedKind } from "./served-kind.js";

const LARGEST_OBJECT = 1.5 * 1024 * 1024;

export function writeOf({ kind, manager, subresource }: Exchange): Write {
  const { shape, apiVersion } = kind;
  return { shape, apiVersion, manager, subresource, time: timestamp(), ignored: kind.ignoredBy(subresource) };
}

/** A request's body. `refusal` is for one that is no JSON. */
export function jsonOf({ body, contentType }: Exchange, refusal: (why: string) => Error = badRequest): unknown {
  try {
    return parseJson(body);
  } catch (error) {
    throw /yaml/.test(contentType) ? notModelled("a body in YAML", "Send JSON.") : refusal((error as Error).message);
  }
}

/** Decodes as the request's `fieldValidation` asks. `refusal` is for what cannot be decoded. */
export function decoded(exchange: Exchange, source: PlainObject, refusal: (why: string) => Error): ClusterObject {
  const { object, unknownFields, faults } = exchange.kind.decode(source);
  exchange.written = source;
  const unknown = unknownFields.map((field) => `unknown field ${JSON.stringify(field)}`);
  const validation = exchange.query.get("fieldValidation") || "Warn";
  if (faults.length > 0) throw refusal(faults.map(({ field, message }) => `${field} ${message}`).join(", "));
  if (validation === "Strict" && unknown.length > 0) throw refusal(`strict decoding error: ${unknown.join(", ")}`);
  if (validation === "Warn") exchange.warnings.push(...unknown);
  return object;
}

/** The object that a create or a replace sends. */
export function sentObject(exchange: Exchange): ClusterObject {
  const { table, apiVersion } = exchange.kind;
  const refusal = (why: string): Error =>
    badRequest(`${table.kind} in version "${table.version}" cannot be handled as a ${table.kind}: ${why}`);
  const source = jsonOf(exchange, refusal);
  if (!isObject(source)) throw refusal("the body is not an object");
  const { apiVersion: version = table.builtin && apiVersion, kind = table.builtin && table.kind } = source;
  if (!kind) throw refusal(`Object 'Kind' is missing in '${exchange.body}'`);
  if (version !== apiVersion) {
    const given = typeof version === "string" ? version : "";
    throw badRequest(`the API version in the data (${given}) does not match the expected API version (${apiVersion})`);
  }
  if (kind === table.kind) return decoded(exchange, source, refusal);
  if (table.builtin) throw refusal(`it is a ${goJson(kind)}`);
  const message = `Invalid value: ${goJson(kind)}: must be ${table.kind}`;
  const { name = "" } = decoded(exchange, source, refusal).metadata;
  throw invalid(table, name, [{ reason: "FieldValueInvalid", message, field: "kind" }]);
}

/** Holds an object to the name and namespace in its path. */
export function atItsPath({ kind, namespace, name }: Exchange, object: ClusterObject): ClusterObject {
  const { metadata } = object;
  if (kind.isNamespaced && metadata.namespace && metadata.namespace !== namespace) {
    throw badRequest("the namespace of the provided object does not match the namespace sent on the request");
  }
  if (name && metadata.name !== name) {
    throw badRequest(
      metadata.name
        ? `the name of the object (${metadata.name}) does not match the name on the URL (${name})`
        : `the name of the object (${name} based on URL) was undeterminable: name must be provided`,
    );
  }
  return withMetadata(object, { namespace: namespace || undefined });
}

export function tracked(exchange: Exchange, old: ClusterObject | undefined, object: ClusterObject): ClusterObject {
  const { kind, written } = exchange;
  const live = old && kind.table.builtin ? (asCompared(kind.shape, old, written) as ClusterObject) : old;
  return recordUpdate(writeOf(exchange), live ?? kind.blank, object) as ClusterObject;
}

/** Go tells an empty list from the missing one that it stored, so a list that is set whole and holds one has changed. */
function asCompared(shape: Shape, old: unknown, written: unknown): unknown {
  if (Array.isArray(old)) return !shape.hasItems && Array.isArray(written) && written.some(holdsEmptyList) ? [] : old;
  if (!isObject(old) || !isObject(written) || !shape.hasFields) return old;
  return Object.fromEntries(
    Object.entries(old).map(([key, child]) => [
      key,
      key === "metadata" ? child : asCompared(shape.field(key), child, getOwn(written, key)),
    ]),
  );
}

function holdsEmptyList(value: unknown): boolean {
  if (Array.isArray(value)) return value.length === 0 || value.some(holdsEmptyList);
  return isObject(value) && Object.values(value).some(holdsEmptyList);
}

/** A copy without what only the server may give a new object. */
export function asNewObject(object: ClusterObject): ClusterObject {
  const keys = ["uid", "creationTimestamp", "deletionTimestamp", "deletionGracePeriodSeconds", "selfLink"];
  return { ...object, metadata: without(object.metadata, ...keys) };
}

/** A new object as it is to be stored. */
export function newObject(exchange: Exchange, given: ClusterObject, uid: string = newUid()): ClusterObject {
  const { generateName } = given.metadata;
  checkNamespace(exchange, given.metadata.name ?? generateName ?? "");
  let { name } = given.metadata;
  while (
    generateName &&
    !given.metadata.name &&
    (!name || exchange.store.get(exchange.kind, { ...given.metadata, name }))
  ) {
    name = generateName.slice(0, 58) + randomText("bcdfghjklmnpqrstvwxz2456789", 5);
  }
  const named = withMetadata(asNewObject(given), { name, uid, creationTimestamp: timestamp() });
  return admitted(exchange, named, undefined);
}

export function create(exchange: Exchange, object: ClusterObject): Reply {
  const { kind, store, isDryRun } = exchange;
  if (!isDryRun && Number(object.metadata.resourceVersion) > 0) {
    throw failure("resourceVersion should not be set on objects to be created");
  }
  const other = store.get(kind, object.metadata);
  if (other) throw alreadyExists(kind.resource, other.metadata.name ?? "", Boolean(other.metadata.deletionTimestamp));
  return { code: 201, body: stored(exchange, kind.asStored(object)) };
}

export function replace(exchange: Exchange): Reply {
  const { kind, store, name } = exchange;
  const object = atItsPath(exchange, sentObject(exchange));
  const old = store.get(kind, exchange);
  checkUid(exchange, object, old);
  if (old) return update(exchange, old, tracked(exchange, old, object));
  if (!kind.traits.createsOnUpdate) throw notFound(kind.resource, name);
  const unversioned = withMetadata(object, { resourceVersion: undefined });
  return create(exchange, newObject(exchange, tracked(exchange, undefined, unversioned)));
}

export function checkUid(
  { kind, namespace, name }: Exchange,
  object: ClusterObject,
  old: ClusterObject | undefined,
): void {
  const [given, uid = ""] = [object.metadata.uid, old?.metadata.uid];
  if (!given || given === uid) return;
  const key = ["/registry", kind.table.builtin ? "" : kind.table.group, kind.table.plural, namespace, name];
  const why = `Precondition failed: UID in precondition: ${given}, UID in object meta: ${uid}`;
  const facts = `Code: 4, Key: ${key.filter(Boolean).join("/")}, ResourceVersion: 0, AdditionalErrorMsg: ${why}`;
  throw conflict(kind.resource, name, `StorageError: invalid object, ${facts}`);
}

export function update(exchange: Exchange, old: ClusterObject, given: ClusterObject): Reply {
  const { kind, name, store, isDryRun } = exchange;
  const before = old.metadata;
  checkVersion(kind, name, given.metadata.resourceVersion, before.resourceVersion);
  const object = admitted(
    exchange,
    withMetadata(given, {
      uid: given.metadata.uid ?? before.uid,
      resourceVersion: before.resourceVersion,
      generation: before.generation,
      creationTimestamp: before.creationTimestamp,
      deletionTimestamp: before.deletionTimestamp ?? given.metadata.deletionTimestamp,
      deletionGracePeriodSeconds: given.metadata.deletionGracePeriodSeconds ?? before.deletionGracePeriodSeconds,
      selfLink: undefined,
    }),
    old,
  );
  const isReleased = before.deletionTimestamp && !before.deletionGracePeriodSeconds && !object.metadata.finalizers;
  // A namespace also waits for the finalizers in its spec, which only its controller removes.
  if (isReleased && !kind.is("Namespace")) {
    if (!isDryRun) store.remove(kind, old);
    return { code: 200, body: object };
  }
  const next = kind.asStored(object);
  const isSame = exchange.subresource === "scale" ? isEqual(next, old) : isEqual(withoutTimes(next), withoutTimes(old));
  return { code: 200, body: isSame ? old : stored(exchange, next) };
}

function checkVersion(kind: ServedKind, name: string, given: string | undefined, current: string | undefined): void {
  if (given && given !== "0") {
    const why = "the object has been modified; please apply your changes to the latest version and try again";
    if (given !== current) throw conflict(kind.resource, name, why);
  } else if (kind.traits.needsVersion) {
    const message = "Invalid value: 0: must be specified for an update";
    throw invalid(kind.resource, name, [{ reason: "FieldValueInvalid", message, field: "metadata.resourceVersion" }]);
  }
}

/** A write that changes only the times of its managers changes nothing. */
function withoutTimes(object: ClusterObject): unknown {
  const entries = (object.metadata.managedFields ?? []).map((entry) => printJson(without(entry, "time")));
  return [withMetadata(object, { managedFields: undefined }), entries.sort()];
}

export function stored({ store, kind, isDryRun }: Exchange, object: ClusterObject): ClusterObject {
  if (isDryRun) return object;
  if (printJson(object).length > LARGEST_OBJECT) throw failure("etcdserver: request is too large");
  return store.put(kind, object);
}
