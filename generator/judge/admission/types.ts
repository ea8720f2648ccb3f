// The admissionregistration API as far as it is read here, after its defaults have been filled in.
import type { PlainObject } from "../../../runtime/objects.js";
import type { Manifest } from "../../manifests/types.js";
import type { Definition } from "../../model/types.js";

/** Nothing where only the cluster can tell. */
export type Maybe = boolean | undefined;

export interface LabelSelector {
  matchLabels?: Record<string, string>;
  matchExpressions?: { key: string; operator: string; values?: string[] }[];
}

export interface ResourceRule {
  apiGroups?: string[];
  apiVersions?: string[];
  operations?: string[];
  resources?: string[];
  resourceNames?: string[];
  scope?: string;
}

export interface MatchResources {
  matchPolicy?: "Exact" | "Equivalent";
  namespaceSelector?: LabelSelector;
  objectSelector?: LabelSelector;
  resourceRules?: ResourceRule[];
  excludeResourceRules?: ResourceRule[];
}

export interface NamedExpression {
  name: string;
  expression: string;
}

export interface PolicyValidation {
  expression: string;
  message?: string;
  messageExpression?: string;
}

export interface PolicyMutation {
  applyConfiguration?: { expression: string };
  jsonPatch?: { expression: string };
}

export interface PolicySpec {
  failurePolicy?: "Fail" | "Ignore";
  paramKind?: { apiVersion: string; kind: string };
  matchConstraints?: MatchResources;
  matchConditions?: NamedExpression[];
  variables?: NamedExpression[];
  validations?: PolicyValidation[];
  auditAnnotations?: { key: string; valueExpression: string }[];
  mutations?: PolicyMutation[];
  reinvocationPolicy?: "Never" | "IfNeeded";
}

export interface BindingSpec {
  policyName: string;
  paramRef?: {
    name?: string;
    namespace?: string;
    selector?: LabelSelector;
    parameterNotFoundAction?: "Allow" | "Deny";
  };
  matchResources?: MatchResources;
  validationActions?: ("Deny" | "Warn" | "Audit")[];
}

/** A policy and one of its bindings. */
export interface BoundPolicy {
  /** As messages name the two. */
  title: string;
  policy: PolicySpec;
  binding: BindingSpec;
  /** Their text holds a variable that has no value yet. */
  hasUnknowns: boolean;
}

/** An object as the server holds it. */
export interface HeldObject {
  object: PlainObject;
  /** The texts in it that stand for values that are not known. */
  unknowns: ReadonlySet<unknown>;
}

/** One create or update, on its way through admission. */
export interface AdmissionRequest extends HeldObject {
  manifest: Manifest;
  definition: Definition;
  /** Empty for a kind that has none. */
  namespace: string;
  old: PlainObject | undefined;
  /** The minor number of the release. */
  release: number;
}

/** What a policy has to say against an object. */
export interface Objection {
  /** `unchecked` when it cannot be told whether the policy has any. */
  action: "deny" | "warn" | "unchecked";
  title: string;
  /** It quotes no value of any object. */
  message: string;
  /** The server's own words, which may. */
  detail?: string | undefined;
  /** Why the policy may not apply after all. */
  doubt?: string | undefined;
}
