// Each story is told to the cluster in memory and to a real server with a real garbage collector, through one client.
import { execFile, spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual, promisify } from "node:util";
import { afterAll, beforeAll, expect, test } from "@jest/globals";
import { KubeConfig } from "@kubernetes/client-node";
import { createClient } from "../../../runtime/client/index.js";
import { ownerRefTo } from "../../../runtime/index.js";
import { createTestCluster } from "../../../runtime/testing/index.js";
import { fromYaml } from "../../../runtime/yaml/index.js";
import { Random } from "../../../scripts/record/random.js";
import { startApiServer } from "../../support/apiserver.js";
import { all, deploymentOf, GADGETS, kindOf } from "../../support/cluster.js";
import { scratch } from "../../support/project.js";
import { normalized } from "./compare.js";

const kinds = ["Gadget", "ConfigMap", "Deployment", "Pod", "PodDisruptionBudget"].map(kindOf);
const [Gadget, ConfigMap, Deployment, Pod, Budget] = kinds;
const tool = (name) => join(process.env.CRD_GEN_K8S_BIN, name);
const cluster = createTestCluster({ kinds, onWarning: () => {} });

let server, collector, listener, clients;
beforeAll(async () => {
  server = await startApiServer();
  const flags = ["--controllers=garbagecollector", "--leader-elect=false", "--secure-port=0", "--kube-api-qps=1000"];
  await server.installCrds(fromYaml(readFileSync(GADGETS, "utf8")));
  collector = spawn(tool("kube-controller-manager"), [`--kubeconfig=${server.kubeconfig}`, ...flags], {
    stdio: "ignore",
  });
  const config = new KubeConfig();
  config.loadFromFile(server.kubeconfig);
  clients = [createClient(config, { onWarning: () => {} }), cluster.client];
  listener = await cluster.listen();
});
afterAll(async () => {
  collector?.kill("SIGKILL");
  await Promise.all([server?.stop(), listener?.close()]);
});

const outcomeOf = (promise) => promise.catch((error) => error.status ?? Promise.reject(error));

/** Gives what the story gave on the real server, once the two have been found alike. */
async function tellBoth(namespace, story) {
  const told = [];
  for (const client of clients) {
    await client.create(
      { apiVersion: "v1", kind: "Namespace", metadata: { name: namespace } },
      { fieldManager: "test" },
    );
    told.push(normalized(await story(client, (name) => ({ name, namespace }))));
  }
  expect(told[1]).toEqual(told[0]);
  return told[0];
}

test.each([Gadget, ConfigMap])("a watch of $kind by label has the same events", async (Kind) => {
  const namespace = `watched-${Kind.plural}`;
  const events = await tellBoth(namespace, async (client, at) => {
    const stream = client.watch(Kind, { namespace, labelSelector: "a=x" });
    const apply = (name, metadata) =>
      client.apply(Kind, { metadata: { ...at(name), ...metadata } }, { fieldManager: "test" });
    await apply("first", { labels: { a: "x" } });
    const seen = [(await stream.next()).value];
    for (const a of ["y", "x", "x", "y", "x"]) await apply("second", { labels: { a }, finalizers: ["a.io/b"] });
    await client.deleteAll(Kind, { namespace, labelSelector: "a" });
    await apply("second", { labels: { a: "x" } });
    await apply("last", { labels: { a: "x" } });
    for await (const event of stream) if (seen.push(event) && event.object.metadata.name === "last") break;
    return seen;
  });
  expect(events.map(({ type }) => type[0]).join("")).toBe("AADADMDA");
});

test("an eviction is refused and allowed by the same budgets", async () => {
  const outcomes = await tellBoth("evictions", async (client, at) => {
    const [options, labels] = [{ fieldManager: "test" }, { app: "a" }];
    const spec = { nodeName: "node", containers: [{ name: "a", image: "b" }] };
    await client.create(Pod.create({ metadata: { ...at("a"), labels }, spec }), options);
    await client.applyStatus(
      Pod,
      { metadata: at("a"), status: { phase: "Running", conditions: [{ type: "Ready", status: "True" }] } },
      options,
    );
    await client.create(
      Budget.create({ metadata: at("a"), spec: { minAvailable: 1, selector: { matchLabels: labels } } }),
      options,
    );
    const found = [];
    for (const status of [
      {},
      { observedGeneration: 1, currentHealthy: 1, desiredHealthy: 1 },
      { observedGeneration: 1, disruptionsAllowed: 1 },
    ]) {
      await client.applyStatus(Budget, { metadata: at("a"), status }, options);
      found.push(await outcomeOf(client.evict(at("a"))));
    }
    return [
      ...found,
      await client.get(Pod, at("a")),
      await client.get(Budget, at("a")),
      await outcomeOf(client.evict(at("b"))),
    ];
  });
  expect(outcomes.map((outcome) => outcome?.code)).toEqual([429, 429, undefined, undefined, undefined, 404]);
});

