// HorizontalPodAutoscaler and PodDisruptionBudget.
import { pathSegmentRule } from "../validate/metadata.js";
import type { Part } from "../validate/part.js";
import type { Field, FieldRule } from "./field.js";
import { builtinKind } from "./kind.js";
import { nonNegativeAmount, positiveAmount } from "./quantity.js";
import { CONTAINER_RESOURCE } from "./resources.js";
import { always, choice, each, forbidden, ifUnset, needed, oneOf, range, required, since, when } from "./rules.js";
import { labelSelector } from "./selectors.js";
import { atMostWhole, countOrPercent, dnsLabel, expect, pathSegment, shaped } from "./text.js";

function objectReference(isTarget: boolean): FieldRule {
  const apiVersion = (field: Field): void => {
    if (field.release < 34 || field.old?.is(field.value)) return;
    const needsGroup = isTarget && !field.parent.at("kind").is("ReplicationController");
    if (needsGroup) field.check(required, shaped(/^[^/]+\/[^/]*$/, "a group and a version, such as apps/v1"));
    else field.check(shaped(/^[^/]*(\/[^/]*)?$/, "a version, or a group and a version"));
  };
  return always({ kind: [required, pathSegment], name: [required, pathSegment], apiVersion });
}

/** A target that has one of some amounts. With `isExclusive`, not both. */
function target(first: string, second: string = first, isExclusive: boolean = false): FieldRule {
  const amounts = (field: Field): void => {
    const [one, other] = [field.at(first), field.at(second)];
    if (!one.isSet && !other.isSet)
      one.fail(first === second ? "is required" : `is required, unless ${second} is given`, "Required");
    if (isExclusive && one.isSet) other.check(forbidden(`together with ${first}`));
  };
  const fields = {
    type: choice("Utilization", "Value", "AverageValue"),
    value: positiveAmount,
    averageValue: positiveAmount,
    averageUtilization: range(1),
  };
  return always(fields, amounts);
}

function metricSpec(field: Field): void {
  const metric = always({ name: [required, pathSegment] });
  const usage = target("averageUtilization", "averageValue", true);
  const resourceName = (name: Field): void => {
    expect(name, CONTAINER_RESOURCE);
  };
  const sources: { [name: string]: FieldRule } = {
    object: { describedObject: objectReference(false), metric, target: target("averageValue", "value") },
    external: { metric, target: target("averageValue", "value", true) },
    pods: { metric, target: target("averageValue") },
    resource: { name: required, target: usage },
    containerResource: { name: [required, resourceName], container: [required, dnsLabel], target: usage },
  };
  const { text: type } = field.at("type");
  field.check({ type: choice("Object", "External", "Pods", "Resource", "ContainerResource") });
  for (const [name, rule] of Object.entries(sources)) {
    const isChosen = name.toLowerCase() === type.toLowerCase();
    const isFirst = Object.keys(sources).find((key) => field.at(key).isSet) === name;
    field
      .at(name)
      .check(
        when(isChosen, needed(`when the type is ${type}`), forbidden("for this type of metric")),
        when(isFirst, rule),
      );
  }
}

function scalingRules(field: Field): void {
  const policy = {
    type: choice("Pods", "Percent"),
    value: [ifUnset(0), range(1)],
    periodSeconds: [ifUnset(0), range(1, 1800)],
  };
  field.check({
    stabilizationWindowSeconds: range(0, 3600),
    selectPolicy: oneOf("Max", "Min", "Disabled"),
    policies: [when(field.at("policies").isSet, required), each(policy)],
    tolerance: since(35, nonNegativeAmount),
  });
}

export const horizontalPodAutoscaler: Part = /* @__PURE__ */ builtinKind((object) => {
  // Only a feature gate lets a new autoscaler scale to zero.
  const least = object.old?.at("spec.minReplicas").is(0) ? 0 : 1;
  const atLeastMinimum = (field: Field): void => {
    if (field.number < Math.max(1, object.at("spec.minReplicas").number))
      field.reject("must be at least 1, and at least minReplicas");
  };
  return {
    spec: always({
      scaleTargetRef: objectReference(true),
      minReplicas: range(least),
      maxReplicas: atLeastMinimum,
      targetCPUUtilizationPercentage: range(1),
      metrics: each(metricSpec),
      behavior: { scaleUp: scalingRules, scaleDown: scalingRules },
    }),
  };
});

export const podDisruptionBudget: Part = /* @__PURE__ */ builtinKind(
  () => {
    const oneBound = (spec: Field): void => {
      if (spec.at("minAvailable").isSet && spec.at("maxUnavailable").isSet)
        spec.fail("must have only one of minAvailable and maxUnavailable");
    };
    const bound = [countOrPercent, atMostWhole];
    const unhealthyPodEvictionPolicy = since(27, oneOf("IfHealthyBudget", "AlwaysAllow"));
    return {
      spec: [
        oneBound,
        { minAvailable: bound, maxUnavailable: bound, selector: labelSelector, unhealthyPodEvictionPolicy },
      ],
    };
  },
  { name: pathSegmentRule, anyFinalizer: true },
);
