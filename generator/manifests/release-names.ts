import { hash } from "node:crypto";
import type { Path } from "../../runtime/result.js";
import { textAt } from "../base/values.js";
import type { Manifest } from "./types.js";

const LONGEST_NAME = 53;

/** The name of the Helm release that a Flux HelmRelease makes, or that the `source` of an Argo CD Application does. */
export function releaseNameOf({ object, kind, name }: Manifest, source: Path = ["spec", "source"]): string {
  if (kind !== "HelmRelease") return textAt(object, ...source, "helm", "releaseName") || name.slice(0, LONGEST_NAME);
  const namespace = textAt(object, "spec", "targetNamespace");
  const whole = textAt(object, "spec", "releaseName") || (namespace ? `${namespace}-${name}` : name);
  return whole.length > LONGEST_NAME
    ? `${whole.slice(0, LONGEST_NAME - 13)}-${hash("sha256", whole).slice(0, 12)}`
    : whole;
}
