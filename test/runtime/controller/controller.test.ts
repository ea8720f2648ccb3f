import { setTimeout as sleep } from "node:timers/promises";
import { afterEach, expect, test } from "@jest/globals";
import { runController } from "../../../runtime/controller/index.js";
import { ownerRefTo } from "../../../runtime/index.js";
import { createTestCluster } from "../../../runtime/testing/index.js";
import { all, kindOf } from "../../support/cluster.js";

const [Gadget, Region, ConfigMap, Lease] = ["Gadget", "Region", "ConfigMap", "Lease"].map(kindOf);
const at = (name) => ({ name, namespace: "default" });
const gadget = (name, metadata) => Gadget.create({ metadata: { name, ...metadata }, spec: {} });
const clusterOf = (...objects) => createTestCluster({ kinds: [Gadget, Region, ConfigMap], objects });
const ELECTION = { ...at("lock"), leaseSeconds: 1 };

const started = [];
afterEach(() => Promise.allSettled(started.splice(0).map(({ stop }) => stop())));

function start(client, kind, options = {}) {
  const [controller, runs, errors] = [new AbortController(), [], []];
  const running = runController(client, kind, {
    onError: (error) => errors.push(error),
    ...options,
    reconcile: (object, context) => (runs.push(object.metadata.name), options.reconcile?.(object, context)),
    signal: controller.signal,
  });
  started.push({ running, runs, errors, stop: () => (controller.abort(), running) });
  return started.at(-1);
}

async function until(isDone) {
  for (const deadline = Date.now() + 20_000; !(await isDone()); await sleep(5)) {
    if (Date.now() > deadline) throw new Error(`Gave up on ${isDone}`);
  }
}

test.each([Gadget, Region])("a change to what a $kind owns brings its old and new owners back", async (Owner) => {
  const { client } = clusterOf();
  const [a, b] = await Promise.all(
    ["a", "b"].map((name) => client.create(Owner.create({ metadata: { name }, spec: {} }))),
  );
  await client.create(ConfigMap.create({ metadata: { name: "m", ownerReferences: [ownerRefTo(a)] } }));
  const cached = [];
  const { runs } = start(client, Owner, {
    owns: [ConfigMap],
    reconcile: (_, { cache }) => void cached.push(cache.get(ConfigMap, at("m"))?.metadata.name),
  });
  await until(() => runs.length === 2);
  await client.patch(ConfigMap, at("m"), { metadata: { ownerReferences: [ownerRefTo(b)] } }, { type: "merge" });
  await until(() => runs.length === 4);
  await client.delete(ConfigMap, at("m"));
  await until(() => runs.length === 5);
  expect([runs.join(""), cached]).toEqual(["ababb", ["m", "m", "m", "m", undefined]]);
});

test("a failure is reported and retried on an untouched copy, and a reconciler can ask to be run again", async () => {
  const { client } = clusterOf(gadget("a"), gadget("elsewhere", { namespace: "other" }));
  const modes = [];
  const { errors, runs } = start(client, Gadget, {
    namespace: "default",
    reconcile({ spec }) {
      modes.push(spec.mode);
      spec.mode = "edited";
      if (modes.length < 3) throw new Error("not yet");
      return modes.length === 3 ? { requeueAfterMs: 20 } : undefined;
    },
  });
  await until(() => modes.length === 4);
  await sleep(60);
  expect([runs.join(""), new Set(modes), errors.length]).toEqual(["aaaa", new Set(["slow"]), 2]);
});

test("no more run at once than was asked, and a stop waits for them", async () => {
  const { client } = clusterOf(...[..."abcde"].map((name) => gadget(name)));
  let ended = 0;
  const reconcile = (_, { signal }) => sleep(60_000, 0, { signal }).finally(() => sleep(20).then(() => ended++));
  const { runs, errors, stop } = start(client, Gadget, { concurrency: 2, reconcile });
  await until(() => runs.length > 0);
  await stop();
  expect([runs, ended, errors]).toEqual([["a", "b"], 2, []]);
});

test("a finalizer comes before the first run, outlasts a failed or unfinished clean-up, and leaves others alone", async () => {
  const { client } = clusterOf(gadget("a", { finalizers: ["example.com/other"] }));
  const [seen, cleanings] = [[], []];
  const cleanUp = async () => {
    if (cleanings.push(1) === 1) throw new Error("not yet");
    if (cleanings.length === 2) return { requeueAfterMs: 1 };
    await client.patch(Gadget, at("a"), { metadata: { labels: { cleaned: "yes" } } });
  };
  start(client, Gadget, {
    finalizer: { name: "example.com/mine", cleanUp },
    reconcile: ({ metadata }) => void seen.push(metadata.finalizers),
  });
  await until(() => seen.length > 0);
  await client.delete(Gadget, at("a"));
  const { metadata } = await client.waitFor(Gadget, at("a"), ({ metadata }) => metadata.finalizers.length === 1);
  await sleep(30);
  expect([seen, metadata.finalizers, cleanings.length]).toEqual([
    [["example.com/other", "example.com/mine"]],
    ["example.com/other"],
    3,
  ]);
});

test("a kind that cannot be listed, or a Lease that is forbidden, ends the controller", async () => {
  const { client, failNext } = clusterOf(gadget("a"));
  failNext({ code: 403, kind: ConfigMap });
  const { running, runs } = start(client, Gadget, { owns: [ConfigMap] });
  await expect(running).rejects.toMatchObject({ code: 403 });
  failNext({ code: 403, kind: Lease });
  await expect(start(client, Gadget, { leaderElection: ELECTION }).running).rejects.toMatchObject({ code: 403 });
  expect(runs).toEqual([]);
});

test("one copy leads until it stops, and then the other does", async () => {
  const { client } = clusterOf(gadget("a"));
  const copies = ["x", "y"].map((identity) =>
    start(client, Gadget, { leaderElection: { ...ELECTION, identity, leaseSeconds: 3 } }),
  );
  await until(() => copies[0].runs.length > 0);
  await client.waitFor(Lease, at("lock"), ({ spec }) => spec.renewTime !== spec.acquireTime);
  expect(copies[1].runs).toEqual([]);
  await copies[0].stop();
  expect((await client.get(Lease, at("lock"))).spec.holderIdentity).not.toBe("x");
  await until(() => copies[1].runs.length > 0);
  expect((await all(client.list(Lease)))[0].spec).toMatchObject({ holderIdentity: "y", leaseTransitions: 1 });
});

test("a silent leader's Lease is taken once it has run out by this machine's clock", async () => {
  const spec = { holderIdentity: "silent", leaseDurationSeconds: 1, renewTime: "2001-01-01T00:00:00.000000Z" };
  const { client } = clusterOf(gadget("a"), Lease.create({ metadata: at("lock"), spec }));
  const begun = performance.now();
  const { runs } = start(client, Gadget, { leaderElection: ELECTION });
  await until(() => runs.length > 0);
  expect(performance.now() - begun).toBeGreaterThanOrEqual(1000);
});

test.each(["another takes it", "it cannot be renewed"])(
  "a leader stops its work and throws when %s",
  async (mishap) => {
    const { client, failNext } = clusterOf(gadget("a"));
    const { running, runs } = start(client, Gadget, {
      leaderElection: ELECTION,
      reconcile: (_, { signal }) => sleep(60_000, 0, { signal }),
    });
    await until(() => runs.length > 0);
    if (mishap === "another takes it") await client.patch(Lease, at("lock"), { spec: { holderIdentity: "other" } });
    else failNext({ kind: Lease, times: Infinity });
    await expect(running).rejects.toThrow("has lost the Lease default/lock");
  },
);
