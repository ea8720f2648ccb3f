// A repository seldom says which cluster an object is for, so this goes by the layouts that people use.
import { readdirSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import { cached } from "../base/lists.js";
import { textAt, valueAt } from "../base/values.js";
import { Repository } from "./repository.js";
import type { Cluster, Manifest } from "./types.js";

const HOLDS_CLUSTERS = /^(clusters|environments|envs|overlays)$/;
const SHARED = /^(_.*|bases?|common|shared|components|templates|all|default|flux-system)$/;
const STAGES = "(prod|production|preprod|stag(e|ing)|dev|development|test|testing|qa|uat|live|sandbox|integration)\\d*";
const ENVIRONMENT = new RegExp(`(^|[-_.])${STAGES}($|[-_.])`);
const ENVIRONMENT_ALONE = new RegExp(`^${STAGES}$`);

/** Whether two objects may be in one cluster. Only those that are known to be in different ones are not. */
export function mayShareCluster(
  { cluster: a }: Pick<Manifest, "cluster">,
  { cluster: b }: Pick<Manifest, "cluster">,
): boolean {
  const differs = (one: Cluster, other: Cluster): boolean => one.name !== other.name && one.siblings.has(other.name);
  return !a || !b || !(differs(a, b) || differs(b, a));
}

/** Tells the clusters of one run apart. */
export class ClusterNames {
  private readonly byFolder = new Map<string, Cluster | undefined>();
  private readonly namesByScheme = new Map<string, Set<string>>();

  /** The first folder below `top` on the way to `folder` that lies in `clusters/` or the like, or is named for an environment. */
  ofFolder(folder: string, top: string): Cluster | undefined {
    return cached(this.byFolder, folder, () => {
      const steps = relative(top, folder).split(sep);
      for (const [index, name] of steps.includes("..") ? [] : steps.entries()) {
        const isHeld = HOLDS_CLUSTERS.test(steps[index - 1] ?? "");
        if (isHeld ? SHARED.test(name) : !ENVIRONMENT.test(name)) continue;
        const beside = readdirSync(join(top, ...steps.slice(0, index)), { withFileTypes: true })
          .filter((entry) => entry.isDirectory() && !entry.name.startsWith(".") && !SHARED.test(entry.name))
          .map((entry) => entry.name);
        // Among apps, `dev-portal` is one more app.
        const areClusters = isHeld || beside.every((each) => ENVIRONMENT.test(each));
        const siblings = new Set(beside.filter((each) => areClusters || ENVIRONMENT_ALONE.test(each)));
        if (siblings.has(name)) return { name, siblings };
      }
      return undefined;
    });
  }

  /** A manifest with the cluster of its file's folder, unless it has one. */
  placed(manifest: Manifest, repository: Repository): Manifest {
    const path = manifest.cluster ? undefined : repository.pathNamed(manifest.document.file);
    return path ? { ...manifest, cluster: this.ofFolder(dirname(path), repository.top) } : manifest;
  }

  /** A cluster that an object names. Each differs from all others that are named by the same scheme. */
  named(scheme: "name" | "server" | "flux" | "kubeConfig", name: string): Cluster {
    return { name, siblings: cached(this.namesByScheme, scheme, () => new Set<string>()).add(name) };
  }

  /** An Application's destination. A name and a server's URL may mean one cluster, but neither the one that Argo CD runs in. */
  ofArgo({ object, cluster = { name: "in-cluster", siblings: new Set(["in-cluster"]) } }: Manifest): Cluster {
    const scheme = textAt(object, "spec", "destination", "name") ? "name" : "server";
    const destination = textAt(object, "spec", "destination", scheme);
    if (!/^(in-cluster|https:\/\/kubernetes\.default\.svc.*)?$/.test(destination))
      return this.named(scheme, destination);
    for (const each of ["name", "server"] as const) this.named(each, cluster.name);
    return cluster;
  }

  /** Where a Flux object deploys to: the cluster that it is in, unless its `kubeConfig` names another. */
  ofFlux({ object, cluster }: Manifest): Cluster | undefined {
    const kubeConfig = valueAt(object, ["spec", "kubeConfig"]);
    if (!kubeConfig) return cluster;
    if (cluster) this.named("kubeConfig", cluster.name);
    return this.named("kubeConfig", JSON.stringify(kubeConfig));
  }
}