test("scaling, too many managers and a namespace's deletion have the same results", async () => {
  const [scaled, read] = await tellBoth("others", async (client, at) => {
    await client.create(
      { ...deploymentOf("a", { name: "a", image: "b" }), metadata: at("a") },
      { fieldManager: "test" },
    );
    const scales = [
      await client.scale(Deployment, at("a"), 0, { fieldManager: "test" }),
      await client.scale(Deployment, at("a")),
    ];
    await client.create(ConfigMap.create({ metadata: at("a"), data: { a: "b" } }), { fieldManager: "a" });
    for (const name of "bcdefghijkl")
      await client.patch(ConfigMap, at("a"), { data: { [name]: "b" } }, { fieldManager: name });
    const deleted = await client.request("/api/v1/namespaces/others", { method: "DELETE" });
    return [...scales, await client.get(ConfigMap, at("a")), deleted];
  });
  expect([scaled.spec.replicas, read.status.selector]).toEqual([0, "app=a"]);
});

test("deleting from seeded graphs of owners leaves the same objects", async () => {
  const stateOf = async (client, namespace) =>
    (await all(client.list(ConfigMap, { namespace }))).map(
      ({ metadata: { name, finalizers, ownerReferences, deletionTimestamp } }) => ({
        name,
        finalizers,
        // Which dead owners a dying object still names depends on the order in which the real collector meets them.
        owners: deletionTimestamp ? undefined : ownerReferences?.map((owner) => owner.name),
        isDeleting: deletionTimestamp !== undefined,
      }),
    );
  const play = async (seed) => {
    const namespace = `owners-${seed}`;
    for (const client of clients) {
      const [random, made] = [new Random(seed), []];
      await client.create({ apiVersion: "v1", kind: "Namespace", metadata: { name: namespace } });
      for (const name of "abcde") {
        const owners = made.filter(() => random.chance(0.45));
        const ownerReferences = owners.map((owner) =>
          ownerRefTo(owner, { controller: false, blockOwnerDeletion: random.chance(0.7) }),
        );
        const finalizers = random.chance(0.2) ? ["a.io/b"] : [];
        made.push(
          await client.create(ConfigMap.create({ metadata: { name, namespace, ownerReferences, finalizers } })),
        );
      }
      await client.delete(ConfigMap, {
        name: "a",
        namespace,
        propagationPolicy: ["Background", "Foreground", "Orphan"][seed % 3],
      });
    }
    const expected = await stateOf(cluster.client, namespace);
    const isSettled = async () => isDeepStrictEqual(await stateOf(clients[0], namespace), expected);
    for (let tries = 0; tries < 150 && !(await isSettled()); tries++) await sleep(200);
    await sleep(500);
    expect([seed, expected]).toEqual([seed, await stateOf(clients[0], namespace)]);
  };
  // The collector has started once it has deleted this.
  const orphan = {
    name: "orphan",
    namespace: "default",
    ownerReferences: [{ apiVersion: "v1", kind: "ConfigMap", name: "a", uid: "a" }],
  };
  await clients[0].create(ConfigMap.create({ metadata: orphan }));
  while ((await stateOf(clients[0], "default")).length > 0) await sleep(200);
  await Promise.all(Array.from({ length: 24 }, (_, seed) => play(seed)));
});

test("kubectl applies, scales, lists and deletes, and takes its own client-side apply over", async () => {
  const deployment = (image) => JSON.stringify({ ...deploymentOf("a", { name: "a", image }), metadata: { name: "a" } });
  const cwd = scratch({ "first.json": deployment("a:1"), "second.json": deployment("a:2"), empty: "" });
  const printed = await tellBoth("kubectl", async (client) => {
    const target =
      client === cluster.client
        ? ["--kubeconfig=empty", `--server=${listener.url}`]
        : [`--kubeconfig=${server.kubeconfig}`];
    const outputs = [];
    for (const command of [
      "apply -f second.json",
      "apply -f first.json",
      "apply --server-side -f second.json",
      "scale deploy a --replicas=3",
      "get deployments -o json --show-managed-fields",
      "delete deployment a",
    ]) {
      const args = [...target, "--cache-dir=cache", "-n", "kubectl", ...command.split(" ")];
      const { stdout } = await promisify(execFile)(tool("kubectl"), args, { cwd });
      outputs.push(stdout.startsWith("{") ? JSON.parse(stdout) : stdout);
    }
    return outputs;
  });
  expect(printed[4].items[0].spec.replicas).toBe(3);
});
