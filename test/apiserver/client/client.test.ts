import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "@jest/globals";
import { KubeConfig } from "@kubernetes/client-node";
import fc from "fast-check";
import { load } from "../../../generator/index.js";
import { apiVersionOf, visitFields } from "../../../generator/model/query.js";
import { liveTable } from "../../../generator/tables/index.js";
import { createClient } from "../../../runtime/client/index.js";
import { jsonPatch } from "../../../runtime/index.js";
import { defineKind } from "../../../runtime/kind.js";
import { fromYaml } from "../../../runtime/yaml/index.js";
import { startApiServer } from "../../support/apiserver.js";
import { FIXTURES } from "../../support/project.js";

const CRD = join(FIXTURES, "workers.yaml");
const { definitions } = await load([CRD, "kubernetes:1.34"]);
const definitionOf = (name) => definitions.findLast(({ kind }) => kind === name);
const kindOf = (name, table = liveTable(definitionOf(name))) => defineKind(table, () => table);
const [Worker, NetworkPolicy, ConfigMap] = ["Worker", "NetworkPolicy", "ConfigMap"].map((name) => kindOf(name));
const worker = (name, namespace, spec = {}) =>
  Worker.create({ metadata: { name, namespace }, spec: { queue: "mail", ...spec } });
const all = async (items, found = []) => {
  for await (const item of items) found.push(item);
  return found;
};

let server, k8s;
beforeAll(async () => {
  server = await startApiServer();
  await server.installCrds(fromYaml(readFileSync(CRD, "utf8")));
  const config = new KubeConfig();
  config.loadFromFile(server.kubeconfig);
  k8s = createClient(config);
});
afterAll(() => server?.stop());

test("an object's whole life", async () => {
  const at = { name: "a", namespace: "default" };
  const made = await k8s.create(worker("a"));
  expect(made).toMatchObject({ metadata: at, spec: { size: 1 } });
  await k8s.replace({ ...made, spec: { queue: "post" } });
  await expect(k8s.replace(made)).rejects.toMatchObject({ code: 409, reason: "Conflict" });
  await k8s.patch(Worker, at, { spec: { tags: ["x"] } });
  await k8s.patch(Worker, at, jsonPatch(Worker).add(Worker.pointer.spec.tags.last, "y"));
  const resize = (options) =>
    k8s.apply(Worker, { metadata: at, spec: { size: 2 } }, { fieldManager: "mine", ...options });
  await expect(resize()).rejects.toMatchObject({ code: 409, issues: [{ field: "spec.size" }] });
  await k8s.apply(Worker, await resize({ force: true }), { fieldManager: "again" });
  const busy = k8s.waitFor(Worker, at, ({ status }) => status?.phase === "Busy");
  await k8s.applyStatus(Worker, { metadata: at, status: { phase: "Busy" } }, { fieldManager: "mine" });
  expect((await busy).spec).toEqual({ queue: "post", size: 2, tags: ["x", "y"] });
  await k8s.delete(Worker, { ...at, dryRun: true });
  await expect(k8s.delete(Worker, { ...at, preconditions: { uid: "other" } })).rejects.toMatchObject({ code: 409 });
  await k8s.delete(Worker, at);
  await expect(k8s.get(Worker, at)).rejects.toMatchObject({ code: 404, reason: "NotFound" });
});

test("a refusal names the fields that validate names", async () => {
  for (const spec of [{ queue: "x", ports: [{ port: 1 }] }, { sise: 1 }]) {
    const named = ({ issues }) => issues.map(({ path, reason }) => JSON.stringify([path, reason])).sort();
    const { issues } = await k8s.create(worker("bad", "shop", spec)).catch((error) => error);
    expect(named({ issues: issues.filter(({ field }) => field) })).toEqual(
      named(Worker.validate(worker("bad", "shop", spec))),
    );
  }
});

test("built-in kinds arrive whole, and are listed across pages with their kind", async () => {
  const ingress = [{ from: [{ podSelector: { matchLabels: { app: "web" } } }] }];
  const policy = (name) =>
    NetworkPolicy.create({ metadata: { name, namespace: "net" }, spec: { podSelector: {}, ingress } });
  for (const name of ["a", "b", "c"]) await k8s.create(policy(name));
  const listed = await all(k8s.list(NetworkPolicy, { namespace: "net", pageSize: 2 }));
  expect(listed.map((each) => NetworkPolicy.parse(each).spec.ingress)).toEqual([ingress, ingress, ingress]);
  const role = { apiVersion: "rbac.authorization.k8s.io/v1", kind: "ClusterRole", metadata: { name: "a b?c#d" } };
  expect((await k8s.replace(await k8s.create(role))).metadata.name).toBe("a b?c#d");
});

