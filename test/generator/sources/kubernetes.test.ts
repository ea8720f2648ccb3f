import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { releaseFile } from "../../../generator/sources/kubernetes/index.js";
import { deployment, named } from "../../support/manifests.js";
import { readTree, scratch } from "../../support/project.js";
import { crdGenAsync, serve, textOf } from "../../support/sources.js";
import { crdOf } from "../../support/tables.js";

const PATH = "/v1.38.0/api/openapi-spec/swagger.json";

/** As upstream would keep it: the newest release without enums and defaults, with a new field and two new kinds. */
function laterSwagger() {
  const text = textOf(releaseFile(undefined)).replaceAll("#/components/schemas/", "#/definitions/");
  const { paths, components } = JSON.parse(text, (key, value) =>
    key === "enum" && Array.isArray(value) ? undefined : value,
  );
  const definitions = components.schemas;
  definitions["io.k8s.api.core.v1.PodSpec"].properties.glaze = { type: "string" };
  for (const version of ["v1", "v1alpha1"]) {
    const identity = { group: "pottery.k8s.io", version, kind: "Kiln" };
    paths[`/apis/pottery.k8s.io/${version}/kilns`] = { post: { "x-kubernetes-group-version-kind": identity } };
    definitions[`io.k8s.api.pottery.${version}.Kiln`] = {
      type: "object",
      properties: { ...definitions["io.k8s.api.core.v1.ComponentStatus"].properties, heat: { type: "integer" } },
      "x-kubernetes-group-version-kind": [identity],
    };
  }
  for (const [method, operation] of Object.values(paths).flatMap(Object.entries))
    operation["x-kubernetes-action"] = method;
  return JSON.stringify({ swagger: "2.0", paths, definitions });
}

async function project(files, routes = { [PATH]: laterSwagger() }) {
  const server = await serve(routes);
  const cwd = scratch(Object.fromEntries(Object.entries(files).map(([name, value]) => [name, JSON.stringify(value)])));
  const env = { CRD_GEN_KUBERNETES_URL: server.url, CRD_GEN_CACHE_DIR: scratch() };
  return { cwd, env, server, routes, run: (...args) => crdGenAsync(args, { cwd, env }) };
}

const NEW = {
  "app.json": deployment({}, { glaze: "blue" }),
  "kiln.json": named("pottery.k8s.io/v1", "Kiln", "a", { heat: 9 }),
};

test("what the default release does not know names it and the flag", async () => {
  const { status, stdout } = await (await project(NEW)).run("validate", ".");
  expect(status).toBe(1);
  expect(stdout.match(/judged by Kubernetes 1\.36; .*--kubernetes-version/g)).toHaveLength(2);
});

test("a later release is downloaded once, and has the checks of the newest that is shipped", async () => {
  const { run, server } = await project({
    ...NEW,
    "bad.json": deployment({ imagePullPolicy: "Sometimes", ports: [{ containerPort: 70000 }] }),
    "alpha.json": named("pottery.k8s.io/v1alpha1", "Kiln", "b"),
  });
  const release = ["--kubernetes-version", "1.38"];
  expect((await run("validate", "app.json", "kiln.json", ...release, "--offline")).status).toBe(2);
  expect((await run("validate", "app.json", "kiln.json", ...release)).status).toBe(0);
  const { stdout } = await run("validate", "bad.json", "alpha.json", ...release);
  expect(stdout.match(/error: .*(imagePullPolicy|containerPort|only where it is switched on)/g)).toHaveLength(3);
  expect(server.requests).toHaveLength(1);
});

test("a later release is an input, and the lock pins it", async () => {
  const config = {
    version: 1,
    kubernetesVersion: "1.38",
    outputs: [{ sources: ["kubernetes:1.38"], out: "out", include: ["pottery.k8s.io/**"] }],
  };
  const { run, cwd, env, routes } = await project({ "crd-gen.yaml": config, ...NEW });
  expect(await run("generate")).toMatchObject({ status: 0 });
  expect(Object.keys(readTree(join(cwd, "out"))).filter((path) => path.includes("Kiln"))).toEqual([
    join("pottery.k8s.io/v1/Kiln.ts"),
  ]);
  expect(readFileSync(join(cwd, "crd-gen.lock"), "utf8")).toContain(`kubernetes/kubernetes${PATH}`);

  routes[PATH] = routes[PATH].replace("glaze", "gloss");
  env.CRD_GEN_CACHE_DIR = scratch();
  expect(await run("validate", "app.json")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("digest in the lock"),
  });
});

test("a config's release alone is pinned too", async () => {
  const { run, cwd } = await project({
    "crd-gen.yaml": { version: 1, kubernetesVersion: "1.38", validate: { manifests: ["app.json"] } },
    ...NEW,
  });
  expect(await run("generate")).toMatchObject({ stderr: expect.stringContaining("Pinned kubernetesVersion") });
  expect(readFileSync(join(cwd, "crd-gen.lock"), "utf8")).toContain(PATH);
  expect((await run("validate", "--offline")).status).toBe(0);
});

test.each([
  [{}, "Kubernetes 1.38 has not been released"],
  [{ [PATH]: "{}" }, "is not the OpenAPI document of Kubernetes 1.38"],
])("a download of %j is refused", async (routes, message) => {
  const { run } = await project(NEW, routes);
  expect(await run("validate", ".", "--kubernetes-version=1.38")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(message),
  });
});

test("an integer outside its format int32 is an issue from 1.36, the default", async () => {
  const { run } = await project({
    "crd.json": crdOf({ properties: { serial: { type: "integer", format: "int32" } } }),
    "widget.json": named("example.com/v1", "Widget", "a", { serial: 2 ** 31 }),
  });
  expect(await run("validate", ".")).toMatchObject({ status: 1, stdout: expect.stringMatching(/error: .*serial/) });
  expect((await run("validate", ".", "--kubernetes-version=1.34")).status).toBe(0);
});

test("generate --kubernetes-version goes into the tables of custom kinds, unless it is the newest", async () => {
  const { run, cwd } = await project({ "crd.json": crdOf({}) });
  const generated = async (release) => {
    await run("crd.json", "-o", "out", "--kubernetes-version", release);
    return readFileSync(join(cwd, "out/example.com/v1/Widget.ts"), "utf8");
  };
  expect(await generated("1.34")).toContain("release: 34");
  expect(await generated("1.36")).not.toContain("release:");
});
