import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, beforeEach, expect, test } from "@jest/globals";
import { parse } from "yaml";
import { resolveOutputs } from "../../generator/config/index.js";
import { update } from "../../generator/commands/update/index.js";
import { load } from "../../generator/pipeline/load.js";
import { resolveSources } from "../../generator/sources/index.js";
import { startApiServer } from "../support/apiserver.js";
import { readTree, scratch } from "../support/project.js";
import { crd, namesOf, serve } from "../support/sources.js";

const WIDGETS = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions/widgets.example.com";
let server;

beforeAll(async () => {
  server = await startApiServer();
  await server.installCrds([parse(crd("Widget"))]);
});
afterAll(() => server?.stop());
beforeEach(() => {
  process.env.KUBECONFIG = server.kubeconfig;
  process.env.KUBECACHEDIR = scratch();
});

test("a cluster gives its CRDs and its built-in kinds, and later gives them offline", async () => {
  const { definitions } = await load(["cluster:"], { include: ["Widget", "Deployment", "core/v1/Service"] });
  expect(definitions).toMatchObject([
    {
      group: "apps",
      kind: "Deployment",
      flavor: "builtin",
      origin: { source: { name: "cluster", version: expect.stringMatching(/^v1\.34/) } },
    },
    { group: "", kind: "Service" },
    { kind: "Widget", flavor: "custom", origin: { file: "cluster:crds/widgets.example.com.json" } },
  ]);

  const context = JSON.parse(readFileSync(server.kubeconfig, "utf8"))["current-context"];
  const names = namesOf(await resolveSources([`cluster:${context}`], { offline: true }));
  expect(names).toContain(`cluster:${context}/openapi/v3/apis/apps/v1.json`);
  expect(JSON.stringify(readTree(process.env.CRD_GEN_CACHE_DIR))).not.toContain(server.token);
});

test("a context must exist, and is never read as an option", async () => {
  await expect(resolveSources(["cluster:--help"])).rejects.toThrow(/--help.*get-contexts/s);
});

test("the lock ignores labels, catches drift, and update explains it", async () => {
  const config = "version: 1\noutputs: [{ out: out, sources: [{ source: 'cluster:', files: [widgets.*] }] }]";
  const cwd = scratch({ "crd-gen.yaml": config });
  const patch = (body) => server.request("PATCH", WIDGETS, body, "application/merge-patch+json");
  await resolveOutputs({ cwd });
  await patch({ metadata: { labels: { team: "shop" } } });
  await resolveOutputs({ cwd, frozen: true });

  await patch({ spec: parse(crd("Widget", ["size", "colour"])).spec });
  await expect(resolveOutputs({ cwd })).rejects.toThrow(/do not match the digest/);
  expect(await update([], { cwd })).toMatchObject({ bump: "minor", changes: [{ field: "spec.colour" }] });
});

test("a user who may not list CRDs gets OpenAPI, less what the cluster cannot serve, with warnings", async () => {
  const refuse = (code, reason) => (_, response) =>
    response
      .writeHead(code, { "content-type": "application/json" })
      .end(JSON.stringify({ kind: "Status", apiVersion: "v1", status: "Failure", code, reason, message: "no" }));
  const { url } = await serve({
    "/version": '{ "gitVersion": "v1.34.3" }',
    "/apis/apiextensions.k8s.io/v1/customresourcedefinitions": refuse(403, "Forbidden"),
    "/openapi/v3": JSON.stringify({ paths: { version: {}, "apis/example.com/v1": {}, "apis/metrics.k8s.io/v1": {} } }),
    "/openapi/v3/apis/example.com/v1": "{}",
    "/openapi/v3/apis/metrics.k8s.io/v1": refuse(503, "ServiceUnavailable"),
  });
  const kubeconfig = {
    "current-context": "c",
    contexts: [{ name: "c", context: { cluster: "c" } }],
    clusters: [{ name: "c", cluster: { server: url } }],
  };
  process.env.KUBECONFIG = join(scratch({ config: JSON.stringify(kubeconfig) }), "config");
  const lines = [];
  const files = await resolveSources(["cluster:"], { log: (line) => lines.push(line) });
  expect(namesOf(files)).toEqual(["cluster:openapi/v3/apis/example.com/v1.json"]);
  expect(lines.join("\n")).toMatch(/forbids listing CRDs.*metrics.k8s.io/s);
});
