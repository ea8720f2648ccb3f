// Gathers what admission needs, from the manifests and from `--policy`.
import { InputError } from "../base/errors.js";
import { isNamespace, isPolicyOrBinding, POLICY_KIND } from "../judge/admission/kinds.js";
import type { Admission } from "../judge/judge.js";
import type { KindRegistry } from "../judge/kinds.js";
import { openDeployed, type Deployed } from "../manifests/deployed.js";
import { failureAt, originOf } from "../manifests/origins.js";
import { isManifest, type Manifest, type Outcome } from "../manifests/types.js";
import { minorOf } from "../model/releases.js";
import type { Settings } from "./settings.js";

/** What `--policy` deploys. Throws for a fault in it: to go on would pass what the cluster refuses. */
export async function openPolicies(settings: Settings): Promise<Outcome[]> {
  const { policies = [] } = settings;
  if (policies.length === 0) return [];
  // What is ignored among the manifests may be just what is wanted here.
  const outcomes = [...(await openDeployed(policies, { ...settings, ignore: undefined })).outcomes()];
  const failure = outcomes.find((outcome) => "error" in outcome);
  if (failure) throw failure.error;
  if (outcomes.some(isManifest)) return outcomes;
  throw new InputError("holds no policies, bindings, parameters or Namespaces", { file: policies.join(", ") });
}

/** `found` are the manifests that set up admission. With none, here or `elsewhere`, none of its code is loaded. */
export async function openAdmission(
  found: Manifest[],
  elsewhere: Outcome[],
  deployed: Deployed,
  kinds: KindRegistry,
): Promise<Admission | undefined> {
  const given = elsewhere.filter(isManifest);
  if (found.length + given.length === 0) return undefined;
  const { admit, AdmissionObjects, refusalOf } = await import("../judge/admission/index.js");
  for (const manifest of given.filter((each) => isPolicyOrBinding(each) || isNamespace(each))) {
    const fault = refusalOf(manifest, kinds);
    if (fault)
      throw failureAt(
        originOf(manifest, fault.path),
        `${manifest.kind} ${manifest.name}: ${fault.field}: ${fault.message}`,
      ).error;
  }
  const isPartial = deployed.isPartial || elsewhere.some((each) => "status" in each && each.status !== "skipped");
  const find = (kind: string): Manifest[] =>
    [...given, ...(POLICY_KIND.test(kind) ? found : deployed.ofKind(kind))].filter((each) => each.kind === kind);
  const objects = new AdmissionObjects(find, kinds, minorOf(kinds.schemas.release()), isPartial);
  return (subject, own, revalidate) => admit(subject, own, objects, revalidate);
}
