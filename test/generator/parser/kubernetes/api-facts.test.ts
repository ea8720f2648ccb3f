import { expect, test } from "@jest/globals";
import { sameDefinition } from "../../../../generator/model/equality.js";
import { parseFile } from "../../../../generator/parser/index.js";
import { list, object, sourceFile, string, widgetCrd } from "../../../support/schemas.js";

const read = (text, file) => parseFile({ ...sourceFile(text), ...file }).definitions[0];
const operation = (kind) => ({ "x-kubernetes-group-version-kind": { group: "", version: "v1", kind } });
const merged = { "x-kubernetes-patch-strategy": "merge,retainKeys", "x-kubernetes-patch-merge-key": "name" };
const PODS = "/api/v1/namespaces/{namespace}/pods";
const paths = {
  [PODS]: { get: { ...operation("Pod"), parameters: [{ name: "watch" }] }, post: operation("Pod") },
  [`${PODS}/{name}`]: { get: operation("Pod"), delete: operation("Pod") },
  [`${PODS}/{name}/eviction`]: { post: operation("Eviction") },
  [`${PODS}/{name}/log`]: { get: operation("Pod") },
};

function pod(version, paths, patching, file) {
  const schema = {
    ...object({ volumes: list(object({ name: string }), patching) }),
    "x-kubernetes-group-version-kind": [{ group: "", version: "v1", kind: "Pod" }],
  };
  const definitions = { "io.k8s.api.core.v1.Pod": schema };
  return read(JSON.stringify({ swagger: "2.0", info: { version }, paths, definitions }), file);
}

test("a built-in kind has its release, verbs, subresources and patch keys", () => {
  const { kubernetesVersion, resource, root } = pod("v1.31.4", paths, merged);
  expect(kubernetesVersion).toBe("1.31");
  expect(resource.verbs).toEqual(["create", "delete", "get", "list", "watch"]);
  expect(resource.subresources).toEqual(["eviction", "log"]);
  expect(root.fields.at(-1).type).toMatchObject({ patchStrategy: ["merge", "retainKeys"], patchMergeKey: "name" });
});

test("what a document does not say is absent, and does not make its kinds differ", () => {
  const bare = pod("unversioned", {}, {});
  expect([bare.kubernetesVersion, bare.resource.verbs, bare.resource.subresources]).toEqual(Array(3).fill(undefined));
  expect(sameDefinition(bare, pod("v1.31.4", paths, merged))).toBe(true);
  expect(sameDefinition(bare, pod("v1.31.4", paths, { ...merged, maxItems: 1 }))).toBe(false);
});

test("a cluster gives the release of a document that states none, and another source does not", () => {
  const from = (name) => pod("unversioned", {}, {}, { source: { name, version: "v1.29.4-eks-1" } }).kubernetesVersion;
  expect([from("cluster"), from("github.com/acme/schemas")]).toEqual(["1.29", undefined]);
});

test("a custom resource has every verb, and the subresources that it declares", () => {
  const { resource, kubernetesVersion } = read(widgetCrd(object({}), { version: { subresources: { status: {} } } }));
  expect(resource.verbs).toEqual(["create", "delete", "deletecollection", "get", "list", "patch", "update", "watch"]);
  expect([resource.subresources, kubernetesVersion]).toEqual([["status"], undefined]);
});
