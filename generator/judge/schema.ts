// The step that judges an object by the schema of its kind.
import { listAt, textAt, valueAt } from "../base/values.js";
import type { Manifest } from "../manifests/types.js";
import { minorOf } from "../model/releases.js";
import { podTemplateFaults } from "./embedded.js";
import { serverFaults } from "./engine.js";
import { warningAt } from "./faults.js";
import type { Fault, JudgeOptions, Subject } from "./types.js";
import { certainFaults } from "./unknowns.js";

export function schemaFaults(
  { manifest, definition, old }: Pick<Subject, "manifest" | "definition" | "old">,
  { unknownFields, kubernetesVersion }: JudgeOptions,
): Fault[] {
  if (!definition) return [];
  const release = kubernetesVersion === undefined ? undefined : minorOf(kubernetesVersion);
  return certainFaults(manifest, (object) => [
    ...serverFaults(definition, object, { old, unknownFields }),
    ...podTemplateFaults(definition, object, release),
  ]).map((fault) => withVariableAdvice(manifest, allowingFeatureGates(manifest, fault)));
}

function withVariableAdvice({ object }: Manifest, fault: Fault): Fault {
  const [, name] =
    fault.reason === "UnknownField" ? [] : (/\$\{([A-Za-z_]\w*)/.exec(textAt(object, ...fault.path)) ?? []);
  const advice = `; nothing here fills in \${${name}}, so give --var ${name}=VALUE, or --var ${name} if something will`;
  return name ? { ...fault, message: fault.message + advice } : fault;
}

/** An autoscaler that goes to zero on a metric that needs no pods is written for a cluster with that feature gate. */
function allowingFeatureGates({ apiVersion, kind, object }: Manifest, fault: Fault): Fault {
  const scalesToZero =
    fault.field === "spec.minReplicas" &&
    kind === "HorizontalPodAutoscaler" &&
    apiVersion.startsWith("autoscaling/") &&
    valueAt(object, fault.path) === 0 &&
    listAt(object, "spec", "metrics").some((metric) => ["Object", "External"].includes(textAt(metric, "type")));
  const message = "0 is accepted only where the feature gate HPAScaleToZero is on";
  return scalesToZero ? warningAt(fault.check, "Unchecked", fault.path, message) : fault;
}
