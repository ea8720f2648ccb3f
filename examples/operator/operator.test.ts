import { afterEach, beforeEach, expect, test } from "@jest/globals";
import { Deployment } from "./generated/apps/v1/Deployment.js";
import { type Client, createClient } from "./generated/client.js";
import { ConfigMap } from "./generated/core/v1/ConfigMap.js";
import { Website } from "./generated/example.com/v1/Website.js";
import { condition, isReady } from "./generated/index.js";
import { createTestCluster } from "./generated/testing.js";
import { DIRECTORY, runOperator } from "./operator.js";

/** A new cluster in memory or, if TEST_KUBECONFIG names one, a real API server that has the CRD and no controllers. */
async function connect(): Promise<Client> {
  const path = process.env["TEST_KUBECONFIG"];
  if (!path) return createTestCluster({ kinds: [Website, Deployment, ConfigMap] }).client;
  const { KubeConfig } = await import("@kubernetes/client-node");
  const config = new KubeConfig();
  config.loadFromFile(path);
  return createClient(config);
}

let client: Client;
let shop: { name: string; namespace: string };
let stopOperator: () => Promise<void>;

function startOperator(): () => Promise<void> {
  const stop = new AbortController();
  const running = runOperator(client, {
    namespace: shop.namespace,
    leaseNamespace: shop.namespace,
    signal: stop.signal,
  });
  return async () => {
    stop.abort();
    await running;
  };
}

beforeEach(async () => {
  client = await connect();
  const { metadata } = await client.create({
    apiVersion: "v1",
    kind: "Namespace",
    metadata: { name: `test-${crypto.randomUUID()}` },
  });
  shop = { name: "shop", namespace: metadata.name };
  await client.create(Website.create({ metadata: shop, spec: { image: "shop:1" } }));
  stopOperator = startOperator();
});

afterEach(() => stopOperator());

test("a Website is ready once its pods are", async () => {
  const website = await client.waitFor(Website, shop, (each) => condition(each, "Ready")?.reason === "Progressing");
  const { metadata, spec } = await client.get(Deployment, shop);
  expect([metadata.ownerReferences?.[0]?.uid, spec.replicas]).toEqual([website.metadata.uid, 1]);

  // Nothing starts pods here, so the test reports them.
  const status = { observedGeneration: metadata.generation, replicas: 1, readyReplicas: 1 };
  await client.applyStatus(Deployment, { metadata: shop, status }, { fieldManager: "test" });
  expect((await client.waitFor(Website, shop, isReady)).status?.readyReplicas).toBe(1);
});

test("a new image leaves another's sidecar in place", async () => {
  await client.waitFor(Deployment, shop, () => true);
  await client.patch(Deployment, shop, {
    spec: { template: { spec: { containers: [{ name: "proxy", image: "proxy:1" }] } } },
  });
  await client.patch(Website, shop, { spec: { image: "shop:2" } });
  const imagesOf = ({ spec }: Deployment) => spec?.template.spec?.containers.map(({ image }) => image) ?? [];
  const deployment = await client.waitFor(Deployment, shop, (each) => imagesOf(each).includes("shop:2"));
  expect(imagesOf(deployment)).toEqual(["proxy:1", "shop:2"]);
});

test("a Deployment that is scaled or deleted by hand is put right", async () => {
  const first = await client.waitFor(Deployment, shop, () => true);
  await client.scale(Deployment, shop, 5);
  await client.waitFor(Deployment, shop, ({ spec }) => spec.replicas === 1);
  await client.delete(Deployment, shop);
  const second = await client.waitFor(Deployment, shop, ({ metadata }) => metadata.uid !== first.metadata.uid);
  expect(second.spec).toEqual(first.spec);
});

test("a Website that is deleted while the operator is down still leaves the directory", async () => {
  const directory = { ...shop, name: DIRECTORY };
  await client.create(Website.create({ metadata: { ...shop, name: "blog" }, spec: { image: "blog:1" } }));
  await client.waitFor(ConfigMap, directory, ({ data = {} }) => "shop" in data && "blog" in data);
  await stopOperator();
  await client.delete(Website, shop);
  expect((await client.get(Website, shop)).metadata.deletionTimestamp).toBeDefined();

  stopOperator = startOperator();
  expect((await client.waitFor(ConfigMap, directory, ({ data = {} }) => !("shop" in data))).data).toEqual({
    blog: "blog:1",
  });
});

test("a Website without an image is refused", async () => {
  await expect(client.patch(Website, shop, { spec: { image: "" } })).rejects.toMatchObject({
    code: 422,
    message:
      'Website.example.com "shop" is invalid: spec.image: Invalid value: "": spec.image in body should be at least 1 chars long',
  });
});
