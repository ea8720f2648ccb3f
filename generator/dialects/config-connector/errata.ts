// Where the descriptions of Config Connector's fields disagree with Google Cloud's APIs.

import { getOwn } from "../../../runtime/objects.js";
import type { FieldSite } from "../dialect.js";

const VERSION_KINDS = ["VERSION_KIND_UNSPECIFIED", "NORMAL", "MINIMUM", "MAXIMUM"];

/** Values that a list lacks, by kind and the last two steps of the path. Most have the list of another enum of that name. */
const MISSING_VALUES: { [kind: string]: { [field: string]: string[] } } = {
  ComputeForwardingRule: { "spec.loadBalancingScheme": ["INTERNAL_SELF_MANAGED"] },
  ContainerAnalysisNote: {
    "affectedVersionStart.kind": VERSION_KINDS,
    "affectedVersionEnd.kind": VERSION_KINDS,
    "fixedVersion.kind": VERSION_KINDS,
  },
  DLPDeidentifyTemplate: {
    "conditions.operator": [
      "EQUAL_TO",
      "NOT_EQUAL_TO",
      "GREATER_THAN",
      "LESS_THAN",
      "GREATER_THAN_OR_EQUALS",
      "LESS_THAN_OR_EQUALS",
      "EXISTS",
    ],
  },
  MonitoringMetricDescriptor: { "spec.valueType": ["DOUBLE", "DISTRIBUTION", "MONEY"] },
  NetworkServicesGRPCRoute: { "headers.type": ["EXACT", "REGULAR_EXPRESSION"] },
  OSConfigOSPolicyAssignment: { "file.state": ["PRESENT", "ABSENT", "CONTENTS_MATCH"] },
};

/** Called required, though they default: to the object's name, to its annotation or namespace, and to the API's choice. */
const NOT_REQUIRED = ["spec.resourceID", "spec.projectRef", "pscConfig.producerInstanceLocation"];

export function addMissingValues({ field: { type }, path, definition }: FieldSite): void {
  if (type.type !== "string" || !type.listed) return;
  const missing = getOwn(getOwn(MISSING_VALUES, definition.kind), lastStepsOf(path)) as string[] | undefined;
  if (missing) type.listed.values = [...new Set([...missing, ...type.listed.values])];
}

export function mayBeLeftOut({ path }: FieldSite): boolean {
  return NOT_REQUIRED.includes(lastStepsOf(path));
}

function lastStepsOf(path: string[]): string {
  return path.slice(-2).join(".");
}
