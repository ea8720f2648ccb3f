import { describe, expect, test } from "@jest/globals";
import { listedValuesIn } from "../../../generator/dialects/descriptions/listed-values.js";
import { serverFaults } from "../../../generator/judge/engine.js";
import { generate } from "../../../generator/index.js";
import { crd, fieldAt, list, loadFirst, object, text } from "./support.js";

const KILN = "pottery.cnrm.cloud.google.com/Kiln";
const MANAGED_KILN = "pottery.gcp.upbound.io/Kiln";

function faultsOf(definition, spec, rest = {}, options = {}) {
  const manifest = { apiVersion: `${definition.group}/v1`, kind: "Kiln", metadata: { name: "a" }, spec, ...rest };
  return serverFaults(definition, manifest, options);
}

const brief = (faults) => faults.map(({ severity, reason, field }) => `${severity} ${reason} ${field}`);

describe("reading a list of values", () => {
  test.each([
    ['The fuel. Default value: "GAS" Possible values: ["GAS", "WOOD"].', "GAS WOOD"],
    ["The fuel, once called COAL_GAS.\nPossible values are: GAS, WOOD.", "GAS WOOD"],
    ["Possible values:\nGAS\nWOOD", "GAS WOOD"],
    ["Valid values: gas | wood-chip If you burn wood, sweep often.", "gas wood-chip"],
    ["Valid values are `GAS` and `WOOD`. Defaults to `COAL`.", "GAS WOOD COAL"],
    ['Options are "GAS" (clean). "WOOD" (smoky), and "COAL" also leaves slag (default "GAS").', "GAS WOOD COAL"],
    ["Accepted values are:\n* GAS: Burns clean.\n* WOOD: Needs a flue.", "GAS WOOD"],
    ["Supported values: - `gas` - `wood`", "gas wood"],
    ["Valid values are GAS for glazes, or WOOD for raku.", "GAS WOOD"],
    ["What it burns. Can be either GAS or WOOD.", "GAS WOOD"],
    ["The fuel, piped gas (METHANE) or split logs (WOOD). It is billed monthly.", "METHANE WOOD"],
  ])("%j is whole", (description, values) => {
    expect(listedValuesIn(description, "fuel")).toEqual({ values: values.split(" ") });
  });

  test.each([
    "Supported values include: GAS, WOOD.",
    "Valid values are GAS, WOOD, etc.",
    "Valid values are GAS and WOOD. In beta, PEAT_BRICK works too.",
    "For outdoor kilns, possible values are GAS and WOOD.",
    "Possible values: GAS, WOOD. This list is not exhaustive.",
    "A comma-separated list. Valid values: GAS, WOOD.",
    'Valid values: "GAS", "WOOD", "mix/<id>".',
  ])("%j is partial", (description) => {
    expect(listedValuesIn(description, "fuel")).toEqual({ values: ["GAS", "WOOD"], partial: true });
  });

  test.each([
    "Possible values are:",
    "Valid values are described in the manual.",
    "Valid values are strings.",
    "Valid values: 1-65535.",
    "Valid values for ddd are: * sun * mon",
    "The available options are [kiln-compatible](https://example.com).",
    "Allowed value: The `name` field of a `Shed` resource.",
    "Exactly one of `gas` or `wood` must be set.",
    "One of `gas` or `wood` must be set.",
    "The column to read. Its mode must be NULLABLE or REQUIRED.",
    "This can be one of 'LOW' or 'CUSTOM'. With 'CUSTOM', say more in the 'fuel' field.",
    "For example, the following are valid values: GAS, WOOD.",
  ])("%j lists nothing", (description) => {
    expect(listedValuesIn(description, "fuel")).toBeUndefined();
  });
});

