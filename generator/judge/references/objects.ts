import { dirname } from "node:path";
import { isObject, without } from "../../../runtime/objects.js";
import { nearest } from "../../../runtime/suggest.js";
import type { GroupKind } from "../../model/facts.js";
import { groupKindOf, groupOf } from "../../manifests/read.js";
import { listAt, pathsMatching, textAt, valueAt } from "../../base/values.js";
import type { Manifest } from "../../manifests/types.js";
import { titleOf } from "../../manifests/origins.js";
import { releaseNameOf } from "../../manifests/release-names.js";
import { append, cached } from "../../base/lists.js";
import { mayShareCluster } from "../../manifests/clusters.js";
import { isManifest, type Outcome } from "../../manifests/types.js";
import { containersOf, podOf } from "../workloads.js";

/** What a reference can ask of an object. The object itself is not kept, as there may be very many. */
export interface Referent {
  name: string;
  /** Empty when it is cluster-scoped, or will be given one, so that it goes with any. */
  namespace: string;
  build: Manifest["build"];
  cluster: Manifest["cluster"];
  /** Its name, keys and ports may have come from a Secret, so they are never suggested. */
  isSecret: boolean;
  /** The folder of its file. */
  folder: string;
  /** A ConfigMap's or a Secret's. Absent where they are not known. */
  keys?: string[];
  /** The numbers and names of a Service's ports, or of a pod's. */
  ports?: unknown[];
  /** A workload's pods have these. */
  labels?: Record<string, unknown>;
}

export interface ObjectsOfKind extends GroupKind {
  byName: Map<string, Referent[]>;
  /** Some name holds a variable, so it may be any. */
  hasUnknownName: boolean;
}

/** The kinds whose controllers make another object, and where they name it. With no name there, it has their own. */
const MAKERS = new Map<string, [made: string, pattern: string]>([
  ["cert-manager.io/Certificate", ["/Secret", "spec.secretName"]],
  ["external-secrets.io/ExternalSecret", ["/Secret", "spec.target.name"]],
  ["bitnami.com/SealedSecret", ["/Secret", "spec.template.metadata.name"]],
  [
    "source.extensions.fluxcd.io/ArtifactGenerator",
    ["source.toolkit.fluxcd.io/ExternalArtifact", "spec.artifacts.*.name"],
  ],
]);

/** The kinds that install objects which are not in the repository, and where they name the namespace for those. */
const INSTALLERS = new Map([
  ["helm.toolkit.fluxcd.io/HelmRelease", ["spec", "targetNamespace"]],
  ["helm.cattle.io/HelmChart", ["spec", "targetNamespace"]],
  ["argoproj.io/Application", ["spec", "destination", "namespace"]],
]);

/** Among more names than this, a suggestion is slow to find and seldom right. */
const MOST_CANDIDATES = 500;
/** `replicas` may be any number, and each would take memory. */
const MOST_CLAIMS = 100;

/** Every object of a run, for references to be looked up in. */
export class ObjectIndex {
  readonly byKind = new Map<string, ObjectsOfKind>();
  /** By namespace, the names of the Helm releases and the like that install into it, and were not rendered. */
  readonly installers = new Map<string, Set<string>>();
  /** The namespaces with a custom resource, whose controller may start pods. */
  readonly operated = new Set<string>();
  readonly namespaces = new Set<string>();
  /** Workloads, by each `key=value` of their pods' labels. */
  readonly podsByLabel = new Map<string, Referent[]>();
  private readonly buildsByFile = new Map<string, Set<Manifest["build"]>>();
  private readonly installerObjects = new Map<string, Manifest>();
  private readonly builds = new Set<string>();
  private readonly builtFolders = new Set<string>();

  constructor(...lists: Iterable<Outcome>[]) {
    for (const list of lists) for (const outcome of list) if (isManifest(outcome) && outcome.name) this.add(outcome);
    for (const [title, installer] of this.installerObjects) if (!this.builds.has(title)) this.addInstaller(installer);
  }

  /**
   * Those of some objects that are deployed beside a manifest: the ones of its own build, if there are any. Another
   * build of the manifest's file is another variant, as staging is of production, so its objects do not count.
   * Nor does a file that the kustomization beside it fails to list.
   */
  inReach(candidates: Referent[], manifest: Manifest, namespace: string): Referent[] {
    const { build, document } = manifest;
    const rivals = this.buildsByFile.get(document.file);
    const near = candidates
      .filter((referent) => mayShareCluster(referent, manifest))
      .filter((referent) => !namespace || !referent.namespace || referent.namespace === namespace);
    const own = near.filter((referent) => referent.build === build);
    if (own.length > 0) return own;
    return near.filter((referent) =>
      referent.build ? !rivals?.has(referent.build) : !this.builtFolders.has(referent.folder),
    );
  }

