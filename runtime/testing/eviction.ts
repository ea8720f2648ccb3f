// An eviction deletes a pod unless its disruption budget forbids it. Nothing here works out a budget's status.
import { getOwn } from "../objects.js";
import { deleteObject, type Deletion } from "./deletion.js";
import type { Exchange, Reply } from "./exchange.js";
import { type ClusterObject, itemsAt, numberAt, timestamp, valueAt, withValue } from "./objects.js";
import { existing } from "./reads.js";
import { badRequest, failure, StatusError, success } from "./refusals.js";
import { labelTests, selectorText } from "./selectors.js";
import { jsonOf, stored, tracked } from "./writes.js";

export function evict(request: Exchange): Reply {
  const eviction = jsonOf(request);
  if (valueAt(eviction, "metadata.name") !== request.name)
    throw badRequest("name in URL does not match name in Eviction object");
  const given = (getOwn(eviction, "deleteOptions") ?? {}) as Deletion;
  const options = request.isDryRun ? { ...given, dryRun: ["All"] } : given;
  const exchange = { ...request, isDryRun: Boolean(options.dryRun?.length) };
  const pod = existing(exchange);
  const isActive =
    !pod.metadata.deletionTimestamp && !/^(Pending|Succeeded|Failed)$/.test(String(valueAt(pod, "status.phase")));
  if (isActive) spendBudget(exchange, pod);
  // A dry run first, so that a failed precondition leaves the pod as it was.
  deleteObject(exchange, { ...options, dryRun: ["All"] });
  const conditions = itemsAt(pod, "status.conditions").filter(({ type }) => type !== "DisruptionTarget");
  conditions.push({
    type: "DisruptionTarget",
    status: "True",
    lastProbeTime: null,
    lastTransitionTime: timestamp(),
    reason: "EvictionByEvictionAPI",
    message: "Eviction API: evicting",
  });
  stored(exchange, withValue(pod, "status.conditions", conditions));
  deleteObject(exchange, { ...options, preconditions: undefined });
  return { code: 201, body: success({ code: 201 }) };
}

function spendBudget(exchange: Exchange, pod: ClusterObject): void {
  const kind = exchange.kinds.get("poddisruptionbudgets.policy");
  const [budget, ...others] = (kind ? exchange.store.list(kind, exchange.namespace) : []).filter((each) => {
    const selector = valueAt(each, "spec.selector");
    return selector && labelTests(selectorText(selector)).every((test) => test(pod.metadata.labels ?? {}));
  });
  if (!kind || !budget) return;
  if (others.length > 0)
    throw failure("This pod has more than one PodDisruptionBudget, which the eviction subresource does not support.");
  const [healthy, desired, allowed] = ["currentHealthy", "desiredHealthy", "disruptionsAllowed"].map((name) =>
    numberAt(budget, `status.${name}`),
  ) as [number, number, number];
  const isReady = itemsAt(pod, "status.conditions").some(({ type, status }) => type === "Ready" && status === "True");
  const letsUnreadyGo =
    valueAt(budget, "spec.unhealthyPodEvictionPolicy") === "AlwaysAllow" || (healthy >= desired && desired > 0);
  if (!isReady && letsUnreadyGo) return;

  const isStale = numberAt(budget, "status.observedGeneration") < (budget.metadata.generation ?? 0);
  if (isStale || allowed <= 0) {
    const why = isStale
      ? "is still being processed by the server."
      : `needs ${String(desired)} healthy pods and has ${String(healthy)} currently`;
    const causes = [
      { reason: "DisruptionBudget", message: `The disruption budget ${budget.metadata.name ?? ""} ${why}` },
    ];
    const message = "Cannot evict pod as it would violate the pod's disruption budget.";
    throw new StatusError(429, "TooManyRequests", message, { causes, retryAfterSeconds: isStale ? 10 : undefined });
  }
  const disrupted = { ...(valueAt(budget, "status.disruptedPods") as object), [exchange.name]: timestamp() };
  const counted = withValue(
    withValue(budget, "status.disruptionsAllowed", allowed - 1),
    "status.disruptedPods",
    disrupted,
  );
  const write = { ...exchange, kind, subresource: "status", manager: "kube-apiserver" };
  stored(write, tracked(write, budget, allowed === 1 ? exhausted(counted) : counted));
}

/** A budget whose condition says that it allows no more. */
function exhausted(budget: ClusterObject): ClusterObject {
  const conditions = itemsAt(budget, "status.conditions");
  const type = "DisruptionAllowed";
  const old = conditions.find((each) => each["type"] === type);
  const condition = {
    type,
    status: "False",
    observedGeneration: valueAt(budget, "status.observedGeneration"),
    lastTransitionTime: old?.["status"] === "False" ? old["lastTransitionTime"] : timestamp(),
    reason: "InsufficientPods",
    message: "",
  };
  const next = old ? conditions.map((each) => (each === old ? condition : each)) : [...conditions, condition];
  return withValue(budget, "status.conditions", next);
}
