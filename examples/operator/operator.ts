// Keeps a Deployment for each Website, and lists the Websites of a namespace in a ConfigMap that they share.
import { Deployment } from "./generated/apps/v1/Deployment.js";
import { type Client, ignoreNotFound } from "./generated/client.js";
import { type ReconcileContext, runController } from "./generated/controller.js";
import { ConfigMap } from "./generated/core/v1/ConfigMap.js";
import { Website } from "./generated/example.com/v1/Website.js";
import { ownerRefTo, setCondition, type Stored } from "./generated/index.js";

const OPERATOR = "website-operator";
export const DIRECTORY = "websites";

export interface OperatorOptions {
  leaseNamespace: string;
  /** The default is every namespace. */
  namespace?: string;
  signal: AbortSignal;
}

export function runOperator(client: Client, { leaseNamespace, namespace, signal }: OperatorOptions): Promise<void> {
  return runController(client, Website, {
    reconcile,
    owns: [Deployment],
    finalizer: { name: "example.com/directory", cleanUp },
    leaderElection: { name: OPERATOR, namespace: leaseNamespace },
    concurrency: 4,
    namespace,
    signal,
  });
}

async function reconcile(website: Stored<Website>, { client, signal }: ReconcileContext): Promise<void> {
  const { name, namespace, generation } = website.metadata;
  const options = { fieldManager: OPERATOR, force: true, signal };
  const { metadata, spec, status } = await client.apply(Deployment, deploymentFor(website), options);

  // Each Website has a manager of its own, since an apply removes what the same manager gave before.
  const entry = { metadata: { name: DIRECTORY, namespace }, data: { [name]: website.spec.image } };
  await client.apply(ConfigMap, entry, { ...options, fieldManager: website.metadata.uid });

  const { readyReplicas = 0, observedGeneration } = status;
  const isAvailable = observedGeneration === metadata.generation && readyReplicas >= spec.replicas;
  const { conditions } = setCondition(website, {
    type: "Ready",
    status: isAvailable ? "True" : "False",
    reason: isAvailable ? "Available" : "Progressing",
    observedGeneration: generation,
  }).status;
  await client.applyStatus(Website, { metadata: { name, namespace }, status: { readyReplicas, conditions } }, options);
}

/** The garbage collector deletes the Deployment along with its owner, but nothing owns a line of the directory. */
async function cleanUp(
  { metadata: { name, namespace } }: Stored<Website>,
  { client, signal }: ReconcileContext,
): Promise<void> {
  await client
    .patch(ConfigMap, { name: DIRECTORY, namespace, signal }, { data: { [name]: null } })
    .catch(ignoreNotFound);
}

function deploymentFor(website: Stored<Website>): Deployment {
  const { name, namespace } = website.metadata;
  const labels = { "app.kubernetes.io/name": name, "app.kubernetes.io/managed-by": OPERATOR };
  return Deployment.create({
    metadata: { name, namespace, labels, ownerReferences: [ownerRefTo(website)] },
    spec: {
      replicas: website.spec.replicas,
      selector: { matchLabels: labels },
      template: { metadata: { labels }, spec: { containers: [{ name: "web", image: website.spec.image }] } },
    },
  });
}
