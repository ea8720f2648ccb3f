import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { corpusSet } from "../support/corpus.js";
import { crdGen, scratch } from "../support/project.js";

/** Validates a copy of a repository, in which each edit replaces a text of a file. */
function validate(repository, edits = []) {
  const cwd = scratch();
  cpSync(join(corpusSet("gitops"), repository), cwd, { recursive: true });
  for (const [file, before, after] of edits) {
    const text = readFileSync(join(cwd, file), "utf8");
    expect(text).toContain(before);
    writeFileSync(join(cwd, file), text.replace(before, after));
  }
  const schema = join(corpusSet("gateway-api"), "crds");
  const flags = ["--offline", "--skip-unknown-kinds", "--check-references", "--schema", schema, "--reporter=json"];
  const { status, stdout } = crdGen(["validate", ".", ...flags], { cwd });
  const { results, summary } = JSON.parse(stdout);
  const lineAt = (file, line) => `${file}: ${readFileSync(join(cwd, file), "utf8").split("\n")[line - 1].trim()}`;
  const places = results.flatMap((result) => result.issues.map(({ file = result.file, line }) => lineAt(file, line)));
  return { status, summary, places: [...new Set(places)].sort() };
}

test.each([
  ["flux-example", 6],
  ["home-ops", 79],
])("%s raises no false alarm, in %i builds", (repository, builds) => {
  const { status, summary, places } = validate(repository);
  expect({ status, places }).toEqual({ status: 0, places: [] });
  expect(summary.builds).toBe(builds);
  expect(Object.keys(summary.unchecked ?? {}).filter((what) => /ustomization/.test(what))).toEqual([]);
});

test("mistakes in a base and an overlay are each found where they were made", () => {
  const edits = [
    ["apps/base/podinfo/namespace.yaml", "tenant: dev-team", "tenant: dev team"],
    ["apps/production/podinfo-values.yaml", "  values:", "  chartRef: {kind: OCIRepository, name: nowhere}\n  values:"],
  ];
  expect(validate("flux-example", edits).places).toEqual([
    "apps/base/podinfo/namespace.yaml: toolkit.fluxcd.io/tenant: dev team",
    "apps/production/podinfo-values.yaml: chartRef: {kind: OCIRepository, name: nowhere}",
  ]);
});

test("a Flux patch that does not apply is found where it is written", () => {
  const edits = [["clusters/staging/infrastructure.yaml", "/spec/acme/server", "/spec/acne/server"]];
  expect(validate("flux-example", edits).places).toEqual([
    "clusters/staging/infrastructure.yaml: path: /spec/acne/server",
  ]);
});

test("mistakes in a variable, a component and a kustomization are each found where they were made", () => {
  const edits = [
    ["kubernetes/apps/default/atuin/ks.yaml", "APP: atuin", "APP: atuin\n      KOPIUR_CAPACITY: lots"],
    ["kubernetes/components/zeroscaler/horizontalpodautoscaler.yaml", "maxReplicas: 1", "maxReplicas: one"],
    ["kubernetes/apps/network/kustomization.yaml", "./namespace.yaml", "./namespac.yaml"],
  ];
  expect(validate("home-ops", edits).places).toEqual([
    "kubernetes/apps/default/atuin/ks.yaml: KOPIUR_CAPACITY: lots",
    "kubernetes/apps/network/kustomization.yaml: - ./namespac.yaml",
    "kubernetes/components/zeroscaler/horizontalpodautoscaler.yaml: maxReplicas: one",
  ]);
});
