import { type ComposeFunction, fatal, Ready } from "@crossplane-org/function-sdk-typescript";
import { NodeGroup } from "./generated/eks.aws.crossplane.io/v1alpha1/NodeGroup.js";
import { isReadyAndSynced } from "./generated/index.js";
import { WorkerPool } from "./generated/platform.example.com/v1/WorkerPool.js";

/** Composes an EKS NodeGroup for a WorkerPool. */
export const compose: ComposeFunction = (request, response) => {
  // Crossplane may be newer than the types, and add fields that they lack.
  const pool = WorkerPool.validate(request.observed?.composite?.resource, { unknownFields: "ignore" });
  if (!pool.valid) return fatal(response, pool.issues.map(({ field, message }) => `${field}: ${message}`).join("; "));

  const { cluster, region, size, spot } = pool.value.spec;
  // prettier-ignore
  const nodes = NodeGroup.builder()
    .spec.forProvider.withRegion(region)
    .spec.forProvider.withClusterName(cluster)
    .spec.forProvider.withCapacityType(spot ? "SPOT" : undefined)
    .spec.forProvider.withScalingConfig({ desiredSize: size, maxSize: size })
    .build({ unnamed: true }); // Crossplane names it.

  const observed = request.observed?.resources["nodes"]?.resource;
  const ready = observed && isReadyAndSynced(observed) ? Ready.READY_TRUE : Ready.READY_FALSE;
  response.desired.resources["nodes"] = { resource: nodes, ready, connectionDetails: {} };
  return response;
};
