import { expect, test } from "@jest/globals";
import { asFiles, check, deployment, helmRelease, named } from "../../support/manifests.js";
import { crdGen, scratch } from "../../support/project.js";
import { crd } from "../../support/sources.js";

const widget = (spec, name = "w") => named("example.com/v1", "Widget", name, { spec });

test("a misspelt built-in kind is not skipped as an unknown one", async () => {
  const { issues, messages } = await check(
    { "a.yaml": { ...deployment(), kind: "Deploymnet" } },
    { skipUnknownKinds: true },
  );
  expect([issues, messages]).toEqual([
    ["a.yaml | kind: Deploymnet | UnknownKind"],
    expect.stringContaining("Deployment"),
  ]);
});

test.each([
  ["a", "b"],
  ["b", "a"],
])("of two CRDs for one kind, neither wins by its name: %s, %s", async (first, second) => {
  const files = {
    [`${first}.yaml`]: crd("Widget", ["size"]),
    [`${second}.yaml`]: crd("Widget", ["color"]),
    "w.yaml": widget({ size: "a" }),
  };
  expect((await check(files)).messages).toContain("one of 2 that differ");
});

test.each(["kind: Widget # the kind", "kind: # the kind\n      Widget"])(
  "a comment hides no CRD from the search for a kind: %j",
  async (line) => {
    const commented = crd("Widget").replace(
      "names: { kind: Widget, plural: widgets }",
      `names:\n    plural: widgets\n    ${line}`,
    );
    const files = { "crds/a.yaml": commented, "crds/b.yaml": crd("Gadget"), "w.yaml": widget({ sise: "a" }) };
    expect((await check(files, { inputs: ["w.yaml"], schema: ["crds"] })).issues).toEqual([
      "w.yaml | sise: a | UnknownField",
    ]);
  },
);

test("a kind with no schema is reported once, with the catalog as a way out", () => {
  const { status, stdout } = crdGen(["validate", "."], {
    cwd: scratch(asFiles({ "a.yaml": [widget({}, "a"), widget({}, "b")] })),
  });
  expect([status, stdout.match(/--schema catalog:/g)?.length]).toEqual([1, 1]);
});

test("a release whose chart was not rendered is counted as unchecked", async () => {
  const release = helmRelease("shop", "", {
    chart: { spec: { chart: "shop", sourceRef: { kind: "HelmRepository", name: "absent" } } },
  });
  expect((await check({ "a.yaml": release })).unchecked).toEqual([expect.stringContaining("Helm release")]);
});

test("the config's release counts also with --schema", () => {
  const cwd = scratch(
    asFiles({
      "crd-gen.yaml": { version: 1, kubernetesVersion: "1.29", outputs: [{ out: "out", sources: ["crd.yaml"] }] },
      "crd.yaml": crd("Widget"),
      "a.yaml": named("networking.k8s.io/v1", "ServiceCIDR", "a", { spec: { cidrs: ["10.0.0.0/24"] } }),
    }),
  );
  const statusWith = (...flags) => crdGen(["validate", "a.yaml", "--schema=crd.yaml", ...flags], { cwd }).status;
  expect([statusWith(), statusWith("--kubernetes-version=1.34")]).toEqual([1, 0]);
});
