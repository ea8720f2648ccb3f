import { isEqual } from "../apply/values.js";
import { isObject } from "../objects.js";
import { type Exchange, flagOf, type Reply } from "./exchange.js";
import { type ClusterObject, timestamp, valueAt, withMetadata, withValue } from "./objects.js";
import { candidatesOf, existing, listOf } from "./reads.js";
import { badRequest, conflict, detailsOf, forbidden, invalidOption, success } from "./refusals.js";
import { filterOf } from "./selectors.js";
import { jsonOf, stored } from "./writes.js";

export const ORPHAN = "orphan";
export const FOREGROUND = "foregroundDeletion";

export interface Deletion {
  propagationPolicy?: string | undefined;
  orphanDependents?: boolean | undefined;
  gracePeriodSeconds?: number | undefined;
  preconditions?: { uid?: string; resourceVersion?: string } | undefined;
  dryRun?: string[] | undefined;
}

/** A delete's options are in its body or, if it has none, in its query. */
export function deletionOf(exchange: Exchange): Deletion {
  const { query, body } = exchange;
  const [seconds, orphans] = [query.get("gracePeriodSeconds"), query.get("orphanDependents")];
  const given = body
    ? jsonOf(exchange)
    : {
        propagationPolicy: query.get("propagationPolicy") ?? undefined,
        orphanDependents: orphans === null ? undefined : flagOf(exchange, "orphanDependents"),
        gracePeriodSeconds: seconds === null ? undefined : Number(seconds),
        dryRun: query.getAll("dryRun"),
      };
  if (!isObject(given)) throw badRequest("the body of a delete must be DeleteOptions");
  const options: Deletion = given;
  const policy = options.propagationPolicy;
  if (policy && !["Foreground", "Background", "Orphan"].includes(policy)) {
    const message = `Unsupported value: "${policy}": supported values: "Foreground", "Background", "Orphan", "nil"`;
    throw invalidOption("DeleteOptions", "propagationPolicy", "NotSupported", message);
  }
  return options;
}

export function deleteObject(request: Exchange, options: Deletion): Reply {
  const exchange = { ...request, isDryRun: Boolean(options.dryRun?.length) };
  const { kind, store, name, isDryRun } = exchange;
  if (kind.is("Namespace") && name === "default")
    throw forbidden(kind.resource, name, "this namespace may not be deleted");
  const old = existing(exchange);
  checkPreconditions(exchange, old, options);
  const finalizers = finalizersFor(exchange, old, options);
  const object = withMetadata(marked(exchange, old, options), { finalizers });
  if (finalizers.length > 0 || object.metadata.deletionGracePeriodSeconds || kind.is("Namespace")) {
    const body = isEqual(object, old) ? old : stored(exchange, object);
    return { code: options.orphanDependents === false ? 202 : 200, body };
  }
  // A pod is marked before it goes, even when it has no time to stop.
  const last = kind.is("Pod") ? stored(exchange, object) : old;
  if (!isDryRun) store.remove(kind, last);
  const details = { ...detailsOf(kind.resource, name), uid: old.metadata.uid };
  return { code: 200, body: kind.traits.returnsDeleted ? last : success({ details }) };
}

export function deleteCollection(exchange: Exchange): Reply {
  const [options, filter] = [deletionOf(exchange), filterOf(exchange)];
  const resourceVersion = String(exchange.store.version);
  const objects = candidatesOf(exchange, filter).filter(filter.matches);
  for (const { metadata } of objects) deleteObject({ ...exchange, name: metadata.name ?? "" }, options);
  return { code: 200, body: listOf(exchange.kind, objects, { resourceVersion }) };
}

function checkPreconditions({ kind, name }: Exchange, { metadata }: ClusterObject, { preconditions }: Deletion): void {
  const checks = [
    ["UID", preconditions?.uid, metadata.uid, "deleted and then recreated"],
    ["ResourceVersion", preconditions?.resourceVersion, metadata.resourceVersion, "modified"],
  ] as const;
  for (const [word, wanted, actual = "", fate] of checks) {
    if (wanted === undefined || wanted === actual) continue;
    const why = `the ${word} in the precondition (${wanted}) does not match the ${word} in record (${actual})`;
    throw conflict(kind.table, name, `${why}. The object might have been ${fate}`);
  }
}

/** A policy is carried out through a finalizer. Where the request names none, one that the object has stands. */
function finalizersFor({ kind }: Exchange, { metadata }: ClusterObject, options: Deletion): string[] {
  const { finalizers = [] } = metadata;
  const { orphanDependents, propagationPolicy } = options;
  const policy = orphanDependents === undefined ? propagationPolicy : orphanDependents ? "Orphan" : "Background";
  const own = finalizers.find((name) => name === ORPHAN || name === FOREGROUND);
  const byDefault = own ?? (kind.traits.orphansByDefault ? ORPHAN : undefined);
  const wanted = policy ? { Orphan: ORPHAN, Foreground: FOREGROUND }[policy] : byDefault;
  return wanted === own ? finalizers : [...finalizers.filter((name) => name !== own), ...(wanted ? [wanted] : [])];
}

function marked({ kind }: Exchange, object: ClusterObject, options: Deletion): ClusterObject {
  const { generation, deletionTimestamp, deletionGracePeriodSeconds: granted = 0 } = object.metadata;
  if (kind.is("Namespace")) {
    const terminating = withValue(object, "status.phase", "Terminating");
    return withMetadata(terminating, { deletionTimestamp: deletionTimestamp ?? timestamp() });
  }
  const isRunning =
    kind.is("Pod") &&
    valueAt(object, "spec.nodeName") &&
    !/^(Failed|Succeeded)$/.test(String(valueAt(object, "status.phase")));
  const wanted =
    options.gracePeriodSeconds ??
    (deletionTimestamp ? granted : Number(valueAt(object, "spec.terminationGracePeriodSeconds")));
  const seconds = isRunning ? (wanted < 0 ? 1 : wanted) : 0;
  // A second delete can only shorten the wait.
  if (deletionTimestamp && seconds >= granted) return object;
  const start = deletionTimestamp ? Date.parse(deletionTimestamp) - granted * 1000 : Date.now();
  return withMetadata(object, {
    deletionTimestamp: timestamp(start + seconds * 1000),
    deletionGracePeriodSeconds: seconds,
    generation: generation && !deletionTimestamp ? generation + 1 : generation,
  });
}
