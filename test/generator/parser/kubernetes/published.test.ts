import { describe, expect, test } from "@jest/globals";
import { loadFiles } from "../../../../generator/pipeline/load.js";
import { definitionId } from "../../../../generator/model/query.js";
import { liveTable } from "../../../../generator/tables/index.js";
import { validateKind } from "../../../../runtime/validate/index.js";
import { compileAndRun, generatedProject } from "../../../support/program.js";
import { integer, list, map, object, sourceFile, string } from "../../../support/schemas.js";

const ref = (name) => ({ $ref: `#/components/schemas/${name}` });
const document = (schemas, rest = {}) =>
  JSON.stringify({ openapi: "3.1.0", info: { title: "Pet Shop", version: "2.4.0" }, components: { schemas }, ...rest });

describe("as Kubernetes serves it", () => {
  const identity = (kind) => ({ group: "net.example.com", version: "v1", kind });
  const kind = (name, properties) => ({
    ...object({
      apiVersion: string,
      kind: string,
      metadata: ref("io.k8s.apimachinery.pkg.apis.meta.v1.ObjectMeta"),
      ...properties,
    }),
    "x-kubernetes-group-version-kind": [identity(name)],
  });
  const operation = (name) => ({ get: { "x-kubernetes-group-version-kind": identity(name) } });
  const schemas = {
    "com.example.v1.Policy": kind("Policy", { spec: { allOf: [ref("com.example.v1.Rule")], default: {} } }),
    "com.example.v1.PolicyList": kind("PolicyList", { items: list(ref("com.example.v1.Policy")) }),
    "com.example.v1.Zone": kind("Zone", { spec: ref("com.example.v1.Rule"), other: ref("com.example.v2.Rule") }),
    "com.example.v1.Rule": object(
      {
        weight: { ...integer, default: 0 },
        port: ref("io.k8s.apimachinery.pkg.util.intstr.IntOrString"),
        limits: map(ref("io.k8s.apimachinery.pkg.api.resource.Quantity")),
        rules: list(ref("com.example.v1.Rule")),
      },
      { required: ["weight"] },
    ),
    "com.example.v2.Rule": object({ flag: { type: "boolean" } }),
    "io.k8s.apimachinery.pkg.apis.meta.v1.ObjectMeta": object({ name: string }),
    "io.k8s.apimachinery.pkg.util.intstr.IntOrString": { type: "string", format: "int-or-string" },
    "io.k8s.apimachinery.pkg.api.resource.Quantity": string,
  };
  const paths = {
    "/apis/net.example.com/v1/policies": operation("Policy"),
    "/apis/net.example.com/v1/namespaces/{namespace}/policies/{name}": operation("Policy"),
    "/apis/net.example.com/v1/namespaces/{namespace}/policies/{name}/status": operation("Policy"),
    "/apis/net.example.com/v1/zonez/{name}": operation("Zone"),
  };
  const v3 = document(schemas, { paths });
  const v2 = JSON.stringify({ swagger: "2.0", paths, definitions: schemas }).replaceAll(
    "components/schemas",
    "definitions",
  );

  test.each([
    ["3", v3],
    ["2", v2],
  ])("version %s gives working kinds", (_version, text) => {
    const folder = generatedProject(["api.json"], { "api.json": text });
    const program = `
      import { same } from "./assert.js";
      import { Policy, PolicyList, Zone } from "./generated/net.example.com/v1/index.js";
      import type { Rule } from "./generated/net.example.com/v1/Policy.js";

      same([Policy.plural, Policy.scope, Zone.plural, Zone.scope], ["policies", "Namespaced", "zonez", "Cluster"]);
      const rule: Rule = { weight: 1, port: "web", limits: { cpu: 0.5, memory: "1Gi" }, rules: [{ weight: 2, port: 80 }] };
      const policy = Policy.builder("a").withSpec(rule).spec.rules.at(0).rules.at(0).withWeight(3).build();
      same(policy.spec?.rules, [{ weight: 2, port: 80, rules: [{ weight: 3 }] }]);
      same(PolicyList.validate(PolicyList.create({ items: [policy] })).valid, true);
      same(Zone.validate(Zone.create({ metadata: { name: "a" }, spec: rule, other: { flag: true } })).valid, true);

      // @ts-expect-error A zero value is no default.
      const { issues } = Policy.validate(Policy.create({ metadata: { name: "a" }, spec: { weight: 1, rules: [{}] } }));
      same(issues.map(({ field }) => field), ["spec.rules[0].weight"]);`;
    expect(compileAndRun(folder, program)).toBe("");
  });

  test("an allOf that adds fields is merged, and named where it holds itself", () => {
    const child = { allOf: [ref("Base"), object({ size: { maximum: 5 }, note: string }, { required: ["note"] })] };
    const Base = object({ size: { ...integer, minimum: 0, exclusiveMinimum: true }, child });
    const text = document({
      "io.k8s.apimachinery.pkg.apis.meta.v1.ObjectMeta": {},
      Base,
      Zone: kind("Zone", { spec: child, base: ref("Base") }),
    });
    const table = liveTable(loadFiles([sourceFile(text)]).definitions[0]);
    const zone = (spec) => ({ apiVersion: "net.example.com/v1", kind: "Zone", metadata: { name: "a" }, spec });
    const faultsOf = (spec) => validateKind(table, zone(spec)).issues.map(({ field }) => field);
    expect(faultsOf({ note: "", size: 5, child: { note: "", child: { note: "", size: 1 } } })).toEqual([]);
    expect(faultsOf({ note: "", size: 0, child: { size: 6 } })).toEqual([
      "spec.size",
      "spec.child.size",
      "spec.child.note",
    ]);
  });

  test("version 3 is preferred where both are given", () => {
    const { definitions } = loadFiles([sourceFile(v2), sourceFile(v3)]);
    expect(definitions.map(({ origin }) => origin.format)).toEqual(["openapi3", "openapi3"]);
  });
});

