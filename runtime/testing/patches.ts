import { pathsOf, printStep } from "../apply/field-set.js";
import { applyJsonPatch, applyMergePatch, describeMisfits, PatchError } from "../apply/index.js";
import { managedFieldsOf, type Manager } from "../apply/managers.js";
import { misfitsOf, strayNullsIn } from "../apply/merge.js";
import { recordApply } from "../apply/ownership.js";
import { strategicMerge } from "../apply/strategic-merge.js";
import { ascending, goJson, goText } from "../apply/values.js";
import { getOwn, isObject, type PlainObject } from "../objects.js";
import { type Exchange, flagOf, type Reply } from "./exchange.js";
import { type ClusterObject, withMetadata } from "./objects.js";
import { existing } from "./reads.js";
import {
  badRequest,
  conflict,
  failure,
  invalid,
  invalidOption,
  StatusError,
  unsupportedMediaType,
} from "./refusals.js";
import type { ServedKind } from "./served-kind.js";
import { atItsPath, create, decoded, jsonOf, newObject, tracked, update, writeOf } from "./writes.js";

const JSON_PATCH = "application/json-patch+json";
const MERGE_PATCH = "application/merge-patch+json";
const STRATEGIC_PATCH = "application/strategic-merge-patch+json";
export const APPLY_PATCH = "application/apply-patch+yaml";

export function patchTypesOf({ table }: ServedKind): string[] {
  return [JSON_PATCH, MERGE_PATCH, ...(table.builtin ? [STRATEGIC_PATCH] : []), APPLY_PATCH];
}

export function checkPatchOptions(exchange: Exchange): void {
  const { contentType, kind, query } = exchange;
  const accepted = patchTypesOf(kind);
  if (!accepted.includes(contentType)) throw unsupportedMediaType(accepted);
  if (contentType === APPLY_PATCH && !query.get("fieldManager")) {
    throw invalidOption("PatchOptions", "fieldManager", "Required", "Required value: is required for apply patch");
  }
  if (contentType !== APPLY_PATCH && query.get("force") !== null) {
    throw invalidOption("PatchOptions", "force", "Forbidden", "Forbidden: may not be specified for non-apply patch");
  }
}

export function patch(exchange: Exchange): Reply {
  const { kind, store, name, contentType, subresource } = exchange;
  if (contentType !== APPLY_PATCH || (subresource && !kind.traits.createsOnUpdate) || store.get(kind, exchange)) {
    const old = existing(exchange);
    return update(exchange, old, patched(exchange, old));
  }
  const object = applied(exchange, kind.blank);
  if (object.metadata.uid) {
    const why = `uid mismatch: the provided object specified UID ${object.metadata.uid}, and no existing object was found`;
    throw conflict(kind.resource, name, why);
  }
  return create(
    exchange,
    newObject(exchange, withMetadata(atItsPath(exchange, object), { resourceVersion: undefined })),
  );
}

/** What a request's patch makes of an object, with its managers brought up to date. */
export function patched(exchange: Exchange, old: ClusterObject): ClusterObject {
  if (exchange.contentType === APPLY_PATCH) return atItsPath(exchange, applied(exchange, old));
  const [result, shown] = patchedJson(exchange, old);
  const object = decoded(exchange, result, (why) => {
    const message = `Invalid value: ${JSON.stringify(shown())}: ${why}`;
    return invalid({ group: "", kind: "" }, "", [{ reason: "FieldValueInvalid", message, field: "patch" }]);
  });
  if (result["apiVersion"] !== old["apiVersion"] || result["kind"] !== old["kind"]) {
    throw badRequest("a patch cannot change the apiVersion or the kind of an object");
  }
  return atItsPath(exchange, tracked(exchange, old, object));
}

