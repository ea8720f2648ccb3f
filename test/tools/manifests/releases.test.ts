// Helm releases, from a chart repository, a registry and git on loopback.
import { existsSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { beforeAll, beforeEach, describe, expect, test } from "@jest/globals";
import {
  application,
  asFiles,
  chart,
  check,
  deployedBy,
  deployment,
  flux,
  helmRelease,
  inNamespace,
  named,
} from "../../support/manifests.js";
import { readTree, run, scratch } from "../../support/project.js";
import { startRegistry } from "../../support/registry.js";
import { crd, crdGenAsync, repository, serve, tarball } from "../../support/sources.js";

const yaml = (object) => asFiles({ object }).object;
const TEMPLATES = {
  "web.yaml": `${yaml(deployment())}  replicas: {{ .Values.replicas }}\n`,
  "about.yaml": `${yaml(named("v1", "ConfigMap", "about"))}data:
  version: {{ .Chart.Version }}
  release: {{ .Release.Namespace }}/{{ .Release.Name }}
  values: {{ toJson .Values | quote }}\n`,
};
const shop = (version = "1.0.0", metadata = {}) => chart("shop", TEMPLATES, "replicas: 1\n", { version, ...metadata });
const about = async (...args) => (await deployedBy(...args))["ConfigMap about"].data;
const source = (kind, spec) => inNamespace(named("source.toolkit.fluxcd.io/v1", kind, "charts", { spec }));
const from = (kind, spec, rest = {}) =>
  helmRelease("shop", "", {
    chart: { spec: { chart: "shop", sourceRef: { kind, name: "charts" }, ...spec } },
    ...rest,
  });
const online = { offline: false };

/** A chart repository with these charts, each as its files. */
function serveCharts(...charts) {
  const entries = {};
  const routes = {};
  for (const files of charts) {
    const [, name, version] = /name: (\S+)\nversion: (\S+)/.exec(Object.values(files)[0]);
    (entries[name] ??= []).push({ version, urls: [`${name}-${version}.tgz`] });
    routes[`/${name}-${version}.tgz`] = tarball(files);
  }
  return serve({ ...routes, "/index.yaml": yaml({ apiVersion: "v1", entries }) });
}

/** A repository over git's plain HTTP protocol, through the real `git http-backend`. */
function serveGit({ folder }) {
  return serve(async (request, response) => {
    const [path, query = ""] = request.url.split("?");
    const env = {
      GIT_PROJECT_ROOT: folder,
      GIT_HTTP_EXPORT_ALL: "1",
      PATH_INFO: path.replace("/charts.git", ""),
      QUERY_STRING: query,
      REQUEST_METHOD: request.method,
      CONTENT_TYPE: request.headers["content-type"] ?? "",
      GIT_PROTOCOL: request.headers["git-protocol"] ?? "",
    };
    const { stdout } = run("git", ["http-backend"], {
      env,
      input: Buffer.concat(await request.toArray()),
      encoding: "buffer",
    });
    const end = stdout.indexOf("\r\n\r\n");
    response
      .writeHead(200, { "content-type": /Content-Type: (.*)/.exec(stdout.subarray(0, end))?.[1] ?? "" })
      .end(stdout.subarray(end + 4));
  });
}

let registry;
beforeAll(async () => {
  registry = `oci://${await startRegistry()}/charts`;
  for (const version of ["1.0.0", "1.1.0", "2.0.0"]) {
    const cwd = scratch({ "a.tgz": tarball(shop(version)) });
    expect(run("helm", ["push", "a.tgz", registry, "--plain-http"], { cwd }).status).toBe(0);
  }
});

describe.each([3, 4])("with Helm %i", (major) => {
  beforeEach(() => {
    if (major === 3) process.env.PATH = process.env.CRD_GEN_HELM_3_BIN + delimiter + process.env.PATH;
    expect(run("helm", ["version", "--short"], { env: process.env }).stdout).toMatch(new RegExp(`^v${major}`));
  });

  test("a chart repository gives the version that the range selects, each file once, and then serves offline", async () => {
    const { url, requests } = await serveCharts(shop("1.0.0"), shop("1.2.0"), shop("1.3.0-rc.1"), shop("2.0.0"));
    const release = from("HelmRepository", { version: "1.x" });
    const files = {
      "a.yaml": [source("HelmRepository", { url }), release, inNamespace({ ...release, metadata: { name: "second" } })],
    };
    expect((await about(files, online)).version).toBe("1.2.0");
    expect((await about(files)).version).toBe("1.2.0");
    expect(requests.map(({ url }) => url)).toEqual(["/index.yaml", "/shop-1.2.0.tgz"]);
    const argo = application("shop", { repoURL: url, chart: "shop", targetRevision: ">=2" });
    expect(await about({ "a.yaml": argo }, online)).toMatchObject({ version: "2.0.0", release: "shop/shop" });
  });

  test("a registry gives a chart by range or by tag", async () => {
    const byRef = helmRelease("shop", "", { chart: undefined, chartRef: { kind: "OCIRepository", name: "charts" } });
    const versions = [];
    for (const objects of [
      [source("HelmRepository", { type: "oci", url: registry }), from("HelmRepository", { version: "^1" })],
      [source("OCIRepository", { url: `${registry}/shop`, ref: { tag: "1.0.0" } }), byRef],
      [source("OCIRepository", { url: `${registry}/shop`, ref: { semver: "*" } }), byRef],
      [application("shop", { repoURL: registry.replace("oci://", ""), chart: "shop", targetRevision: "1.0.*" })],
    ]) {
      versions.push((await about({ "a.yaml": objects }, online)).version);
    }
    expect(versions).toEqual(["1.1.0", "1.0.0", "2.0.0", "1.0.0"]);
  });

  test("another git repository gives a chart at its ref, with its dependencies", async () => {
    const charts = await serveCharts(chart("db", { "a.yaml": named("v1", "ConfigMap", "db") }));
    const other = repository();
    other.commit(shop("1.0.0", { dependencies: [{ name: "db", version: "1.x", repository: charts.url }] }), "v1.0.0");
    other.commit(shop("2.0.0"));
    const url = `${(await serveGit(other)).url}/charts.git`;
    const atTag = await deployedBy(
      { "a.yaml": [source("GitRepository", { url, ref: { semver: "1.x" } }), from("GitRepository")] },
      online,
    );
    expect([atTag["ConfigMap about"].data.version, "ConfigMap db" in atTag]).toEqual(["1.0.0", true]);
    expect(
      (await about({ "a.yaml": application("shop", { repoURL: url, path: "shop", targetRevision: "HEAD" }) }, online))
        .version,
    ).toBe("2.0.0");
  });

  test("a wrong value is found where it is set, and one that breaks the chart's schema too", async () => {
    const schema = { "shop/values.schema.json": JSON.stringify({ properties: { size: { type: "integer" } } }) };
    const issuesWith = async (spec, more = {}) =>
      (await check({ ...shop(), ...schema, "hr.yaml": helmRelease("shop", "shop", spec), ...more })).issues;
    expect(await issuesWith({ values: { replicas: "two" } })).toEqual(["hr.yaml | replicas: two | TypeInvalid"]);
    expect(await issuesWith({ values: { size: "big" } })).toEqual(["hr.yaml | size: big | BuildFailed"]);
    const values = inNamespace(
      named("v1", "ConfigMap", "values", { data: { "values.yaml": "other: 1\nreplicas: -3\n" } }),
    );
    expect(
      await issuesWith({ valuesFrom: [{ kind: "ConfigMap", name: "values" }] }, { "values.yaml": values }),
    ).toEqual(["values.yaml | replicas: -3 | Invalid"]);
  });

  test("offline, Helm does not fetch what a values schema refers to", async () => {
    const { url, requests } = await serve({ "/s.json": '{ "required": ["absent"] }' });
    const files = { ...shop(), "shop/values.schema.json": JSON.stringify({ $ref: `${url}/s.json` }) };
    const { issues, unchecked } = await check(files);
    expect([issues, unchecked, requests]).toEqual([[], [expect.stringContaining("values schema")], []]);
    expect((await check(files, online)).issues).toHaveLength(1);
  });

  test("kustomize's helmCharts are built for Argo CD, and refused for Flux", async () => {
    const { url } = await serveCharts(shop());
    const files = {
      "apps/kustomization.yaml": {
        helmCharts: [
          { name: "shop", repo: url, version: "1.0.0", releaseName: "r", valuesInline: { replicas: "two" } },
        ],
      },
    };
    expect((await check({ ...files, "a.yaml": application("shop", { path: "apps" }) }, online)).issues).toEqual([
      "apps/kustomization.yaml | replicas: two | TypeInvalid",
    ]);
    expect((await check({ ...files, "a.yaml": flux("apps", "./apps") }, online)).messages).toContain(
      "Flux has no helmCharts",
    );
  });
});

test("values are laid over each other as the controller does it", async () => {
  const holder = (kind, name, data) =>
    inNamespace(named("v1", kind, name, { [kind === "Secret" ? "stringData" : "data"]: data }));
  const spec = {
    releaseName: "named",
    targetNamespace: "other",
    values: { a: "inline", nested: { x: 1 } },
    valuesFrom: [
      { kind: "ConfigMap", name: "first" },
      { kind: "Secret", name: "second", valuesKey: "more" },
      { kind: "ConfigMap", name: "first", valuesKey: "one", targetPath: "nested.z" },
    ],
  };
  const holders = [
    holder("ConfigMap", "first", { "values.yaml": "{ a: first, b: first, c: first, nested: { w: 2 } }", one: "3" }),
    holder("Secret", "second", { more: "b: second" }),
  ];
  const { release, values } = await about({ ...shop(), "a.yaml": [helmRelease("shop", "shop", spec), ...holders] });
  expect([release, JSON.parse(values)]).toEqual([
    "other/named",
    { a: "inline", b: "second", c: "first", nested: { x: 1, w: 2, z: 3 }, replicas: 1 },
  ]);
  expect(
    (await about({ ...shop(), "a.yaml": helmRelease("shop", "shop", { targetNamespace: "other" }) })).release,
  ).toBe("other/other-shop");
});

test("post-renderers and commonMetadata apply, and a mistake in a patch is found there", async () => {
  const patched = (value) => ({
    ...shop(),
    "hr.yaml": helmRelease("shop", "shop", {
      commonMetadata: { labels: { team: "a" } },
      postRenderers: [
        {
          kustomize: {
            images: [{ name: "web", newTag: "2" }],
            patches: [
              {
                target: { kind: "Deployment" },
                patch: yaml(named("apps/v1", "Deployment", "web", { spec: { paused: value } })),
              },
            ],
          },
        },
      ],
    }),
  });
  expect((await deployedBy(patched(true)))["Deployment web"]).toMatchObject({
    metadata: { labels: { team: "a" } },
    spec: { paused: true, template: { spec: { containers: [{ image: "web:2" }] } } },
  });
  expect((await check(patched(3))).issues).toEqual(["hr.yaml | paused: 3 | TypeInvalid"]);
});

test("a fault in a fetched chart's template is reported at the release, and names the template", async () => {
  const { url } = await serveCharts(chart("shop", { "web.yaml": deployment({ tty: "often" }) }));
  const { issues, messages } = await check(
    { "a.yaml": [source("HelmRepository", { url }), from("HelmRepository")] },
    online,
  );
  expect([issues, messages]).toEqual([
    ["a.yaml | chart: | TypeInvalid"],
    expect.stringMatching(/shop\/templates\/web.yaml:\d+/),
  ]);
});

test("the CRDs that a release installs judge the repository's objects, at the deployed version", async () => {
  const operator = (version, fields) => ({
    ...chart("shop", {}, "", { version }),
    "shop/crds/w.yaml": crd("Widget", fields),
  });
  const { url } = await serveCharts(operator("1.0.0", ["size"]), operator("2.0.0", ["color"]));
  const issuesAt = async (version) =>
    (
      await check(
        {
          "a.yaml": [source("HelmRepository", { url }), from("HelmRepository", { version })],
          "w.yaml": named("example.com/v1", "Widget", "w", { spec: { color: "red" } }),
        },
        online,
      )
    ).issues;
  expect([await issuesAt("1.0.0"), await issuesAt("2.0.0")]).toEqual([["w.yaml | color: red | UnknownField"], []]);
});

test("a chart that a release installs is not also judged with its own values", async () => {
  const files = chart("shop", TEMPLATES, "replicas: unset\n");
  expect((await check(files)).issues).toHaveLength(1);
  expect(
    (await check({ ...files, "hr.yaml": helmRelease("shop", "shop", { values: { replicas: 2 } }) })).issues,
  ).toEqual([]);
});

test("a missing version is an issue, a failed download exits 2, and offline or a mirror is the way out", async () => {
  const [{ url }, broken] = [await serveCharts(shop()), await serve((_, response) => response.writeHead(403).end())];
  const cwd = scratch({
    ...asFiles({
      "absent.yaml": [source("HelmRepository", { url }), from("HelmRepository", { version: "9.x" })],
      "denied/a.yaml": [source("HelmRepository", { url: broken.url }), from("HelmRepository")],
    }),
    "vendor/shop-1.0.0.tgz": tarball(shop()),
  });
  const validate = (...args) => crdGenAsync(["validate", "--skip-unknown-kinds", ...args], { cwd });
  expect(await validate("absent.yaml")).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('no version of shop within "9.x"'),
  });
  expect(await validate("denied")).toMatchObject({ status: 2, stdout: expect.stringContaining("--mirror") });
  broken.requests.length = 0;
  expect(await validate("denied", "--offline")).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("Unchecked: Helm chart that is not in the cache"),
  });
  for (const to of [url, "vendor"])
    expect(await validate("denied", `--mirror=${broken.url}=${to}`)).toMatchObject({
      status: 0,
      stdout: expect.stringContaining("2 valid"),
    });
  expect(broken.requests).toEqual([]);
});

test("a signal leaves no copy of a build behind", async () => {
  const [temporary, bin] = [scratch(), scratch({ helm: '#!/bin/sh\nls "$TMPDIR" > "$0.saw"\nkill -TERM $PPID\n' })];
  run("chmod", ["+x", "helm"], { cwd: bin });
  await crdGenAsync(["validate", "."], {
    cwd: scratch(shop()),
    env: { TMPDIR: temporary, PATH: bin + delimiter + process.env.PATH },
  });
  expect(existsSync(join(bin, "helm.saw")) && readFileSync(join(bin, "helm.saw"), "utf8")).toContain("crd-gen-build-");
  expect(readTree(temporary)).toEqual({});
});
