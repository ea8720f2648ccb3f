import type { Part } from "../validate/part.js";
import { asStored, frozenBut, hasChanged, isApplied, isSame, onCreate } from "./changes.js";
import type { Field } from "./field.js";
import { builtinKind } from "./kind.js";
import { podAnnotations } from "./pod/annotations.js";
import { containersOf, podSpec, podTemplate, totalOf } from "./pod/pod-spec.js";
import { always, each, ifUnset, unused, when } from "./rules.js";
import { unpadded } from "./text.js";

/** A Pod, unlike a template, takes the requests that it lacks from its limits. */
function fillRequests(spec: Field): void {
  for (const container of containersOf(spec)) {
    for (const { step, value } of container.at("resources.limits").entries)
      container.at("resources.requests").child(step).check(ifUnset(value));
  }
  if (spec.release < 34) return;
  for (const { step, value } of spec.at("resources.limits").entries) {
    const total = step === "cpu" || step === "memory" ? totalOf(spec, "requests", step) : BigInt(0);
    spec
      .at("resources.requests")
      .child(step)
      .check(ifUnset(total ? `${String(total)}n` : value));
  }
}

/** The few changes that a running pod allows. Each is judged, and then undone so that the rest can be compared. */
function podUpdate(spec: Field): void {
  const { old } = spec;
  if (!old) return;
  for (const list of [spec.at("containers"), spec.at("initContainers")]) {
    if (list.items.length !== list.old?.items.length) {
      list.fail("an update cannot add or remove containers", "Forbidden");
      return;
    }
    list.check(each({ image: asStored }));
  }
  const deadline = spec.at("activeDeadlineSeconds");
  if (deadline.old?.isSet && !(deadline.isSet && deadline.number <= deadline.old.number))
    deadline.fail("can only be shortened");
  if (isApplied(spec)) {
    // Admission and the scheduler add to most parts of a pod, so a manifest cannot be compared with the stored one.
    spec.warn("Unchecked", "was not compared with the stored Pod, most of whose spec cannot be changed");
    return;
  }
  const tolerations = spec.at("tolerations");
  const isKept = (before: Field): boolean =>
    tolerations.items.some((now) =>
      ["key", "operator", "value", "effect"].every((key) => isSame(now.at(key), before.at(key))),
    );
  if (!old.at("tolerations").items.every(isKept)) tolerations.fail("an update can only add to them", "Forbidden");
  const gates = old.at("schedulingGates").texts("name");
  for (const gate of spec.at("schedulingGates").items)
    if (!gate.at("name").is(...gates)) gate.at("name").fail("an update can only remove gates", "Forbidden");
  if (gates.length > 0) narrowPlacement(spec);
  spec.check(frozenBut("activeDeadlineSeconds", "tolerations", "schedulingGates"));
}

/** While a pod waits behind a gate, the nodes that it may run on can be narrowed. */
function narrowPlacement(spec: Field): void {
  const selector = spec.at("nodeSelector");
  if (selector.old?.keys.some((key) => hasChanged(selector.child(key)))) selector.fail("an update can only add to it");
  const terms = spec.at("affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms");
  const isWidened = (term: Field): boolean =>
    [term.at("matchExpressions"), term.at("matchFields")].some((list) =>
      list.old?.items.some(({ step }) => hasChanged(list.child(step))),
    );
  if (terms.old?.isGiven && (terms.items.length !== terms.old.items.length || terms.items.some(isWidened))) {
    terms.fail("an update can only add requirements to the terms that are there");
  }
  asStored(selector);
  asStored(spec.at("affinity.nodeAffinity"));
  if (spec.at("affinity").keys.length === 0 && spec.old?.at("affinity").keys.length === 0)
    asStored(spec.at("affinity"));
}

/** A negative grace period is stored as one second. */
function gracePeriod(field: Field): void {
  if (field.number < 0) field.set(1);
}

function frozenProfiles(field: Field): void {
  const keys = new Set([...field.keys, ...(field.old?.keys ?? [])]);
  for (const entry of [...keys].filter((key) =>
    /^container\.apparmor\.security\.beta\.|^kubernetes\.io\/config\.mirror$/.test(key),
  )) {
    if (hasChanged(field.child(entry)) && !isApplied(field))
      field.child(entry).fail("cannot be added, changed or removed", "Forbidden");
  }
}

export const pod: Part = /* @__PURE__ */ builtinKind((object) => [
  {
    spec: always(fillRequests, { terminationGracePeriodSeconds: gracePeriod }, podSpec, {
      enableServiceLinks: ifUnset(true),
      containers: each({ image: unpadded }),
      initContainers: each({ image: unpadded }),
      ephemeralContainers: onCreate(unused("when a pod is created")),
      nodeName: onCreate(when(object.at("spec.schedulingGates").isGiven, unused("while the pod has scheduling gates"))),
    }),
  },
  podAnnotations,
  { metadata: { annotations: frozenProfiles }, spec: podUpdate },
]);

export const podTemplateKind: Part = /* @__PURE__ */ builtinKind(() => ({ template: podTemplate() }));
