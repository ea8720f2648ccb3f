// What a verdict says that is less than certain.

import { listAt, textAt, valueAt } from "../manifests/spots.js";
import type { Manifest } from "../manifests/types.js";
import type { Problem, Verdict } from "./types.js";

/** Whether a warning says that a kind cannot be checked in full, which no edit to a manifest can mend. */
export function isAboutWholeKind({ reason, field }: Problem): boolean {
  return reason === "Unchecked" && !field;
}

/** An autoscaler that goes to zero on a metric that needs no pods is written for a cluster with that feature gate. */
export function allowingFeatureGates({ apiVersion, kind, object }: Manifest, verdict: Verdict): Verdict {
  const scalesToZero =
    kind === "HorizontalPodAutoscaler" &&
    apiVersion.startsWith("autoscaling/") &&
    valueAt(object, ["spec", "minReplicas"]) === 0 &&
    listAt(object, "spec", "metrics").some((metric) => ["Object", "External"].includes(textAt(metric, "type")));
  const gated = scalesToZero && verdict.issues.find(({ field }) => field === "spec.minReplicas");
  if (!gated) return verdict;
  const message = "0 is accepted only where the feature gate HPAScaleToZero is on";
  return {
    issues: verdict.issues.filter((issue) => issue !== gated),
    warnings: [...verdict.warnings, { ...gated, reason: "Unchecked", message }],
  };
}