  private add(manifest: Manifest): void {
    const { apiVersion, kind, object, build, document } = manifest;
    const id = `${groupOf(apiVersion)}/${kind}`;
    // A substring keeps its whole text in memory, and a copy does not.
    const referent = {
      ...structuredClone({ name: manifest.name, namespace: namespaceOf(manifest), ...factsOf(manifest, id) }),
      build,
      cluster: manifest.cluster,
      isSecret: manifest.secrets !== undefined,
      folder: dirname(document.file),
    };
    const madeBy = (name: string): Referent => ({ ...without(referent, "keys", "ports", "labels"), name });
    this.register(id, referent);
    if (build) this.builtFolders.add(referent.folder);
    this.namespaces.add(referent.namespace);
    if (build) this.buildsByFile.set(document.file, (this.buildsByFile.get(document.file) ?? new Set()).add(build));
    for (const [key, value] of Object.entries(referent.labels ?? {}))
      append(this.podsByLabel, `${key}=${String(value)}`, referent);
    if (/\./.test(groupOf(apiVersion)) && !/\.(k8s|fluxcd)\.io$/.test(groupOf(apiVersion)))
      this.operated.add(referent.namespace);

    const [made, pattern] = MAKERS.get(id) ?? [];
    if (made && pattern) {
      const names = pathsMatching(object, pattern).map((path) => textAt(object, ...path));
      for (const name of names.length > 0 ? names : [referent.name]) this.register(made, madeBy(name));
    }
    for (const name of id === "apps/StatefulSet" ? claimsOf(manifest) : [])
      this.register("/PersistentVolumeClaim", madeBy(name));
    if (INSTALLERS.has(id)) this.installerObjects.set(titleOf(manifest), manifest);
    if (build) this.builds.add(build.name);
  }

  private addInstaller(installer: Manifest): void {
    const { object } = installer;
    const namespace = textAt(object, ...(INSTALLERS.get(groupKindOf(installer)) ?? [])) || namespaceOf(installer);
    const sources = [["spec", "source"], ...pathsMatching(object, "spec.sources.*")];
    for (const source of sources)
      cached(this.installers, namespace, () => new Set<string>()).add(releaseNameOf(installer, source));
  }

  private register(id: string, referent: Referent): void {
    const [group = "", kind = ""] = id.split("/");
    const ofKind = this.byKind.get(id) ?? {
      group,
      kind,
      byName: new Map<string, Referent[]>(),
      hasUnknownName: false,
    };
    this.byKind.set(id, ofKind);
    ofKind.hasUnknownName ||= isUnknown(referent.name);
    append(ofKind.byName, referent.name, referent);
  }
}

export function isUnknown(value: unknown): boolean {
  return typeof value === "string" && /\$\{|^ENC\[/.test(value);
}

export function namespaceOf({ namespace }: Manifest): string {
  return isUnknown(namespace) ? "" : namespace;
}

/** Why a name was not found, and whether it is so near another that it is surely a slip. */
export function describeMissing(
  what: string,
  name: string,
  namespace: string,
  among: ObjectsOfKind[],
): { message: string; isSlip: boolean } {
  const problem = `no ${what} named ${JSON.stringify(name)} is among the manifests`;
  if (among.some(({ byName }) => byName.has(name))) {
    const isElsewhere = among.every(({ byName }) =>
      (byName.get(name) ?? []).every((referent) => referent.namespace && namespace && referent.namespace !== namespace),
    );
    return {
      message: isElsewhere
        ? `${problem} of namespace ${JSON.stringify(namespace)}`
        : `${problem} that are deployed with this one`,
      isSlip: false,
    };
  }
  const areFew = among.reduce((count, { byName }) => count + byName.size, 0) <= MOST_CANDIDATES;
  const guess = nearest(
    name,
    areFew
      ? among.flatMap(({ byName }) =>
          [...byName.values()]
            .flat()
            .filter(({ isSecret }) => !isSecret)
            .map(({ name }) => name),
        )
      : [],
  );
  return {
    message: guess ? `${problem}; did you mean ${JSON.stringify(guess)}?` : problem,
    isSlip: guess !== undefined,
  };
}

function factsOf(manifest: Manifest, id: string): Pick<Referent, "keys" | "ports" | "labels"> {
  const { object } = manifest;
  const portsIn = (items: unknown[], field: string): unknown[] =>
    items.flatMap((port) => [valueAt(port, [field]), valueAt(port, ["name"])]).filter((port) => port !== undefined);
  if (id === "/ConfigMap" || id === "/Secret") {
    const keys = ["data", "binaryData", "stringData"]
      .map((field) => object[field])
      .filter(isObject)
      .flatMap(Object.keys);
    // One with no data is there for a controller to fill.
    return keys.length > 0 ? { keys } : {};
  }
  if (id === "/Service") {
    return textAt(object, "spec", "type") === "ExternalName"
      ? {}
      : { ports: portsIn(listAt(object, "spec", "ports"), "port") };
  }
  const pod = podOf(manifest);
  const labels = pod && valueAt(object, [...pod, "metadata", "labels"]);
  // The server labels a Job's pods with its name.
  const added = id === "batch/Job" && { "job-name": manifest.name, "batch.kubernetes.io/job-name": manifest.name };
  if (!isObject(labels) && !added) return {};
  return {
    labels: { ...(isObject(labels) && labels), ...added },
    ports: portsIn(
      containersOf(manifest).flatMap((path) => listAt(object, ...path, "ports")),
      "containerPort",
    ),
  };
}

/** The claims that a StatefulSet's controller makes. They outlive its pods, so the first counts even with no replicas. */
function claimsOf({ object, name }: Manifest): string[] {
  const [replicas, start] = [["replicas"], ["ordinals", "start"]].map(
    (path) => Number(valueAt(object, ["spec", ...path])) || 0,
  ) as [number, number];
  const length = Math.min(Math.max(replicas, 1), MOST_CLAIMS);
  return listAt(object, "spec", "volumeClaimTemplates").flatMap((template) =>
    Array.from({ length }, (_, index) => `${textAt(template, "metadata", "name")}-${name}-${start + index}`),
  );
}
