import { join } from "node:path";
import { expect, test } from "@jest/globals";
import ts from "typescript";
import { generatedProject, linkDependencies, typeErrors } from "../../support/program.js";
import { FIXTURES, writeFiles } from "../../support/project.js";

const PROGRAM = `
import { Deployment } from "./generated/apps/v1/Deployment.js";
import { type Address, type AnyKind, type Client, ignoreNotFound, type StoredOf } from "./generated/client.js";
import { ConfigMap, Namespace, Service } from "./generated/core/v1/index.js";
import { Worker } from "./generated/example.com/v1/Worker.js";
import type { Stored } from "./generated/index.js";

declare const k8s: Client;
const at = { name: "a", namespace: "b" };
export const texts: string[] = [];

for (const kind of [Deployment, Service, ConfigMap, Worker]) {
  texts.push((await k8s.get(kind, at)).metadata.namespace);
  await k8s.patch(kind, at, { metadata: { labels: { a: null } } });
  await k8s.delete(kind, at);
  for await (const object of k8s.list(kind)) if (object.kind === "Worker") texts.push(object.spec.queue);
  for await (const { object } of k8s.watch(kind)) texts.push(object.metadata.name);
  await k8s.apply(kind, { metadata: at }, { fieldManager: "c" });
  // @ts-expect-error: one of them has no status
  await k8s.applyStatus(kind, { metadata: at }, { fieldManager: "c" });
  // @ts-expect-error: no namespace
  await k8s.get(kind, { name: "a" });
}

async function find<K extends AnyKind>(kind: K, address: Address<K["scope"]>): Promise<StoredOf<K> | undefined> {
  await k8s.patch(kind, address, { metadata: { annotations: { seen: "yes" } } });
  for await (const object of k8s.list(kind, { labelSelector: "a" })) texts.push(object.metadata.name);
  return k8s.get(kind, address).catch(ignoreNotFound);
}
export const size: number | undefined = (await find(Worker, at))?.spec.size;
// @ts-expect-error: no namespace
await find(Worker, { name: "a" });

const containers = [{ name: "web", image: "new" }, { name: "old", $patch: "delete" }] as const;
await k8s.patch(Deployment, at, { spec: { template: { spec: { containers } } } });
// @ts-expect-error: a container is known by its name
await k8s.patch(Deployment, at, { spec: { template: { spec: { containers: [{ image: "new" }] } } } });
await k8s.patch(Worker, at, { spec: { tags: ["a"], ports: [] } });
// @ts-expect-error: it would remove the other ports
await k8s.patch(Worker, at, { spec: { ports: [{ port: 1, name: "a" }] } });
await k8s.patch(Worker, at, { spec: { ports: [{ port: 1, name: "a" }] } }, { type: "merge" });

export const replicas: number = (await k8s.scale(Deployment, at, 2)).spec.replicas;
// @ts-expect-error: it cannot be scaled
await k8s.scale(ConfigMap, at, 2);
await k8s.deleteAll(ConfigMap, { namespace: "b", labelSelector: "a=b" });
// @ts-expect-error: no selector
await k8s.deleteAll(ConfigMap, { namespace: "b" });
// @ts-expect-error: namespaces are deleted one by one
await k8s.deleteAll(Namespace, { labelSelector: "a=b" });

const Mouse = await k8s.resource("zoo.io/v1", "Mouse");
const mouse = await k8s.apply(Mouse, { metadata: at, spec: { tail: 1 } }, { fieldManager: "c" });
await k8s.patch(Mouse, at, { spec: { tail: mouse["spec"] } });
await k8s.replace(mouse);

export const worker = await k8s.get(Worker, at);
export const { spec } = worker;
export const same: Stored<Worker> = await k8s.apply(Worker, worker, { fieldManager: "c" });
texts.push(worker.metadata.creationTimestamp, worker.metadata.deletionTimestamp ?? "");
export const age: number = Date.now() - new Date(worker.metadata.creationTimestamp).getTime();
export const copies: Worker[] = [Worker.create(worker), Worker.builder(worker).build()];
// @ts-expect-error: it is a string
worker.metadata.creationTimestamp.getTime();
`;

const CLIENT_NODE = `
import type { KubernetesObject } from "@kubernetes/client-node";
import { worker } from "./main.js";
export const object: KubernetesObject = worker;
`;

const includes = ["Deployment", "Service", "ConfigMap", "Namespace", "Worker"].flatMap((kind) => ["--include", kind]);
const folder = generatedProject(["kubernetes:", join(FIXTURES, "workers.yaml"), ...includes]);
writeFiles(folder, { "main.ts": PROGRAM, "client-node.ts": CLIENT_NODE });
linkDependencies(folder);

test("loops, wrappers, patches and subresources are typed as promised", () => {
  expect(typeErrors(folder, { options: { skipLibCheck: true } })).toBe("");
  expect(typeErrors(folder, { compiler: "oldest", include: ["main.ts"] })).toBe("");
});

test("an editor shows a stored object by its kind, and a part of it by its fields", () => {
  const main = join(folder, "main.ts");
  const program = ts.createProgram([main], { strict: true, module: ts.ModuleKind.NodeNext, types: [] });
  const checker = program.getTypeChecker();
  const exports = checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(main)));
  const hover = (name) => checker.typeToString(checker.getTypeOfSymbol(exports.find((each) => each.name === name)));
  expect(hover("worker")).toBe("Stored<Worker>");
  expect(hover("spec")).toMatch(/^\{ [^~]*queue: string;[^~]* size: number; [^~]*\}$/);
});
