import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { generatedProject, runProgram, typeErrors } from "../../support/program.js";
import { FIXTURES, readTree, writeFiles } from "../../support/project.js";

const SOURCES = [
  "kubernetes:",
  join(FIXTURES, "gadgets.yaml"),
  "--include",
  "Gadget",
  "--include",
  "apps/v1/Deployment",
];

const program = (from) => `
import { Deployment } from "${from("apps/v1/Deployment")}";
import { runController } from "${from("controller")}";
import { Gadget } from "${from("example.com/v1/Gadget")}";
import { createTestCluster } from "${from("testing")}";

const at = { name: "a", namespace: "shop" };
const { client } = createTestCluster({
  kinds: [Gadget, Deployment],
  objects: [{ apiVersion: "example.com/v1", kind: "Gadget", metadata: at, spec: {}, status: { phase: "Busy" } }],
});
// @ts-expect-error: there is no such phase
export const mistyped = () => createTestCluster({ kinds: [Gadget], objects: [{ apiVersion: "example.com/v1", kind: "Gadget", metadata: at, status: { phase: "Lost" } }] });

const stop = new AbortController();
await runController(client, Gadget, {
  owns: [Deployment],
  signal: stop.signal,
  async reconcile({ spec, status }, { cache, signal }) {
    const same: AbortSignal = signal;
    console.log(spec?.mode, status?.phase, cache.get(Deployment, at)?.spec.replicas, same.aborted);
    stop.abort();
  },
});
`;

test.each([
  ["a folder", [], (path) => `./generated/${path}.js`],
  ["a package", ["--package", "crds"], (path) => `crds/${path}`],
])("a controller from %s compiles, and runs on its cluster", (_, flags, from) => {
  const folder = generatedProject([...SOURCES, ...flags, "--emit", "controller,testing"]);
  writeFiles(folder, { "main.ts": program(from) });
  mkdirSync(join(folder, "node_modules"));
  symlinkSync(join(folder, "generated"), join(folder, "node_modules/crds"), "junction");
  for (const compiler of ["newest", "oldest"])
    expect(typeErrors(folder, { compiler, include: ["main.ts"], options: { lib: ["es2022", "dom"] } })).toBe("");
  expect(runProgram(folder)).toBe("slow Busy undefined false\n");
});

test.each([[[]], [["--package", "crds"]]])("output that asks for neither carries neither: %j", (flags) => {
  const files = Object.entries(readTree(join(generatedProject([...SOURCES, ...flags]), "generated")));
  const carrying = files.filter(
    ([path, text]) =>
      /(^|\/)(testing|controller|apply)\b/.test(path) || /createTestCluster|runController|patchMergeKey: "/.test(text),
  );
  expect(carrying.map(([path]) => path)).toEqual([]);
});
