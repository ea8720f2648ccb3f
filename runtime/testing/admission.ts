// What happens to an object between decoding and storing, in the server's order.
import { isEqual } from "../apply/values.js";
import { prepared } from "../defaults/index.js";
import { fingerprint, without } from "../objects.js";
import type { Issue } from "../result.js";
import type { KindTable } from "../table.js";
import { validateKind } from "../validate/index.js";
import { causesOf, nullIssues, RuleMarkingRun } from "./causes.js";
import type { Exchange } from "./exchange.js";
import { type ClusterObject, itemsAt, numberAt, timestamp, valueAt, withMetadata, withValue } from "./objects.js";
import { forbidden, invalid, notFound } from "./refusals.js";
import { type ServedKind, TEMPLATE_GENERATION } from "./served-kind.js";
import { withAllocations } from "./services.js";

const PROTECTION: { [kind: string]: string } = {
  PersistentVolume: "kubernetes.io/pv-protection",
  PersistentVolumeClaim: "kubernetes.io/pvc-protection",
  VolumeAttributesClass: "kubernetes.io/vac-protection",
};

/** Each count in the status of a workload, and those that it may not exceed. */
const COUNTS: { [field: string]: string[] } = {
  replicas: [],
  observedGeneration: [],
  unavailableReplicas: [],
  updatedReplicas: ["replicas"],
  currentReplicas: ["replicas"],
  fullyLabeledReplicas: ["replicas"],
  readyReplicas: ["replicas"],
  availableReplicas: ["replicas", "readyReplicas"],
};

export function checkNamespace({ kind, kinds, store, namespace }: Exchange, name: string): void {
  if (!kind.isNamespaced) return;
  const namespaces = kinds.get("namespaces") as ServedKind;
  const holder = store.get(namespaces, { name: namespace });
  if (!holder) throw notFound(namespaces.resource, namespace);
  if (!holder.metadata.deletionTimestamp) return;
  const message = `namespace ${namespace} is being terminated`;
  const why = `unable to create new content in namespace ${namespace} because it is being terminated`;
  throw forbidden(kind.resource, name, why, [{ reason: "NamespaceTerminating", message, field: "metadata.namespace" }]);
}

/** The object as it is to be stored. Throws if it is invalid. */
export function admitted(exchange: Exchange, given: ClusterObject, old: ClusterObject | undefined): ClusterObject {
  const { kind, subresource } = exchange;
  const owners = given.metadata.ownerReferences ?? [];
  const distinct = Array.from(new Map(owners.map((owner) => [fingerprint(owner), owner])).values());
  let object = withMetadata(given, { ownerReferences: distinct });
  const isStatus = old !== undefined && subresource === "status";
  if (isStatus) object = withStatusOf(kind, object, old);
  else if (kind.is("Service") && !subresource) object = withAllocations(exchange, object, old);
  validate(exchange, object, old, isStatus);
  if (!isStatus) object = (kind.table.builtin ? preparedBuiltin : preparedCustom)(kind, object, old);
  // A Service that an apply to its status creates is given no address.
  for (const field of !old && subresource && kind.is("Service") ? ["ipFamilies", "ipFamilyPolicy"] : []) {
    object = withValue(object, `spec.${field}`, valueAt(given, `spec.${field}`));
  }
  if (kind.is("PersistentVolume") && valueAt(object, "status.phase") !== valueAt(old, "status.phase")) {
    object = withValue(object, "status.lastPhaseTransitionTime", timestamp());
  }
  return withMetadata(object, { deletionGracePeriodSeconds: given.metadata.deletionGracePeriodSeconds });
}

