import { validateObjects } from "../../../../generator/commands/validate/index.js";
import { changed } from "../../../support/builtin.js";
import { deployment, named } from "../../../support/manifests.js";

const GROUP = "admissionregistration.k8s.io";

export const rule = (resource = "*", rest = {}) => ({
  apiGroups: ["*"],
  apiVersions: ["*"],
  operations: ["*"],
  resources: [resource],
  ...rest,
});

function bound(kind, name, spec, binding) {
  return [
    named(`${GROUP}/v1`, kind, name, { spec: { matchConstraints: { resourceRules: [rule("deployments")] }, ...spec } }),
    named(`${GROUP}/v1`, `${kind}Binding`, name, { spec: { policyName: name, ...binding } }),
  ];
}

/** A policy on Deployments, and its binding. */
export const validating = (expression, spec = {}, binding = {}) =>
  bound(
    "ValidatingAdmissionPolicy",
    "check",
    { validations: [{ expression }], ...spec },
    { validationActions: ["Deny"], ...binding },
  );

export function mutating(expression, spec = {}, name = "change") {
  const mutation = expression.startsWith("[")
    ? { patchType: "JSONPatch", jsonPatch: { expression } }
    : { patchType: "ApplyConfiguration", applyConfiguration: { expression } };
  return bound("MutatingAdmissionPolicy", name, { mutations: [mutation], reinvocationPolicy: "Never", ...spec }, {});
}

export const namespace = (labels, name = "shop") =>
  changed(named("v1", "Namespace", name), { "metadata.labels": labels });

/** A Deployment in the namespace `shop`. */
export const web = (...parts) => changed(deployment(...parts), { "metadata.namespace": "shop" });

/** The result of the first object, with its findings as `error Reason field`, and what the run left unchecked. */
export async function admit(objects, options = {}) {
  const validation = await validateObjects(objects.flat(), options);
  const [{ valid, issues, warnings }] = [...validation];
  const brief =
    (severity) =>
    ({ reason, field }) =>
      `${severity} ${reason} ${field}`.trim();
  return {
    valid,
    findings: [...issues.map(brief("error")), ...warnings.map(brief("warning"))],
    messages: [...issues, ...warnings].map(({ message }) => message).join("\n"),
    unchecked: [...validation.account.unchecked.keys()],
  };
}
