// The scale subresource: a view of one field, whose owners are carried to the view and back.
import { difference, fieldAt, type FieldSet, intersection, isEmpty, union } from "../apply/field-set.js";
import { isSameManager, type Manager, managersOf, withManagers } from "../apply/managers.js";
import { isEqual } from "../apply/values.js";
import type { KindTable } from "../table.js";
import type { Exchange, Reply } from "./exchange.js";
import { type ClusterObject, numberAt, stepsOf, valueAt, withMetadata, withValue } from "./objects.js";
import { APPLY_PATCH, patched } from "./patches.js";
import { existing } from "./reads.js";
import { badRequest, failure, invalid, StatusError } from "./refusals.js";
import { selectorText } from "./selectors.js";
import { type ServedKind, servedKind } from "./served-kind.js";
import { SCALE } from "./standing-kinds.js";
import { atItsPath, checkUid, sentObject, tracked, update } from "./writes.js";

const OWN_PATHS = { specReplicasPath: ".spec.replicas", statusReplicasPath: ".status.replicas" };

export function scalePathsOf({ table }: ServedKind): KindTable["scale"] {
  return table.builtin && table.serving?.subresources?.includes("scale") ? OWN_PATHS : table.scale;
}

export function serveScale(exchange: Exchange, verb: string): Reply {
  const { kind, name } = exchange;
  const { specReplicasPath: path } = scalePathsOf(kind) ?? OWN_PATHS;
  const old = existing(exchange);
  const isUnset = valueAt(old, path) === undefined;
  if (verb === "get") {
    const message = `the spec replicas field "${path}" does not exist`;
    if (!isUnset) return { code: 200, body: scaleOf(kind, old) };
    throw new StatusError(500, "InternalError", `Internal error occurred: ${message}`, { causes: [{ message }] });
  }

  const view = { ...exchange, kind: servedKind(SCALE) };
  const [inParent, inView] = [path, OWN_PATHS.specReplicasPath].map((each) => fieldAt(stepsOf(each))) as [
    FieldSet,
    FieldSet,
  ];
  const managers = managersOf(old);
  const owners = ownersOf(managers, inParent).map((owner) => ({
    ...owner,
    apiVersion: view.kind.apiVersion,
    fields: inView,
  }));
  // A count that is not set stands as one that nobody would ask for, so that setting any is a change.
  const current = isUnset ? withValue(scaleOf(kind, old), "spec.replicas", -(2 ** 31)) : scaleOf(kind, old);
  const before = withManagers(current, owners) as ClusterObject;
  const isBrokenApply = !kind.table.builtin && exchange.contentType === APPLY_PATCH;
  if (isBrokenApply && owners.length === 0)
    throw unconvertible("failed to create manager for existing fields: failed to convert live", "");
  const sent = verb === "patch" ? patched(view, before) : tracked(view, before, atItsPath(view, sentObject(view)));
  if (isBrokenApply && !isEqual(sent["spec"], before["spec"])) throw unconvertible("failed to convert new", name);
  if (verb !== "patch") checkUid(exchange, sent, old);
  const replicas = numberAt(sent, "spec.replicas");
  if (replicas === -(2 ** 31)) throw badRequest(`the spec replicas field "${path}" cannot be empty`);
  if (replicas < 0 && kind.table.builtin) {
    const message = `Invalid value: ${String(replicas)}: must be greater than or equal to 0`;
    throw invalid(SCALE, name, [{ reason: "FieldValueInvalid", message, field: "spec.replicas" }]);
  }

  const after = ownersOf(managersOf(sent), inView).map((owner): Manager => ({
    ...owner,
    apiVersion: kind.apiVersion,
    time: undefined as Manager["time"],
    fields: inParent,
  }));
  // The server knows an update's entry by its version too, and so takes one that comes back from the view for new.
  const isSame = (owner: Manager, manager: Manager): boolean =>
    owner.operation === "Apply" && isSameManager(owner, manager);
  const kept = managers.map((manager) => {
    const isOwner = after.some((owner) => isSame(owner, manager));
    return { ...manager, fields: (isOwner ? union : difference)(manager.fields, inParent) };
  });
  const added = after.filter((owner) => !managers.some((manager) => isSame(owner, manager)));
  const scaled = withManagers(withValue(old, path, replicas), [...kept, ...added]) as ClusterObject;
  const resourceVersion = sent.metadata.resourceVersion ?? old.metadata.resourceVersion;
  const { body } = update(exchange, old, withMetadata(scaled, { resourceVersion }));
  return { code: 200, body: scaleOf(kind, body as ClusterObject) };
}

/** The server cannot apply a change to the scale of a custom resource. */
function unconvertible(start: string, name: string): Error {
  const why = "request to convert CR to an invalid group/version: autoscaling/v1";
  return failure(`${start} object (/${name}; autoscaling/v1, Kind=Scale) to proper version: ${why}`);
}

function ownersOf(managers: Manager[], field: FieldSet): Manager[] {
  return managers.filter(({ fields }) => !isEmpty(intersection(fields, field)));
}

function scaleOf(kind: ServedKind, object: ClusterObject): ClusterObject {
  const { specReplicasPath, statusReplicasPath, labelSelectorPath }: NonNullable<KindTable["scale"]> =
    scalePathsOf(kind) ?? OWN_PATHS;
  const { name, namespace, uid, resourceVersion, creationTimestamp } = object.metadata;
  const labels = valueAt(object, "spec.selector");
  const selector = kind.table.builtin
    ? selectorText(kind.is("ReplicationController") ? { matchLabels: labels } : labels)
    : labelSelectorPath && valueAt(object, labelSelectorPath);
  const replicas = numberAt(object, specReplicasPath);
  const status = { replicas: numberAt(object, statusReplicasPath), ...(selector ? { selector } : {}) };
  const scale = { ...servedKind(SCALE).blank, spec: replicas ? { replicas } : {}, status };
  return withMetadata(scale, { name, namespace, uid, resourceVersion, creationTimestamp });
}
