// What the cluster in memory adds to the server's behaviour. test/apiserver/testing compares the rest with the server.
import { afterAll, afterEach, expect, jest, test } from "@jest/globals";
import { createClient, ignoreNotFound } from "../../../runtime/client/index.js";
import { ownerRefTo } from "../../../runtime/index.js";
import { createTestCluster } from "../../../runtime/testing/index.js";
import { ObjectStore } from "../../../runtime/testing/store.js";
import { all, deploymentOf, kindOf } from "../../support/cluster.js";

const [Gadget, Deployment, ConfigMap, Pod] = ["Gadget", "Deployment", "ConfigMap", "Pod"].map(kindOf);
const at = (name) => ({ name, namespace: "default" });
const gadget = (name, metadata = {}, rest = {}) =>
  Gadget.create({ metadata: { name, ...metadata }, spec: {}, ...rest });
const clusterOf = (...objects) => createTestCluster({ kinds: [Gadget, Deployment, ConfigMap, Pod], objects });
const namesOf = async (items) => (await all(items)).map(({ metadata }) => metadata.name);

let listener;
afterAll(() => listener?.close());
afterEach(() => jest.useRealTimers());

test("a seed keeps its status, uid and deletion, and gets its defaults and namespace", async () => {
  const metadata = { namespace: "shop", uid: "u", deletionTimestamp: "2020-01-01T00:00:00Z", finalizers: ["a/b"] };
  const { client } = clusterOf(gadget("a", metadata, { status: { phase: "Busy" } }));
  const address = { name: "a", namespace: "shop" };
  expect(await client.get(Gadget, address)).toMatchObject({
    metadata,
    spec: { mode: "slow" },
    status: { phase: "Busy" },
  });
  await client.applyStatus(Gadget, { metadata: address, status: { phase: "Idle" } }, { fieldManager: "mine" });
  await client.patch(Gadget, address, { metadata: { finalizers: [] } });
  expect(await all(client.list(Gadget))).toEqual([]);
  await expect(client.create(gadget("b", { namespace: "other" }))).rejects.toThrow('namespaces "other" not found');
});

test.each([
  [gadget("a", {}, { spec: { replicas: 11 } }), "spec.replicas in body should be less than or equal to 10"],
  [gadget("a", {}, { status: { phase: "Lost" } }), 'status.phase: Unsupported value: "Lost"'],
  [gadget("a", {}, { spec: { replica: 1 } }), 'unknown field "spec.replica"'],
  [{ apiVersion: "v1", kind: "Secret", metadata: { name: "a" } }, "does not model v1 Secret"],
])("a bad seed is refused: %#", (object, message) => {
  expect(() => clusterOf(object)).toThrow(message);
});

test("what is not modelled is refused by name", async () => {
  const { client, fetch, baseUrl } = clusterOf();
  const refusals = {
    "secrets in version v1": client.get(kindOf("Secret"), at("a")).catch(ignoreNotFound),
    "the subresource pods/log": all(client.logs(at("a"))),
    "GET /openapi/v2": client.request("/openapi/v2"),
    "answers as application/vnd.kubernetes.protobuf": client.request("/api/v1/pods", {
      accept: "application/vnd.kubernetes.protobuf",
    }),
  };
  const errors = await Promise.all(Object.values(refusals).map((promise) => promise.catch((error) => error)));
  expect(errors).toMatchObject(
    Object.keys(refusals).map((what) => ({ code: 501, message: expect.stringContaining(`does not model ${what}.`) })),
  );
  const yaml = { method: "POST", headers: { "content-type": "application/yaml" }, body: "kind: ConfigMap" };
  expect((await (await fetch(`${baseUrl}/api/v1/namespaces/default/configmaps`, yaml)).json()).message).toContain(
    "a body in YAML",
  );
  expect(() => createTestCluster({ kinds: [kindOf("TokenReview")] })).toThrow(
    "does not model authentication.k8s.io/v1 TokenReview",
  );
  const ordinary = { ...Gadget, "~table": () => ({ ...Gadget["~table"](), serving: undefined }) };
  expect(() => createTestCluster({ kinds: [ordinary] })).toThrow("--emit testing");
});

test("failNext fails the requests that it matches, and they change nothing", async () => {
  const { client, failNext } = clusterOf(gadget("a"));
  failNext({ code: 409, verb: "patch", kind: Gadget, times: 2 });
  const patch = () => client.patch(Gadget, at("a"), { spec: { mode: "fast" } });
  for (let tries = 0; tries < 2; tries++) {
    await expect(patch()).rejects.toMatchObject({ code: 409, reason: "Conflict" });
    expect((await client.get(Gadget, at("a"))).spec.mode).toBe("slow");
  }
  failNext({ code: 503, retryAfterSeconds: 0 });
  expect((await patch()).spec.mode).toBe("fast");
  failNext();
  await expect(client.get(Gadget, at("a"))).rejects.toMatchObject({ code: 500 });
});

