import type { PlainObject } from "../objects.js";
import { scalePathsOf } from "./scale.js";
import type { ServedKind } from "./served-kind.js";

/** The answer to a path such as `/apis` or `/apis/apps/v1`, if it is one of those that tell what is served. */
export function discover(kinds: ServedKind[], path: string): PlainObject | undefined {
  if (path === "/api") return { kind: "APIVersions", versions: ["v1"] };
  const groups = Array.from(new Set(kinds.map(({ table }) => table.group).filter(Boolean)), (name) => {
    const members = kinds.filter(({ table }) => table.group === name);
    const versions = Array.from(new Set(members.map(({ table }) => table.version)), (version) => ({
      groupVersion: `${name}/${version}`,
      version,
    }));
    return { name, versions, preferredVersion: versions[0] };
  });
  if (path === "/apis") return { kind: "APIGroupList", apiVersion: "v1", groups };
  const group = groups.find(({ name }) => path === `/apis/${name}`);
  if (group) return { kind: "APIGroup", apiVersion: "v1", ...group };
  const members = kinds.filter(({ table, apiVersion }) => path === `/${table.group ? "apis" : "api"}/${apiVersion}`);
  const groupVersion = members[0]?.apiVersion;
  return groupVersion
    ? { kind: "APIResourceList", apiVersion: "v1", groupVersion, resources: members.flatMap(resourcesOf) }
    : undefined;
}

function resourcesOf(served: ServedKind): PlainObject[] {
  const { kind, plural, statusSubresource } = served.table;
  const own = {
    name: plural,
    singularName: kind.toLowerCase(),
    namespaced: served.isNamespaced,
    kind,
    verbs: served.verbs,
  };
  const below = (name: string): PlainObject => ({
    ...own,
    name: `${plural}/${name}`,
    singularName: "",
    verbs: ["get", "patch", "update"],
  });
  const resources: PlainObject[] = [own];
  if (served.is("Pod"))
    resources.push({ ...below("eviction"), group: "policy", version: "v1", kind: "Eviction", verbs: ["create"] });
  if (scalePathsOf(served)) resources.push({ ...below("scale"), group: "autoscaling", version: "v1", kind: "Scale" });
  if (statusSubresource) resources.push(below("status"));
  return resources;
}
