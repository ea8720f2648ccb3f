import { join } from "node:path";
import { beforeAll, beforeEach, expect, test } from "@jest/globals";
import { update } from "../../../generator/commands/update/index.js";
import { resolveOutputs } from "../../../generator/config/index.js";
import { readLock } from "../../../generator/config/lock.js";
import { load, loadFiles } from "../../../generator/pipeline/load.js";
import { sha256 } from "../../../generator/sources/store.js";
import { readTree, run, scratch } from "../../support/project.js";
import { startRegistry } from "../../support/registry.js";
import { crd, crdGenAsync, tarball } from "../../support/sources.js";

const PASSWORD = "s3:cret";
const OCI = "application/vnd.oci.image";
const home = scratch();
const HELM_LOGINS = join(home, "logins.json");
const kindsOf = ({ definitions }) => definitions.map(({ kind }) => kind).sort();
const pinIn = (cwd) => [...readLock(join(cwd, "crd-gen.yaml")).pins.values()][0];
let host;

function helm(args, options) {
  const env = { HELM_REGISTRY_CONFIG: HELM_LOGINS, DOCKER_CONFIG: home };
  const { status, stdout, stderr } = run("helm", args, { env, ...options });
  if (status !== 0) throw new Error(stderr);
  return stdout + stderr;
}

const chart = (name, version, template) =>
  scratch({ "Chart.yaml": `apiVersion: v2\nname: ${name}\nversion: ${version}\n`, "templates/a.yaml": template });

beforeAll(async () => {
  // The registry takes only bcrypt, which Helm's templates can write.
  const [users] = /me:\S+/.exec(helm(["template", chart("c", "1.0.0", `a: {{ htpasswd "me" "${PASSWORD}" }}`)]));
  host = await startRegistry(users);
  helm(["registry", "login", host, "--plain-http", "--username=me", "--password-stdin"], { input: PASSWORD });
});
beforeEach(() => {
  Object.assign(process.env, { HELM_REGISTRY_CONFIG: HELM_LOGINS, DOCKER_CONFIG: home });
});

/** Returns the digest that Helm prints. */
function pushChart(name, version, template) {
  const cwd = chart(name, version, template);
  helm(["package", "."], { cwd });
  return /sha256:\w+/.exec(
    helm(["push", `${name}-${version}.tgz`, `oci://${host}/charts`, "--plain-http"], { cwd }),
  )[0];
}

/** Pushes an image for two platforms, with its layers marked as `crossplane xpkg build` marks them. */
async function pushImage(name, tag, files) {
  const send = async (method, path, body, type = "application/octet-stream") => {
    const headers = { authorization: `Basic ${btoa(`me:${PASSWORD}`)}`, "content-type": type };
    const response = await fetch(new URL(path, `http://${host}/v2/${name}/`), { method, headers, body });
    if (!response.ok) throw new Error(await response.text());
    return response.headers.get("location");
  };
  const describe = (body, mediaType) => ({
    mediaType,
    size: Buffer.byteLength(body),
    digest: `sha256:${sha256(body)}`,
  });
  const blob = async (body, mediaType = `${OCI}.layer.v1.tar+gzip`) => {
    await send("PUT", `${await send("POST", "blobs/uploads/")}&digest=sha256:${sha256(body)}`, body);
    return describe(body, mediaType);
  };
  const manifest = async (mediaType, content, reference) => {
    const body = JSON.stringify({ schemaVersion: 2, mediaType, ...content });
    await send("PUT", `manifests/${reference ?? `sha256:${sha256(body)}`}`, body, mediaType);
    return describe(body, mediaType);
  };
  const image = async (architecture, base) => {
    const layers = [
      { ...(await blob(tarball(base))), annotations: { "io.crossplane.xpkg": "base" } },
      await blob(tarball({ "package.yaml": crd("Unmarked") })),
    ];
    const config = await blob("{}", `${OCI}.config.v1+json`);
    return {
      ...(await manifest(`${OCI}.manifest.v1+json`, { config, layers })),
      platform: { os: "linux", architecture },
    };
  };
  const manifests = [await image("arm64", {}), await image("amd64", files)];
  return (await manifest(`${OCI}.index.v1+json`, { manifests }, tag)).digest;
}

test("a chart is pinned by digest, stays when its tag is pushed again, and is moved by update", async () => {
  const first = pushChart("shop", "1.0.0", crd("Widget"));
  const cwd = scratch();
  for (const args of [["init", `oci://${host}/charts/shop:1.0.0`, "--package", "shop"], []]) {
    expect(await crdGenAsync(args, { cwd })).toMatchObject({ status: 0 });
  }
  expect(pinIn(cwd)).toMatchObject({ manifest: first, version: "1.0.0" });
  expect(JSON.stringify([readTree(cwd), readTree(process.env.CRD_GEN_CACHE_DIR)])).not.toMatch(/s3:cret|bWU6/);

  pushChart("shop", "1.0.0", crd("Replaced"));
  process.env.CRD_GEN_CACHE_DIR = scratch();
  expect(await crdGenAsync(["--check"], { cwd })).toMatchObject({ status: 0 });

  const newest = pushChart("shop", "1.1.0+build.7", crd("Widget", ["size", "colour"]));
  pushChart("shop", "2.0.0-rc.1", crd("Early"));
  expect(await update([], { cwd })).toMatchObject({ bump: "minor", changes: [{ field: "spec.colour" }] });
  expect(pinIn(cwd)).toMatchObject({ from: `oci://${host}/charts/shop:1.1.0+build.7`, manifest: newest });

  expect(await update([`shop@${first}`], { cwd })).toMatchObject({ bump: "major" });
  expect(await update([], { cwd })).toMatchObject({ sources: [] });
  expect(pinIn(cwd)).toMatchObject({ from: `oci://${host}/charts/shop@${first}`, manifest: first });
});

