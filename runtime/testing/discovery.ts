import { getOwn, type PlainObject } from "../objects.js";
import { NEWEST_RELEASE } from "../release.js";
import { patchTypesOf } from "./patches.js";
import { scalePathsOf } from "./scale.js";
import type { ServedKind } from "./served-kind.js";

/** Those of the built-in kinds, which no schema states. */
export const SHORT_NAMES: { [kind: string]: string } = {
  CertificateSigningRequest: "csr",
  ConfigMap: "cm",
  CronJob: "cj",
  CustomResourceDefinition: "crd",
  DaemonSet: "ds",
  Deployment: "deploy",
  Endpoints: "ep",
  Event: "ev",
  HorizontalPodAutoscaler: "hpa",
  Ingress: "ing",
  LimitRange: "limits",
  Namespace: "ns",
  NetworkPolicy: "netpol",
  Node: "no",
  PersistentVolume: "pv",
  PersistentVolumeClaim: "pvc",
  Pod: "po",
  PodDisruptionBudget: "pdb",
  PriorityClass: "pc",
  ReplicaSet: "rs",
  ReplicationController: "rc",
  ResourceQuota: "quota",
  Service: "svc",
  ServiceAccount: "sa",
  StatefulSet: "sts",
  StorageClass: "sc",
};

/** The answer to a path such as `/apis` or `/apis/apps/v1`, if it is one of those that tell what is served. */
export function discover(kinds: ServedKind[], path: string): PlainObject | undefined {
  if (path === "/api") return { kind: "APIVersions", versions: ["v1"] };
  if (path === "/version") return versionOf(kinds);
  if (path.startsWith("/openapi/v3")) return openApiAt(kinds, path);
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
  const members = kinds.filter((kind) => path === `/${prefixOf(kind)}`);
  const groupVersion = members[0]?.apiVersion;
  return groupVersion
    ? { kind: "APIResourceList", apiVersion: "v1", groupVersion, resources: members.flatMap(resourcesOf) }
    : undefined;
}

function prefixOf({ table, apiVersion }: ServedKind): string {
  return `${table.group ? "apis" : "api"}/${apiVersion}`;
}

/** The release that the kinds were generated for. */
function versionOf(kinds: ServedKind[]): PlainObject {
  const minor = String(Math.min(...kinds.map(({ table }) => table.release ?? NEWEST_RELEASE)));
  const blanks = ["gitCommit", "gitTreeState", "buildDate", "goVersion", "compiler", "platform"];
  return { major: "1", minor, gitVersion: `v1.${minor}.0`, ...Object.fromEntries(blanks.map((key) => [key, ""])) };
}

/** It has no schemas, only what kubectl asks before an apply: that the server checks fields, and which patches it takes. */
function openApiAt(kinds: ServedKind[], path: string): PlainObject | undefined {
  const urlOf = (kind: ServedKind): string => `/openapi/v3/${prefixOf(kind)}`;
  if (path === "/openapi/v3")
    return { paths: Object.fromEntries(kinds.map((kind) => [prefixOf(kind), { serverRelativeURL: urlOf(kind) }])) };
  const paths = kinds
    .filter((kind) => urlOf(kind) === path)
    .map((served): [string, unknown] => {
      const { group, version, kind, plural } = served.table;
      const patch = {
        parameters: [{ name: "fieldValidation", in: "query", schema: { type: "string" } }],
        requestBody: { content: Object.fromEntries(patchTypesOf(served).map((type) => [type, {}])) },
        "x-kubernetes-group-version-kind": { group, version, kind },
      };
      return [
        `/${prefixOf(served)}${served.isNamespaced ? "/namespaces/{namespace}" : ""}/${plural}/{name}`,
        { patch },
      ];
    });
  if (paths.length === 0) return undefined;
  const info = { title: "Kubernetes", version: "unversioned" };
  return { openapi: "3.0.0", info, paths: Object.fromEntries(paths), components: { schemas: {} } };
}

function resourcesOf(served: ServedKind): PlainObject[] {
  const { kind, plural, statusSubresource, builtin, serving } = served.table;
  const shortName = builtin && getOwn(SHORT_NAMES, kind);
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
  const resources: PlainObject[] = [{ ...own, shortNames: shortName ? [shortName] : serving?.shortNames }];
  if (served.is("Pod"))
    resources.push({ ...below("eviction"), group: "policy", version: "v1", kind: "Eviction", verbs: ["create"] });
  if (scalePathsOf(served)) resources.push({ ...below("scale"), group: "autoscaling", version: "v1", kind: "Scale" });
  if (statusSubresource) resources.push(below("status"));
  return resources;
}
