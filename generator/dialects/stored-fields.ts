import type { FieldSite } from "./dialect.js";

/** By type, the fields that the server's own code always fills in. Its OpenAPI documents give them no default. */
const FILLED: Record<string, string[]> = {
  "apps.v1.DaemonSetSpec": ["revisionHistoryLimit", "updateStrategy"],
  "apps.v1.DaemonSetUpdateStrategy": ["type"],
  "apps.v1.DeploymentSpec": ["progressDeadlineSeconds", "replicas", "revisionHistoryLimit", "strategy"],
  "apps.v1.DeploymentStrategy": ["type"],
  "apps.v1.ReplicaSetSpec": ["replicas"],
  "apps.v1.StatefulSetSpec": ["podManagementPolicy", "replicas", "revisionHistoryLimit", "updateStrategy"],
  "apps.v1.StatefulSetUpdateStrategy": ["type"],
  "autoscaling.v2.HorizontalPodAutoscalerSpec": ["metrics", "minReplicas"],
  "batch.v1.CronJobSpec": ["concurrencyPolicy", "failedJobsHistoryLimit", "successfulJobsHistoryLimit", "suspend"],
  "core.v1.Container": ["imagePullPolicy", "resources", "terminationMessagePath", "terminationMessagePolicy"],
  "core.v1.ContainerPort": ["protocol"],
  "core.v1.HTTPGetAction": ["path", "scheme"],
  "core.v1.PersistentVolumeClaimSpec": ["volumeMode"],
  "core.v1.PodSpec": [
    "dnsPolicy",
    "restartPolicy",
    "schedulerName",
    "securityContext",
    "terminationGracePeriodSeconds",
  ],
  "core.v1.Probe": ["failureThreshold", "periodSeconds", "successThreshold", "timeoutSeconds"],
  "core.v1.ServicePort": ["protocol", "targetPort"],
  "core.v1.ServiceSpec": ["type"],
  "networking.v1.NetworkPolicySpec": ["policyTypes"],
};

/** Marks the fields of a built-in kind that every stored object has. */
export function readStoredField({ field, parent, definition }: FieldSite): void {
  const { flavor, root, resource, named, group, kind } = definition;
  if (flavor !== "builtin") return;
  const isFilled =
    parent === root
      ? (resource?.statusSubresource && (field.name === "spec" || field.name === "status")) ||
        (group === "" && kind === "Secret" && field.name === "type")
      : holdersOf(field.name).some((id) => named.get(`io.k8s.api.${id}`)?.type === parent);
  if (isFilled) field.alwaysStored = true;
}

const holders = new Map<string, string[]>();

function holdersOf(name: string): string[] {
  if (!holders.has(name))
    holders.set(
      name,
      Object.keys(FILLED).filter((id) => FILLED[id]?.includes(name)),
    );
  return holders.get(name) ?? [];
}
