// What both sorts of policy do before their own expressions: matching, finding parameters, and match conditions.
import { toPlain, type PlainObject } from "../../../runtime/objects.js";
import { mapAt, textAt } from "../../base/values.js";
import { groupOf } from "../../manifests/read.js";
import type { Manifest } from "../../manifests/types.js";
import { holdsSecret } from "../secrets.js";
import { BUDGETS, BudgetSpent, Evaluation } from "./cel.js";
import { keyOf, type ClusterView } from "./cluster.js";
import { inVersion } from "./conversion.js";
import { isNamespace } from "./kinds.js";
import { matchOf, selects } from "./matching.js";
import { UNKNOWN } from "./objects.js";
import type { AdmissionRequest, BoundPolicy, Objection } from "./types.js";

export const OVER_BUDGET = "the server's cost limit for one policy is exceeded";

/** One run of a policy, with one parameter. */
export class Invocation {
  readonly bound: BoundPolicy;
  readonly param: Manifest | undefined;
  /** The version in which the policy sees the object. */
  readonly version: string;
  /** Why the policy may not apply after all. */
  doubt: string | undefined;
  private readonly cluster: ClusterView;

  constructor(bound: BoundPolicy, cluster: ClusterView, version: string, doubt: string | undefined, param?: Manifest) {
    this.bound = bound;
    this.cluster = cluster;
    this.version = version;
    this.doubt = doubt;
    this.param = param;
  }

  /** Whether its messages and patches could show a Secret that is not the object's own. */
  get readsSecret(): boolean {
    return this.param !== undefined && holdsSecret(this.param);
  }

  objection(action: Objection["action"], message: string, detail?: string): Objection {
    return {
      action,
      title: this.bound.title,
      message,
      detail: this.readsSecret ? undefined : detail,
      doubt: this.doubt,
    };
  }

  /** Nothing where the policy ignores its own failures. */
  failure(action: Objection["action"], message: string, error?: string): Objection[] {
    if (this.bound.policy.failurePolicy === "Ignore") return [];
    return [this.objection(action, message, error && `${message}: ${error}`)];
  }

  /** Match conditions have a smaller budget, and are not shown the Namespace. */
  start(request: AdmissionRequest, list: keyof typeof BUDGETS = "others"): Evaluation {
    const { object, old, namespace, definition } = request;
    const param = this.param && this.cluster.all.stored(this.param);
    const known = namespace ? this.cluster.namespace(namespace) : undefined;
    const bindings = {
      object: inVersion(object, definition, this.version),
      oldObject: old && inVersion(old, definition, this.version),
      params: param?.object,
      request: describeRequest(request, this.version),
      namespaceObject: namespace && list === "others" ? describeNamespace(namespace, known?.object) : null,
    };
    const unknowns = new Set([request, param, known].flatMap((each) => [...(each?.unknowns ?? [])]));
    return new Evaluation(bindings, unknowns, this.bound.policy.variables ?? [], BUDGETS[list]);
  }

  /** Whether the match conditions hold, or else the error that keeps one from being evaluated. It may raise a doubt. */
  conditions(request: AdmissionRequest): boolean | { error: string } {
    const { matchConditions = [] } = this.bound.policy;
    if (matchConditions.length === 0) return true;
    const evaluation = this.start(request, "conditions");
    try {
      const outcomes = matchConditions.map(({ expression }) => evaluation.run(expression));
      if (outcomes.some((outcome) => "value" in outcome && outcome.value === false)) return false;
      const open = outcomes.find((outcome) => "unknown" in outcome);
      if (open) this.doubt ??= `a match condition is not checked, as ${open.unknown}`;
      return outcomes.find((outcome) => "error" in outcome) ?? true;
    } catch (error) {
      if (error instanceof BudgetSpent) return { error: OVER_BUDGET };
      throw error;
    }
  }
}

