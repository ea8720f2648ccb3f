import { cpSync, existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "@jest/globals";
import { configuredSchemas, resolveOutputs } from "../../../generator/config/index.js";
import { printLock, readLock } from "../../../generator/config/lock.js";
import { FIXTURES, readTree, scratch, writeFiles } from "../../support/project.js";
import { APACHE, crd, serve, tarball, textOf } from "../../support/sources.js";

const [WIDGET, GADGET] = [crd("Widget"), crd("Gadget")];
const RELEASE = {
  "r/LICENSE": APACHE,
  "r/config/a.yaml": WIDGET,
  "r/config/b.yaml": GADGET,
  "r/test/c.yaml": crd("Other"),
};
const configFor = (input) =>
  `version: 1\nsources: { my-widgets: "${input}" }\noutputs: [{ out: out, sources: [my-widgets] }]`;
const filesOf = async (options) => (await resolveOutputs(options)).outputs[0].files;
const lockIn = (cwd) => readFileSync(join(cwd, "crd-gen.lock"), "utf8");

async function pinnedProject() {
  const routes = { "/r.tgz": tarball(RELEASE) };
  const server = await serve(routes);
  const cwd = scratch({ "crd-gen.yaml": configFor(`http://me:s3cret@${server.host}/r.tgz?key=s3cret#config`) });
  return { ...server, routes, cwd, files: await filesOf({ cwd }) };
}

test("the first run pins a source, without credentials, and later runs need no network", async () => {
  const { cwd, url, requests } = await pinnedProject();
  const pin = { from: `${url}/r.tgz#config`, license: "Apache-2.0", digest: expect.stringMatching(/^sha256:/) };
  expect(readLock(join(cwd, "crd-gen.yaml")).pins).toEqual(new Map([["my-widgets", pin]]));
  expect((await filesOf({ cwd, frozen: true })).map(textOf)).toEqual([WIDGET, GADGET]);
  expect(requests).toHaveLength(1);
});

test("changed schemas are an error that leaves the lock alone, and other changes are not", async () => {
  const { cwd, routes } = await pinnedProject();
  const lock = lockIn(cwd);
  process.env.CRD_GEN_CACHE_DIR = scratch();
  routes["/r.tgz"] = tarball({ ...RELEASE, "r/config/a.yaml": crd("Widget", ["colour"]) });
  await expect(filesOf({ cwd })).rejects.toThrow(/do not match the digest.*crd-gen update my-widgets/s);
  routes["/r.tgz"] = tarball({ ...RELEASE, "r/config/kustomization.yaml": "resources: [a.yaml]" });
  expect(await filesOf({ cwd })).toHaveLength(2);
  expect(lockIn(cwd)).toBe(lock);
});

test("a new query is not answered from the cache", async () => {
  const { cwd, url, routes } = await pinnedProject();
  routes["/r.tgz"] = tarball({ "config/a.yaml": WIDGET });
  writeFiles(cwd, { "crd-gen.yaml": configFor(`${url}/r.tgz?release=2#config`) });
  await expect(filesOf({ cwd })).rejects.toThrow(/do not match the digest/);
});

test("a damaged cache is repaired", async () => {
  const { cwd, files } = await pinnedProject();
  writeFiles("/", { [files[0].content.path]: crd("Widget", ["planted"]) });
  expect((await filesOf({ cwd, offline: true })).map(textOf)).toEqual([WIDGET, GADGET]);
});

test("editing the config moves the pin, but not under --check or validate", async () => {
  const { cwd, url, routes } = await pinnedProject();
  const lock = lockIn(cwd);
  routes["/new.yaml"] = WIDGET;
  writeFiles(cwd, { "crd-gen.yaml": configFor(`${url}/new.yaml`) });
  await expect(filesOf({ cwd, frozen: true })).rejects.toThrow(/pin of "my-widgets" was made before/);
  await expect(filesOf({ cwd, override: ["my-widgets=."] })).rejects.toThrow(/was made before/);
  expect((await configuredSchemas({ cwd })).files).toHaveLength(1);
  expect(lockIn(cwd)).toBe(lock);
  await filesOf({ cwd });
  expect(lockIn(cwd)).toContain("/new.yaml");
});

test("a source without schemas is not pinned", async () => {
  const { url } = await serve({ "/a.yaml": "kind: Deployment" });
  const cwd = scratch({ "crd-gen.yaml": configFor(`${url}/a.yaml`) });
  await expect(filesOf({ cwd, frozen: true })).rejects.toThrow(/has no pin for "my-widgets"/);
  await expect(filesOf({ cwd })).rejects.toThrow(/holds no CustomResourceDefinition/);
  expect(existsSync(join(cwd, "crd-gen.lock"))).toBe(false);
});

describe("an override", () => {
  const copies = {
    "renamed/2.yml": WIDGET.replaceAll("\n", "\r\n"),
    "renamed/1.yml": GADGET,
    "renamed/example.yaml": "kind: Widget",
    "whole.tgz": tarball(RELEASE),
    "vendor/my-widgets.tar.gz": tarball({ "x/a.yaml": WIDGET, "x/b.yaml": GADGET }),
    "partial/a.yaml": WIDGET,
    ...RELEASE,
  };

  test.each([
    ["a folder of the same schemas", () => ({ override: ["my-widgets=renamed"] })],
    ["a copy of the whole tree", () => ({ override: ["my-widgets=r"] })],
    ["the whole archive", () => ({ override: ["my-widgets=whole.tgz"] })],
    ["a variable", () => void (process.env.CRD_GEN_OVERRIDE_MY_WIDGETS = "renamed")],
    ["a vendor folder", (cwd) => void (process.env.CRD_GEN_VENDOR_DIR = join(cwd, "vendor"))],
  ])("by %s stands in for the source", async (_, arrange) => {
    const { cwd, files } = await pinnedProject();
    writeFiles(cwd, copies);
    process.env.CRD_GEN_CACHE_DIR = scratch();
    const overridden = await filesOf({ cwd, offline: true, frozen: true, ...arrange(cwd) });
    expect(overridden.map(({ source }) => source)).toEqual(files.map(({ source }) => source));
  });

  test.each([
    ["my-widgets=partial", /do not match the digest.*must hold the same schema files/s],
    ["my-widget=renamed", /Did you mean "my-widgets"/],
    ["renamed", /--override source=path/],
  ])("%s is refused", async (override, message) => {
    const { cwd } = await pinnedProject();
    writeFiles(cwd, copies);
    await expect(filesOf({ cwd, override: [override] })).rejects.toThrow(message);
  });

  test("of a source with no pin is used with a warning, and not recorded", async () => {
    const cwd = scratch({ "crd-gen.yaml": configFor("github:a/b@v1"), ...copies });
    const lines = [];
    await filesOf({ cwd, offline: true, override: ["my-widgets=partial"], log: (line) => lines.push(line) });
    expect(lines).toEqual([expect.stringMatching(/has no pin/)]);
    expect(existsSync(join(cwd, "crd-gen.lock"))).toBe(false);
  });
});

describe("version 1 of the formats", () => {
  function fixture() {
    const cwd = scratch();
    cpSync(join(FIXTURES, "formats/v1"), cwd, { recursive: true });
    process.env.CRD_GEN_VENDOR_DIR = join(cwd, "vendor");
    return cwd;
  }

  test("still opens, with the same meaning and the same digests", async () => {
    const cwd = fixture();
    const before = readTree(cwd);
    const { outputs } = await resolveOutputs({ cwd, offline: true });
    expect(readTree(cwd)).toEqual(before);
    expect(printLock(readLock(join(cwd, "crd-gen.yaml")).pins)).toBe(
      before["crd-gen.lock"].replace("version: 1", "version: 2"),
    );
    expect(outputs[0].files.map(({ source }) => source)).toEqual([
      { name: "github.com/acme/widgets", version: "v1.2.0", license: "Apache-2.0" },
      { name: "https://example.com/gadgets/v3/chart.tgz", version: "v3", license: "MIT" },
    ]);
    expect(outputs.map(({ options }) => options)).toMatchObject([
      {
        package: { name: "@acme/widgets", version: "2.1.0" },
        docs: { markdown: true },
        references: [{ kind: "example.com/Widget", field: "spec.gadgetRef", target: "example.com/Gadget" }],
      },
      { include: ["example.com/*/*"], exclude: ["*/v1alpha1/*"], importExtension: "ts", prettier: false },
    ]);
  });

  test.each([
    [(lock) => lock.replace(/version: \d/, "version: 3\nmirrors: {}"), /crd-gen.lock:2:1: version: is 3.*Upgrade/s],
    [(lock) => lock.replace(/digest: .*/, "digest: sha256:0"), /digest: is not in the right form\n.*Restore the lock/],
    [(lock) => lock.replace(/commit: .*/, "commit: --upload-pack=x"), /commit: is not in the right form/],
    [(lock) => lock.replace("sources:", "<<<<<<< HEAD\nsources:"), /:3:1: has an unresolved merge conflict/],
    [() => "", /crd-gen.lock:1:1: is empty/],
  ])("a newer or damaged lock is refused and kept (%#)", async (damage, message) => {
    const cwd = fixture();
    const lock = damage(lockIn(cwd));
    writeFiles(cwd, { "crd-gen.lock": lock });
    await expect(resolveOutputs({ cwd, offline: true })).rejects.toThrow(message);
    expect(lockIn(cwd)).toBe(lock);
  });
});

test("editing a packaged source by hand warns that the version stays, if the schemas changed", async () => {
  const { url } = await serve({ "/1.yaml": WIDGET, "/2.yaml": WIDGET, "/3.yaml": GADGET });
  const cwd = scratch();
  const warnings = [];
  for (const release of [1, 2, 3]) {
    const config = configFor(`${url}/${release}.yaml`).replace("out: out", "$&, package: { name: a, version: 1.0.0 }");
    writeFiles(cwd, { "crd-gen.yaml": config });
    await resolveOutputs({ cwd, log: (line) => line.includes("need new versions") && warnings.push(release) });
  }
  expect(warnings).toEqual([3]);
});

test("a pin from before ManagedResourceDefinitions were read still verifies, and leaves them out", async () => {
  const { cwd, routes } = await pinnedProject();
  const managed = crd("Managed")
    .replace("CustomResource", "ManagedResource")
    .replace("k8s.io/v1", "crossplane.io/v1alpha1");
  routes["/r.tgz"] = tarball({ ...RELEASE, "r/config/m.yaml": managed });
  process.env.CRD_GEN_CACHE_DIR = scratch();
  expect(await filesOf({ cwd, frozen: true })).toHaveLength(2);
  rmSync(join(cwd, "crd-gen.lock"));
  expect(await filesOf({ cwd })).toHaveLength(3);
});
