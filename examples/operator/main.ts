// Reconciles a Website whenever it or its Deployment changes.
import { KubeConfig } from "@kubernetes/client-node";
import { Deployment } from "./generated/apps/v1/Deployment.js";
import { createClient, type WatchEvent } from "./generated/client.js";
import { Website } from "./generated/example.com/v1/Website.js";
import type { Stored } from "./generated/index.js";
import { MANAGED_BY, OPERATOR, reconcile } from "./reconcile.js";

const RETRY_MS = 5000;

const config = new KubeConfig();
config.loadFromDefault();
const k8s = createClient(config);

// One at a time, so that two runs never race for one Website.
let queue = Promise.resolve();

function enqueue(name: string, namespace: string): void {
  queue = queue
    .then(() => reconcile(k8s, { name, namespace }))
    .catch((error: unknown) => {
      console.error(`Will retry ${namespace}/${name}:`, error);
      setTimeout(enqueue, RETRY_MS, name, namespace);
    });
}

async function follow(events: AsyncIterable<WatchEvent<Stored<Website> | Stored<Deployment>>>): Promise<void> {
  for await (const { object } of events) enqueue(object.metadata.name, object.metadata.namespace);
}

await Promise.all([
  follow(k8s.watch(Website)),
  follow(k8s.watch(Deployment, { labelSelector: `${MANAGED_BY}=${OPERATOR}` })),
]);
