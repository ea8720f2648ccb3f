import { isEqual } from "../../runtime/apply/values.js";
import { isObject } from "../../runtime/objects.js";
import { groupBy, highestBy } from "../base/lists.js";
import { mayShareCluster } from "../manifests/clusters.js";
import { groupOf } from "../manifests/read.js";
import type { Manifest } from "../manifests/types.js";
import type { Definition } from "../model/types.js";
import { hookOf } from "./deployer.js";

/** The objects that are already in the cluster, which turn manifests into updates. */
export class StoredObjects {
  readonly manifests: Manifest[];
  /** Those that some manifest has been paired with. */
  readonly paired = new Set<Manifest>();
  /** Whether a manifest is only what a build has stopped reading, and so replaces nothing. */
  readonly isLeftOver: (manifest: Manifest) => boolean;
  private readonly byName: Map<string, Manifest[]>;
  private readonly successors: Map<string, Manifest[]>;

  /** `successors` are all the manifests that may replace them. */
  constructor(
    manifests: Manifest[],
    successors: Manifest[] = [],
    isLeftOver: StoredObjects["isLeftOver"] = () => false,
  ) {
    this.isLeftOver = isLeftOver;
    this.manifests = manifests;
    this.successors = groupBy(
      successors.filter((each) => !isLeftOver(each)),
      keyOf,
    );
    this.byName = groupBy(
      manifests.filter(({ name }) => name),
      keyOf,
    );
  }

  /** What a manifest would replace. Where several overlays have such an object, it is that of the same overlay. */
  find(manifest: Manifest, definition: Definition | undefined): Manifest | undefined {
    if (this.byName.size === 0 || this.isLeftOver(manifest)) return undefined;
    const rivals = this.successors.get(keyOf(manifest)) ?? [];
    // An overlay that is new replaces nothing of an overlay that is still there.
    const isTaken = (old: Manifest): boolean =>
      rivals.some(
        (rival) =>
          rival.namespace === old.namespace &&
          mayShareCluster(old, rival) &&
          sharedEnd(old, rival) > sharedEnd(old, manifest),
      );
    const namesakes = (this.byName.get(keyOf(manifest)) ?? []).filter(
      (old) => mayShareCluster(old, manifest) && (rivals.length < 2 || !isTaken(old)),
    );
    const within = (namespace: string): Manifest[] => namesakes.filter((old) => old.namespace === namespace);
    const isAnywhere = definition?.resource?.scope === "Cluster";
    // Where the namespace is left out, kubectl supplies one, so it pairs with the only candidate.
    const isAlone = new Set(namesakes.map(({ namespace }) => namespace)).size === 1;
    const fallback = manifest.namespace ? within("") : isAlone ? namesakes : within("default");
    const candidates = isAnywhere
      ? namesakes
      : within(manifest.namespace).length > 0
        ? within(manifest.namespace)
        : fallback;
    const nearest = highestBy(
      candidates,
      (each) => (each.cluster?.name === manifest.cluster?.name ? 1000 : 0) + sharedEnd(each, manifest),
    );
    // One build or file may have an object twice, as hooks of two events are.
    const likeness = (each: Manifest): number =>
      2 * Number(isEqual(each.object, manifest.object)) + Number(hookOf(each) === hookOf(manifest));
    const old = (nearest.length > 1 ? highestBy(nearest, likeness) : nearest).at(-1);
    if (old) this.paired.add(old);
    return old;
  }

  /** The same object, in the manifest's own version and namespace. */
  objectFor(manifest: Manifest, definition: Definition | undefined): Record<string, unknown> | undefined {
    const old = this.find(manifest, definition)?.object;
    const { metadata } = manifest.object;
    if (!old || !isObject(old["metadata"])) return old;
    const namespace = isObject(metadata) ? metadata["namespace"] : undefined;
    return { ...old, apiVersion: manifest.apiVersion, metadata: { ...old["metadata"], namespace } };
  }
}

function keyOf({ apiVersion, kind, name }: Manifest): string {
  return `${groupOf(apiVersion)}/${kind}/${name}`;
}

/** The two sides may lie in different folders, so it is the ends of their paths that are compared. */
function sharedEnd(a: Manifest, b: Manifest): number {
  const [first = [], second = []] = [a, b].map(({ build, document }) =>
    (build?.name ?? document.file).split(/[/\\:]/).reverse(),
  );
  const shared = first.findIndex((step, index) => step !== second[index]);
  return shared === -1 ? first.length : shared;
}