describe("listed values", () => {
  const fuel = text('Possible values: ["METHANE", "WOOD"].');
  const spec = object({
    fuel,
    fuels: list(text(), { description: fuel.description }),
    glaze: text("Valid values include CELADON and TENMOKU."),
    shape: text("Can be one of BOTTLE, TUNNEL, ANAGAMA or BEEHIVE."),
  });

  test("another value is a warning with a suggestion, and changes no verdict", async () => {
    const kiln = await loadFirst([crd(KILN, spec, { status: object({ fuel }) })]);
    const faults = faultsOf(kiln, { fuel: "METHAN", fuels: ["WOOD", "PEAT"] });
    expect(brief(faults)).toEqual(["warning UnlistedValue spec.fuel", "warning UnlistedValue spec.fuels[1]"]);
    expect(faults[0].message).toContain('did you mean "METHANE"?');
    expect(faultsOf(kiln, { fuel: "", glaze: "CELADN", shape: "RAKU" }, { status: { fuel: "PEAT" } })).toEqual([]);
    expect(brief(faultsOf(kiln, { shape: "TUNEL" }))).toEqual(["warning UnlistedValue spec.shape"]);
  });

  test("a later generation of a listed value is taken to be newer than the description", async () => {
    const kiln = await loadFirst([crd(KILN, object({ brick: text('Possible values: ["fb2", "fb4", "clay"].') }))]);
    const warned = ["fb5", "fb12", "fb3", "fb44", "bf5", "clay2"].filter(
      (brick) => faultsOf(kiln, { brick }).length > 0,
    );
    expect(warned).toEqual(["fb3", "fb44", "bf5", "clay2"]);
  });

  test("the type offers them, and takes any string", async () => {
    const files = generate({ definitions: [await loadFirst([crd(KILN, spec)])] });
    const { content } = files.find(({ path }) => path.endsWith("/Kiln.ts"));
    expect(content).toContain('glaze?: "CELADON" | "TENMOKU" | (string & {});');
    expect(content).toContain('fuels?: ("METHANE" | "WOOD" | (string & {}))[];');
  });

  test("a kind of no family is left alone", async () => {
    expect(fieldAt(await loadFirst([crd("example.com/Kiln", spec)]), "spec.fuel").type.listed).toBeUndefined();
  });
});

test("a CIDR range is checked, and leniently where an address, a size or a name may stand for it", async () => {
  const spec = object({
    ipCidrRange: text("The addresses of this subnetwork."),
    podCidrBlock: text("Set to /netmask to have a range chosen."),
    sourceRanges: list(text()),
    rangeName: text("The name of a CIDR range."),
  });
  const kiln = await loadFirst([crd(KILN, spec)]);
  const good = { ipCidrRange: "10.1.0.0/16", podCidrBlock: "/14", sourceRanges: ["10.0.0.1", "::/0", "auto"] };
  expect(faultsOf(kiln, { ...good, rangeName: "10.1" })).toEqual([]);
  const bad = { ipCidrRange: "10.1.0.0", podCidrBlock: "10.1.0.0/40", sourceRanges: ["10.0.0.256"] };
  expect(faultsOf(kiln, bad).map(({ field }) => field)).toEqual([
    "spec.ipCidrRange",
    "spec.podCidrBlock",
    "spec.sourceRanges[0]",
  ]);
});

test.each([
  ["Required. Immutable. The site.", "controller"],
  ["The site. Changing this forces a new resource to be created.", "controller"],
  ["The site. This field cannot be changed after creation.", "controller"],
  ["The site. It's immutable and can't be unset.", "controller"],
  ["Whether the tags are immutable.", undefined],
  ["The site. It cannot be changed while the kiln is hot.", undefined],
])("a Crossplane field that says %j is immutable by %s", async (description, immutable) => {
  const kiln = await loadFirst([crd(MANAGED_KILN, object({ forProvider: object({ site: text(description) }) }))]);
  const old = { metadata: { name: "a" }, spec: { forProvider: { site: "north" } } };
  const faults = faultsOf(kiln, { forProvider: { site: "south" } }, {}, { old });
  expect(brief(faults)).toEqual(immutable ? ["warning Immutable spec.forProvider.site"] : []);
});

describe("a field that only its description calls required", () => {
  const door = object({ hinge: text("Required. How it opens.") });
  const parameters = object({
    shedId: text("The shed. ShedID is a required field"),
    shedIdRef: object({ name: text() }),
    shedIdSelector: object({}),
    doors: list(door),
    hatches: { type: "object", additionalProperties: door },
    size: text("Required. If not set, it is small."),
    flue: text("Required if it burns wood."),
    isLit: { type: "boolean", description: "Required. Whether it is lit." },
  });
  const load = () =>
    loadFirst([
      crd(
        MANAGED_KILN,
        object({ forProvider: parameters, initProvider: parameters, managementPolicies: list(text()) }),
      ),
    ]);

  test("is a warning wherever its object is given", async () => {
    const given = { doors: [{ hinge: "left" }, {}], hatches: { top: { hinge: "left" }, side: {} } };
    expect(brief(faultsOf(await load(), { forProvider: given }))).toEqual([
      "warning Required spec.forProvider.doors[1].hinge",
      "warning Required spec.forProvider.hatches.side.hinge",
      "warning Required spec.forProvider.shedId",
    ]);
  });

  test.each([
    { forProvider: { shedId: "a" } },
    { forProvider: { shedIdRef: { name: "a" } } },
    { forProvider: { shedIdSelector: {} } },
    { forProvider: {}, initProvider: { shedIdRef: { name: "a" } } },
    { forProvider: {}, managementPolicies: ["Observe"] },
  ])("is not missed in %j", async (spec) => {
    expect(faultsOf(await load(), spec)).toEqual([]);
  });
});
