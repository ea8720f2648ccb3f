// Where a pod may run.
import type { Field, FieldRule } from "../field.js";
import {
  always,
  choice,
  each,
  eachWithin,
  ifGiven,
  ifUnset,
  oneOf,
  range,
  required,
  since,
  uniqueBy,
  unused,
  when,
} from "../rules.js";
import { labelSelector, nodeSelector, nodeSelectorTerm } from "../selectors.js";
import { dnsLabel, labelValue, qualifiedName } from "../text.js";

export function taintEffect(field: Field): void {
  field.check(ifGiven(oneOf("NoSchedule", "PreferNoSchedule", "NoExecute")));
}

export function toleration(field: Field): void {
  const operator = field.at("operator");
  field.check({
    key: qualifiedName,
    operator: ifGiven(oneOf("Equal", "Exists")),
    value: when(!operator.is("Exists"), labelValue),
    effect: taintEffect,
  });
  if (operator.is("Exists") && field.at("value").isGiven) operator.fail("cannot be Exists when there is a value");
  if (!field.at("key").isGiven && !operator.is("Exists")) operator.fail("must be Exists when there is no key");
  if (field.at("tolerationSeconds").isSet && !field.at("effect").is("NoExecute")) {
    field.at("effect").fail("must be NoExecute when tolerationSeconds is set");
  }
}

/** Labels of the pod itself that narrow a selector. */
function labelKeys(field: Field): void {
  const hasSelector = field.parent.at("labelSelector").isSet;
  field.check(when(hasSelector, each(required, qualifiedName), unused("without a labelSelector")));
}

function refuseKeys(keys: Field, taken: string[], where: string): void {
  for (const key of keys.items) if (taken.includes(key.text)) key.reject(`is in ${where} too`);
}

function keysOf(selector: Field): string[] {
  return [...selector.at("matchLabels").keys, ...selector.at("matchExpressions").texts("key")];
}

/**
 * On creating a Pod, the server adds each of these labels that the pod has to the selector. It then refuses a key
 * that the selector holds twice.
 */
function refuseMergedKeys(keys: Field): void {
  const selector = keys.parent.at("labelSelector");
  const own = keys.root.at("kind").is("Pod") && !keys.subject.old ? keys.root.at("metadata.labels").keys : [];
  const expressions = [
    ...selector.at("matchExpressions").texts("key"),
    ...keys.texts().filter((key) => own.includes(key)),
  ];
  const seen = new Set(selector.at("matchLabels").keys);
  const repeated = expressions.filter((key) => seen.size === seen.add(key).size);
  refuseKeys(keys, repeated, "the labelSelector");
}

function affinityTerm(field: Field): void {
  field.check({
    labelSelector,
    namespaceSelector: labelSelector,
    namespaces: eachWithin(required, dnsLabel),
    topologyKey: [required, qualifiedName],
    mismatchLabelKeys: since(31, labelKeys),
    matchLabelKeys: since(31, labelKeys, refuseMergedKeys),
  });
  refuseKeys(field.at("matchLabelKeys"), field.at("mismatchLabelKeys").texts(), "mismatchLabelKeys");
}

export function affinity(field: Field): void {
  if (!field.isSet) return;
  const weight: FieldRule = [ifUnset(0), range(1, 100)];
  const amongPods = {
    requiredDuringSchedulingIgnoredDuringExecution: each(affinityTerm),
    preferredDuringSchedulingIgnoredDuringExecution: each({ weight, podAffinityTerm: always(affinityTerm) }),
  };
  field.check({
    nodeAffinity: {
      requiredDuringSchedulingIgnoredDuringExecution: nodeSelector,
      preferredDuringSchedulingIgnoredDuringExecution: each({ weight, preference: always(nodeSelectorTerm(false)) }),
    },
    podAffinity: amongPods,
    podAntiAffinity: amongPods,
  });
}

export function topologySpread(field: Field): void {
  if (!field.isSet) return;
  const constraint = (item: Field): void => {
    const isStrict = item.at("whenUnsatisfiable").is("DoNotSchedule");
    const notInSelector = (keys: Field): void => {
      refuseKeys(keys, keysOf(item.at("labelSelector")), "the labelSelector");
    };
    item.check({
      maxSkew: [ifUnset(0), range(1)],
      topologyKey: required,
      whenUnsatisfiable: choice("DoNotSchedule", "ScheduleAnyway"),
      minDomains: since(27, range(1), when(!isStrict, unused("unless whenUnsatisfiable is DoNotSchedule", "Invalid"))),
      nodeAffinityPolicy: since(26, oneOf("Honor", "Ignore")),
      nodeTaintsPolicy: since(26, oneOf("Honor", "Ignore")),
      matchLabelKeys: since(27, labelKeys, item.release >= 34 ? refuseMergedKeys : notInSelector),
      labelSelector: when(item.release >= 27, labelSelector),
    });
  };
  field.check(each(constraint), uniqueBy("topologyKey", "whenUnsatisfiable"));
}
