import type { Cluster, Manifest } from "./types.js";

/** Whether two objects may be in one cluster. Only those that are known to be in different ones are not. */
export function mayShareCluster(
  { cluster: a }: Pick<Manifest, "cluster">,
  { cluster: b }: Pick<Manifest, "cluster">,
): boolean {
  const differs = (one: Cluster, other: Cluster): boolean => one.name !== other.name && one.siblings.has(other.name);
  return !a || !b || !(differs(a, b) || differs(b, a));
}
