// A policy that names another version of a resource sees the object in that one.
import { toPlain, type PlainObject } from "../../../runtime/objects.js";
import { listAt, mapAt, textAt, valueAt } from "../../base/values.js";
import type { Definition } from "../../model/types.js";
import { UNKNOWN } from "./objects.js";

/** Nothing where it takes a webhook, or code that only the server has. */
export function inVersion(object: PlainObject, definition: Definition, version: string): PlainObject | undefined {
  const { group, kind, flavor, resource } = definition;
  if (version === definition.version) return object;
  const renamed = { ...object, apiVersion: `${group}/${version}` };
  if (flavor !== "builtin") return resource?.conversion ? undefined : renamed;
  if (kind !== "HorizontalPodAutoscaler") return undefined;
  return toPlain({ ...renamed, ...(version === "v1" ? autoscalerV1(object) : autoscalerV2(object)) }) as PlainObject;
}

function autoscalerV2(object: PlainObject): PlainObject {
  const { targetCPUUtilizationPercentage: averageUtilization, ...spec } = mapAt(object, "spec");
  const resource = { name: "cpu", target: { type: "Utilization", averageUtilization } };
  return {
    spec: { ...spec, metrics: averageUtilization ? [{ type: "Resource", resource }] : undefined },
    status: UNKNOWN,
  };
}

/** What v1 has no field for goes into annotations, whose text we do not make. */
function autoscalerV1(object: PlainObject): PlainObject {
  const { metrics, behavior, ...spec } = mapAt(object, "spec");
  const targets = listAt(metrics).map((metric) =>
    textAt(metric, "resource", "name") === "cpu"
      ? valueAt(metric, ["resource", "target", "averageUtilization"])
      : undefined,
  );
  const metadata = mapAt(object, "metadata");
  return {
    metadata: behavior || targets.includes(undefined) ? { ...metadata, annotations: UNKNOWN } : metadata,
    spec: { ...spec, targetCPUUtilizationPercentage: targets.find(Boolean) },
    status: UNKNOWN,
  };
}
