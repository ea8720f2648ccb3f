// Whether a policy or a binding applies to a request.
import { getOwn } from "../../../runtime/objects.js";
import { mapAt, textAt } from "../../base/values.js";
import type { ClusterView } from "./cluster.js";
import { isNamespace } from "./kinds.js";
import type { AdmissionRequest, HeldObject, LabelSelector, MatchResources, Maybe, ResourceRule } from "./types.js";

export const NAME_LABEL = "kubernetes.io/metadata.name";

export interface Match {
  /** The version that the rules name, in which the policy sees the object. */
  version: string;
  /** Why it may not apply after all. */
  doubt: string | undefined;
}

export function allOf(answers: Maybe[]): Maybe {
  return answers.includes(false) ? false : answers.includes(undefined) ? undefined : true;
}

function anyOf(answers: Maybe[]): Maybe {
  return answers.includes(true) ? true : answers.includes(undefined) ? undefined : false;
}

/** With `isPartial`, the object may have more labels than these. */
export function selects(selector: LabelSelector = {}, { object, unknowns }: HeldObject, isPartial = false): Maybe {
  const labels = mapAt(object, "metadata", "labels");
  const mayHaveMore = isPartial || Object.keys(labels).some((key) => unknowns.has(key));
  const requirements = [
    ...Object.entries(selector.matchLabels ?? {}).map(([key, value]) => ({ key, operator: "In", values: [value] })),
    ...(selector.matchExpressions ?? []),
  ];
  return allOf(
    requirements.map(({ key, operator, values = [] }) => {
      const value = getOwn(labels, key);
      if (value === undefined && mayHaveMore) return undefined;
      if (operator.endsWith("Exists") || operator === "DoesNotExist")
        return (value !== undefined) === (operator === "Exists");
      return unknowns.has(value) ? undefined : values.includes(value as string) === (operator === "In");
    }),
  );
}

/** Nothing when it does not apply. A binding without resource rules applies to all that its policy does. */
export function matchOf(
  criteria: MatchResources = {},
  request: AdmissionRequest,
  cluster: ClusterView,
): Match | undefined {
  const { resourceRules = [], excludeResourceRules = [], matchPolicy } = criteria;
  const { version: own, resource, kind, flavor } = request.definition;
  const served =
    flavor === "builtin" && kind === "HorizontalPodAutoscaler" ? ["v1", "v2"] : (resource?.servedVersions ?? []);
  const versions = matchPolicy === "Exact" ? [own] : [own, ...served];
  const fit = (rules: ResourceRule[], version: string): Maybe =>
    anyOf(rules.map((rule) => fits(rule, version, request)));

  const version = resourceRules.length === 0 ? own : versions.find((each) => fit(resourceRules, each) !== false);
  if (version === undefined) return undefined;
  const isExcluded = anyOf(versions.map((each) => fit(excludeResourceRules, each)));
  const { old, unknowns } = request;
  const isSelected = anyOf(
    [request, ...(old ? [{ object: old, unknowns }] : [])].map((each) => selects(criteria.objectSelector, each)),
  );
  const inNamespace = selectsNamespace(criteria.namespaceSelector, request, cluster);
  const isNamed = resourceRules.length === 0 || fit(resourceRules, version);
  const answer = allOf([isNamed, isExcluded === undefined ? undefined : !isExcluded, isSelected, inNamespace]);
  if (answer === false) return undefined;
  if (answer) return { version, doubt: undefined };
  const lacksNamespace = inNamespace === undefined && !cluster.namespace(request.namespace);
  return { version, doubt: lacksNamespace ? NO_NAMESPACE : "a label or a name is not known" };
}

export const NO_NAMESPACE = "the object's Namespace is not among the manifests, nor given with --policy";

function fits(rule: ResourceRule, version: string, request: AdmissionRequest): Maybe {
  const { group, resource } = request.definition;
  const holds = (list: string[] = [], value: string): boolean => list.includes("*") || list.includes(value);
  // `pods/*` covers the pods themselves too.
  const resources = rule.resources?.map((name) => name.replace(/\/\*?$/, ""));
  const isOfKind =
    holds(rule.operations, request.old ? "UPDATE" : "CREATE") &&
    holds(rule.apiGroups, group) &&
    holds(rule.apiVersions, version) &&
    holds(resources, resource?.plural ?? "") &&
    holds([rule.scope ?? "*"], resource?.scope ?? "");
  if (!isOfKind || !rule.resourceNames?.length) return isOfKind;
  const name = textAt(request.object, "metadata", "name");
  return request.unknowns.has(name) ? undefined : rule.resourceNames.includes(name);
}

function selectsNamespace(selector: LabelSelector | undefined, request: AdmissionRequest, cluster: ClusterView): Maybe {
  const { manifest, namespace, unknowns } = request;
  if (isNamespace(manifest)) return selects(selector, request);
  if (!namespace) return true;
  const known = cluster.namespace(namespace);
  const named = { object: { metadata: { labels: { [NAME_LABEL]: namespace } } }, unknowns };
  return selects(selector, known ?? named, !known);
}
