import { Deployment } from "./generated/apps/v1/Deployment.js";
import { ApiError, type Client } from "./generated/client.js";
import { Website } from "./generated/example.com/v1/Website.js";
import { ownerRefTo, serverMetadata, setCondition, type Stored } from "./generated/index.js";

export const MANAGED_BY = "app.kubernetes.io/managed-by";
export const OPERATOR = "website-operator";

/** Makes a Website's Deployment match it, and reports in its status how far that has come. */
export async function reconcile(k8s: Client, address: { name: string; namespace: string }): Promise<void> {
  const website = await k8s.get(Website, address).catch(ignoreNotFound);
  // The garbage collector deletes the Deployment along with its owner.
  if (!website || serverMetadata(website).deletionTimestamp) return;

  const options = { fieldManager: OPERATOR, force: true };
  const { metadata, spec, status } = await k8s.apply(Deployment, deploymentFor(website), options);
  const { readyReplicas = 0, observedGeneration } = status;
  const isAvailable = observedGeneration === metadata.generation && readyReplicas >= spec.replicas;
  const { conditions } = setCondition(website, {
    type: "Ready",
    status: isAvailable ? "True" : "False",
    reason: isAvailable ? "Available" : "Progressing",
    observedGeneration: website.metadata.generation,
  }).status;
  await k8s.applyStatus(Website, { metadata: address, status: { readyReplicas, conditions } }, options);
}

function deploymentFor(website: Stored<Website>): Deployment {
  const { name, namespace } = website.metadata;
  const labels = { "app.kubernetes.io/name": name, [MANAGED_BY]: OPERATOR };
  return Deployment.create({
    metadata: { name, namespace, labels, ownerReferences: [ownerRefTo(website)] },
    spec: {
      replicas: website.spec.replicas,
      selector: { matchLabels: labels },
      template: { metadata: { labels }, spec: { containers: [{ name: "web", image: website.spec.image }] } },
    },
  });
}

function ignoreNotFound(error: unknown): undefined {
  if (error instanceof ApiError && error.code === 404) return undefined;
  throw error;
}
