import { isDnsLabel, isSubdomain } from "../validate/metadata.js";
import type { Part } from "../validate/part.js";
import { expression } from "./expressions.js";
import type { Field, FieldRule } from "./field.js";
import { builtinKind, type KindOptions } from "./kind.js";
import {
  always,
  choice,
  each,
  forbidden,
  ifGiven,
  maxBytes,
  maxItems,
  needed,
  oneOf,
  range,
  required,
  since,
  someOf,
  unique,
  when,
  wildcardAlone,
} from "./rules.js";
import { labelSelector } from "./selectors.js";
import { expect, pathSegment, qualifiedName, shaped, subdomain } from "./text.js";
import { clientConfig, reviewVersions } from "./webhooks.js";

const ANY_FINALIZER: KindOptions = { anyFinalizer: true };
const REQUEST = ["object", "oldObject", "request", "namespaceObject"];

function resources(field: Field): void {
  const names = field.texts();
  field.check(required, each(required));
  if (names.length > 1 && names.includes("*/*")) field.fail(`must hold nothing else beside "*/*"`);
  // The server compares "*" with the last plain resource only.
  if (names.includes("*") && names.filter((name) => name && !name.includes("/")).at(-1) !== "*")
    field.fail(`must not name a resource beside "*"`);
  const earlier = new Set<string>();
  for (const item of field.items.filter(({ text }) => text.includes("/"))) {
    const [resource, subresource] = item.text.split(/\/([^]*)/) as [string, string];
    if (earlier.has(`${resource}/*`) || earlier.has(`*/${subresource}`))
      item.reject("is covered by an earlier wildcard");
    earlier.add(item.text);
  }
}

function operationRule(field: Field): void {
  field.check({
    operations: [required, wildcardAlone, each(oneOf("CREATE", "UPDATE", "DELETE", "CONNECT", "*"))],
    apiGroups: [required, wildcardAlone],
    apiVersions: [required, wildcardAlone, each(required)],
    resources,
    scope: oneOf("Cluster", "Namespaced", "*"),
  });
}

function matching(field: Field): void {
  field.check({
    matchPolicy: oneOf("Exact", "Equivalent"),
    namespaceSelector: labelSelector,
    objectSelector: labelSelector,
  });
}

function matchConditions(variables: string[]): FieldRule {
  return [
    maxItems(64),
    each({ name: [required, qualifiedName], expression: expression("bool", variables) }),
    unique("name"),
  ];
}

function webhooks(): FieldRule {
  const name = (field: Field): void => {
    const test = (text: string): boolean => isSubdomain(text) && text.split(".").length >= 3;
    expect(field, { test, description: "a lowercase domain name of at least three parts, such as check.example.com" });
  };
  const webhook = {
    name: [required, name],
    clientConfig: always(clientConfig),
    rules: each(operationRule),
    failurePolicy: oneOf("Ignore", "Fail"),
    sideEffects: choice("None", "NoneOnDryRun"),
    timeoutSeconds: range(1, 30),
    reinvocationPolicy: oneOf("Never", "IfNeeded"),
    admissionReviewVersions: reviewVersions,
    matchConditions: since(28, matchConditions([...REQUEST, "authorizer"])),
  };
  return { webhooks: [each(webhook, matching), unique("name")] };
}

export const webhookConfiguration: Part = /* @__PURE__ */ builtinKind(webhooks, ANY_FINALIZER);

function matchResources(field: Field): void {
  const rules = each(operationRule, { resourceNames: [each(pathSegment), unique()] });
  field.check(matching, { resourceRules: rules, excludeResourceRules: rules });
}

function oneLine(field: Field): void {
  expect(field, { test: (text) => /^[^\n\r]+$/.test(text.trim()), description: "one line that is not blank" });
}

function paramKind(field: Field): void {
  const test = (text: string): boolean => {
    const [version = "", group, ...more] = text.split("/").reverse();
    return more.length === 0 && (!group || isSubdomain(group)) && /^[a-z]/.test(version) && isDnsLabel(version);
  };
  expect(field.at("apiVersion"), { test, description: "a version, or a group and a version such as apps/v1" });
  field.check({
    apiVersion: required,
    kind: [required, shaped(/^[a-z]([-a-z\d]{0,61}[a-z\d])?$/i, "the name of a kind")],
  });
}

