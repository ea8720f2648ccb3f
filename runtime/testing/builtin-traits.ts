// How the registries of built-in kinds differ, which no schema says.

export interface Traits {
  /** A replace of an object that is not there creates it. */
  createsOnUpdate: boolean;
  /** A replace must carry a `resourceVersion`. */
  needsVersion: boolean;
  /** A delete is answered with the object, and not with a `Status`. */
  returnsDeleted: boolean;
  /** What it owns outlives it, unless a delete asks otherwise. */
  orphansByDefault: boolean;
  /** What a write to the status leaves as it was. */
  keptByStatus: string[];
  /** What a field selector may name besides the name and the namespace, each with its value when it is not set. */
  selectable: { [path: string]: string };
}

const CREATES_ON_UPDATE = /^(Service|Endpoints|Event|LimitRange|Lease|RuntimeClass|(Cluster)?Role(Binding)?)$/;
const NEEDS_VERSION =
  /^(Lease|PodDisruptionBudget|RuntimeClass|APIService|CSI\w+|VolumeAttachment|\w+WebhookConfiguration|\w+AdmissionPolicy(Binding)?)$/;
const RETURNS_DELETED =
  /^(Pod|PodTemplate|Service|ServiceAccount|Namespace|ResourceQuota|PersistentVolume(Claim)?|StorageClass|CSIDriver|CSINode|Volume\w+|Resource(Claim|ClaimTemplate|Slice)|DeviceClass)$/;

const STATUS_ALONE =
  /^(VolumeAttachment|ServiceCIDR|ResourceClaim|FlowSchema|PriorityLevelConfiguration|ValidatingAdmissionPolicy)$/;

/** These add an API, or hold who sent them. */
export const UNMODELLED: string[] = ["CustomResourceDefinition", "APIService", "CertificateSigningRequest"];

const KEPT_BY_STATUS: { [kind: string]: string[] } = {
  Deployment: ["spec", "metadata.labels"],
  Pod: ["spec", "metadata.deletionTimestamp", "metadata.ownerReferences"],
};

const SELECTABLE: { [kind: string]: string } = {
  Pod: "spec.nodeName spec.restartPolicy spec.schedulerName spec.serviceAccountName spec.hostNetwork=false status.phase status.podIP status.nominatedNodeName",
  Event:
    "involvedObject.kind involvedObject.namespace involvedObject.name involvedObject.uid involvedObject.apiVersion involvedObject.resourceVersion involvedObject.fieldPath reason reportingComponent type",
  Secret: "type",
  Service: "spec.clusterIP spec.type",
  Namespace: "status.phase",
  Node: "spec.unschedulable=false",
  ReplicationController: "status.replicas=0",
};

export function builtinTraits(kind: string): Traits {
  const selectable = (SELECTABLE[kind]?.split(" ") ?? []).map((entry): [string, string] => {
    const [path = "", unset = ""] = entry.split("=");
    return [path, unset];
  });
  return {
    createsOnUpdate: CREATES_ON_UPDATE.test(kind),
    needsVersion: NEEDS_VERSION.test(kind),
    returnsDeleted: RETURNS_DELETED.test(kind),
    orphansByDefault: kind === "Job" || kind === "ReplicationController",
    keptByStatus: KEPT_BY_STATUS[kind] ?? (STATUS_ALONE.test(kind) ? ["spec", "metadata"] : ["spec"]),
    selectable: Object.fromEntries(selectable),
  };
}

export function customTraits(selectableFields: string[]): Traits {
  return {
    createsOnUpdate: false,
    needsVersion: true,
    returnsDeleted: false,
    orphansByDefault: false,
    keptByStatus: ["spec"],
    selectable: Object.fromEntries(selectableFields.map((path) => [path.slice(1), ""])),
  };
}