/** The result of a patch, and what a refusal of that would quote. */
function patchedJson(exchange: Exchange, old: ClusterObject): [PlainObject, () => string] {
  const { contentType, kind } = exchange;
  const body = jsonOf(exchange, (why) => badRequest(`error decoding patch: ${why}`));
  try {
    if (contentType !== JSON_PATCH && !isObject(body)) throw new PatchError("the patch must be an object", true);
    if (contentType === STRATEGIC_PATCH)
      return [strategicMerge(kind.shape, old, body as PlainObject), () => goText(body)];
    const result = contentType === JSON_PATCH ? applyJsonPatch(old, body) : applyMergePatch(old, body);
    if (!isObject(result)) throw new PatchError("the result is not an object");
    return [result, () => goJson(result)];
  } catch (error) {
    if (!(error instanceof PatchError)) throw error;
    if (error.isMalformed) throw badRequest(error.message);
    if (contentType === STRATEGIC_PATCH) throw failure(error.message);
    throw new StatusError(422, "Invalid", "the server rejected our request due to an error in our request", {});
  }
}

function applied(exchange: Exchange, live: ClusterObject): ClusterObject {
  const { kind } = exchange;
  const config = jsonOf(exchange);
  if (!isObject(config)) throw badRequest("error decoding YAML: the patch must be an object");
  const text = (holder: unknown, key: string): string => goText(getOwn(holder, key) ?? "");
  const typeName = (apiVersion: string, name: string): string =>
    `${apiVersion.includes("/") ? "" : "/"}${apiVersion}, Kind=${name}`;
  const type = typeName(text(config, "apiVersion"), text(config, "kind"));
  if (type !== typeName(kind.apiVersion, kind.table.kind)) throw badRequest(`invalid object type: ${type}`);
  if (managedFieldsOf(config)) throw badRequest("metadata.managedFields must be nil");
  const misfits = misfitsOf(kind.shape, config);
  if (misfits.length > 0) {
    const subject = `${text(config["metadata"], "namespace")}/${text(config["metadata"], "name")}; ${type}`;
    throw failure(`failed to create typed patch object (${subject}): ${describeMisfits(misfits)}`);
  }
  const { object, conflicts } = recordApply(writeOf(exchange), live, config, kind.blank);
  if (conflicts.length > 0 && !flagOf(exchange, "force")) throw applyConflict(conflicts);
  if (!kind.table.builtin) exchange.nulls = strayNullsIn(kind.shape, object);
  const result = kind.decode(object);
  if (result.faults.length > 0) {
    const faults = result.faults.map(({ field, message }) => `${field} ${message}`);
    throw failure(`failed to convert new object to proper version: ${faults.join(", ")}`);
  }
  return result.object;
}

/** The server sorts managers by this text. */
function keyOf({ manager, operation, apiVersion, subresource }: Manager): string {
  const version = operation === "Update" ? apiVersion : undefined;
  return JSON.stringify({ manager, operation, apiVersion: version, subresource: subresource || undefined });
}

function applyConflict(conflicts: Manager[]): StatusError {
  const groups = conflicts
    .sort((a, b) => ascending(keyOf(a), keyOf(b)))
    .map(({ manager, subresource, operation, apiVersion, fields }) => {
      const through = subresource ? ` with subresource "${subresource}"` : "";
      const owner = `${JSON.stringify(manager)}${through}${operation === "Update" ? ` using ${apiVersion}` : ""}`;
      return { owner, paths: pathsOf(fields).map((steps) => steps.map(printStep).join("")) };
    });
  const causes = groups.flatMap(({ owner, paths }) =>
    paths.map((field) => ({ reason: "FieldManagerConflict", message: `conflict with ${owner}`, field })),
  );
  const summary =
    causes.length === 1
      ? `1 conflict: ${causes.map(({ message, field }) => `${message}: ${field}`).join()}`
      : `${String(causes.length)} conflicts: ${groups.map(({ owner, paths }) => [`conflicts with ${owner}:`, ...paths].join("\n- ")).join("\n")}`;
  return new StatusError(409, "Conflict", `Apply failed with ${summary}`, { causes });
}
