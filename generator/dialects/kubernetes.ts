import type { StringFacts } from "../model/facts.js";
import { apiVersionOf, fieldOf } from "../model/query.js";
import { minorOf } from "../model/releases.js";
import { lifecycleOf } from "../sources/kubernetes/data.js";
import { hasFields, isUnder, markReference, type Dialect, type FieldSite } from "./dialect.js";

/**
 * Built-in kinds and the project's own CRDs, such as Gateway API. Built-in kinds share their types, so a fact here
 * may depend on a field and its parent but not on the path that led to it.
 */
export const kubernetes: Dialect = {
  family: "Kubernetes",

  recognizes: ({ flavor, group }) => flavor === "builtin" || isUnder(group, "k8s.io") || isUnder(group, "x-k8s.io"),

  readKind(definition) {
    const { resource, kind, flavor, kubernetesVersion } = definition;
    const apiVersion = apiVersionOf(definition);
    const { deprecated, removed, successor } = (flavor === "builtin" && lifecycleOf(apiVersion, kind)) || {};
    if (!resource || !deprecated || (kubernetesVersion && minorOf(kubernetesVersion) < minorOf(deprecated))) return;
    const end = removed ? `, and is removed in ${removed}` : "";
    resource.deprecated = `${apiVersion} ${kind} is deprecated since Kubernetes ${deprecated}${end}${successor ? `; use ${successor}` : ""}`;
  },

  readField(site) {
    const { field, object } = site;
    const text = field.type.type === "list" ? field.type.items : field.type;
    if (text.type === "string" && !text.constraints?.format && !text.constraints?.pattern) {
      const expects = cidrKindOf(site);
      if (expects) text.expects = expects;
    }
    // The schema calls this required, but the server fills it in.
    if (site.definition.flavor === "builtin" && site.path.join(".") === "roleRef.apiGroup")
      field.type.default ??= "rbac.authorization.k8s.io";
    // Gateway API lets an implementation accept any kind in these, so they have no fixed target.
    if (/Refs?$/.test(field.name) && hasFields(object, "group", "kind", "name")) {
      markReference(site, { by: "kind", targets: [] });
    }
  },
};

function cidrKindOf({ field: { name, type }, parent }: FieldSite): StringFacts["expects"] {
  if (name === "ipv4" || name === "ipv6") {
    return fieldOf(parent, "perNodeHostBits") || type.description?.includes("CIDR") ? `${name}-cidr` : undefined;
  }
  return /^cidrs?$|CIDRs?$/.test(name) || (name === "except" && fieldOf(parent, "cidr")) ? "cidr" : undefined;
}
