import { describe, expect, test } from "@jest/globals";
import { applyDialects, checkKindsExist, kindIndex } from "../../../generator/dialects/index.js";
import { referencesIn } from "../../../generator/dialects/references.js";
import { load } from "../../../generator/pipeline/load.js";
import { crd, list, loadFirst, loadSample, object, referenceAt, SAMPLES, text } from "./support.js";

const NODE_GROUP = "eks.aws.crossplane.io/NodeGroup";
const fact = (field, target = "example.com/Thing", kind = NODE_GROUP) => ({ kind, field, target });

test("applying the dialects again changes nothing", async () => {
  const references = [fact("spec.forProvider.nodeRoleRef")];
  const { definitions } = await load([SAMPLES], { references });
  const before = JSON.stringify(definitions);
  for (const definition of definitions) applyDialects(definition, { kinds: kindIndex(definitions), references });
  expect(JSON.stringify(definitions)).toBe(before);
});

describe("a user's facts", () => {
  test("replace the targets of a reference and of its selector, and of no other field", async () => {
    const field = "spec.forProvider.nodeRoleRef";
    const definition = await loadSample("NodeGroup", { references: [fact(field), fact(field, "core/Secret")] });
    expect(referenceAt(definition, field)).toBe("name: core/Secret example.com/Thing");
    expect(referenceAt(definition, "spec.forProvider.nodeRoleSelector")).toBe(
      "selector: core/Secret example.com/Thing",
    );
    expect(referenceAt(definition, "spec.forProvider.clusterNameRef")).toBe("name:");
  });

  test("make a reference in a kind of no family", async () => {
    const widget = crd("example.com/Widget", object({ owners: list(object({ name: text() })) }));
    const references = [fact("spec.owners", "example.com/Team", "example.com/Widget")];
    expect(referenceAt(await loadFirst([widget], { references }), "spec.owners")).toBe("name: example.com/Team");
  });

  test("are refused for a kind that no input defines", () => {
    const kinds = [{ group: "eks.aws.crossplane.io", kind: "NodeGroup" }];
    const misspelt = fact("spec.a", "core/Secret", `${NODE_GROUP}s`);
    expect(() => checkKindsExist(kinds, [fact("spec.a")], "references")).not.toThrow();
    expect(() => checkKindsExist(kinds, [misspelt], "references")).toThrow(`Did you mean ${NODE_GROUP}?`);
  });

  test.each([
    ["spec.forProvider.nodeRolRef", /Did you mean spec.forProvider.nodeRoleRef\?/],
    ["spec.forProvider.region", /has no reference at spec.forProvider.region/],
  ])("are refused at %s", async (field, message) => {
    await expect(load([SAMPLES], { references: [fact(field)] })).rejects.toThrow(message);
  });
});

describe("referencesIn", () => {
  test("finds references by name, and passes over the rest", async () => {
    const spec = {
      backupTargetPoolRef: { external: "https://example.com/pool" },
      healthChecks: [{ httpHealthCheckRef: { name: "ping", namespace: "shared" } }, null],
      instances: "not a list",
      securityPolicyRef: { name: 7 },
    };
    expect(referencesIn(await loadSample("ComputeTargetPool"), { spec })).toEqual([
      {
        path: ["spec", "healthChecks", 0, "httpHealthCheckRef"],
        reference: expect.objectContaining({ by: "name" }),
        name: "ping",
        namespace: "shared",
      },
    ]);
  });

  test("fills in defaults, and leaves status alone", async () => {
    const parentRef = object({
      group: { ...text(), default: "" },
      kind: { ...text(), default: "Service" },
      name: text(),
    });
    const holder = object({ parentRef });
    const route = await loadFirst([crd("gateway.networking.k8s.io/Route", holder, { status: holder })]);
    const found = referencesIn(route, { spec: { parentRef: { name: "a" } }, status: { parentRef: { name: "b" } } });
    expect(found).toMatchObject([{ name: "a", kind: "Service", group: "" }]);
  });
});
