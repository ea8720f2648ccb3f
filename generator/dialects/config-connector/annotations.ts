import type { Annotation } from "../../model/facts.js";

export const DOMAIN = "cnrm.cloud.google.com";

const FLAG = ["true", "false"];

/** `kinds` limits an annotation to the kinds that read it. */
const ANNOTATIONS: (Annotation & { kinds?: string[] })[] = [
  {
    key: "project-id",
    description: "The project for a kind that has no `projectRef`. The default comes from the namespace.",
  },
  { key: "folder-id", description: "The folder for a kind that lives in one and has no `folderRef`." },
  {
    key: "organization-id",
    description: "The organization for a kind that lives in one and has no `organizationRef`.",
  },
  {
    key: "deletion-policy",
    description:
      "`abandon` keeps the cloud resource when this object is deleted. The other values are upstream's spellings " +
      "of the default, which deletes it.",
    values: ["abandon", "none", "delete", "deletion"],
  },
  {
    key: "state-into-spec",
    description: "Whether the controller writes the values that Google Cloud chose into `spec` (`merge`).",
    values: ["absent", "merge"],
  },
  {
    key: "management-conflict-prevention-policy",
    description: "`resource` takes a lease on the cloud resource, so that no other namespace manages it.",
    values: ["none", "resource"],
  },
  {
    key: "reconcile-interval-in-seconds",
    description: "The average time between corrections of drift. `0` turns them off.",
  },
  {
    key: "force-destroy",
    description: "Deletes what it holds with it: a bucket's objects, a zone's records or an instance's backups.",
    values: FLAG,
    kinds: ["StorageBucket", "DNSManagedZone", "SpannerInstance"],
  },
  {
    key: "delete-contents-on-destroy",
    description: "Deletes the dataset's tables with it.",
    values: FLAG,
    kinds: ["BigQueryDataset"],
  },
  {
    key: "allow-stopping-for-update",
    description: "Lets the controller stop the instance to change it.",
    values: FLAG,
    kinds: ["ComputeInstance"],
  },
  {
    key: "remove-default-node-pool",
    description: "Deletes the node pool that a new cluster comes with.",
    values: FLAG,
    kinds: ["ContainerCluster"],
  },
  {
    key: "auto-create-network",
    description: "Whether a new project keeps its default network.",
    values: FLAG,
    kinds: ["Project"],
  },
  {
    key: "disable-dependent-services",
    description: "Disables the services that need this one when it is deleted.",
    values: FLAG,
    kinds: ["Service"],
  },
  {
    key: "disable-on-destroy",
    description: "Whether the service is disabled when this object is deleted.",
    values: FLAG,
    kinds: ["Service"],
  },
  {
    key: "skip-wait-on-job-termination",
    description: "Deletes this object without waiting for the job to end.",
    values: FLAG,
    kinds: ["DataflowJob", "DataflowFlexTemplateJob"],
  },
  {
    key: "unmanaged",
    description:
      "The fields that the controller leaves alone, as paths with commas between them. Only some are allowed.",
    kinds: ["BigQueryTable", "SQLInstance"],
  },
  {
    key: "ignore-warnings",
    description: "Goes ahead with a change that Bigtable warns about.",
    values: FLAG,
    kinds: ["BigtableAppProfile"],
  },
  {
    key: "on-delete",
    description: "How the job ends when this object is deleted.",
    values: ["cancel", "drain"],
    kinds: ["DataflowJob", "DataflowFlexTemplateJob"],
  },
];

export function annotationsOf(kind: string): Annotation[] {
  return ANNOTATIONS.flatMap(({ key, kinds, ...rest }) =>
    !kinds || kinds.includes(kind) ? { key: `${DOMAIN}/${key}`, ...rest } : [],
  );
}
