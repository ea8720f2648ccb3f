import { expect, test } from "@jest/globals";
import { parseLocation, redact, repositoryName } from "../../../generator/sources/location.js";
import { scratch } from "../../support/project.js";

const github = "https://github.com/o/r.git";

test.each([
  ["github:o/r@v1.2.3:config/crd", { type: "git", url: github, ref: "v1.2.3", path: "config/crd" }],
  ["github:o/r", { type: "git", url: github, ref: undefined, path: "" }],
  ["github:o/r.git:crds", { type: "git", url: github, ref: undefined, path: "crds" }],
  ["github:o/r@release/1.x", { ref: "release/1.x", path: "" }],
  ["github:o/r@chart@1.0.0:a", { ref: "chart@1.0.0", path: "a" }],
  ["https://host:8443/a/b.git@v1:crds", { type: "git", url: "https://host:8443/a/b.git", ref: "v1", path: "crds" }],
  ["https://me:pw@host/b.git#v1:crds", { type: "git", url: "https://me:pw@host/b.git", ref: "v1", path: "crds" }],
  ["git+https://host/a/_git/b@main", { type: "git", url: "https://host/a/_git/b", ref: "main" }],
  ["git@host:a/b.git@v1:crds", { type: "git", url: "git@host:a/b.git", ref: "v1", path: "crds" }],
  ["ssh://git@host:22/b@v1:crds", { type: "git", url: "ssh://git@host:22/b", ref: "v1", path: "crds" }],
  ["git://host/b:crds", { type: "git", url: "git://host/b", path: "crds" }],
  ["file:///srv/b@v1:crds", { type: "git", url: "file:///srv/b", ref: "v1" }],
  ["file:///srv/a%20b.yaml", { type: "path", path: "/srv/a b.yaml" }],
  ["https://me.github.io/crds.yaml", { type: "url", path: "" }],
  ["https://host/v1.tar.gz:config/crd", { type: "url", path: "config/crd" }],
  ["https://host/download?id=1#config/crd", { type: "url", path: "config/crd" }],
  ["git:HEAD~1:crds", { type: "revision", ref: "HEAD~1", path: "crds", isBare: false }],
  ["origin/main:crds", { type: "revision", ref: "origin/main", path: "crds", isBare: true }],
  ["v1.0.0.tgz:crds", { type: "archive", file: "v1.0.0.tgz", path: "crds" }],
  ["cluster:", { type: "cluster", context: undefined }],
  ["cluster:arn:aws:eks:eu-west-1:1:cluster/a", { type: "cluster", context: "arn:aws:eks:eu-west-1:1:cluster/a" }],
  ["crds/**/*.yaml", { type: "glob" }],
  ["C:\\crds", { type: "path" }],
])("%s", (input, expected) => {
  expect(parseLocation(input)).toMatchObject(expected);
});

test.each(["[a].yaml", "cluster:x", "main:crds", "github:o"])("the existing file %s is that file", (name) => {
  expect(parseLocation(name, scratch({ [name]: "" }))).toEqual({ type: "path", path: name });
});

test.each([
  ["", /empty/],
  ["github:only-owner", /github:owner\/repo@ref:path/],
  ["github:o/r@--upload-pack=x:crds", /not the name of a tag/],
  ["github:o/r@:crds", /not the name of a tag/],
  ["ssh://-oOption/r.git", /not a valid URL/],
  ["git:--output=x:crds", /does not name a git ref/],
  ["ftp://host/a.yaml", /is not a kind of input/],
  ["oci://registry", /does not name a chart or a package/],
  ["oci://me:s3cret@registry/chart", /^oci:\/\/registry\/chart: .*docker login/s],
  ["https://me:pa/ss@host/a.yaml", /^https:\/\/host\/a.yaml: is not a valid URL/],
])("refuses %j", (input, message) => {
  expect(() => parseLocation(input)).toThrow(message);
});

test.each([
  ["https://me:p@ss@host/a.yaml?token=abc#crds", "https://host/a.yaml#crds"],
  ["unable to access 'https://token@host/r.git/': 403", "unable to access 'https://host/r.git/': 403"],
  ["ssh://git:secret@host/r.git@v1:crds", "ssh://git@host/r.git@v1:crds"],
  ["github:o/r@v1:crd?/*", "github:o/r@v1:crd?/*"],
])("redacts %s", (text, expected) => {
  expect(redact(text)).toBe(expected);
});

test.each([
  ["github:o/r@v1", "github.com/o/r"],
  ["https://me:pw@host/a/b.git", "host/a/b"],
  ["git@host:a/b.git", "host/a/b"],
  ["git+file:///home/me/b", "b"],
])("%s is called %s", (input, name) => {
  expect(repositoryName(parseLocation(input))).toBe(name);
});

test("catalog: is the public catalog's template", () => {
  expect(parseLocation("catalog:")).toEqual({
    type: "template",
    template: expect.stringMatching(/datreeio\/CRDs-catalog\/main\/\{\{\.Group\}\}\/.*\.json$/),
  });
});