test("each field that Stored promises of a built-in kind is there", async () => {
  const labels = { app: "a" };
  const container = { name: "a", image: "b", ports: [{ containerPort: 1 }], livenessProbe: { httpGet: { port: 1 } } };
  const pods = {
    selector: { matchLabels: labels },
    template: { metadata: { labels }, spec: { containers: [container] } },
  };
  const job = { template: { spec: { containers: [container], restartPolicy: "Never" } } };
  const specs = {
    ...{ Deployment: pods, StatefulSet: pods, DaemonSet: pods, ReplicaSet: pods, Job: job, Pod: pods.template.spec },
    ...{ Secret: undefined, Namespace: undefined, ResourceQuota: undefined, NetworkPolicy: { podSelector: {} } },
    CronJob: { schedule: "@daily", jobTemplate: { spec: job } },
    Service: { ports: [{ port: 1 }] },
    PersistentVolumeClaim: { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "1Gi" } } },
    HorizontalPodAutoscaler: {
      maxReplicas: 2,
      scaleTargetRef: { apiVersion: "apps/v1", kind: "Deployment", name: "a" },
    },
  };
  const [absent, present] = [[], []];
  for (const [kind, spec] of Object.entries(specs)) {
    const definition = definitionOf(kind);
    const stored = await k8s.create(
      { apiVersion: apiVersionOf(definition), kind, metadata: { name: "a" }, spec },
      { dryRun: true },
    );
    visitFields(definition, (field, path) => {
      const parents = path
        .slice(0, -1)
        .reduce((values, step) => values.flatMap((value) => value[step] ?? []), [stored]);
      if (field.alwaysStored)
        for (const parent of parents) (field.name in parent ? present : absent).push(`${kind} ${path.join(".")}`);
    });
  }
  expect([absent, present.length > 100]).toEqual([[], true]);
});

test("validate gives the server's verdict on a write to /status", async () => {
  const condition = fc.record({
    type: fc.constantFrom("A", "B"),
    status: fc.constantFrom("True", "True", "Yes"),
    lastTransitionTime: fc.constant("2020-01-01T00:00:00Z"),
  });
  const status = fc.record(
    {
      phase: fc.constantFrom("Idle", "Busy", "Lost", null),
      note: fc.constantFrom("short", "short", "much too long"),
      running: fc.constantFrom(0, 3, 6, 7, -1, "two"),
      epoch: fc.integer({ min: 0, max: 3 }),
      conditions: fc.array(condition, { maxLength: 2 }),
    },
    { requiredKeys: [] },
  );
  const spec = fc.constantFrom(
    { queue: "mail" },
    { queue: "x" },
    { queue: 1, size: -50 },
    {},
    { queue: "mail", nope: 1 },
    undefined,
  );
  const labels = fc.constantFrom({}, { "not a key": "a" });
  await k8s.create(worker("judged", "shop"));
  const old = await k8s.applyStatus(
    Worker,
    { metadata: { name: "judged", namespace: "shop" }, status: { epoch: 1 } },
    { fieldManager: "a" },
  );
  const path = "/apis/example.com/v1/namespaces/shop/workers/judged/status?dryRun=All&fieldValidation=Strict";
  const verdicts = [];
  for (const change of fc.sample(fc.record({ status: fc.option(status, { nil: undefined }), spec, labels }), {
    seed: 12,
    numRuns: 300,
  })) {
    const object = Worker.create({
      metadata: { ...old.metadata, labels: change.labels },
      spec: change.spec,
      status: change.status,
    });
    const accepted = (await server.request("PUT", path, object)).status === 200;
    expect([change, Worker.validate(object, { old, subresource: "status" }).valid]).toEqual([change, accepted]);
    verdicts.push(accepted);
  }
  expect([true, false].map((verdict) => verdicts.filter((each) => each === verdict).length > 50)).toEqual([true, true]);
});

test("a watch outlasts a restart of the server, and misses nothing", async () => {
  const signal = AbortSignal.timeout(120_000);
  const map = (name) => ConfigMap.create({ metadata: { name, namespace: "watched" } });
  await k8s.create(map("gone"));
  await k8s.create(worker("before", "watched"));
  const [maps, workers] = [ConfigMap, Worker].map((kind) => k8s.watch(kind, { namespace: "watched", signal }));
  const next = async (events) => events.next().then(({ value }) => `${value.type} ${value.object.metadata.name}`);
  expect([await next(maps), await next(workers)]).toEqual(["ADDED gone", "ADDED before"]);

  // One watch is waiting when the server dies. The other comes back only after the changes, when its version is too old.
  const waiting = next(workers);
  await k8s.delete(ConfigMap, { name: "gone", namespace: "watched" });
  await server.restart();
  await k8s.create(map("new"));
  await k8s.create(worker("after", "watched"));
  expect([await waiting, await next(maps), await next(maps)]).toEqual(["ADDED after", "DELETED gone", "ADDED new"]);
  await Promise.all([maps.return(), workers.return()]);
});
