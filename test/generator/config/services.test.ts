import { basename } from "node:path";
import { expect, test } from "@jest/globals";
import { update } from "../../../generator/commands/update/index.js";
import { reportUpdate } from "../../../generator/reports/update.js";
import { resolveOutputs } from "../../../generator/config/index.js";
import { loadFiles } from "../../../generator/pipeline/load.js";
import { scratch } from "../../support/project.js";
import { crd, serve, tarball } from "../../support/sources.js";

const PROVIDER = {
  "a.yaml": crd("Database", [], "sql.gcp.example.com"),
  "b.yaml": `${crd("User", [], "sql.gcp.m.example.com")}---\n${crd("Zone", [], "dns.gcp.example.com")}`,
  "c.yaml": crd("ProviderConfig", [], "gcp.example.com"),
};

const summarise = (outputs) =>
  outputs.map(({ files, options }) => {
    const kinds = loadFiles(files, options).definitions.map(({ kind }) => kind);
    return `${basename(options.out)} ${options.package.name}@${options.package.version} ${kinds.sort()}`;
  });

test("each service gets a package, and update follows services that come and go", async () => {
  const next = { "a.yaml": PROVIDER["a.yaml"], "d.yaml": crd("Bucket", [], "storage.gcp.example.com") };
  const { url } = await serve({ "/v1.tgz": tarball(PROVIDER), "/v2.tgz": tarball(next) });
  const cwd = scratch({
    "crd-gen.yaml": `version: 1
sources: { gcp: { from: "${url}/{ref}.tgz", ref: v1 } }
outputs:
  - out: packages/{service}
    sources: [gcp]
    serviceNames: { gcp: family }
    docs: { out: "site/{service}" }
    package: { name: "gcp-{service}", version: 1.0.0 }`,
  });
  expect(summarise((await resolveOutputs({ cwd })).outputs)).toEqual([
    "sql gcp-sql@1.0.0 Database,User",
    "dns gcp-dns@1.0.0 Zone",
    "family gcp-family@1.0.0 ProviderConfig",
  ]);
  const lines = [];
  const result = await update(["gcp@v2"], { cwd, log: (line) => lines.push(line) });
  expect(reportUpdate(result, "markdown")).toMatch(/site.dns`: no longer generated/);
  expect(JSON.parse(reportUpdate(result, "json")).leftBehind).toHaveLength(4);
  expect(summarise(result.outputs)).toEqual(["sql gcp-sql@2.0.0 Database", "storage gcp-storage@2.0.0 Bucket"]);
  expect(lines.filter((line) => line.startsWith("warning"))).toEqual([
    expect.stringMatching(/packages.dns is no longer generated/),
    expect.stringMatching(/site.dns is no longer generated/),
    expect.stringMatching(/packages.family is no longer generated/),
    expect.stringMatching(/site.family is no longer generated/),
  ]);
});

test.each([
  ['out: "{service}", package: { name: one, version: 1.0.0 }', /package.name: must hold \{service\}/],
  ['out: one, docs: { out: "{service}" }', /docs.out: must hold \{service\}/],
  ["out: one, serviceNames: { a: b }", /serviceNames: has no effect/],
  ['out: "{service}", include: [Zone]', /include: cannot be used/],
  ['out: sql, sources: [.] }, { out: "{service}"', /sql is written to twice/],
])("refuses { %s }", async (keys, message) => {
  const cwd = scratch({ ...PROVIDER, "crd-gen.yaml": `version: 1\noutputs: [{ ${keys}, sources: [.] }]` });
  await expect(resolveOutputs({ cwd })).rejects.toThrow(message);
});
