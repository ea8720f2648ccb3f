import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { SETS } from "../../scripts/corpus-sets.js";
import { readTree, ROOT, run, scratch, writeFiles } from "../support/project.js";
import { redirectGitHub } from "../support/sources.js";

/** Stands in for GitHub. A commit id cannot be chosen, so a tag of that name stands in for a shortened one. */
function upstreams(repositories) {
  const root = scratch();
  redirectGitHub(`file://${root}/`);
  for (const [name, { ref, files }] of Object.entries(repositories)) {
    const folder = join(root, `${name}.git`);
    const git = (...args) => expect(run("git", args, { cwd: folder, env: process.env }).status).toBe(0);
    writeFiles(folder, files);
    git("init", "--quiet");
    git("config", "uploadpack.allowFilter", "true");
    git("add", ".");
    git("commit", "--quiet", "-m", "Pinned");
    git("tag", ref);
    writeFiles(folder, { LICENSE: "A later licence" });
    git("commit", "--quiet", "-am", "Later");
  }
  const shared = scratch();
  const node = (...args) =>
    run(process.execPath, args, { cwd: ROOT, env: { ...process.env, CRD_GEN_SHARED: shared, TMPDIR: scratch() } });
  return {
    shared,
    fetch: (...sets) => node("scripts/fetch-corpus.js", ...sets),
    open: (set) =>
      node("-e", `import("./test/support/corpus.js").then((corpus) => console.log(corpus.corpusSet("${set}")))`),
  };
}

const GATEWAY = {
  LICENSE: "Apache",
  "config/crd/standard/routes.yaml": "crd",
  "config/crd/standard/README.md": "not a schema",
  "config/crd/experimental/routes.yaml": "not wanted",
  "examples/standard/basic/route.yaml": "example",
  "hack/invalid-examples/standard/route.yaml": "invalid",
};

test("a set is fetched at its tag, in the layout that the suites read, and the same bytes each time", () => {
  const { shared, fetch, open } = upstreams({ "kubernetes-sigs/gateway-api": { ref: "v1.4.0", files: GATEWAY } });
  expect(open("gateway-api").stderr).toContain("npm run corpus");
  expect(fetch("gateway-api").status).toBe(0);
  expect(readTree(open("gateway-api").stdout.trim())).toEqual({
    LICENSE: "Apache",
    "crds/routes.yaml": "crd",
    "examples/basic/route.yaml": "example",
    "invalid-examples/route.yaml": "invalid",
  });
  const first = readFileSync(join(shared, "corpus/gateway-api.tar.gz"));
  fetch("gateway-api");
  expect(readFileSync(join(shared, "corpus/gateway-api.tar.gz"))).toEqual(first);
});

test("a set of several repositories keeps each one's licence in its folder", () => {
  const filesOf = ({ paths, into }) => Object.fromEntries(Object.keys(paths).map((path) => [path, into]));
  const { fetch, open } = upstreams(
    Object.fromEntries(SETS.openapi.map((part) => [part.repository, { ref: part.ref, files: filesOf(part) }])),
  );
  expect(fetch("openapi").status).toBe(0);
  expect(readTree(open("openapi").stdout.trim())).toMatchObject({
    "box/LICENSE": "box",
    "compose/schema/compose-spec.json": "compose",
    "openai/LICENSE": "openai",
  });
});

test("a set that cannot be fetched is named and leaves no archive, and the others are still fetched", () => {
  const files = { LICENSE: "Apache", "config/crd/standard/routes.yaml": "crd" };
  const { shared, fetch } = upstreams({
    "kubernetes-sigs/gateway-api": { ref: "v1.2.1", files },
    "crossplane-contrib/provider-aws": { ref: "v0.58.0", files },
  });
  const { status, stderr } = fetch("crossplane-aws-next", "kubeform", "gateway-api-previous");
  expect(status).toBe(1);
  expect(stderr).toContain("crossplane-contrib/provider-aws has no package/crds at v0.58.0");
  expect(stderr).toContain("Could not fetch kubeform");
  expect(existsSync(join(shared, "corpus/crossplane-aws-next.tar.gz"))).toBe(false);
  expect(existsSync(join(shared, "corpus/gateway-api-previous.tar.gz"))).toBe(true);
  expect(fetch("nothing")).toMatchObject({ status: 2, stderr: expect.stringContaining("gateway-api") });
});
