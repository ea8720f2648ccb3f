// Compares what runtime/defaults makes of an object with the server's answer to a dry run.
const isObject = (value) => typeof value === "object" && value !== null;

/** What the server allocates or takes from the request, and what its admission plugins add. */
const NOT_OURS =
  /^metadata\.(uid|creationTimestamp|resourceVersion|managedFields|namespace)$|^spec\.(clusterIPs?|healthCheckNodePort|ports\.\d+\.nodePort|username|uid|groups|extra)(\.|$)|^status\.(conditions|lastPhaseTransitionTime|storedVersions)$/;
const BY_KIND = {
  PersistentVolume: /^metadata\.finalizers/,
  PersistentVolumeClaim: /^metadata\.finalizers/,
  VolumeAttributesClass: /^metadata\.finalizers/,
  Node: /^spec\.taints/,
  // We leave a CRD's schema as it is written.
  CustomResourceDefinition: /\.openAPIV3Schema\./,
};

/** The places where they differ, each as `{ path, ours, theirs }`. */
export function differencesFromAnswer({ object, old, answer }, release, { withDefaults, prepared }) {
  const { name, uid } = answer.metadata;
  const defaulted = withDefaults({ ...object, metadata: { ...object.metadata, name, uid } }, release);
  let ours = prepared(defaulted, { old, release });
  // What is stored is defaulted once more as it is read back.
  if (["Job", "ReplicationController"].includes(object.kind)) ours = withDefaults(ours, release);
  return differences(ours, answer, []).filter(({ path }) => !NOT_OURS.test(path) && !BY_KIND[object.kind]?.test(path));
}

export function differences(ours, theirs, path) {
  // Storage does not tell an empty list from none, though admission does.
  if (theirs === null && Array.isArray(ours) && ours.length === 0) return [];
  if (!isObject(ours) || !isObject(theirs)) return ours === theirs ? [] : [{ path: path.join("."), ours, theirs }];
  const keys = new Set([...Object.keys(ours), ...Object.keys(theirs)]);
  return [...keys].flatMap((key) => differences(ours[key], theirs[key], [...path, key]));
}
