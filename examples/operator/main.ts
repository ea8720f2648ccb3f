import { KubeConfig } from "@kubernetes/client-node";
import { createClient } from "./generated/client.js";
import { runOperator } from "./operator.js";

const config = new KubeConfig();
config.loadFromDefault();

const stop = new AbortController();
for (const name of ["SIGINT", "SIGTERM"]) process.once(name, () => stop.abort());

await runOperator(createClient(config), {
  leaseNamespace: process.env["POD_NAMESPACE"] ?? "default",
  signal: stop.signal,
});