test("two managers share an object, conflict, and give fields up", async () => {
  const { client } = clusterOf();
  const apply = (fieldManager, spec, force) =>
    client.apply(Gadget, { metadata: at("a"), spec }, { fieldManager, force });
  await apply("first", { replicas: 1, tags: ["a"] });
  await expect(apply("second", { replicas: 2 })).rejects.toThrow('conflict with "first": .spec.replicas');
  await apply("second", { replicas: 2, tags: ["b"] }, true);
  const { spec, metadata } = await apply("first", { image: "web" });
  expect([spec, metadata.generation]).toEqual([{ replicas: 2, tags: ["b"], image: "web", mode: "slow" }, 3]);
  expect((await apply("first", { image: "web" })).metadata.resourceVersion).toBe(metadata.resourceVersion);
});

test("a patch of one container keeps the sidecar, unless it is asked to be a merge patch", async () => {
  const { client } = clusterOf(
    deploymentOf("a", { name: "web", image: "a", env: [{ name: "A" }] }, { name: "sidecar", image: "b" }),
  );
  const patch = async (options) => {
    const containers = [{ name: "web", image: "c", env: [] }];
    const { spec } = await client.patch(Deployment, at("a"), { spec: { template: { spec: { containers } } } }, options);
    return spec.template.spec.containers.map(({ image, env }) => [image, env]);
  };
  expect(await patch()).toEqual([
    ["c", undefined],
    ["b", undefined],
  ]);
  expect(await patch({ type: "merge" })).toEqual([["c", undefined]]);
});

test("the pages of a list are of one moment", async () => {
  const { client } = clusterOf(...[..."cab"].map((name) => gadget(name)));
  const names = [];
  for await (const { metadata } of client.list(Gadget, { pageSize: 1 })) {
    if (names.push(metadata.name) === 1) await client.deleteAll(Gadget, { namespace: "default", all: true });
  }
  expect([names, await namesOf(client.list(Gadget))]).toEqual([["a", "b", "c"], []]);
});

test("the latest changes are kept for watches, and older ones are not", () => {
  const store = new ObjectStore();
  for (let count = 0; count < 20_000; count++) store.put(Gadget, { metadata: {} });
  expect(store.changesSince(5)).toBeUndefined();
  expect(store.changesSince(19_999).map(({ version }) => version)).toEqual([20_000, 20_001]);
});

test("an object that is made for a deleted owner is collected, and one whose owner was never there is not", async () => {
  const { client } = clusterOf(
    gadget("kept", { ownerReferences: [{ apiVersion: "v1", kind: "Pod", name: "a", uid: "a" }] }),
  );
  const owner = await client.create(gadget("owner"));
  await client.delete(Gadget, at("owner"));
  await client.create(gadget("late", { ownerReferences: [ownerRefTo(owner)] }));
  expect(await namesOf(client.list(Gadget))).toEqual(["kept"]);
});

test("its fetch and its port serve other clients, watches and warnings included", async () => {
  const cluster = clusterOf();
  listener = await cluster.listen();
  for (const [name, config] of Object.entries({
    a: { baseUrl: cluster.baseUrl, fetch: cluster.fetch },
    b: { baseUrl: listener.url },
  })) {
    const warnings = [];
    const client = createClient(config, { onWarning: (message) => warnings.push(message) });
    const events = client.watch(Gadget, { fieldSelector: `metadata.name=${name}` });
    await client.create(gadget(name, at(name), { spec: { größe: 1, values: { big: 2n ** 60n + 1n } } }), {
      unknownFields: "warn",
    });
    expect((await events.next()).value.object.spec.values.big).toBe(2n ** 60n + 1n);
    await client.delete(Gadget, at(name));
    expect([(await events.next()).value.type, warnings]).toEqual(["DELETED", ['unknown field "spec.größe"']]);
    await events.return();
  }
});

test("it works under fake timers, and no two clusters share an object", async () => {
  jest.useFakeTimers({ now: Date.parse("2001-02-03T04:05:06Z") });
  const [first, second] = [clusterOf(), clusterOf()];
  expect((await first.client.create(gadget("a"))).metadata.creationTimestamp).toBe("2001-02-03T04:05:06Z");
  expect(await all(second.client.list(Gadget))).toEqual([]);
});
