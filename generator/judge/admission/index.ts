// Admission: what a cluster's own policies make of an object. The order is the server's: mutation, validation, policies.
import type { PlainObject } from "../../../runtime/objects.js";
import { once } from "../../../runtime/once.js";
import type { Path } from "../../../runtime/result.js";
import { distinctBy } from "../../base/lists.js";
import { listAt, mapAt, textAt } from "../../base/values.js";
import type { Definition } from "../../model/types.js";
import { identityOf, isIssue, issueAt, warningAt } from "../faults.js";
import type { Fault, Subject } from "../types.js";
import { podOf } from "../workloads.js";
import type { AdmissionObjects, ClusterView } from "./cluster.js";
import { isNamespace, isPolicyOrBinding } from "./kinds.js";
import { mutate, type Mutated } from "./mutating.js";
import { aboutToBeStored, asStored, defaulted, heldObject, withFirstStatus, withMetadata } from "./objects.js";
import { changesImages, labelFaults, podSecurityFaults, standardsOf, type SecurityStandard } from "./pod-security.js";
import type { AdmissionRequest, Objection } from "./types.js";
import { validatingObjections } from "./validating.js";

const UNCHECKED = "admission policy";

export { AdmissionObjects, refusalOf } from "./cluster.js";

/** The server's own validation of an object in the place of the manifest's. */
type Revalidate = (object: PlainObject) => Fault[];

/** The faults of an object once it has been through admission. `own` are those that it has as it is written. */
export function admit(subject: Subject, own: Fault[], objects: AdmissionObjects, revalidate: Revalidate): Fault[] {
  const { manifest, definition, leaveUnchecked } = subject;
  if (!definition || own.some((fault) => isIssue(fault) && fault.check === "decoding")) return own;
  const cluster = objects.around(manifest);
  // No policy can lock out the policies themselves.
  if (isPolicyOrBinding(manifest)) {
    const bound = textAt(manifest.object, "spec", "policyName");
    if (bound && !cluster.policyNamed(manifest.kind.replace(/Binding$/, ""), bound))
      leaveUnchecked("binding without its policy");
    return own;
  }

  const request = once(() => requestFor(subject, definition, cluster));
  const attempt = (assumed: boolean): Passage => new Passage(cluster, assumed).run(subject, request, own, revalidate);
  const first = attempt(false);
  const faults = first.doubt ? agreedOn(first.faults, attempt(true).faults, first.doubt) : first.faults;
  if (faults.some(({ check, reason }) => reason === "Unchecked" && (check === "policy" || check === "pod-security")))
    leaveUnchecked(UNCHECKED);
  return faults;
}

/** One object's way through admission, on one assumption about all that only the cluster can tell. */
class Passage {
  faults: Fault[] = [];
  /** The first thing that had to be assumed. */
  doubt: string | undefined;
  private readonly cluster: ClusterView;
  private readonly assumed: boolean;
  private isIncomplete = false;

  constructor(cluster: ClusterView, assumed: boolean) {
    this.cluster = cluster;
    this.assumed = assumed;
  }

  run(
    { manifest, definition, old }: Subject,
    requestOf: () => AdmissionRequest,
    own: Fault[],
    revalidate: Revalidate,
  ): this {
    const { cluster } = this;
    this.faults = own;
    const namespace = cluster.namespace(cluster.namespaceOf(manifest));
    const podPath = manifest.kind === "PodTemplate" && manifest.apiVersion === "v1" ? ["template"] : podOf(manifest);
    const standards = podPath && namespace ? standardsOf(namespace) : [];
    const mayMatch = !definition || cluster.mayMatch(definition, old ? "UPDATE" : "CREATE");
    if (!mayMatch && standards?.length === 0 && !isNamespace(manifest)) return this;

    const mutated = this.mutated(requestOf());
    const request = { ...requestOf(), object: mutated.object };
    if (mutated.changes.length > 0) this.faults = afterMutation(own, revalidate(mutated.object), mutated);
    const isValid = !this.faults.some(isIssue);
    const stored = { ...request, object: withFirstStatus(aboutToBeStored(request), request) };
    const later = [
      ...(isNamespace(manifest) ? labelFaults(stored) : []),
      ...(standards
        ? []
        : [
            warningAt(
              "pod-security",
              "Unchecked",
              [],
              "Pod Security is not checked, as a label of the Namespace is not known",
            ),
          ]),
      ...(podPath && standards?.length ? this.podSecurity(stored, podPath, standards) : []),
      ...(isValid ? validatingObjections(stored, cluster).map((objection) => faultOf(objection, request)) : []),
    ];
    const doubted = this.isIncomplete
      ? later.map((fault) => inDoubt(fault, "a mutation could not be worked out"))
      : later;
    const all = [...mutated.objections.map((objection) => faultOf(objection, request)), ...doubted];
    this.faults = [...this.faults, ...distinctBy(all, (fault) => identityOf(fault) + fault.message)];
    return this;
  }

