// Every kind's checks, for tables that are made at run time. Generated code imports only those of its kinds.
export * from "./admission.js";
export * from "./certificates.js";
export * from "./cluster.js";
export * from "./config.js";
export { customResourceDefinition } from "./definitions.js";
export * from "./devices.js";
export * from "./flow-control.js";
export * from "./jobs.js";
export * from "./networking.js";
export * from "./pods.js";
export * from "./quotas.js";
export * from "./rbac.js";
export * from "./scaling.js";
export * from "./services.js";
export * from "./storage.js";
export * from "./unchecked.js";
export * from "./workloads.js";
