import { ComputeHTTPHealthCheck } from "../generated/samples/compute.cnrm.cloud.google.com/v1beta1/ComputeHTTPHealthCheck.js";
import { ComputeTargetPool } from "../generated/samples/compute.cnrm.cloud.google.com/v1beta1/ComputeTargetPool.js";
import { refTo, setAt } from "../generated/samples/index.js";

const check = ComputeHTTPHealthCheck.create({ metadata: { name: "ping" }, spec: { requestPath: "/healthz" } });

const pool = ComputeTargetPool.create({
  metadata: { name: "web", annotations: { "cnrm.cloud.google.com/deletion-policy": "abandon" } },
  spec: {
    region: "europe-west1",
    // refTo(check) would not compile as backupTargetPoolRef.
    healthChecks: [{ httpHealthCheckRef: refTo(check) }],
    instances: [{ external: "projects/shop/zones/europe-west1-b/instances/web-1" }],
  },
});
console.log(JSON.stringify([check, pool], null, 2));

// The server would take this update, and the controller would then refuse it.
const moved = setAt(pool, ComputeTargetPool.pointer.spec.region, "us-east1");
const { warnings } = ComputeTargetPool.validate(moved, { old: pool });
for (const { field, reason } of warnings) console.log(`${field}: ${reason}`); // spec.region: Immutable
