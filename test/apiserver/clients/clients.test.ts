import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "@jest/globals";
import { readDocuments } from "../../../generator/documents/index.js";
import { resolveSources } from "../../../generator/sources/index.js";
import { startApiServer } from "../../support/apiserver.js";
import { generatedProject, linkDependencies, runProgram, typeErrors } from "../../support/program.js";
import { crdGen, ROOT, writeFiles } from "../../support/project.js";

const SAMPLES = join(ROOT, "schemas/samples");

let server, oldServer, project;

/** Servers no longer take v1beta1 CRDs, so Kubeform's goes in as its v1 equivalent. */
function asV1({ metadata, spec: { validation, subresources, versions, ...spec } }) {
  return {
    apiVersion: "apiextensions.k8s.io/v1",
    kind: "CustomResourceDefinition",
    metadata,
    spec: { ...spec, versions: versions.map((version) => ({ schema: validation, subresources, ...version })) },
  };
}

function play(scenario, { kubeconfig } = server) {
  return JSON.parse(runProgram(project, "main.ts", { env: { TEST_KUBECONFIG: kubeconfig, SCENARIO: scenario } }));
}

beforeAll(async () => {
  server = await startApiServer();
  oldServer = await startApiServer({ version: "1.25" });
  const documents = (await resolveSources([SAMPLES])).flatMap(readDocuments).map(({ value }) => value);
  await server.installCrds(documents.filter(({ kind }) => kind === "CustomResourceDefinition").map(asV1));

  project = generatedProject([SAMPLES], { "main.ts": readFileSync(new URL("program.ts", import.meta.url)) });
  linkDependencies(project);
  const { body: openApi } = await server.request("GET", "/openapi/v2");
  writeFiles(project, { "swagger.json": JSON.stringify(openApi) });
  const kinds = ["--include", "*/v1/NetworkPolicy", "--include", "core/v1/LimitRange"];
  expect(crdGen(["swagger.json", ...kinds, "-o", "builtin"], { cwd: project })).toMatchObject({ status: 0 });
});

afterAll(() => Promise.all([server?.stop(), oldServer?.stop()]));

test("generated objects go to the client with no cast", () => {
  expect(typeErrors(project, { options: { types: ["node"], skipLibCheck: true } })).toBe("");
});

test.each([
  [
    "ComputeTargetPool",
    { spec: { backupTargetPoolRef: { name: "backup", namespace: "shared" } } },
    { spec: { instances: [{ name: "web-1" }, { external: "web-2" }] } },
  ],
  [
    "InstanceFromTemplate",
    { spec: { forProvider: { networkInterface: [{ networkRef: { name: "shop", namespace: "shared" } }] } } },
    { spec: { forProvider: { hostname: "web-1" } } },
  ],
  [
    "NodeGroup",
    { spec: { deletionPolicy: "Delete", forProvider: { subnets: ["a"] } } },
    { spec: { forProvider: { clusterName: "a", subnets: ["b"] } } },
  ],
  [
    "Ec2Fleet",
    { spec: { targetCapacitySpecification: [{ totalTargetCapacity: 20 }] } },
    { spec: { targetCapacitySpecification: [{ totalTargetCapacity: 30 }] } },
  ],
  ["ClusterCIDR", { spec: { ipv4: "10.8.0.0/16" } }, { metadata: { labels: { "example.com/owner": "network" } } }],
])("%s is created, read, parsed and patched", (kind, stored, patched) => {
  const result = play(kind, kind === "ClusterCIDR" ? oldServer : server);
  expect(result).toMatchObject({ stored, patched });
  expect(result.metadata.creationTimestamp).toMatch(/^\d{4}-.*Z$/);
});

test("a custom resource refuses the client's default patch, and takes server-side apply", () => {
  expect(play("patchStrategies")).toMatchObject({
    refusal: 415,
    applied: { spec: { forProvider: { diskSize: 100 } } },
  });
});

describe("built-in kinds", () => {
  const ingress = [{ from: [{ podSelector: { matchLabels: { app: "web" } } }] }];
  const specAt = async (path) => (await server.request("GET", path)).body.spec;
  const ingressOf = async (name) =>
    (await specAt(`/apis/networking.k8s.io/v1/namespaces/default/networkpolicies/${name}`)).ingress;
  const limitOf = async (name) => (await specAt(`/api/v1/namespaces/default/limitranges/${name}`)).limits[0];

  test("lose `from` and `default` in the client's serializer, but not through CustomObjectsApi", async () => {
    const readBack = play("builtinAsIs");
    expect(await ingressOf("as-is")).toEqual([{}]);
    expect(await limitOf("as-is")).toEqual({ type: "Container" });
    expect(await ingressOf("custom-objects")).toEqual(ingress);
    expect(readBack.issues).toMatchObject([{ field: "spec.ingress[0]._from", reason: "UnknownField" }]);
  });

  test("travel intact both ways once they are registered", async () => {
    expect(play("builtinIntact")).toMatchObject({ created: { spec: { ingress } }, listed: { spec: { ingress } } });
    expect(await ingressOf("intact")).toEqual(ingress);
    expect((await limitOf("intact")).default).toEqual({ cpu: "1" });
  });
});
