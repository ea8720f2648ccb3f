import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "@jest/globals";
import { KubeConfig } from "@kubernetes/client-node";
import { buildSync } from "esbuild";
import { createClient } from "../../../runtime/client/index.js";
import { condition } from "../../../runtime/index.js";
import { fromYaml } from "../../../runtime/yaml/index.js";
import { startApiServer } from "../../support/apiserver.js";
import { runProgram, typeErrors } from "../../support/program.js";
import { crdGen, readTree, ROOT, run, scratch, writeFiles } from "../../support/project.js";

const HERE = join(ROOT, "test/apiserver/recipes");
const [pulumi, fluent] = Array.from(
  readFileSync(join(ROOT, "docs/reference/client.md"), "utf8").matchAll(/^```ts recipe\n([^]*?)^```$/gm),
  ([, code]) => code,
);
const project = scratch({ "package.json": '{ "type": "module" }', "pulumi.ts": pulumi, "fluent.ts": fluent });
const children = [];

let server, k8s;
beforeAll(async () => {
  if (!existsSync(join(HERE, "node_modules"))) expect(run("npm", ["ci"], { cwd: HERE })).toMatchObject({ status: 0 });
  symlinkSync(join(HERE, "node_modules"), join(project, "node_modules"), "junction");
  for (const folder of ["examples", "schemas/samples"])
    cpSync(join(ROOT, folder), join(project, folder), { recursive: true });
  for (const args of [
    ["schemas/samples/crossplane"],
    ["--config", "examples/operator"],
    ["--config", "examples/crossplane-function"],
  ]) {
    expect(crdGen(args, { cwd: project })).toMatchObject({ status: 0 });
  }
  server = await startApiServer();
  const crds = ["examples/operator/website-crd.yaml", "schemas/samples/crossplane/nodegroups.yaml"];
  await server.installCrds(crds.flatMap((path) => fromYaml(readFileSync(join(ROOT, path), "utf8"))));
  const config = new KubeConfig();
  config.loadFromFile(server.kubeconfig);
  k8s = createClient(config);
});

afterAll(async () => {
  for (const child of children) child.kill("SIGKILL");
  await server?.stop();
});

function start(example, args = []) {
  const outfile = join(project, `${example}.mjs`);
  buildSync({
    entryPoints: [join(project, "examples", example, "main.ts")],
    outfile,
    bundle: true,
    format: "esm",
    platform: "node",
    packages: "external",
  });
  children.push(
    spawn(process.execPath, [outfile, ...args], {
      env: { KUBECONFIG: server.kubeconfig },
      stdio: ["ignore", "ignore", "inherit"],
    }),
  );
}

test("the examples and recipes compile, with no cast, any or assertion", () => {
  const options = {
    types: ["node"],
    skipLibCheck: true,
    paths: { "@jest/globals": [join(ROOT, "node_modules/@jest/globals/build/index.d.ts")] },
  };
  expect(typeErrors(project, { options, include: ["pulumi.ts", "fluent.ts", "examples/*/*.ts"] })).toBe("");
  const sources = Object.entries(readTree(join(project, "examples"))).filter(([path]) =>
    /^[\w-]+\/[\w.]+\.ts$/.test(path),
  );
  const code = [pulumi, fluent, ...sources.map(([, text]) => text)].join("").replace(/\/\/.*|\/\*[^]*?\*\//g, "");
  expect([sources.length, code.match(/\b(as|any)\b|[\w)\]]!(?!=)/)]).toEqual([5, null]);
});

test.each(["in memory", "on the server"])("the operator's own tests pass %s", (where) => {
  const cwd = join(project, "examples/operator");
  symlinkSync(join(ROOT, "node_modules"), join(cwd, "node_modules"), "junction");
  const env = { TEST_KUBECONFIG: where === "in memory" ? "" : server.kubeconfig };
  const jest = ["--experimental-vm-modules", join(ROOT, "node_modules/jest/bin/jest.js")];
  const result = run(process.execPath, jest, { cwd, env, timeout: 200_000 });
  rmSync(join(cwd, "node_modules"));
  expect(result).toMatchObject({ status: 0, stderr: expect.stringContaining("5 passed, 5 total") });
});

