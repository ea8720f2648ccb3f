import { isObject } from "../../../runtime/objects.js";
import { pathsMatching, textAt, valueAt } from "../../base/values.js";
import type { Manifest } from "../../manifests/types.js";
import { dangling, listPorts } from "./dangling.js";
import type { Fault } from "../types.js";
import { isUnknown, namespaceOf, type ObjectIndex } from "./objects.js";

/** The labels that controllers add to each pod, with values that no manifest holds. */
const ADDED_LABEL =
  /^statefulset\.kubernetes\.io\/|^apps\.kubernetes\.io\/pod-index$|^batch\.kubernetes\.io\/job-completion-index$|^(pod-template|controller-revision)-hash$/;

/** Whether a Service selects any pods, and whether those have its target ports. */
export function checkService(manifest: Manifest, index: ObjectIndex, isPartial: boolean): Fault[] {
  const { object, apiVersion, kind } = manifest;
  const selector = valueAt(object, ["spec", "selector"]);
  if (
    apiVersion !== "v1" ||
    kind !== "Service" ||
    !isObject(selector) ||
    textAt(object, "spec", "type") === "ExternalName"
  )
    return [];
  const wanted = Object.entries(selector).filter(([key]) => !ADDED_LABEL.test(key));
  if (wanted.length === 0 || wanted.flat().some(isUnknown)) return [];
  const namespace = namespaceOf(manifest);
  const [fewest = []] = wanted
    .map(([key, value]) => index.podsByLabel.get(`${key}=${String(value)}`) ?? [])
    .sort((a, b) => a.length - b.length);
  const pods = index.inReach(
    fewest.filter(({ labels = {} }) => wanted.every(([key, value]) => labels[key] === value)),
    manifest,
    namespace,
  );
  if (pods.length === 0) {
    const mayBeElsewhere =
      isPartial || index.podsByLabel.size === 0 || index.operated.has(namespace) || index.installers.has(namespace);
    return [
      dangling(
        ["spec", "selector"],
        "selects no pods: no workload among the manifests has all of these labels",
        !mayBeElsewhere,
      ),
    ];
  }

  const ports = [...new Set(pods.flatMap((pod) => pod.ports ?? []))];
  return pathsMatching(object, "spec.ports.*").flatMap((entry) => {
    const path = [...entry, valueAt(object, [...entry, "targetPort"]) === undefined ? "port" : "targetPort"];
    const port = valueAt(object, path);
    const isNamed = typeof port === "string";
    // A pod may listen on a number that it does not declare, but a name has to be declared.
    if (ports.includes(port) || [port, ...ports].some(isUnknown) || (!isNamed && ports.length === 0)) return [];
    return dangling(
      path,
      `the pods that this selects have no port ${JSON.stringify(port)}${listPorts(pods.some(({ isSecret }) => isSecret) ? [] : ports)}`,
      isNamed,
    );
  });
}
