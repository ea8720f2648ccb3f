import { getOwn } from "../../../runtime/objects.js";
import type { GroupKind } from "../../model/facts.js";
import { fieldOf } from "../../model/query.js";
import { isUnder, type FieldSite } from "../dialect.js";
import { parseGroupKind } from "../kinds.js";
import { DOMAIN } from "./annotations.js";

const SERVICE_DIRECTORY = { serviceRef: "servicedirectory/ServiceDirectoryService" };

const MEMBER_SOURCES = {
  bigQueryConnectionConnectionRef: "bigqueryconnection/BigQueryConnectionConnection",
  logSinkRef: "logging/LoggingLogSink",
  serviceAccountRef: "iam/IAMServiceAccount",
  serviceIdentityRef: "serviceusage/ServiceIdentity",
  sqlInstanceRef: "sql/SQLInstance",
};

/** Targets that the CRDs omit or mistake, as `<service>/<Kind>`, by kind and by the name of the field, wherever it is. */
const FACTS: { [kind: string]: { [field: string]: string | string[] } } = {
  CloudBuildConnection: SERVICE_DIRECTORY,
  ComputeInstance: {
    instanceTemplateRef: "compute/ComputeInstanceTemplate",
    kmsKeyRef: "kms/KMSCryptoKey",
    natIpRef: "compute/ComputeAddress",
    networkRef: "compute/ComputeNetwork",
    resourcePolicies: "compute/ComputeResourcePolicy",
    serviceAccountRef: "iam/IAMServiceAccount",
    sourceDiskRef: "compute/ComputeDisk",
    sourceImageRef: "compute/ComputeImage",
    subnetworkRef: "compute/ComputeSubnetwork",
  },
  ComputeTargetPool: {
    backupTargetPoolRef: "compute/ComputeTargetPool",
    httpHealthCheckRef: "compute/ComputeHTTPHealthCheck",
    instances: "compute/ComputeInstance",
    securityPolicyRef: "compute/ComputeSecurityPolicy",
  },
  ComputeURLMap: {
    backendBucketRef: "compute/ComputeBackendBucket",
    backendServiceRef: "compute/ComputeBackendService",
  },
  // The field is about sole-tenant node groups, and its prose names node pools.
  DataprocCluster: { nodeGroupRef: ["compute/ComputeNodeGroup", "container/ContainerNodePool"] },
  DevConnectConnection: SERVICE_DIRECTORY,
  EventarcChannel: { providerRef: [] },
  IAMPartialPolicy: MEMBER_SOURCES,
  IAMPolicyMember: MEMBER_SOURCES,
  NetworkServicesServiceBinding: SERVICE_DIRECTORY,
};

/** What prose calls a kind, where that is not its name. */
const ALIASES: { [name: string]: string } = {
  AccessLevel: "AccessContextManagerAccessLevel",
  BigQueryBigLakeCatalog: "BigLakeCatalog",
  BigQueryBigLakeDatabase: "BigLakeDatabase",
  BigqueryReservation: "BigQueryReservationReservation",
  DataprocMetastoreService: "MetastoreService",
  DeployDeliveryPipeline: "CloudDeployDeliveryPipeline",
  "GKE cluster": "ContainerCluster",
};

/** Each captures the name of a kind. */
const PHRASINGS = [
  /externally[- ]managed (\w+)(?! [A-Z])\b/g,
  /\bof an? `(\w+)` resource/g,
  /\bof an? (project|folder)\b/g,
  /^The (\w+) (?:selflink|name)\b/gi,
  /^The (GKE cluster)\./g,
  /^(?:The name|Name) of an? (\w+) (?:resource|object)/g,
  /^The kind of the (\w+) resource/g,
];

export function targetsOf({ field, object, definition, kinds }: FieldSite): GroupKind[] {
  const prose = (name: string): string => fieldOf(object, name)?.type.description?.replace(/\s+/g, " ").trim() ?? "";
  const resolve = (names: string[]): GroupKind[] =>
    [...new Set(names.flatMap((name) => kinds.named(name)))].filter(({ group }) => isUnder(group, DOMAIN));

  const fact = getOwn(getOwn(FACTS, definition.kind) ?? {}, field.name);
  if (fact) return [fact].flat().map((target) => parseGroupKind(target.replace("/", `.${DOMAIN}/`)));
  // Where there is a `kind`, the prose of `external` may name only the most usual one.
  if (fieldOf(object, "kind")) return resolve(kindsNamedIn(prose("kind")));
  const byExternal = resolve(kindsNamedIn(prose("external")));
  return byExternal.length > 0 ? byExternal : resolve(kindsNamedIn(prose("name")));
}

function kindsNamedIn(text: string): string[] {
  const allowed = /Allowed values: ([\w,]+)$/.exec(text)?.[1];
  if (allowed) return allowed.split(",");
  return PHRASINGS.flatMap((phrasing) =>
    Array.from(text.matchAll(phrasing), ([, name = ""]) => getOwn(ALIASES, name) ?? name),
  );
}
