// Findings are data: rewording a message changes no verdict.
import { expect, test } from "@jest/globals";
import fc from "fast-check";
import { check, named } from "../../support/manifests.js";
import { crd } from "../../support/sources.js";

/** Phrases of our own messages, by which code could be tempted to decide. */
const PHRASES = [
  "must fit",
  "must fit exactly one of",
  "is a required parameter",
  "spec.forProvider.size is a required parameter",
  "did you mean",
  "unknown field",
  "is required",
  "cannot be changed",
  "must be a string",
  "is not a quantity",
  "cannot be checked",
  "is deprecated",
  "no schema for",
  "Immutable",
  "x",
];
const message = fc
  .array(fc.constantFrom(...PHRASES), { minLength: 1, maxLength: 2 })
  .map((phrases) => phrases.join(" "));

const withRule = (text) =>
  crd("Widget", ["size", "color"]).replace(
    '"spec":{',
    `"spec":{"x-kubernetes-validations":[${JSON.stringify({ rule: "self.size != 'bad'", message: text })}],`,
  );
const widget = (spec, more = {}) => named("example.com/v1", "Widget", "w", { spec, ...more });
const policy = (text) => [
  named("admissionregistration.k8s.io/v1", "ValidatingAdmissionPolicy", "p", {
    spec: {
      matchConstraints: {
        resourceRules: [{ apiGroups: ["example.com"], apiVersions: ["*"], operations: ["CREATE"], resources: ["*"] }],
      },
      validations: [{ expression: "object.spec.size != 'denied'", message: text }],
    },
  }),
  named("admissionregistration.k8s.io/v1", "ValidatingAdmissionPolicyBinding", "p", {
    spec: { policyName: "p", validationActions: ["Deny"] },
  }),
];
const OBJECTS = {
  "plain.yaml": widget({ size: "bad" }),
  "fine.yaml": widget({ size: "a" }),
  "denied.yaml": widget({ size: "denied" }),
  "variable.yaml": widget({ size: "bad", color: "${COLOR}" }),
  "secret.yaml": widget({ size: "bad" }, { stringData: { a: "b" } }),
  "composition.yaml": named("apiextensions.crossplane.io/v1", "Composition", "c", {
    spec: { resources: [{ name: "a", base: widget({ size: "bad" }) }] },
  }),
};

async function verdictsWith(text) {
  const { results, summary } = await check(
    { ...OBJECTS, "crd.yaml": withRule(text), "policy.yaml": policy(text) },
    { var: { COLOR: null }, unknownFields: "ignore" },
  );
  const facts = (findings) => findings.map(({ check, reason, field, line }) => [check, reason, field, line]);
  return [summary, results.map(({ valid, issues, warnings }) => [valid, facts(issues), facts(warnings)])];
}

test("whatever a rule or a policy says, the findings are the same", async () => {
  const expected = await verdictsWith("no");
  expect(expected[0]).toContain("5 invalid");
  await fc.assert(
    fc.asyncProperty(message, async (text) => void expect(await verdictsWith(text)).toEqual(expected)),
    { seed: 1, numRuns: 15, examples: PHRASES.map((phrase) => [phrase]).slice(0, 5) },
  );
});
