// What the admission plugins that every cluster runs add to an object, before each round of mutating policies.
import { isObject, toPlain, type PlainObject } from "../../../runtime/objects.js";
import { listAt, mapAt, textAt } from "../../base/values.js";
import { UNKNOWN, withMetadata } from "./objects.js";
import type { AdmissionRequest } from "./types.js";

const TOKEN_PATH = "/var/run/secrets/kubernetes.io/serviceaccount";
const TOKEN_VOLUME = "kube-api-access-";

const PROTECTIONS = new Map([
  ["PersistentVolume", "kubernetes.io/pv-protection"],
  ["PersistentVolumeClaim", "kubernetes.io/pvc-protection"],
  ["VolumeAttributesClass", "kubernetes.io/vac-protection"],
]);

const NOT_READY = { key: "node.kubernetes.io/not-ready", effect: "NoSchedule" };

/** The service account may opt out of its token, so the caller says whether it does. */
export function afterPlugins(request: AdmissionRequest, mountsToken: () => boolean): PlainObject {
  const { object, old, definition } = request;
  if (definition.kind !== "Pod" || definition.group !== "") return withProtection(request);
  const pod = toPlain(object) as PlainObject;
  const spec = mapAt(pod, "spec");
  tolerateOutages(spec);
  if (old) return pod;
  spec["serviceAccount"] = spec["serviceAccountName"] ??= "default";
  spec["priority"] ??= spec["priorityClassName"] ? UNKNOWN : 0;
  spec["preemptionPolicy"] ??= spec["priorityClassName"] ? UNKNOWN : "PreemptLowerPriority";
  if (spec["automountServiceAccountToken"] ?? mountsToken()) mountToken(spec);
  return pod;
}

/** New storage gets a finalizer that keeps it while it is in use, and a new Node a taint that keeps pods off it. */
function withProtection({ object, old, definition }: AdmissionRequest): PlainObject {
  if (old || definition.flavor !== "builtin") return object;
  const finalizer = PROTECTIONS.get(definition.kind);
  if (finalizer)
    return withMetadata(object, { finalizers: [...new Set([...listAt(object, "metadata", "finalizers"), finalizer])] });
  const taints = listAt(object, "spec", "taints");
  const isNotReady = (taint: unknown): boolean =>
    textAt(taint, "key") === NOT_READY.key && textAt(taint, "effect") === NOT_READY.effect;
  if (definition.kind !== "Node" || taints.some(isNotReady)) return object;
  return { ...object, spec: { ...mapAt(object, "spec"), taints: [...taints, NOT_READY] } };
}

function tolerateOutages(spec: PlainObject): void {
  const tolerations = listAt(spec, "tolerations");
  const covers = (toleration: unknown, key: string): boolean =>
    [key, ""].includes(textAt(toleration, "key")) && ["NoExecute", ""].includes(textAt(toleration, "effect"));
  const added = ["node.kubernetes.io/not-ready", "node.kubernetes.io/unreachable"]
    .filter((key) => !tolerations.some((toleration) => covers(toleration, key)))
    .map((key) => ({ key, operator: "Exists", effect: "NoExecute", tolerationSeconds: 300 }));
  spec["tolerations"] = [...tolerations, ...added];
}

function mountToken(spec: PlainObject): void {
  const lacking = [...listAt(spec, "initContainers"), ...listAt(spec, "containers")]
    .filter(isObject)
    .filter(
      (container) => !listAt(container, "volumeMounts").some((mount) => textAt(mount, "mountPath") === TOKEN_PATH),
    );
  if (lacking.length === 0) return;
  const existing = listAt(spec, "volumes")
    .map((volume) => textAt(volume, "name"))
    .find((each) => each.startsWith(TOKEN_VOLUME));
  const name = existing ?? `${TOKEN_VOLUME}bcdfg`;
  for (const container of lacking) {
    container["volumeMounts"] = [...listAt(container, "volumeMounts"), { name, readOnly: true, mountPath: TOKEN_PATH }];
  }
  if (existing) return;
  const sources = [
    { serviceAccountToken: { expirationSeconds: 3607, path: "token" } },
    { configMap: { name: "kube-root-ca.crt", items: [{ key: "ca.crt", path: "ca.crt" }] } },
    {
      downwardAPI: { items: [{ path: "namespace", fieldRef: { apiVersion: "v1", fieldPath: "metadata.namespace" } }] },
    },
  ];
  spec["volumes"] = [...listAt(spec, "volumes"), { name, projected: { sources, defaultMode: 0o644 } }];
}
