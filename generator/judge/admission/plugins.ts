// What the admission plugins that every cluster runs add to a new object, before any policy sees it.
import { isObject, toPlain, type PlainObject } from "../../../runtime/objects.js";
import { listAt, mapAt, textAt } from "../../base/values.js";
import { UNKNOWN, withMetadata } from "./objects.js";
import type { AdmissionRequest } from "./types.js";

const TOKEN_PATH = "/var/run/secrets/kubernetes.io/serviceaccount";
const TOKEN_VOLUME = "kube-api-access-bcdfg";

const PROTECTIONS = new Map([
  ["PersistentVolume", "kubernetes.io/pv-protection"],
  ["PersistentVolumeClaim", "kubernetes.io/pvc-protection"],
  ["VolumeAttributesClass", "kubernetes.io/vac-protection"],
]);

const NOT_READY = { key: "node.kubernetes.io/not-ready", effect: "NoSchedule" };

/** New storage gets a finalizer that keeps it while it is in use, and a new Node a taint that keeps pods off it. */
export function withProtection({ object, old, definition }: AdmissionRequest): PlainObject {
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

/** The service account may opt out of its token, so the caller says whether it does. */
export function withPluginDefaults(pod: PlainObject, mountsToken: () => boolean): PlainObject {
  const copy = toPlain(pod) as PlainObject;
  const spec = mapAt(copy, "spec");
  spec["serviceAccount"] = spec["serviceAccountName"] ??= "default";
  spec["priority"] ??= spec["priorityClassName"] ? UNKNOWN : 0;
  spec["preemptionPolicy"] ??= spec["priorityClassName"] ? UNKNOWN : "PreemptLowerPriority";

  const tolerations = listAt(spec, "tolerations");
  const covers = (toleration: unknown, key: string): boolean =>
    [key, ""].includes(textAt(toleration, "key")) && ["NoExecute", ""].includes(textAt(toleration, "effect"));
  const added = ["node.kubernetes.io/not-ready", "node.kubernetes.io/unreachable"]
    .filter((key) => !tolerations.some((toleration) => covers(toleration, key)))
    .map((key) => ({ key, operator: "Exists", effect: "NoExecute", tolerationSeconds: 300 }));
  spec["tolerations"] = [...tolerations, ...added];

  if (spec["automountServiceAccountToken"] ?? mountsToken()) mountToken(spec);
  return copy;
}

function mountToken(spec: PlainObject): void {
  const lacking = [...listAt(spec, "initContainers"), ...listAt(spec, "containers")]
    .filter(isObject)
    .filter(
      (container) => !listAt(container, "volumeMounts").some((mount) => textAt(mount, "mountPath") === TOKEN_PATH),
    );
  if (lacking.length === 0) return;
  for (const container of lacking) {
    container["volumeMounts"] = [
      ...listAt(container, "volumeMounts"),
      { name: TOKEN_VOLUME, readOnly: true, mountPath: TOKEN_PATH },
    ];
  }
  const sources = [
    { serviceAccountToken: { expirationSeconds: 3607, path: "token" } },
    { configMap: { name: "kube-root-ca.crt", items: [{ key: "ca.crt", path: "ca.crt" }] } },
    {
      downwardAPI: { items: [{ path: "namespace", fieldRef: { apiVersion: "v1", fieldPath: "metadata.namespace" } }] },
    },
  ];
  spec["volumes"] = [...listAt(spec, "volumes"), { name: TOKEN_VOLUME, projected: { sources, defaultMode: 0o644 } }];
}
