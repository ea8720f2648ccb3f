// The apps group, and ReplicationController.
import type { Part } from "../validate/part.js";
import { frozen, frozenBut, onCreate } from "./changes.js";
import { claimSpec } from "./claim-spec.js";
import { Field, type FieldRule } from "./field.js";
import { builtinKind } from "./kind.js";
import { podTemplate, templateSpec } from "./pod/pod-spec.js";
import {
  advisory,
  always,
  byDefault,
  defaulted,
  each,
  forbidden,
  gated,
  ifUnset,
  nonNegative,
  notEmpty,
  oneOf,
  required,
  since,
  when,
} from "./rules.js";
import { holdsAll, selects, selectsEverything, usableSelector } from "./selectors.js";
import { atMostWhole, countIn, countOrPercent, dnsLabel, labelName, shaped } from "./text.js";

/** The template of pods that are meant to keep running. */
function lastingPods(template: FieldRule = podTemplate()): FieldRule {
  const spec = { restartPolicy: oneOf("Always"), activeDeadlineSeconds: forbidden("for pods that keep running") };
  return [template, { spec }];
}

function ownPods(spec: Field): void {
  const selector = spec.at("selector");
  const podLabels = spec.at("template.metadata.labels");
  selector.check(required, usableSelector);
  if (selector.isSet && selectsEverything(selector)) selector.fail("must not be empty, as it would select every pod");
  if (!selector.isSet || !selects(selector, podLabels)) podLabels.fail("must match the selector");
  spec.check({ minReadySeconds: nonNegative });
}

function replicas(field: Field): void {
  field.check(ifUnset(1), nonNegative);
}

/** A strategy whose `rollingUpdate` belongs to the type of that name. */
function strategy(otherType: string, rolling: FieldRule): FieldRule {
  return always((field) => {
    field.at("type").within.check(defaulted("RollingUpdate", otherType));
    const isRolling = field.at("type").is("RollingUpdate");
    field.check({ rollingUpdate: when(isRolling, rolling, forbidden(`when the type is ${otherType}`)) });
  });
}

function someProgress(field: Field): void {
  if (!countIn(field.at("maxUnavailable")) && !countIn(field.at("maxSurge")))
    field.at("maxUnavailable").fail("must not be 0 when maxSurge is 0");
}

export const deployment: Part = /* @__PURE__ */ builtinKind((object) => {
  const rolling = {
    maxUnavailable: [ifUnset("25%"), countOrPercent, atMostWhole],
    maxSurge: [ifUnset("25%"), countOrPercent],
  };
  const deadline = (field: Field): void => {
    if (field.number <= object.at("spec.minReadySeconds").number) field.reject("must be more than minReadySeconds");
  };
  return {
    spec: always(ownPods, {
      replicas,
      selector: frozen,
      template: lastingPods(),
      strategy: strategy("Recreate", always(rolling, someProgress)),
      revisionHistoryLimit: nonNegative,
      progressDeadlineSeconds: [ifUnset(600), nonNegative, deadline],
    }),
  };
});

export const replicaSet: Part = /* @__PURE__ */ builtinKind(() => ({
  spec: always(ownPods, { replicas, selector: frozen, template: lastingPods() }),
}));

export const daemonSet: Part = /* @__PURE__ */ builtinKind((object) => {
  const limits = {
    maxUnavailable: [ifUnset(1), countOrPercent, atMostWhole],
    maxSurge: [ifUnset(0), countOrPercent, atMostWhole],
  };
  const oneWay = (field: Field): void => {
    if (countIn(field.at("maxUnavailable")) && countIn(field.at("maxSurge")))
      field.at("maxSurge").fail("must be 0 unless maxUnavailable is 0");
  };
  const isRolling = object.at("spec.updateStrategy.type").is(undefined, "", "RollingUpdate");
  object
    .at("metadata.annotations")
    .child("deprecated.daemonset.template.generation")
    .check(notEmpty, shaped(/^[-+]?\d+$/, "a whole number"));
  return {
    spec: always(ownPods, {
      selector: frozen,
      template: lastingPods(),
      updateStrategy: always({
        type: defaulted("RollingUpdate", "OnDelete"),
        rollingUpdate: when(isRolling, always(limits, someProgress, oneWay)),
      }),
      revisionHistoryLimit: nonNegative,
    }),
  };
});

export const statefulSet: Part = /* @__PURE__ */ builtinKind(
  (object) => {
    const { release } = object;
    const claims = object.at("spec.volumeClaimTemplates").items;
    const volumes = claims.map(
      (claim) =>
        new Field({ ...claim.subject, value: { name: claim.at("metadata.name").text, persistentVolumeClaim: {} } }),
    );
    const lenient = advisory("the server accepts this, and then cannot create the pods", templateSpec(volumes));
    const template = podTemplate(when(release >= 34, templateSpec(volumes), lenient));
    for (const claim of release >= 34 ? claims : []) claim.at("metadata.name").check(required, dnsLabel);
    const retention = defaulted("Retain", "Delete");
    // The server writes these itself.
    const claim = {
      apiVersion: ignored,
      kind: ignored,
      status: always({ phase: byDefault("Pending") }),
      spec: always(when(release >= 34, onCreate(claimSpec)), { volumeMode: ifUnset("Filesystem") }),
    };
    // The controller gives each pod its own host name and subdomain.
    object.at("spec.template.spec").check({ hostname: ignored, subdomain: ignored });
    const free = [
      "replicas",
      "ordinals",
      "template",
      "updateStrategy",
      "persistentVolumeClaimRetentionPolicy",
      "minReadySeconds",
    ];
    return {
      spec: always(
        ownPods,
        {
          replicas,
          revisionHistoryLimit: ifUnset(10),
          serviceName: when(release >= 33, onCreate(dnsLabel)),
          template: lastingPods(template),
          volumeClaimTemplates: each(claim),
          podManagementPolicy: defaulted("OrderedReady", "Parallel"),
          updateStrategy: strategy("OnDelete", { partition: nonNegative, maxUnavailable: gated }),
          persistentVolumeClaimRetentionPolicy: since(27, { whenDeleted: retention, whenScaled: retention }),
          ordinals: since(27, { start: nonNegative }),
        },
        frozenBut(...free, ...(release >= 33 ? ["revisionHistoryLimit"] : [])),
      ),
    };
  },
  { name: labelName },
);

function ignored(field: Field): void {
  field.set(undefined);
}

export const replicationController: Part = /* @__PURE__ */ builtinKind((object) => {
  const podLabels = object.at("spec.template.metadata.labels");
  const selector = (field: Field): void => {
    if (field.keys.length === 0) field.set(podLabels.value);
    if (field.keys.length === 0) field.fail("is required, unless the template has labels", "Required");
    else if (podLabels.parent.parent.isSet && !holdsAll(podLabels, field)) podLabels.fail("must match the selector");
  };
  const hasTemplate = object.at("spec.template").isSet;
  return {
    spec: always({
      replicas,
      minReadySeconds: nonNegative,
      selector,
      template: when(hasTemplate, lastingPods(), required),
    }),
  };
});

export const controllerRevision: Part = /* @__PURE__ */ builtinKind(() => ({
  data: [required, frozen],
  revision: nonNegative,
}));