/** The runs of a policy for a request. What is wrong with its set-up goes to `objections`. */
export function invocationsOf(
  bound: BoundPolicy,
  request: AdmissionRequest,
  cluster: ClusterView,
  objections: Objection[],
): Invocation[] {
  const match = matchOf(bound.policy.matchConstraints, request, cluster);
  const narrowed = match && matchOf(bound.binding.matchResources, request, cluster);
  const unchecked = (message: string): [] => {
    objections.push({ action: "unchecked", title: bound.title, message });
    return [];
  };
  if (bound.hasUnknowns && match) return unchecked("it holds a variable that has no value");
  if (!match || !narrowed) return [];
  const { version } = match;
  if (!inVersion(request.object, request.definition, version))
    return unchecked(`it would see the object as ${version}, and only the cluster can convert it`);
  const doubt = match.doubt ?? narrowed.doubt;
  const plain = new Invocation(bound, cluster, version, doubt);
  const [{ paramKind }, { paramRef }] = [bound.policy, bound.binding];
  if (!paramKind || !paramRef) return [plain];

  const misconfigured = (message: string): [] => {
    objections.push(...plain.failure("deny", message));
    return [];
  };
  const group = groupOf(paramKind.apiVersion);
  const candidates = cluster.objectsOf(group, paramKind.kind);
  const [sample] = candidates.values();
  const scope = cluster.all.kinds.definitionsOf({ ...request.manifest, ...paramKind })[0]?.resource?.scope;
  const isNamespaced = scope ? scope === "Namespaced" : Boolean(sample ? sample.namespace : paramRef.namespace);
  const namespace = isNamespaced ? (paramRef.namespace ?? namespaceInRequest(request)) : "";
  if (isNamespaced && !namespace) return misconfigured("its paramRef needs a namespace, since the object has none");
  if (!isNamespaced && paramRef.namespace)
    return misconfigured(`its paramRef has a namespace, and a ${paramKind.kind} has none`);
  if (request.unknowns.has(namespace)) return unchecked("its parameter is in a namespace that is not known");

  const named = paramRef.name === undefined ? undefined : candidates.get(keyOf(namespace, paramRef.name));
  const invocations = (
    paramRef.name ? (named ? [named] : []) : cluster.objectsIn(namespace, group, paramKind.kind)
  ).flatMap((param) => {
    const isChosen = selects(paramRef.selector, cluster.all.stored(param));
    if (isChosen === false) return [];
    return new Invocation(
      bound,
      cluster,
      version,
      doubt ?? (isChosen ? undefined : "a parameter's label is not known"),
      param,
    );
  });
  if (invocations.length > 0) return invocations;
  const wanted = paramRef.name ? `${paramKind.kind} ${paramRef.name}` : `a ${paramKind.kind} that fits the selector`;
  const lack = `its parameter, ${wanted}, is not among the manifests, nor given with --policy`;
  const denies = paramRef.parameterNotFoundAction === "Deny" && bound.policy.failurePolicy !== "Ignore";
  return denies && !cluster.all.isPartial ? misconfigured(lack) : unchecked(lack);
}

/** A request about a Namespace is in that namespace. */
function namespaceInRequest({ manifest, namespace }: AdmissionRequest): string {
  return isNamespace(manifest) ? manifest.name : namespace;
}

function describeRequest(request: AdmissionRequest, version: string): unknown {
  const { object, old, definition } = request;
  const { group, kind, resource } = definition;
  const own = { group, version: definition.version };
  return toPlain({
    kind: { group, version, kind },
    resource: { group, version, resource: resource?.plural },
    requestKind: { ...own, kind },
    requestResource: { ...own, resource: resource?.plural },
    name: textAt(object, "metadata", "name") || undefined,
    namespace: namespaceInRequest(request) || undefined,
    operation: old ? "UPDATE" : "CREATE",
    dryRun: false,
    userInfo: UNKNOWN,
    options: UNKNOWN,
  });
}

function describeNamespace(name: string, known: PlainObject | undefined): unknown {
  if (known) return { metadata: mapAt(known, "metadata"), spec: known["spec"], status: known["status"] };
  const metadata = {
    name,
    labels: UNKNOWN,
    annotations: UNKNOWN,
    finalizers: UNKNOWN,
    uid: UNKNOWN,
    creationTimestamp: UNKNOWN,
  };
  return { metadata, spec: UNKNOWN, status: UNKNOWN };
}