describe("with no Kubernetes kinds", () => {
  const schemas = {
    Pet: object({ name: { ...string, minLength: 1 }, owner: ref("Owner"), kind: string }, { required: ["name"] }),
    Cat: {
      allOf: [
        ref("Pet"),
        object({ kind: { const: "cat" }, lives: { ...integer, exclusiveMinimum: 0 } }, { required: ["kind"] }),
      ],
    },
    Dog: { allOf: [ref("Pet"), object({ kind: { const: "dog" } }, { required: ["kind"] })] },
    Animal: { oneOf: [ref("Cat"), ref("Dog")], discriminator: { propertyName: "kind" } },
    Owner: object(
      {
        pets: list(ref("Animal")),
        best: ref("Pet"),
        nickname: { type: ["string", "null"] },
        status: { ...ref("pet-status"), default: "new" },
      },
      { additionalProperties: false },
    ),
    "pet-status": { ...string, enum: ["new", "sold"] },
    Tags: list(object({ text: { ...string, pattern: "^[a-z]+$" } })),
    Root: object({
      build: object({ id: { anyOf: [integer, object({ uuid: string }), { type: "null" }] } }),
      root: ref("Root"),
    }),
    Kind: object({
      table: { ...string, pattern: "(?<=a)b" },
      counts: object({ total: integer }, { additionalProperties: string }),
    }),
    Tree: { anyOf: [string, list(ref("Tree"))] },
    Alias: ref("Owner"),
  };

  test("each named schema gets a type, a builder and a validator", () => {
    const folder = generatedProject(["api.json"], { "api.json": document(schemas) });
    const program = `
      import { messageOf, same } from "./assert.js";
      import { Alias, Animal, Cat, Kind, Owner, PetStatus, Root, Tags, Tree } from "./generated/pet-shop/v2/index.js";

      const cat: Animal = Cat.builder().withName("Tom").withKind("cat").owner.best.withName("Rex").build();
      same(cat, { name: "Tom", kind: "cat", owner: { best: { name: "Rex" } } });
      same(Owner.parse({ pets: [{ name: "Rex", kind: "dog" }], nickname: null }).status, "new");
      same([Animal.is(cat), Animal.is({ name: "Tom", kind: "fish" }), Cat.is({ ...cat, lives: 0 })], [true, false, false]);
      same([Cat.is({ ...cat, extra: 1 }), Owner.is({ extra: 1 }), Alias.is({ pets: [{}] })], [true, false, false]);
      same([PetStatus.is("sold"), PetStatus.is("lost"), Tags.is([{ text: "a" }]), Tags.is([{ text: "A" }])], [true, false, true, false]);
      same([Tree.is(["a", [["b"]]]), Tree.is(["a", [[1]]])], [true, false]);
      same(Root.builder().withBuild({ id: null }).root.withBuild({ id: { uuid: "a" } }).build().root, { build: { id: { uuid: "a" } } });
      same(["ab", "b"].map((table) => Kind.is(Kind.create({ table, counts: { total: 1, a: "b" } }))), [true, false]);
      same(messageOf(() => Cat.builder().withKind("cat").build()).includes("name"), true);
      // @ts-expect-error
      PetStatus.create("lost");
      // @ts-expect-error
      Cat.create({ name: "Tom", kind: "dog" });`;
    expect(compileAndRun(folder, program)).toBe("");
  });

  test("a base that lists its subtypes does not loop", () => {
    const shapes = {
      Shape: object({ sides: integer }, { oneOf: [ref("Square"), ref("Circle")] }),
      Square: { allOf: [ref("Shape"), object({ side: integer })] },
      Circle: { allOf: [ref("Shape"), object({ radius: integer })] },
    };
    const { definitions } = loadFiles([sourceFile(document(shapes))]);
    expect(definitions.map((definition) => [definitionId(definition), definition.root.type])).toEqual([
      ["pet-shop/v2/Circle", "object"],
      ["pet-shop/v2/Shape", "union"],
      ["pet-shop/v2/Square", "object"],
    ]);
  });

  test.each([
    [{ A: object({ b: { $ref: "other.yaml#/B" } }) }, /other.yaml cannot be found/],
    [{}, /an OpenAPI document with no schemas/],
  ])("%j is refused", (broken, cause) => {
    expect(() => loadFiles([sourceFile(document(broken))])).toThrow(cause);
  });
});

test("a description that lacks its version is refused, not taken for a JSON Schema", () => {
  const text = JSON.stringify({ info: { title: "Shop", version: "1" }, paths: {}, definitions: { Pet: string } });
  expect(() => loadFiles([sourceFile(text, "api.json")])).toThrow("does not say its version of OpenAPI");
});
