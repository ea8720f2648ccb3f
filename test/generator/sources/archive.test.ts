import { readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "@jest/globals";
import { resolveSources } from "../../../generator/sources/index.js";
import { scratch } from "../../support/project.js";
import { APACHE, crd, namesOf, tar, tarball, textOf } from "../../support/sources.js";

const link = (linkpath) => ({ type: "SymbolicLink", linkpath });

function read(bytes, input = "a.tar.gz") {
  const folder = scratch({ [input.split(":")[0]]: bytes });
  return resolveSources([join(folder, input)]).then((files) =>
    files.map((file) => ({ ...file, name: file.name.slice(folder.length + 1) })),
  );
}

describe("an archive", () => {
  const release = tarball({
    "./r-1.0/LICENSE": APACHE,
    "./r-1.0/crds/b.yaml": "b",
    "./r-1.0/crds/a.yaml": "a",
    "./r-1.0/crds/._a.yaml": "resource fork",
    "./r-1.0/test/c.json": "c",
    "./r-1.0/main.go": "",
  });

  test.each([
    ["", ["crds/a.yaml", "crds/b.yaml", "test/c.json"]],
    [":crds", ["crds/a.yaml", "crds/b.yaml"]],
    [":r-1.0/crds/", ["crds/a.yaml", "crds/b.yaml"]],
    [":crds/b.yaml", ["crds/b.yaml"]],
    [":*/a.*", ["crds/a.yaml"]],
  ])("a.tar.gz%s gives %j", async (path, expected) => {
    const files = await read(release, `a.tar.gz${path}`);
    expect(namesOf(files)).toEqual(expected.map((name) => `a.tar.gz:r-1.0/${name}`));
    expect(files[0].source).toEqual({ name: "a.tar.gz", license: "Apache-2.0" });
  });

  test("follows links that stay inside it, even from a plain tar", async () => {
    const entries = {
      "real/a.yaml": "a",
      "crds/folder": link("../real"),
      "crds/hard.yaml": { type: "Link", linkpath: "real/a.yaml" },
      "crds/loop": link("."),
      "crds/soft.yaml": link("folder/a.yaml"),
    };
    const files = await read(tar(entries), "a.tar:crds");
    expect(namesOf(files)).toEqual(["folder/a.yaml", "hard.yaml", "soft.yaml"].map((name) => `a.tar:crds/${name}`));
    expect(files.map(textOf)).toEqual(["a", "a", "a"]);
  });

  test("neither reads nor writes through a link to a folder outside", async () => {
    const outside = scratch({ "private.yaml": "private" });
    const files = await read(tarball({ "a.yaml": "a", out: link(outside), "out/planted.yaml": "planted" }));
    expect(files.map(textOf)).toEqual(["a"]);
    expect(readdirSync(outside)).toEqual(["private.yaml"]);
  });

  test.each([
    ["a parent path", tarball({ "crds/../../a.yaml": "a" }), /would land outside its folder/],
    ["an absolute path", tarball({ [join(scratch(), "a.yaml")]: "a" }), /would land outside its folder/],
    ["a Windows parent path", tarball({ "..\\a.yaml": "a" }), /would land outside its folder/],
    ["a link out", tarball({ "a.yaml": link("../b.yaml") }), /a.yaml is a link that leads outside/],
    ["a hard link out", tarball({ "a.yaml": { type: "Link", linkpath: "../b.yaml" } }), /leads outside/],
    ["links in a circle", tarball({ "a.yaml": link("b.yaml"), "b.yaml": link("a.yaml") }), /or to nothing/],
    ["a cut gzip stream", release.subarray(0, 100), /not a complete tar archive/],
    ["a cut entry", tar({ "a.yaml": "a".repeat(2000) }).subarray(0, 1024), /not a complete tar archive/],
    ["a web page", "<html>Not found</html>", /not a complete tar archive/],
    ["no bytes", "", /not a complete tar archive/],
    ["no documents", tarball({ "main.go": "" }), /holds no .yaml/],
  ])("is refused for %s", async (_, bytes, message) => {
    await expect(read(bytes)).rejects.toThrow(message);
  });

  test("says what is there when a path is not", async () => {
    await expect(read(release, "a.tar.gz:crd")).rejects.toThrow(/"crd"\n.*r-1.0 holds LICENSE, crds, main.go, test/);
  });

  test("may not unpack to more than the limit, by compression or by links", async () => {
    process.env.CRD_GEN_MAX_MIB = "0.1";
    await expect(read(tarball({ "a.yaml": " ".repeat(200_000) }))).rejects.toThrow(/limit of 0.1 MiB/);
    await expect(read(tarball({ "a.yaml": " ".repeat(60_000), "b.yaml": link("a.yaml") }))).rejects.toThrow(/limit/);
  });

  test("that is a chart without templates needs no helm", async () => {
    process.env.PATH = "";
    const chart = { "c/Chart.yaml": "name: c\nversion: 1.10", "c/values.yaml": "", "c/crds/a.yaml": "a" };
    expect(await read(tarball(chart), "c.tgz")).toMatchObject([
      { name: "c.tgz:c/crds/a.yaml", source: { name: "c", version: "1.10" } },
    ]);
    await expect(read(tarball({ ...chart, "c/templates/b.yaml": "" }), "c.tgz")).rejects.toThrow(/needs helm/);
  });
});

describe("a Crossplane package", () => {
  const meta = `apiVersion: meta.pkg.crossplane.io/v1
kind: Provider
metadata: { name: provider-widget, annotations: { meta.crossplane.io/license: MIT } }
---
`;
  const content = meta + crd("Widget");
  const layers = { base: tarball({ "package.yaml": content }), other: tarball({ "package.yaml": "hidden" }) };
  const saved = tar({
    "manifest.json": JSON.stringify([{ Layers: ["1.tar.gz", "2.tar.gz", "3.tar.gz", "empty.tar"] }]),
    "empty.tar": Buffer.alloc(1024),
    "1.tar.gz": layers.other,
    "2.tar.gz": layers.base,
    "3.tar.gz": tarball({ ".up/examples.yaml": "" }),
  });
  const layout = tar({
    "index.json": JSON.stringify({ manifests: [{ digest: "sha256:aa" }] }),
    "blobs/sha256/aa": JSON.stringify({
      manifests: [
        { digest: "sha256:attachment" },
        { digest: "sha256:absent", platform: { os: "linux", architecture: "amd64" } },
        { digest: "sha256:bb", platform: { os: "linux", architecture: "arm64" } },
      ],
    }),
    "blobs/sha256/attachment": JSON.stringify({ layers: [] }),
    "blobs/sha256/bb": JSON.stringify({
      layers: [{ digest: "sha256:cc", annotations: { "io.crossplane.xpkg": "base" } }, { digest: "sha256:dd" }],
    }),
    "blobs/sha256/cc": layers.base,
    "blobs/sha256/dd": layers.other,
  });

  test.each([
    ["a saved image", saved],
    ["an OCI layout", layout],
  ])("is read from %s", async (_, bytes) => {
    const files = await read(bytes, "p.xpkg");
    expect(files.map(textOf)).toEqual([content]);
    expect(files[0].source).toEqual({ name: "provider-widget", license: "MIT" });
  });

  test.each([
    [{ "a.yaml": "" }, /no image manifest/],
    [{ "manifest.json": '[{"Layers":["gone"]}]' }, /layer gone is missing/],
    [{ "manifest.json": '[{"Layers":["1"]}]', 1: tarball({ bin: "" }) }, /no layer holds a package.yaml/],
  ])("is refused when it is none (%#)", async (entries, message) => {
    await expect(read(tar(entries), "p.xpkg")).rejects.toThrow(message);
  });
});