/** The rules that both sorts of policy share, and the variables that their expressions see with and without `authorizer`. */
function policyParts(spec: Field): { common: FieldRule; all: string[]; unauthorized: string[] } {
  const given = [...REQUEST, ...(spec.at("paramKind").isSet ? ["params"] : [])];
  const declared = spec
    .at("variables")
    .texts("name")
    .map((name) => `variables.${name}`);
  const variable = (field: Field): void => {
    const visible = [...given, "authorizer", ...declared.slice(0, Number(field.step))];
    field.check({
      name: [required, shaped(/^[A-Za-z_]\w*$/, "a CEL identifier")],
      expression: expression("any", visible),
    });
  };
  const all = [...given, "authorizer", ...declared];
  const common = {
    failurePolicy: oneOf("Ignore", "Fail"),
    paramKind,
    matchConstraints: [required, matchResources, { resourceRules: required }],
    matchConditions: matchConditions([...all, "variables"]),
    variables: each(variable),
  };
  return { common, all, unauthorized: [...given, ...declared] };
}

export const validatingAdmissionPolicy: Part = /* @__PURE__ */ builtinKind((object) => {
  const spec = object.at("spec");
  const { common, all, unauthorized } = policyParts(spec);
  const validation = {
    expression: expression("bool", all),
    messageExpression: ifGiven(expression("string", unauthorized)),
    message: oneLine,
    reason: oneOf("Unauthorized", "Forbidden", "Invalid", "RequestEntityTooLarge"),
  };
  const annotation = {
    key: [required, shaped(/^[A-Za-z\d]([-\w.]{0,61}[A-Za-z\d])?$/, 'at most 63 letters, digits, "-", "_" and "."')],
    valueExpression: [maxBytes(5120), expression("string", all)],
  };
  const hasRules = spec.at("validations").isGiven || spec.at("auditAnnotations").isGiven;
  return {
    spec: always(common, {
      validations: [when(!hasRules, needed("unless there are auditAnnotations")), each(validation)],
      auditAnnotations: [
        when(!hasRules, needed("unless there are validations")),
        maxItems(20),
        each(annotation),
        unique("key"),
      ],
    }),
  };
}, ANY_FINALIZER);

/** Nothing can be mutated as it is deleted. */
function mutatedResources(field: Field): void {
  for (const rule of field.at("resourceRules").items)
    rule.at("operations").check(each(oneOf("CREATE", "UPDATE", "CONNECT", "*")));
}

export const mutatingAdmissionPolicy: Part = /* @__PURE__ */ builtinKind((object) => {
  const { common, all } = policyParts(object.at("spec"));
  const mutation = (field: Field): void => {
    const type = field.at("patchType");
    const patch = (name: string): FieldRule =>
      type.is(name)
        ? [needed(`when the patchType is ${name}`), { expression: expression("collection", [...all, "jsonpatch"]) }]
        : forbidden(`unless the patchType is ${name}`, "Invalid");
    field.check({
      patchType: choice("ApplyConfiguration", "JSONPatch"),
      applyConfiguration: patch("ApplyConfiguration"),
      jsonPatch: patch("JSONPatch"),
    });
  };
  return {
    spec: always(common, {
      matchConstraints: mutatedResources,
      mutations: [required, each(mutation)],
      reinvocationPolicy: choice("Never", "IfNeeded"),
    }),
  };
}, ANY_FINALIZER);

function binding(spec: Field): void {
  const reference = {
    name: [pathSegment, ifGiven(when(spec.at("paramRef.selector").isSet, forbidden("together with selector")))],
    selector: [labelSelector, when(spec.at("paramRef.name").isGiven, forbidden("together with name"))],
    parameterNotFoundAction: choice("Allow", "Deny"),
  };
  spec.check({ policyName: [required, subdomain], paramRef: [someOf("name", "selector"), reference], matchResources });
}

export const validatingAdmissionPolicyBinding: Part = /* @__PURE__ */ builtinKind(() => {
  const notBoth = (field: Field): void => {
    if (field.texts().includes("Deny") && field.texts().includes("Warn")) field.fail("cannot hold both Deny and Warn");
  };
  return {
    spec: always(binding, { validationActions: [required, each(oneOf("Deny", "Warn", "Audit")), unique(), notBoth] }),
  };
}, ANY_FINALIZER);

export const mutatingAdmissionPolicyBinding: Part = /* @__PURE__ */ builtinKind(
  () => ({ spec: always(binding, { matchResources: mutatedResources }) }),
  ANY_FINALIZER,
);
