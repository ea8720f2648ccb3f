// Pod Security admission: the level that a Namespace's labels set for its pods.
import { Field } from "../../../runtime/builtin/field.js";
import { fieldName, fingerprint, getOwn, type PlainObject } from "../../../runtime/objects.js";
import type { Path } from "../../../runtime/result.js";
import { Run } from "../../../runtime/validate/run.js";
import { distinctBy } from "../../base/lists.js";
import { listAt, mapAt, textAt } from "../../base/values.js";
import { issueAt, warningAt } from "../faults.js";
import type { Fault } from "../types.js";
import { POD_SECURITY } from "./kinds.js";
import { holdsUnknown } from "./objects.js";
import { POD_SECURITY_CHECKS } from "./pod-security-checks.js";
import type { AdmissionRequest, HeldObject } from "./types.js";

const LEVELS = ["privileged", "baseline", "restricted"];
const VERSION = /^(?:latest|v1\.(0|[1-9]\d*))$/;

type Mode = "enforce" | "warn";

export interface SecurityStandard {
  mode: Mode;
  level: string;
  /** As the label has it. */
  version: string;
}

/** The standards that can object to a pod. Nothing when a label's value is not known. */
export function standardsOf({ object, unknowns }: HeldObject): SecurityStandard[] | undefined {
  const labels = mapAt(object, "metadata", "labels");
  const standards = (["enforce", "warn"] as const).map((mode) => ({
    mode,
    level: textAt(labels, POD_SECURITY + mode),
    version: textAt(labels, `${POD_SECURITY}${mode}-version`) || "latest",
  }));
  if (holdsUnknown(standards, unknowns)) return undefined;
  return standards.filter(({ level }) => level === "baseline" || level === "restricted");
}

/** The server refuses a Namespace whose labels it cannot read, unless the stored one has the same. */
export function labelFaults({ object, old, unknowns }: AdmissionRequest): Fault[] {
  const labels = mapAt(object, "metadata", "labels");
  return ["enforce", "warn", "audit"]
    .flatMap((mode) => [POD_SECURITY + mode, `${POD_SECURITY}${mode}-version`])
    .flatMap((key) => {
      const value = getOwn(labels, key);
      if (typeof value !== "string" || unknowns.has(value) || value === getOwn(mapAt(old, "metadata", "labels"), key))
        return [];
      const isVersion = key.endsWith("-version");
      if (isVersion ? VERSION.test(value) : LEVELS.includes(value)) return [];
      const demand = isVersion ? "must be latest, or a version such as v1.34" : `must be one of ${LEVELS.join(", ")}`;
      return issueAt("pod-security", "PodSecurity", ["metadata", "labels", key], demand);
    });
}

/** An update of a Pod is looked at only when it changes an image. */
export function changesImages(pod: PlainObject, old: PlainObject): boolean {
  const imagesOf = (object: PlainObject): string =>
    fingerprint(
      ["containers", "initContainers"].map((list) => listAt(object, "spec", list).map((one) => textAt(one, "image"))),
    );
  return imagesOf(pod) !== imagesOf(old);
}

/** `base` is where the manifest has the pod. */
export function podSecurityFaults(
  { object, unknowns, release, namespace }: AdmissionRequest,
  standards: SecurityStandard[],
  base: Path,
): Fault[] {
  const pod = new Field({ value: object, release, run: new Run("ignore", true) });
  const faults = standards.flatMap(({ mode, level, version }) => {
    // A server takes a later version than its own for its own.
    const minor = Math.min(release, Number(VERSION.exec(version)?.[1] ?? Infinity));
    const standard = `Pod Security "${level}:${version}"`;
    const source =
      mode === "warn"
        ? `warns of ${standard}`
        : `enforces ${standard}${base.length > 0 ? ", and would refuse the pods" : ""}`;
    return POD_SECURITY_CHECKS.filter(
      (check) => check.since <= minor && (check.level === "baseline" || level === "restricted"),
    )
      .flatMap((check) => check.violations(pod, minor))
      .filter(([field]) => field.step === "hostPath" || !holdsUnknown(field.value, unknowns))
      .map(([field, demand]): Fault => {
        const make = mode === "warn" ? warningAt : issueAt;
        const fault = make(
          "pod-security",
          "PodSecurity",
          [...base, ...field.path],
          `${demand}: the namespace ${namespace} ${source}`,
        );
        return { ...fault, safeMessage: `${demand}: the namespace ${source}` };
      });
  });
  return distinctBy(faults, ({ path }) => fieldName(path));
}
