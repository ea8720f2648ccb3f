import { pathSegmentRule } from "../validate/metadata.js";
import type { Part } from "../validate/part.js";
import { frozen } from "./changes.js";
import type { Field, FieldRule } from "./field.js";
import { builtinKind, type KindOptions } from "./kind.js";
import { always, choice, defaulted, each, needed, required, unused, when } from "./rules.js";
import { usableSelector } from "./selectors.js";
import { pathSegment, subdomain } from "./text.js";

const GROUP = "rbac.authorization.k8s.io";
const FREELY_NAMED: KindOptions = { name: (name) => pathSegmentRule(name, false) };

function policyRules(isNamespaced: boolean): FieldRule {
  return each({ verbs: required }, (rule) => {
    const urls = rule.at("nonResourceURLs");
    const why = "in a rule about resources";
    if (!urls.isGiven) rule.check({ apiGroups: needed(why), resources: needed(why) });
    else if (isNamespaced) urls.check(unused("in a Role: use a ClusterRole", "Invalid"));
    else if (["apiGroups", "resources", "resourceNames"].some((key) => rule.at(key).isGiven))
      urls.check(unused(why, "Invalid"));
  });
}

function binding(isNamespaced: boolean): FieldRule {
  const subject = (field: Field): void => {
    const kind = field.at("kind");
    field.check({ name: required, kind: choice("ServiceAccount", "User", "Group") });
    if (kind.is("User", "Group")) field.check({ apiGroup: defaulted(GROUP) });
    if (!kind.is("ServiceAccount")) return;
    field.check({
      name: subdomain,
      apiGroup: unused("for a ServiceAccount", "NotSupported"),
      namespace: when(!isNamespaced, needed("for a ServiceAccount in a ClusterRoleBinding")),
    });
  };
  const kind = isNamespaced ? choice("Role", "ClusterRole") : choice("ClusterRole");
  return {
    roleRef: always({ apiGroup: defaulted(GROUP), kind, name: [required, pathSegment] }, frozen),
    subjects: each(subject),
  };
}

export const role: Part = /* @__PURE__ */ builtinKind(() => ({ rules: policyRules(true) }), FREELY_NAMED);

export const clusterRole: Part = /* @__PURE__ */ builtinKind(
  () => ({ rules: policyRules(false), aggregationRule: { clusterRoleSelectors: [required, each(usableSelector)] } }),
  FREELY_NAMED,
);

export const roleBinding: Part = /* @__PURE__ */ builtinKind(() => binding(true), FREELY_NAMED);

export const clusterRoleBinding: Part = /* @__PURE__ */ builtinKind(() => binding(false), FREELY_NAMED);
