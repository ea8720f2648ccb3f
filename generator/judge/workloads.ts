import type { Path } from "../../runtime/result.js";
import { groupOf } from "../manifests/read.js";
import { listAt } from "../base/values.js";
import type { Manifest } from "../manifests/types.js";

const TEMPLATE = ["spec", "template"];
const POD_PATHS = new Map<string, Path>([
  ["/Pod", []],
  ["/ReplicationController", TEMPLATE],
  ["apps/Deployment", TEMPLATE],
  ["apps/StatefulSet", TEMPLATE],
  ["apps/DaemonSet", TEMPLATE],
  ["apps/ReplicaSet", TEMPLATE],
  ["argoproj.io/Rollout", TEMPLATE],
  ["batch/Job", TEMPLATE],
  ["batch/CronJob", ["spec", "jobTemplate", ...TEMPLATE]],
]);

/** Where a workload has the `metadata` and `spec` of its pods. Nothing for another kind. */
export function podOf({ apiVersion, kind }: Manifest): Path | undefined {
  return POD_PATHS.get(`${groupOf(apiVersion)}/${kind}`);
}

export function containersOf(manifest: Manifest): Path[] {
  const pod = podOf(manifest);
  if (!pod) return [];
  return ["initContainers", "containers"].flatMap((list) =>
    listAt(manifest.object, ...pod, "spec", list).map((_, index) => [...pod, "spec", list, index]),
  );
}
