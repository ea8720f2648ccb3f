import { join } from "node:path";
import { describe, expect, test } from "@jest/globals";
import { findAffected } from "../../../generator/validation/affected.js";
import { reportDiff } from "../../../generator/reports/changes/index.js";
import { asFiles, named } from "../../support/manifests.js";
import { crdGen, scratch } from "../../support/project.js";
import { compare, crd, modelOf, object } from "./support.js";

const string = { type: "string" };
const schemaOf = (fields, rest) => ({ openAPIV3Schema: object({ spec: object(fields, rest) }) });
const withVersions = (...versions) => crd(object({}), { versions });
const linesOf = ({ changes }) =>
  changes
    .filter(({ breaking }) => breaking)
    .map(({ apiVersion, field, message }) => `${apiVersion} ${field}: ${message}`);

describe("a removed version", () => {
  const [old, current] = [
    { name: "v1beta1", schema: schemaOf({ a: string, b: string }) },
    { name: "v1", schema: schemaOf({ a: string }) },
  ];

  test("is compared with its successor", () => {
    expect(
      linesOf(compare(withVersions(current, old), withVersions(current, { ...current, name: "v2alpha1" }))),
    ).toEqual([
      expect.stringMatching(/^example.com\/v1beta1 : version removed; still served as [^;]*$/),
      "example.com/v1beta1 spec.b: in its successor `example.com/v1`: field removed",
    ]);
  });

  const unserved = { ...old, served: false };
  test.each([
    ["the storage version", withVersions(old, current), withVersions(current), true],
    ["the storage version, though not served", withVersions(unserved, current), withVersions(current), true],
    [
      "in the status",
      { ...withVersions(current, unserved), status: { storedVersions: ["v1beta1"] } },
      withVersions(current),
      true,
    ],
    ["never stored", withVersions(current, unserved), withVersions(current), false],
    ["stored, and is still listed", withVersions(old, current), withVersions(current, unserved), false],
  ])("that was %s", (_, before, after, needsMigrating) => {
    const expected = needsMigrating ? [expect.stringContaining("example.com/v1beta1 : version removed")] : [];
    expect(linesOf(compare(before, after)).filter((line) => line.includes("stored objects need migrating"))).toEqual(
      expected,
    );
  });

  test("tells each of its objects whether changing apiVersion is enough", async () => {
    const objects = [{ a: "1" }, { b: "2" }].map((spec, index) =>
      named("example.com/v1beta1", "Widget", `w${index}`, { spec }),
    );
    const cwd = scratch(asFiles({ "in.yaml": objects }));
    const { affected } = await findAffected(
      modelOf(withVersions(current, old)),
      modelOf(withVersions(current)),
      ["in.yaml"],
      { cwd },
    );
    expect(affected).toMatchObject([
      {
        name: "w0",
        successor: { apiVersion: "example.com/v1", isEnough: true },
        issues: [{ line: 1, message: expect.stringMatching(/is enough$/) }],
      },
      {
        name: "w1",
        successor: { isEnough: false },
        issues: [{ message: expect.stringContaining("not enough") }, { field: "spec.b", line: 13 }],
      },
    ]);
  });
});

test("a map type and selectable fields are noticed", () => {
  const before = withVersions({ schema: schemaOf({ a: string }), selectableFields: [{ jsonPath: ".spec.a" }] });
  const after = withVersions({ schema: schemaOf({ a: string }, { "x-kubernetes-map-type": "atomic" }) });
  expect(compare(before, after).changes).toMatchObject([
    { message: "selectableFields loses `.spec.a`", breaks: ["readers"] },
    { field: "spec", message: expect.stringContaining("granular to atomic"), bump: "minor" },
  ]);
  expect(compare(after, before).bump).toBe("minor");
});

describe("--manifests", () => {
  const widget = (name, spec) => named("example.com/v1", "Widget", name, { spec });
  const [before, after] = [{ a: string, b: string }, { a: { ...string, maxLength: 2 } }].map((fields) =>
    withVersions({ schema: schemaOf(fields) }),
  );
  const cwd = scratch(
    asFiles({
      "old.yaml": before,
      "repo/crd.yaml": after,
      "repo/fine.yaml": [
        widget("fine", { a: "1" }),
        widget("was-wrong", { c: "1" }),
        widget("variable", { a: "${LONG}" }),
      ],
      "repo/`@broken`.yaml": widget("broken", { b: "1" }),
      "flow.yaml": named("flowcontrol.apiserver.k8s.io/v1beta3", "FlowSchema", "f", {
        spec: { priorityLevelConfiguration: { name: "a" } },
      }),
      "bad.yaml": "a: [",
    }),
  );
  const diff = (...args) => crdGen(["diff", ...args, "--var=LONG"], { cwd });

  test("lists only what the change breaks, though the new CRD is among the manifests", () => {
    const result = JSON.parse(diff("old.yaml", "repo/crd.yaml", "--manifests=repo", "--reporter=json").stdout);
    const issues = [
      { check: "decoding", field: "spec.b", reason: "UnknownField", message: expect.any(String), line: 6, column: 3 },
    ];
    expect(result.affected).toEqual([
      { file: join("repo", "`@broken`.yaml"), apiVersion: "example.com/v1", kind: "Widget", name: "broken", issues },
    ]);
    expect(reportDiff(result, "text")).toContain(
      "This breaks 1 of your 4 objects of these kinds.\n  - repo/`@broken`.yaml:6: Widget broken: spec.b",
    );
    expect(reportDiff(result, "markdown")).toContain("- `` repo/`@broken`.yaml:6 ``: `Widget broken`");
    const many = {
      ...result,
      affected: Array.from({ length: 5000 }, (_, index) => ({ ...result.affected[0], name: `w${index}` })),
    };
    expect(reportDiff(many, "markdown")).toMatch(/^[^]{0,64000}$(?![^])/);
  });

  test.each([
    ["repo/fine.yaml", 0, "breaks none of your 3 objects"],
    ["bad.yaml", 1, "bad.yaml: not checked"],
  ])("with --fail-on affected, %s exits %i", (input, status, text) => {
    expect(diff("old.yaml", "repo/crd.yaml", "--manifests", input, "--fail-on=affected")).toMatchObject({
      status,
      stdout: expect.stringContaining(text),
    });
  });

  test("answers for a cluster upgrade", () => {
    const { stdout } = diff("kubernetes:1.31", "kubernetes:1.34", "--manifests=flow.yaml", "--include=FlowSchema");
    expect(stdout).toMatch(/flow.yaml:1: .*changing apiVersion to flowcontrol.apiserver.k8s.io\/v1 is enough/);
  });
});

test("a default that a built-in kind gains is judged apart from the kind's required fields", () => {
  const { status, stdout } = crdGen(["diff", "kubernetes:1.31", "kubernetes:1.34", "--include=ReplicationController"]);
  expect([status, stdout]).toEqual([0, expect.stringContaining("spec.replicas: default `1` added")]);
});
