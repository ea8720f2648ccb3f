/** 31 for Kubernetes `1.31`. */
export function minorOf(release: string): number {
  return Number(release.split(".")[1]);
}

/** A CRD's group has a dot, and only Kubernetes' own end in `k8s.io`. This spares custom kinds a look at the shipped data. */
export function mayBeBuiltin(apiVersion: string): boolean {
  return !apiVersion.includes(".") || apiVersion.includes(".k8s.io/");
}
