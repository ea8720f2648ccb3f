import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { compileAndRun, generatedProject, typeErrors } from "../../support/program.js";
import { FIXTURES, ROOT } from "../../support/project.js";

const BUILTINS = ["Deployment", "Secret", "ConfigMap", "Namespace", "TokenReview"];
const includes = [...BUILTINS, "Worker", "NodeGroup"].flatMap((kind) => ["--include", kind]);

const PROGRAM = `
import { messageOf, same } from "./assert.js";
import { type Container, Deployment } from "./generated/apps/v1/Deployment.js";
import { TokenReview } from "./generated/authentication.k8s.io/v1/TokenReview.js";
import type { Client } from "./generated/client.js";
import { ConfigMap, Namespace, Secret } from "./generated/core/v1/index.js";
import { NodeGroup } from "./generated/eks.aws.crossplane.io/v1alpha1/NodeGroup.js";
import { Worker } from "./generated/example.com/v1/Worker.js";
import { type Apply, type Init, isReady, isReadyAndSynced, jsonPatch, keyRefTo, type ListKind, ownerRefTo, setAt, setCondition, type Stored } from "./generated/index.js";

export function stored(worker: Stored<Worker>, deployment: Stored<Deployment>, space: Stored<Namespace>): unknown[] {
  const { name, namespace, uid, resourceVersion } = worker.metadata;
  const texts: string[] = [name, namespace, uid, resourceVersion, ...(worker.spec.ports ?? []).map((port) => port.protocol)];
  const numbers: number[] = [worker.spec.size, worker.spec.retry ? worker.spec.retry.limit : 0, deployment.spec.replicas];
  const flags: boolean[] = Object.values(worker.spec.limits ?? {}).map((limit) => limit.soft);
  const policies: string[] | undefined = deployment.spec.template.spec?.containers.map((each) => each.imagePullPolicy);
  const plain: [Worker, Deployment] = [worker, deployment];
  // @ts-expect-error: its parent may be absent
  numbers.push(worker.spec.retry.limit);
  // @ts-expect-error: it has no default
  texts.push(...worker.spec.tags);
  // @ts-expect-error: the kind has no namespace
  texts.push(space.metadata.namespace);
  return [texts, numbers, flags, policies, plain];
}

export const applied: Apply<Worker>[] = [
  { metadata: { name: "a" } },
  { metadata: { name: "a" }, spec: { size: undefined, ports: [{ port: 80 }] } },
  // @ts-expect-error: no name
  { metadata: {} },
  // @ts-expect-error: no key
  { metadata: { name: "a" }, spec: { ports: [{ name: "web" }] } },
  // @ts-expect-error: a typo
  { metadata: { name: "a" }, spec: { sise: 1 } },
];
// @ts-expect-error: a container is known by its name
export const scaled: Apply<Deployment> = { metadata: { name: "a" }, spec: { template: { spec: { containers: [{ image: "b" }] } } } };

export async function calls(k8s: Client, worker: Worker, partial: Apply<Worker>): Promise<number> {
  const [at, options] = [{ name: "a", namespace: "b" }, { fieldManager: "c" }];
  await k8s.get(Namespace, { name: "a" });
  await k8s.apply(Worker, worker, options);
  await k8s.apply(Worker, partial, options);
  await k8s.applyStatus(Worker, { metadata: at, status: { phase: "Idle" } }, options);
  await k8s.patch(Worker, at, { spec: { tags: null } });
  await k8s.patch(Worker, at, jsonPatch(Worker).remove(Worker.pointer.spec.tags));
  await k8s.create(TokenReview.create({ metadata: {}, spec: { token: "a" } }));
  // @ts-expect-error: no namespace
  await k8s.get(Worker, { name: "a" });
  // @ts-expect-error: no namespace
  await k8s.apply(Worker, { metadata: { name: "a" } }, options);
  // @ts-expect-error: a typo
  await k8s.apply(Worker, { metadata: at, spec: { sise: 1 } }, options);
  // @ts-expect-error: a typo
  await k8s.apply(Worker, { metadata: { ...at, lables: {} } }, options);
  // @ts-expect-error: the kind has no namespace
  await k8s.get(Namespace, at);
  // @ts-expect-error: the kind has no namespace
  await k8s.apply(Namespace, { metadata: at }, options);
  // @ts-expect-error: the kind has no namespace
  k8s.list(Namespace, { namespace: "b" });
  // @ts-expect-error: it can only be created
  k8s.list(TokenReview);
  // @ts-expect-error: it can only be created
  await k8s.replace(TokenReview.create({ metadata: {}, spec: { token: "a" } }));
  // @ts-expect-error: it has no status
  await k8s.applyStatus(ConfigMap, { metadata: at }, options);
  // @ts-expect-error: a patch for another kind
  await k8s.patch(Worker, at, jsonPatch(Deployment));
  const made = await k8s.replace(await k8s.create(worker));
  return made.spec.size + (await k8s.waitFor(Worker, at, isReady)).spec.size;
}

export const generic = <T extends { apiVersion: string; kind: string }>(kind: ListKind<T>, init: Init<T>): T => kind.create(init);
export function edited(init: Parameters<typeof Worker.create>[0]): Worker["spec"] {
  init.spec.tags?.push("a");
  return [init].map(Worker.create)[0]?.spec ?? init.spec;
}
export const either = (kind: typeof Secret | typeof ConfigMap): Secret | ConfigMap => kind.create({ metadata: { name: "a" } });
export const keys: Record<keyof Worker, 1> = { apiVersion: 1, kind: 1, metadata: 1, spec: 1, status: 1 };

const spec = { queue: "mail", tags: ["a"], ports: [{ port: 80, name: "web" }] } as const;
const worker = Worker.create({ metadata: { name: "a", namespace: undefined }, spec: { ...spec, size: undefined } });
same(worker, { apiVersion: "example.com/v1", kind: "Worker", metadata: { name: "a" }, spec });
same(Worker.builder("a").withSpec(spec).spec.withTagsMixin(spec.tags).build().spec.tags, ["a", "a"]);
same(setAt(worker, Worker.pointer.spec.ports, spec.ports), worker);
// @ts-expect-error: it is required
Worker.create({ metadata: {}, spec: { queue: undefined } });

same(ownerRefTo({ ...worker, metadata: { name: "a", uid: "1" } }), { apiVersion: "example.com/v1", kind: "Worker", name: "a", uid: "1", controller: true, blockOwnerDeletion: true });
same(/no uid/.test(messageOf(() => ownerRefTo(worker))), true);

const [first, second] = ["2001-01-01T00:00:00Z", "2002-01-01T00:00:00Z"];
const ready = setCondition(worker, { type: "Ready", status: "True", lastTransitionTime: first });
const again = setCondition(ready, { type: "Ready", status: "True", reason: "Still", lastTransitionTime: second });
same(again.status.conditions, [{ type: "Ready", status: "True", reason: "Still", lastTransitionTime: first }]);
const failed = setCondition(again, { type: "Ready", status: "False" });
same(failed.status.conditions.map(({ lastTransitionTime }) => lastTransitionTime > second), [true]);
same([worker.status, Worker.validate(failed, { subresource: "status" }).valid], [undefined, true]);
same([isReady(ready), isReadyAndSynced(ready), isReadyAndSynced(setCondition(ready, { type: "Synced", status: "True" }))], [true, false, true]);
// @ts-expect-error: not a status
setCondition(worker, { type: "Ready", status: "Yes" });

const secret = Secret.create({ metadata: { name: "db", namespace: "shop" }, stringData: { password: "p" } });
const settings = { kind: "ConfigMap", metadata: { name: "settings" }, data: { mode: "fast" } } as const;
const container: Container = { name: "a", env: [{ name: "P", valueFrom: { secretKeyRef: keyRefTo(secret, "password") } }] };
same(container.env?.[0]?.valueFrom, { secretKeyRef: { name: "db", key: "password" } });
same(keyRefTo(secret, "password", { namespace: true }), { name: "db", namespace: "shop", key: "password" });
same(messageOf(() => keyRefTo(secret, "pasword")), 'Secret "db" has no key "pasword". It has password.');
// @ts-expect-error: not a Secret
container.env = [{ name: "P", valueFrom: { secretKeyRef: keyRefTo(settings, "mode") } }];
// @ts-expect-error: not one of its keys
messageOf(() => keyRefTo(settings, "mood"));

const nameless = NodeGroup.builder().spec.forProvider.withRegion("eu-west-1");
same(nameless.build({ unnamed: true }).metadata, {});
same(/metadata.name/.test(messageOf(() => nameless.build())), true);
`;

test("Stored, Apply, inputs, the client's calls and the helpers are typed as promised", () => {
  const folder = generatedProject([
    "kubernetes:",
    join(FIXTURES, "workers.yaml"),
    join(ROOT, "schemas/samples/crossplane"),
    ...includes,
  ]);
  expect(compileAndRun(folder, PROGRAM)).toBe("");
  expect(typeErrors(folder, { compiler: "oldest", include: ["main.ts"] })).toBe("");
});
