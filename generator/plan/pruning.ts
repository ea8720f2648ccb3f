// Whether a deployer deletes an object that has left its build, or whose build is gone.
import { groupBy, highestBy } from "../base/lists.js";
import { listAt, textAt, valueAt } from "../base/values.js";
import { mayShareCluster } from "../manifests/clusters.js";
import { idOf, markOf } from "../manifests/read.js";
import { releaseNameOf } from "../manifests/release-names.js";
import type { Manifest } from "../manifests/types.js";

export class Pruning {
  private readonly installers: Map<string, Manifest[]>;

  /** `manifests` are those of the new side. */
  constructor(manifests: Manifest[]) {
    this.installers = groupBy(manifests, idOf);
    // An installer may lie in a file that `--ignore` leaves out.
    for (const { build: { installer } = {} } of manifests) {
      if (installer && !this.installers.has(idOf(installer))) this.installers.set(idOf(installer), [installer]);
    }
  }

  /** Whether the build of an old object lets go of it, though the new side has it too. */
  changesHands(old: Manifest, next: Manifest): boolean {
    const [installer, other] = [old.build?.installer, next.build?.installer];
    return installer !== undefined && (!other || idOf(other) !== idOf(installer) || this.isUninstalled(installer));
  }

  /** What leaves an old object in the cluster once its build lets go of it. */
  keeperOf(old: Manifest): string | undefined {
    const { deployer, isHelmRelease, installer } = old.build ?? {};
    const successor = installer && this.successorOf(installer);
    const isRemoved = installer !== undefined && this.isUninstalled(installer);
    if (installer && !successor && !isRemoved) return this.keeperOf(installer);
    const setting = (name: string): unknown => valueAt((isRemoved ? installer : successor)?.object, ["spec", name]);
    const isHelmKept = markOf(old, "helm.sh/resource-policy") === "keep";

    if (isRemoved && setting("suspend") === true) return "Flux deletes nothing while it is suspended";
    if (isHelmRelease) {
      if (isFromCrdsFolder(old)) return "Helm deletes nothing from crds/";
      return isHelmKept ? "Helm is told to keep it" : undefined;
    }
    if (deployer === "flux") {
      const isExempt = ["prune", "reconcile"].some(
        (key) => markOf(old, `kustomize.toolkit.fluxcd.io/${key}`).toLowerCase() === "disabled",
      );
      const policy = (isRemoved && setting("deletionPolicy")) || "MirrorPrune";
      const keepsAll = policy === "MirrorPrune" ? setting("prune") === false : policy === "Orphan";
      return isExempt || keepsAll ? "Flux is told not to prune it" : undefined;
    }
    if (deployer !== "argo" || !installer) return undefined;
    const options = markOf(old, "argocd.argoproj.io/sync-options").split(/ *, */);
    if (!isRemoved) return options.includes("Prune=false") ? "Argo CD is told not to prune it" : undefined;
    if (old.kind === "CustomResourceDefinition") return "Argo CD deletes no CRD with its Application";
    if (options.includes("Delete=false") || isHelmKept) return "Argo CD is told not to delete it";
    return cascades(installer) ? undefined : "its Application has no finalizer";
  }

  /** Whether an old installer is deleted, or may be, or has its Helm release uninstalled. */
  private isUninstalled(installer: Manifest): boolean {
    const successor = this.successorOf(installer);
    if (successor && releaseOf(installer) !== releaseOf(successor)) return true;
    return (!successor || this.changesHands(installer, successor)) && !this.keeperOf(installer);
  }

  private successorOf(installer: Manifest): Manifest | undefined {
    const namesakes = this.installers.get(idOf(installer))?.filter((each) => mayShareCluster(each, installer));
    return highestBy(
      namesakes ?? [],
      ({ cluster, build }) =>
        2 * Number(cluster?.name === installer.cluster?.name) + Number(build?.name === installer.build?.name),
    )[0];
  }
}

/** Whether Flux leaves the stored object as it is, whatever this one says. */
export function isInstalledOnce(manifest: Manifest): boolean {
  const installer = manifest.build?.installer;
  return (
    installer?.kind === "HelmRelease" &&
    isFromCrdsFolder(manifest) &&
    textAt(installer.object, "spec", "upgrade", "crds") !== "CreateReplace"
  );
}

function isFromCrdsFolder({ template = "" }: Manifest): boolean {
  return /^(charts\/[^/]+\/)*crds\//.test(template);
}

/** Flux uninstalls a release, and installs another, when any of these changes. */
function releaseOf(installer: Manifest): string {
  if (installer.kind !== "HelmRelease") return "";
  const namespaces = ["targetNamespace", "storageNamespace"].map(
    (key) => textAt(installer.object, "spec", key) || installer.namespace,
  );
  return [releaseNameOf(installer), ...namespaces].join();
}

/** One that no other installs is deleted by hand, which may cascade. */
function cascades({ object, build }: Manifest): boolean {
  const parent = build?.installer;
  const isFinalized = listAt(object, "metadata", "finalizers").some((each) =>
    String(each).startsWith("resources-finalizer.argocd.argoproj.io"),
  );
  if (!parent || isFinalized) return true;
  return (
    parent.kind === "ApplicationSet" &&
    valueAt(parent.object, ["spec", "syncPolicy", "preserveResourcesOnDeletion"]) !== true
  );
}