  private mutated(request: AdmissionRequest): Mutated {
    const assume = (doubt: string): boolean => {
      this.doubt ??= doubt;
      return this.assumed;
    };
    const result = mutate(request, this.cluster, assume);
    this.isIncomplete ||= result.isIncomplete;
    return result;
  }

  private podSecurity(request: AdmissionRequest, path: Path, standards: SecurityStandard[]): Fault[] {
    const { object, old, manifest, release } = request;
    if (path.length === 0) return old && !changesImages(object, old) ? [] : podSecurityFaults(request, standards, []);
    const template = mapAt(object, ...path);
    const [definition] = this.cluster.all.kinds.definitionsOf({ ...manifest, apiVersion: "v1", kind: "Pod" });
    if (!definition || listAt(template, "spec", "containers").length === 0) return [];
    // A controller makes the pods, and they go through mutation themselves.
    const metadata = {
      ...mapAt(template, "metadata"),
      generateName: `${manifest.name}-`,
      namespace: request.namespace,
    };
    const made = defaulted({ apiVersion: "v1", kind: "Pod", metadata, spec: template["spec"] }, definition, release);
    const pod = { ...request, definition, old: undefined, object: made };
    const admitted = { ...pod, object: aboutToBeStored({ ...pod, object: this.mutated(pod).object }) };
    // Nothing makes pods of a PodTemplate, so the server only warns of it.
    const applied =
      manifest.kind === "PodTemplate"
        ? standards.map((standard) => ({ ...standard, mode: "warn" as const }))
        : standards;
    return podSecurityFaults(admitted, applied, path);
  }
}

function requestFor({ manifest, old }: Subject, definition: Definition, cluster: ClusterView): AdmissionRequest {
  const { release } = cluster.all;
  const namespace = cluster.namespaceOf(manifest);
  const placed = (object: PlainObject): PlainObject => withMetadata(object, { namespace: namespace || undefined });
  const { object, unknowns } = heldObject(manifest, definition, release);
  const common = { definition, namespace, release };
  const stored = old && asStored({ ...common, object: placed(defaulted(old, definition, release)) });
  return { ...common, manifest, unknowns, object: placed(object), old: stored };
}

/** The issues are those of the changed object. What the manifest itself gives cause to warn of still holds. */
function afterMutation(own: Fault[], now: Fault[], { changes }: Mutated): Fault[] {
  const before = new Map(own.map((fault) => [identityOf(fault), fault]));
  const titles = [...new Set(changes.map(({ bound }) => bound.title))].join(", ");
  const hidesValues = changes.some(({ readsSecret }) => readsSecret);
  const issues = now.filter(isIssue).map((fault) => {
    const message = `${hidesValues ? "is not valid" : fault.message} (after ${titles} changed the object)`;
    return before.get(identityOf(fault)) ?? { ...fault, message };
  });
  return [...issues, ...own.filter((fault) => !isIssue(fault))];
}

/** What holds on both assumptions stands. The rest cannot be told. */
function agreedOn(one: Fault[], other: Fault[], doubt: string): Fault[] {
  const keyOf = (fault: Fault): string => identityOf(fault) + (fault.safeMessage ?? "");
  const [first, second] = [new Set(one.map(keyOf)), new Set(other.map(keyOf))];
  return [...one, ...other.filter((fault) => !first.has(keyOf(fault)))].map((fault) =>
    first.has(keyOf(fault)) && second.has(keyOf(fault)) ? fault : inDoubt(fault, doubt),
  );
}

function inDoubt(fault: Fault, doubt: string): Fault {
  if (fault.reason === "Unchecked") return fault;
  const note = ` (this may not hold, as ${doubt})`;
  const safeMessage = fault.safeMessage && fault.safeMessage + note;
  return {
    ...fault,
    check: "policy",
    severity: "warning",
    reason: "Unchecked",
    message: fault.message + note,
    safeMessage,
  };
}

function faultOf(
  { action, title, message, detail = message, doubt }: Objection,
  { manifest, namespace }: AdmissionRequest,
): Fault {
  const where = namespace && !manifest.namespace ? " in the namespace default" : "";
  const verb = { deny: `denies it${where}:`, warn: "warns:", unchecked: "is not checked, as" }[action];
  const make = action === "deny" ? issueAt : warningAt;
  const reason = action === "unchecked" ? "Unchecked" : "PolicyDenied";
  const fault = {
    ...make("policy", reason, [], `${title} ${verb} ${detail}`),
    safeMessage: `${title} ${verb} ${message}`,
  };
  return doubt ? inDoubt(fault, doubt) : fault;
}