function validate(
  { kind, nulls = [], warnings }: Exchange,
  object: ClusterObject,
  old: ClusterObject | undefined,
  isStatus: boolean,
): void {
  const { table } = kind;
  const run = new RuleMarkingRun("error", table.kind === "Secret");
  const result = validateKind(table, object, { old, subresource: isStatus ? "status" : undefined }, run);
  const isCounted = isStatus && ["Deployment", "ReplicaSet", "StatefulSet"].some((name) => kind.is(name));
  const judged = nulls.filter(([first]) => !table.statusSubresource || (first === "status") === isStatus);
  const issues = [
    ...result.issues.filter(({ path }) => !judged.some((place) => isEqual(place, path))),
    ...judged.flatMap((path) => nullIssues(table, path)),
    ...(old && isStatus && table.builtin ? metadataIssues(table, object, old) : []),
    ...(isCounted ? countIssues(object) : []),
  ];
  if (issues.length > 0)
    throw invalid(table, object.metadata.name ?? "", causesOf({ table, object, old, isStatus }, issues));
  for (const { reason, field, message } of isCounted ? [] : result.warnings) {
    if (reason === "Unchecked") warnings.push(`in the cluster in memory, ${field ? `${field}: ` : ""}${message}`);
  }
}

/** A write to the status of a built-in kind can change its metadata too. */
function metadataIssues(table: KindTable, { metadata }: ClusterObject, old: ClusterObject): Issue[] {
  return validateKind(table, { ...old, metadata }, { old }).issues.filter(({ path }) => path[0] === "metadata");
}

function withStatusOf(kind: ServedKind, object: ClusterObject, old: ClusterObject): ClusterObject {
  if (!kind.table.builtin || kind.traits.keptByStatus.includes("metadata")) {
    return withMetadata(withValue(old, "status", object["status"]), { managedFields: object.metadata.managedFields });
  }
  const unsaid = kind.is("Pod")
    ? ["status.qosClass", "status.observedGeneration"].filter((path) => !valueAt(object, path))
    : [];
  const kept = [...kind.traits.keptByStatus, ...unsaid].reduce(
    (next, path) => withValue(next, path, valueAt(old, path)),
    object,
  );
  if (!kind.is("DaemonSet")) return kept;
  const count = old.metadata.annotations?.[TEMPLATE_GENERATION] ?? "0";
  return withMetadata(kept, { annotations: { ...kept.metadata.annotations, [TEMPLATE_GENERATION]: count } });
}

function preparedCustom({ table }: ServedKind, given: ClusterObject, old: ClusterObject | undefined): ClusterObject {
  const object = table.statusSubresource ? withValue(given, "status", old?.["status"]) : given;
  const isChanged = !old || !isEqual(without(object, "metadata"), without(old, "metadata"));
  return withMetadata(object, { generation: (old?.metadata.generation ?? 0) + Number(isChanged) });
}

function preparedBuiltin(kind: ServedKind, given: ClusterObject, old: ClusterObject | undefined): ClusterObject {
  let object = given;
  const protection = old ? undefined : PROTECTION[kind.table.kind];
  if (protection) {
    object = withMetadata(object, { finalizers: Array.from(new Set(object.metadata.finalizers).add(protection)) });
  }
  const taint = { key: "node.kubernetes.io/not-ready", effect: "NoSchedule" };
  const taints = itemsAt(object, "spec.taints");
  if (!old && kind.is("Node") && !taints.some((each) => isEqual(each, taint))) {
    object = withValue(object, "spec.taints", [...taints, taint]);
  }
  return prepared(object, { old, release: kind.table.release }) as ClusterObject;
}

function countIssues({ status }: ClusterObject): Issue[] {
  return Object.entries(COUNTS).flatMap(([name, limits]) => {
    const count = numberAt(status, name);
    const exceeded = limits.filter((limit) => count > numberAt(status, limit));
    const messages = exceeded.map((limit) => `cannot be greater than ${limit === "replicas" ? "status." : ""}${limit}`);
    if (count < 0) messages.unshift("must be greater than or equal to 0");
    return messages.map((message): Issue => ({
      field: `status.${name}`,
      path: ["status", name],
      reason: "Invalid",
      message,
    }));
  });
}
