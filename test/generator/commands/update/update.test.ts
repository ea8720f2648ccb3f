import { expect, test } from "@jest/globals";
import { resolveOutputs } from "../../../../generator/config/index.js";
import { update } from "../../../../generator/commands/update/index.js";
import { newestTag } from "../../../../generator/commands/update/refs.js";
import { reportUpdate } from "../../../../generator/reports/update.js";
import { readTree, scratch, writeFiles } from "../../../support/project.js";
import { crd, serve, tarball } from "../../../support/sources.js";

const release = (fields) => tarball({ "widget.yaml": crd("Widget", fields), "gadget.yaml": crd("Gadget") });

async function project(edit = (config) => config) {
  const routes = {
    "/v1.tgz": release(["size"]),
    "/1.10.tgz": release(["size", "colour"]),
    "/v2.tgz": release(["colour"]),
    "/broken.tgz": tarball({ "widget.yaml": `${crd("Widget")}  - [` }),
    "/latest.yaml": crd("Gizmo"),
  };
  const { url } = await serve(routes);
  const config = edit(`# Our providers.
version: 1
sources:
  shop:
    from:   ${url}/{ref}.tgz
    ref: v1   # see the release notes

outputs:
- out: widgets
  sources: [{source: shop, files: [widget.*]}]
  package: {name: widgets, version: '1.4.2'}
- out: gadgets
  sources: [shop, "${url}/latest.yaml"]
  exclude: [Widget]
  package:
    name: gadgets
    version: 3.0.0 # stable
`);
  const cwd = scratch({ "crd-gen.yaml": config });
  await resolveOutputs({ cwd });
  return { cwd, config, routes };
}

test.each([
  ["1.10", '"1.10"', "minor", "1.5.0"],
  ["v2", "v2", "major", "2.0.0"],
])(
  "moving to %s bumps the package that changed, and keeps the config's layout",
  async (ref, written, bump, version) => {
    const { cwd, config } = await project((text) => text.replaceAll("\n", "\r\n"));
    const result = await update([`shop@${ref}`], { cwd });
    expect(result).toMatchObject({ bump, packages: [{ name: "widgets", from: "1.4.2", to: version }] });
    expect(result.outputs[0].options.package.version).toBe(version);
    expect(readTree(cwd)["crd-gen.yaml"]).toBe(config.replace("ref: v1", `ref: ${written}`).replace("1.4.2", version));
    await resolveOutputs({ cwd, frozen: true });

    expect(reportUpdate(result)).toMatch(
      new RegExp(`^Source shop: v1 to ${ref}\nPackage widgets.*spec.colour.*Bump: ${bump}`, "s"),
    );
    expect(Object.keys(JSON.parse(reportUpdate(result, "json")))).toEqual(["bump", "changes", "sources", "packages"]);
  },
);

test("with nothing new, it changes nothing", async () => {
  const { cwd } = await project();
  const before = readTree(cwd);
  expect(reportUpdate(await update([], { cwd }))).toBe("No pin moved.\n");
  expect(readTree(cwd)).toEqual(before);
});

test("after the ref was edited by hand, it compares with the pin", async () => {
  const { cwd, config } = await project();
  writeFiles(cwd, { "crd-gen.yaml": config.replace("ref: v1", "ref: v2") });
  process.env.CRD_GEN_CACHE_DIR = scratch();
  const { bump, changes } = await update([], { cwd });
  expect([bump, changes.map(({ field }) => field)]).toEqual(["major", ["spec.size", "spec.colour"]]);
});

test("a URL that changed is compared with the cached copy, even after a failed try", async () => {
  const { cwd, routes } = await project();
  routes["/latest.yaml"] = `${crd("Gizmo")}  - [`;
  await expect(update(["latest"], { cwd })).rejects.toThrow(/latest.yaml/);
  routes["/latest.yaml"] = crd("Gizmo", ["size", "colour"]);
  expect(await update(["latest"], { cwd })).toMatchObject({ bump: "minor", packages: [{ to: "3.1.0" }] });
});

test("when the pinned schemas are gone, it says so and counts it as breaking", async () => {
  const { cwd, routes } = await project();
  routes["/latest.yaml"] = crd("Gizmo", ["size", "colour"]);
  process.env.CRD_GEN_CACHE_DIR = scratch();
  const result = await update([], { cwd });
  expect(result).toMatchObject({
    bump: "major",
    changes: [{ kind: "Gizmo", uncertain: true }],
    packages: [{ to: "4.0.0" }],
  });
  expect(reportUpdate(result, "markdown")).toContain("neither at the source nor in the cache");
});

test.each([
  ["shop@v9", /404/],
  ["shop@broken", /widget.yaml/],
  ["shop@", /not the name of a tag/],
  ["shpo@v2", /Did you mean "shop"/],
  ["latest@v2", /has no ref to move/],
])("update %s fails and changes nothing", async (target, message) => {
  const { cwd } = await project();
  const before = readTree(cwd);
  await expect(update([target], { cwd })).rejects.toThrow(message);
  expect(readTree(cwd)).toEqual(before);
});

test("a version that other outputs share through an anchor is not changed behind their back", async () => {
  const { cwd } = await project((text) => text.replace("'1.4.2'", "&v 1.4.2").replace("3.0.0", "*v"));
  const before = readTree(cwd);
  await expect(update(["shop@v2"], { cwd })).rejects.toThrow(/shared through a YAML anchor/);
  expect(readTree(cwd)).toEqual(before);
});

test.each([
  ["v1.2.0", "*", "v2.0.0"],
  ["v1.2.0", "^1", "v1.10.0"],
  ["v2.0.0-rc.1", "*", "v2.0.0"],
  ["v2.0.0", "^1", undefined],
  ["chart-0.1.0", "*", "chart-9.0.0"],
  ["main", "*", undefined],
])("from %s within %s, the newest tag is %s", (current, range, expected) => {
  const tags = ["v1.9.0", "v1.10.0", "v2.0.0", "v2.1.0-rc.1", "chart-9.0.0", "3.0.0", "latest"];
  expect(newestTag(current, tags, range)).toBe(expected);
});

test.each([
  ["an output", (config) => `${config}validate: { manifests: [in] }\n`],
  ["validate alone", (config) => config.replace(/^outputs:[^]*/m, "validate: { manifests: [in], schemas: [shop] }\n")],
])("the report lists the manifests that break when a source of %s moves", async (_, edit) => {
  const { cwd } = await project(edit);
  writeFiles(cwd, {
    "in/w.yaml": "apiVersion: example.com/v1\nkind: Widget\nmetadata: {name: w}\nspec:\n  size: big\n",
  });
  const result = await update(["shop@v2"], { cwd });
  expect(result).toMatchObject({ bump: "major", affected: [{ name: "w", issues: [{ field: "spec.size", line: 5 }] }] });
  expect(reportUpdate(result, "markdown")).toMatch(/### Your manifests\n[^]*in\/w.yaml:5/);
});

test.each(["text", "json"])("a chart's version cannot steer the log through the %s report", (reporter) => {
  const pin = (version) => ({ from: "chart.tgz", version, digest: "sha256:0" });
  const sources = [{ name: "chart", from: pin("1"), to: pin("2\n::error::a\u001B[2J ##[error]b") }];
  const report = reportUpdate({ bump: "none", changes: [], packages: [], sources }, reporter);
  expect(report.replaceAll("\n", "")).not.toMatch(/\p{Cc}|##\[/u);
  expect(report).not.toMatch(/^::/m);
});