test("a Crossplane package is read from its marked layer, pinned by its index, and then works offline", async () => {
  const meta = "apiVersion: meta.pkg.crossplane.io/v1\nkind: Provider\nmetadata: { name: provider-shop }\n";
  const managed = crd("Managed")
    .replace("CustomResource", "ManagedResource")
    .replace("k8s.io/v1", "crossplane.io/v1alpha1");
  const manifest = await pushImage("acme/provider", "v1.0.0", {
    "package.yaml": [meta, crd("Widget"), managed].join("---\n"),
  });
  const input = `oci://${host}/acme/provider:v1.0.0`;
  const cwd = scratch({ "crd-gen.yaml": `version: 1\noutputs: [{ out: out, sources: ["${input}"] }]` });
  expect(kindsOf(loadFiles((await resolveOutputs({ cwd })).outputs[0].files))).toEqual(["Managed", "Widget"]);
  expect(pinIn(cwd)).toMatchObject({ manifest, version: "v1.0.0" });

  process.env.HELM_REGISTRY_CONFIG = join(home, "none.json");
  expect(kindsOf(await load([input], { offline: true }))).toEqual(["Managed", "Widget"]);
});

test("Docker's login serves as well as Helm's, and a missing or wrong one is explained", async () => {
  pushChart("private", "1.0.0", crd("Widget"));
  const input = `oci://${host}/charts/private`;
  process.env.HELM_REGISTRY_CONFIG = join(home, "none.json");
  const signIn = (password) => {
    const auths = { [`https://${host}`]: { auth: btoa(`me:${password}`) } };
    process.env.DOCKER_CONFIG = scratch({ "config.json": JSON.stringify({ auths }) });
  };
  await expect(load([input])).rejects.toThrow(/401 Unauthorized\n.*If it is private, sign in with `docker login/);
  signIn("wrong");
  await expect(load([input])).rejects.toThrow(/did not accept your saved login/);
  signIn(PASSWORD);
  expect(kindsOf(await load([input]))).toEqual(["Widget"]);
});

test("a missing tag, and an image that is no package, are refused", async () => {
  await pushImage("acme/controller", "v1", { "bin/controller": "" });
  await expect(load([`oci://${host}/acme/controller:v2`])).rejects.toThrow(/404 Not Found\n.*name and the tag/);
  await expect(load([`oci://${host}/acme/controller:v1`])).rejects.toThrow(/neither a Helm chart nor a Crossplane/);
});

test("a source without a tag stays within its range, and a `{ref}` takes a digest", async () => {
  const first = pushChart("ranged", "1.0.0", crd("Widget"));
  pushChart("ranged", "2.0.0", crd("Gadget"));
  const projectOf = (keys) =>
    scratch({
      "crd-gen.yaml": `version: 1\nsources: { a: { from: "oci://${host}/charts/ranged${keys} } }\noutputs: [{ out: out, sources: [a] }]`,
    });
  const cwd = projectOf('", range: ^1');
  await resolveOutputs({ cwd });
  expect(pinIn(cwd)).toMatchObject({ version: "1.0.0" });
  pushChart("ranged", "1.1.0", crd("Widget", ["size", "colour"]));
  expect(await update([], { cwd })).toMatchObject({ sources: [{ to: { version: "1.1.0" } }] });
  await expect(resolveOutputs({ cwd: projectOf('", range: ^3') })).rejects.toThrow(/has no release within \^3/);

  const templated = projectOf(':{ref}", ref: 2.0.0');
  await update([`a@${first}`], { cwd: templated });
  expect(pinIn(templated)).toMatchObject({ from: `oci://${host}/charts/ranged@${first}`, manifest: first });
});

test("a package without a tag is pinned with the version that was chosen, offline too", async () => {
  for (const tag of ["v1.0.0", "v1.1.0", "v1"])
    await pushImage("acme/untagged", tag, { "package.yaml": crd("Widget") });
  const cwd = scratch({
    "crd-gen.yaml": `version: 1\noutputs: [{ out: out, sources: ["oci://${host}/acme/untagged"] }]`,
  });
  await resolveOutputs({ cwd });
  expect(pinIn(cwd)).toMatchObject({ version: "v1.1.0" });
  expect(await update([], { cwd, offline: true })).toMatchObject({ sources: [] });
});
