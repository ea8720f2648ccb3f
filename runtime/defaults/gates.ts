import type { Field } from "../builtin/field.js";
import { containersOf } from "../builtin/pod/pod-spec.js";
import { getOwn, type PlainObject } from "../objects.js";
import { visitStructs } from "./encoding.js";

/** Off by default in every release that we know. */
const OFF = Infinity;

const POD_SPECS = ["spec", "spec.template.spec", "spec.jobTemplate.spec.template.spec", "template.spec"];
const CONTAINER = { resizePolicy: 33, restartPolicyRules: 35 };

/** By type, the fields that the server drops until the release in which their feature gate is on by default. */
const GATED_FIELDS: { [type: string]: { [field: string]: number } } = {
  "core.v1.PodSpec": {
    hostUsers: 33,
    resourceClaims: 34,
    resources: 34,
    hostnameOverride: 35,
    workloadRef: OFF,
    schedulingGroup: OFF,
  },
  "core.v1.Container": CONTAINER,
  "core.v1.EphemeralContainer": CONTAINER,
  "core.v1.ResourceRequirements": { claims: 34 },
  "core.v1.EnvVarSource": { fileKeyRef: 35 },
  "core.v1.Lifecycle": { stopSignal: OFF },
  "core.v1.LifecycleHandler": { sleep: 30 },
  "core.v1.PodSecurityContext": { appArmorProfile: 30, supplementalGroupsPolicy: 33, seLinuxChangePolicy: 33 },
  "core.v1.SecurityContext": { appArmorProfile: 30 },
  "core.v1.PodAffinityTerm": { matchLabelKeys: 31, mismatchLabelKeys: 31 },
  "core.v1.VolumeMount": { recursiveReadOnly: 31 },
  "core.v1.VolumeProjection": { clusterTrustBundle: OFF, podCertificate: OFF },
  "core.v1.ServiceSpec": { trafficDistribution: 31 },
  "core.v1.PersistentVolumeSpec": { volumeAttributesClassName: 34 },
  "apps.v1.RollingUpdateStatefulSetStrategy": { maxUnavailable: OFF },
  "autoscaling.v2.HPAScalingRules": { tolerance: 35 },
  "batch.v1.JobSpec": { successPolicy: 31, managedBy: 32 },
  "discovery.v1.EndpointHints": { forNodes: 34 },
  "resource.v1.DeviceClassSpec": { extendedResourceName: 36 },
  "coordination.v1.LeaseSpec": { strategy: OFF, preferredHolder: OFF },
  "resource.v1.ExactDeviceRequest": { capacity: 36 },
  "resource.v1.DeviceSubRequest": { capacity: 36 },
  "core.v1.NodeSpec": { configSource: OFF },
  "discovery.v1.Endpoint": { deprecatedTopology: OFF },
  "storage.v1.CSIDriverSpec": { nodeAllocatableUpdatePeriodSeconds: 35, preventPodSchedulingIfMissing: OFF },
};

/** Drops what the server would. A field that the stored object has shows that its gate is on. */
export function dropGatedFields(root: Field, type: string): void {
  const eachGated = (value: unknown, use: (struct: PlainObject, key: string) => void): void => {
    visitStructs(value, type, (struct, name) => {
      for (const [key, since] of Object.entries(getOwn(GATED_FIELDS, name) ?? {}))
        if (root.release < since && key in struct) use(struct, key);
    });
  };
  const inUse = new Set<string>();
  eachGated(root.old?.value, (_, key) => inUse.add(key));
  const spec = POD_SPECS.map((path) => root.at(path)).find((field) => field.at("containers").isSet);
  // These go whole when the gated field was all that they held.
  const holders = (spec ? containersOf(spec) : [])
    .map((one) => one.at("lifecycle"))
    .filter((holder) => holder.keys.length > 0);
  eachGated(root.value, (struct, key) => inUse.has(key) || Reflect.deleteProperty(struct, key));
  for (const holder of holders) if (holder.keys.length === 0) holder.set(undefined);
  if (spec && root.release < 35) dropOlderPodFields(spec);
}

function dropOlderPodFields(spec: Field): void {
  if (spec.release === 34)
    for (const one of spec.at("containers").items)
      if (!one.old?.at("restartPolicy").isSet) one.at("restartPolicy").set(undefined);
  const imagesOf = (pod: Field | undefined): unknown[] =>
    pod?.at("volumes").items.flatMap((volume) => (volume.at("image").isSet ? [volume.at("name").value] : [])) ?? [];
  const images = imagesOf(spec);
  if (images.length === 0 || imagesOf(spec.old).length > 0) return;
  for (const list of [spec.at("volumes"), ...containersOf(spec).map((one) => one.at("volumeMounts"))])
    list.set(list.items.filter((item) => !item.at("name").is(...images)).map(({ value }) => value));
}