test("the operator's program reconciles, and on SIGTERM releases its Lease and exits", async () => {
  const [Website, Lease] = await Promise.all([
    k8s.resource("example.com/v1", "Website"),
    k8s.resource("coordination.k8s.io/v1", "Lease"),
  ]);
  const metadata = { name: "shop", namespace: "web" };
  start("operator");
  await k8s.apply(Website, { metadata, spec: { image: "shop:1" } }, { fieldManager: "test" });
  await k8s.waitFor(
    Website,
    { ...metadata, signal: AbortSignal.timeout(60_000) },
    (object) => condition(object, "Ready")?.reason === "Progressing",
  );
  children.at(-1).kill("SIGTERM");
  expect(await once(children.at(-1), "exit")).toEqual([0, null]);
  expect((await k8s.get(Lease, { name: "website-operator", namespace: "default" })).spec.holderIdentity).toBe("");
});

test("the function composes a NodeGroup, which is ready only once it is also synced", async () => {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const address = `127.0.0.1:${probe.address().port}`;
  await once(probe.close(), "close");
  start("crossplane-function", ["--insecure", "--address", address]);
  const caller = `
    import { FunctionRunnerServiceService, RunFunctionRequest } from "@crossplane-org/function-sdk-typescript";
    import { credentials, makeGenericClientConstructor, Metadata } from "@grpc/grpc-js";
    const client = new (makeGenericClientConstructor(FunctionRunnerServiceService, "runner"))("${address}", credentials.createInsecure());
    const call = (spec, synced) => new Promise((resolve, reject) => {
      const composite = { resource: { apiVersion: "platform.example.com/v1", kind: "WorkerPool", metadata: { name: "a" }, spec } };
      const conditions = [{ type: "Ready", status: "True" }, { type: "Synced", status: synced }];
      const request = RunFunctionRequest.fromJSON({ observed: { composite, resources: { nodes: { resource: { status: { conditions } } } } } });
      client.runFunction(request, new Metadata({ waitForReady: true }), { deadline: Date.now() + 60_000 }, (error, response) => error ? reject(error) : resolve(response));
    });
    console.log(JSON.stringify([await call({ cluster: "c", spot: true }, "False"), await call({ cluster: "c" }, "True"), await call({}, "True")]));
    client.close();`;
  writeFiles(project, { "caller.ts": caller });
  const [unsynced, synced, invalid] = JSON.parse(runProgram(project, "caller.ts", { env: { no_proxy: "127.0.0.1" } }));
  const forProvider = {
    region: "eu-west-1",
    clusterName: "c",
    capacityType: "SPOT",
    scalingConfig: { desiredSize: 3, maxSize: 3 },
  };
  expect(unsynced.desired.resources.nodes.resource).toEqual({
    apiVersion: "eks.aws.crossplane.io/v1alpha1",
    kind: "NodeGroup",
    metadata: {},
    spec: { forProvider },
  });
  expect([unsynced, synced].map(({ desired }) => desired.resources.nodes.ready)).toEqual([2, 1]);
  expect(invalid.results[0].message).toContain("spec.cluster");
});

test("the recipe for kubernetes-fluent-client creates and reads an object", () => {
  expect(runProgram(project, "fluent.ts", { env: { KUBECONFIG: server.kubeconfig } })).toBe("eu-west-1\n");
});

test("the recipe for Pulumi registers the object", () => {
  const stack = `import { runtime } from "@pulumi/pulumi";
    await runtime.setMocks({ call: () => ({}), newResource: ({ inputs }) => (console.log(JSON.stringify(inputs.objs)), { id: "1", state: {} }) });
    await import("./pulumi.js");`;
  writeFiles(project, { "stack.ts": stack });
  expect(JSON.parse(runProgram(project, "stack.ts"))).toMatchObject([
    { kind: "NodeGroup", spec: { forProvider: { region: "eu-west-1" } } },
  ]);
});
