// The defaults of a pod, its containers and its volumes.
import type { Field } from "../builtin/field.js";
import { pullPolicyOf } from "../builtin/pod/container.js";
import { containersOf, totalOf } from "../builtin/pod/pod-spec.js";
import { constants, fill, fillEntries, type Defaulters } from "./defaulter.js";
import { canonicalQuantity } from "./quantity.js";

function container(struct: Field): void {
  fill(struct, {
    imagePullPolicy: pullPolicyOf(struct.at("image").text),
    terminationMessagePath: "/dev/termination-log",
    terminationMessagePolicy: "File",
  });
}

function podSpec(spec: Field): void {
  fill(spec, {
    dnsPolicy: "ClusterFirst",
    restartPolicy: "Always",
    terminationGracePeriodSeconds: 30,
    schedulerName: "default-scheduler",
    securityContext: {},
    serviceAccountName: spec.at("serviceAccount").value,
  });
  spec.at("serviceAccount").set(spec.at("serviceAccountName").value);
}

/** What a Pod gets and a template does not. */
function pod(object: Field): void {
  const spec = object.at("spec");
  for (const one of containersOf(spec)) {
    fillEntries(one.at("resources.requests"), one.at("resources.limits").entries);
    if (!spec.at("hostNetwork").isGiven) continue;
    for (const port of one.at("ports").items) fill(port, { hostPort: port.at("containerPort").value });
  }
  if (spec.release >= 34) podResources(spec);
  fill(spec, { enableServiceLinks: true });
  if (spec.at("terminationGracePeriodSeconds").number < 0) spec.at("terminationGracePeriodSeconds").set(1);
}

/** A pod with limits of its own requests what its containers do, or else its limits. */
function podResources(spec: Field): void {
  const [requests, limits] = [spec.at("resources.requests"), spec.at("resources.limits")];
  const addTotals = (list: Field, names: RegExp): void => {
    for (const one of containersOf(spec)) {
      for (const { step, text } of one.at("resources").child(list.step).entries) {
        if (!names.test(String(step)) || list.child(step).isSet) continue;
        const total = totalOf(spec, String(list.step), String(step));
        const inKibibytes = text.endsWith("i") && total % BigInt(1_024_000_000_000) === BigInt(0);
        list
          .child(step)
          .set(canonicalQuantity(inKibibytes ? `${String(total / BigInt(1_024_000_000_000))}Ki` : `${String(total)}n`));
      }
    }
  };
  if (requests.isSet || limits.isSet) addTotals(limits, /^hugepages-/);
  if (!limits.isSet) return;
  addTotals(requests, /^(cpu|memory)$/);
  fillEntries(requests, limits.entries);
}

function volume(struct: Field): void {
  if (struct.keys.every((key) => key === "name")) fill(struct, { emptyDir: {} });
  const image = struct.at("image");
  if (image.isSet && struct.release >= 35) fill(image, { pullPolicy: pullPolicyOf(image.at("reference").text) });
}

export function podDefaults(): Defaulters {
  const files = constants({ defaultMode: 0o644 });
  const rbd = constants({ pool: "rbd", user: "admin", keyring: "/etc/ceph/keyring" });
  const iscsi = constants({ iscsiInterface: "default" });
  const scaleIo = constants({ storageMode: "ThinProvisioned", fsType: "xfs" });
  return {
    "core.v1.Pod": pod,
    "core.v1.PodSpec": podSpec,
    "core.v1.Container": container,
    "core.v1.EphemeralContainer": container,
    "core.v1.ContainerPort": constants({ protocol: "TCP" }),
    "core.v1.Probe": constants({ timeoutSeconds: 1, periodSeconds: 10, successThreshold: 1, failureThreshold: 3 }),
    "core.v1.HTTPGetAction": constants({ path: "/", scheme: "HTTP" }),
    "core.v1.ObjectFieldSelector": constants({ apiVersion: "v1" }),
    "core.v1.FileKeySelector": constants({ optional: false }),
    "core.v1.Volume": volume,
    "core.v1.SecretVolumeSource": files,
    "core.v1.ConfigMapVolumeSource": files,
    "core.v1.DownwardAPIVolumeSource": files,
    "core.v1.ProjectedVolumeSource": files,
    "core.v1.ServiceAccountTokenProjection": constants({ expirationSeconds: 3600 }),
    "core.v1.HostPathVolumeSource": constants({ type: "" }),
    "core.v1.RBDVolumeSource": rbd,
    "core.v1.RBDPersistentVolumeSource": rbd,
    "core.v1.ISCSIVolumeSource": iscsi,
    "core.v1.ISCSIPersistentVolumeSource": iscsi,
    "core.v1.ScaleIOVolumeSource": scaleIo,
    "core.v1.ScaleIOPersistentVolumeSource": scaleIo,
    "core.v1.AzureDiskVolumeSource": constants({
      cachingMode: "ReadWrite",
      kind: "Shared",
      fsType: "ext4",
      readOnly: false,
    }),
  };
}
