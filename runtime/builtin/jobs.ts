import type { Part } from "../validate/part.js";
import { asStored, filledByCluster, frozen, hasChanged, ifNew, isApplied, onCreate } from "./changes.js";
import type { Field, FieldRule } from "./field.js";
import { builtinKind } from "./kind.js";
import { containersOf, podTemplate } from "./pod/pod-spec.js";
import {
  always,
  choice,
  defaulted,
  each,
  exclusive,
  forbidden,
  ifSet,
  ifUnset,
  MAX_INT32,
  maxBytes,
  maxItems,
  needed,
  nonNegative,
  oneOf,
  range,
  required,
  since,
  someOf,
  unique,
  unused,
  when,
} from "./rules.js";
import { schedule, timeZone } from "./schedule.js";
import { labelSelector, selects } from "./selectors.js";
import { DNS_LABEL, prefixedPath, qualifiedName } from "./text.js";

const MOST_INDEXES = 100_000;

/** The server neither fills in nor drops quite the same fields there as in a Job. */
function isInCronJob(spec: Field): boolean {
  return spec.root.at("kind").is("CronJob");
}

function failurePolicy(spec: Field): FieldRule {
  const names = containersOf(spec.at("template.spec")).map((container) => container.at("name").text);
  const exitCodes = (field: Field): void => {
    const codes = field.at("values").items;
    field.check({ operator: choice("In", "NotIn"), containerName: oneOf(...names), values: [required, maxItems(255)] });
    if (field.at("operator").is("In"))
      for (const code of codes) if (code.number === 0) code.fail("must not be 0 with the operator In");
    if (codes.some((code, index) => index > 0 && code.number < (codes[index - 1] as Field).number))
      field.at("values").fail("must be in rising order");
    field.at("values").check(unique());
  };
  const perIndex = spec.at("backoffLimitPerIndex").isSet ? ["FailIndex"] : [];
  const statuses = ["True", "False", "Unknown"];
  const hasDefault = spec.release >= 34 || !isInCronJob(spec);
  const rule = {
    action: choice("FailJob", "Ignore", "Count", ...perIndex),
    onExitCodes: exitCodes,
    onPodConditions: [
      maxItems(20),
      each({ type: [required, qualifiedName], status: (hasDefault ? defaulted : choice)(...statuses) }),
    ],
  };
  return {
    rules: [
      maxItems(20),
      each(rule, someOf("onExitCodes", "onPodConditions"), exclusive("onExitCodes", "onPodConditions")),
    ],
  };
}

/** How many indexes a list such as `0,2-4` holds. Nothing when it is out of order or of range. */
function countIndexes(text: string, completions: number): number | undefined {
  let [count, last] = [0, -1];
  for (const part of text ? text.split(",") : []) {
    const [, from, to = from] = /^\+?(\d+)(?:-\+?(\d+))?$/.exec(part) ?? [];
    const isRising = Number(from) > last && (part.includes("-") ? Number(to) > Number(from) : true);
    if (!isRising || Number(to) >= completions) return undefined;
    count += Number(to) - Number(from) + 1;
    last = Number(to);
  }
  return count;
}

function successPolicy(completions: number): FieldRule {
  const rule = (field: Field): void => {
    const [indexes, count] = [field.at("succeededIndexes"), field.at("succeededCount")];
    const listed = countIndexes(indexes.text, completions);
    if (!indexes.isSet && !count.isSet) field.fail("needs succeededIndexes or succeededCount", "Required");
    if (listed === undefined) indexes.reject("must list rising indexes below completions, as 0,2-4 does");
    indexes.check(maxBytes(65536));
    count.check(range(0, indexes.isSet ? (listed ?? completions) : completions));
  };
  return { rules: [required, maxItems(20), each(rule)] };
}

function jobSpec(spec: Field): void {
  spec.check({
    backoffLimitPerIndex: since(29),
    maxFailedIndexes: since(29),
    podFailurePolicy: since(26),
    template: podTemplate(),
  });
  const isIndexed = spec.at("completionMode").is("Indexed");
  const completions = spec.at("completions").number;
  const isPerIndex = spec.at("backoffLimitPerIndex").isSet;
  const hasPolicy = spec.at("podFailurePolicy").isSet;
  const indexedOnly = when(!isIndexed, forbidden("unless completionMode is Indexed", "Invalid"));
  const isVast = isIndexed && isPerIndex && completions > MOST_INDEXES;
  const present =
    (why: string): FieldRule =>
    (field) => {
      if (!field.isSet) field.check(needed(why));
    };
  spec.check({
    parallelism: range(0, isVast ? 10_000 : isIndexed ? MOST_INDEXES : Infinity),
    completions: [nonNegative, when(isIndexed, present("when completionMode is Indexed"))],
    completionMode: oneOf("NonIndexed", "Indexed"),
    activeDeadlineSeconds: nonNegative,
    backoffLimit: nonNegative,
    ttlSecondsAfterFinished: nonNegative,
    backoffLimitPerIndex: [
      nonNegative,
      indexedOnly,
      when(spec.at("maxFailedIndexes").isSet, present("with maxFailedIndexes")),
    ],
    maxFailedIndexes: [
      indexedOnly,
      range(0, isVast ? 10_000 : Math.min(MOST_INDEXES, spec.at("completions").isSet ? completions : Infinity)),
      when(isVast, present("for so many completions")),
    ],
    managedBy: since(
      isInCronJob(spec) ? 30 : 32,
      when(spec.at("managedBy").isSet, required),
      prefixedPath,
      maxBytes(63),
    ),
    podFailurePolicy: ifSet(() => failurePolicy(spec)),
    successPolicy: since(isInCronJob(spec) ? 30 : 31, when(isIndexed, successPolicy(completions), indexedOnly)),
    podReplacementPolicy: since(29, hasPolicy ? oneOf("Failed") : oneOf("Failed", "TerminatingOrFailed")),
  });
  const restartPolicy = spec.at("template.spec.restartPolicy");
  if (restartPolicy.is("Always")) restartPolicy.fail("must be set to Never or OnFailure in a Job", "Required");
  else if (hasPolicy && restartPolicy.is("OnFailure"))
    restartPolicy.fail("must be Never when there is a podFailurePolicy");
}

/** Unless told otherwise, the server labels a new Job's pods with its name and uid, and selects them by the uid. */
function generatedSelector(job: Field): void {
  const name = job.at("metadata.name");
  const podLabels = job.at("spec.template.metadata.labels");
  const selector = job.at("spec.selector");
  if (name.text.length > 63) name.fail("must be at most 63 characters, as it becomes a label of the Job's pods");
  const prefixes = job.release >= 27 ? ["", "batch.kubernetes.io/"] : [""];
  for (const prefix of prefixes) {
    const [nameLabel, uidLabel] = [podLabels.child(`${prefix}job-name`), podLabels.child(`${prefix}controller-uid`)];
    if (nameLabel.isSet && !nameLabel.is(name.text)) nameLabel.reject("must be the Job's name");
    if (uidLabel.isSet) uidLabel.fail("is set by the server, unless manualSelector is true");
  }
  const generated = prefixes.flatMap((prefix) => [`${prefix}job-name`, `${prefix}controller-uid`]);
  const isForeign = (requirement: Field): boolean =>
    requirement.at("operator").is("In", "Exists") !== requirement.at("key").is(...generated);
  const isOwn = ({ step, value }: Field): boolean =>
    String(step).endsWith("job-name") && generated.includes(String(step)) && name.is(value);
  const expressions = selector.at("matchExpressions").items;
  if (!selector.at("matchLabels").entries.every(isOwn) || expressions.some(isForeign))
    selector.fail("is set by the server, unless manualSelector is true");
  else if (expressions.some((requirement) => podLabels.child(requirement.at("key").text).isSet))
    podLabels.fail("must match the selector");
}

function jobSelector(spec: Field): void {
  const [selector, podLabels] = [spec.at("selector"), spec.at("template.metadata.labels")];
  labelSelector(selector);
  if (!spec.old && !spec.at("manualSelector").isGiven) {
    generatedSelector(spec.root);
    return;
  }
  if (spec.old?.at("manualSelector").isGiven && !podLabels.child("controller-uid").isSet)
    spec.at("manualSelector").check(needed("as the Job was created with it"));
  // Two manifests have no generated selector to compare.
  if (!spec.at("manualSelector").isGiven && !spec.old?.at("selector").isSet) return;
  filledByCluster(selector);
  if (isApplied(spec))
    for (const key of podLabels.old?.keys ?? [])
      if (/(job-name|controller-uid)$/.test(key)) filledByCluster(podLabels.child(key));
  required(selector);
  if (selector.isSet && !selects(selector, podLabels)) podLabels.fail("must match the selector");
}

function jobUpdate(spec: Field): void {
  const { old } = spec;
  if (!old) return;
  const completions = spec.at("completions");
  const isElastic = spec.at("completionMode").is("Indexed") && spec.release >= 27;
  if (!isElastic) frozen(completions);
  else if (hasChanged(completions) && !completions.is(spec.at("parallelism").value))
    completions.fail("can be changed only together with parallelism, to the same value");
  // A suspended Job that has never started may still be steered to other nodes. From 1.36 it may also have been halted, and be resized.
  const status = old.root.at("status");
  const isHalted = status
    .at("conditions")
    .items.some((one) => one.at("type").is("Suspended") && one.at("status").is("True"));
  const isIdle = !status.at("startTime").isSet || (spec.release >= 36 && isHalted && !status.at("active").isGiven);
  if (old.at("suspend").isGiven && isIdle) {
    if (spec.release >= 36) for (const one of containersOf(spec.at("template.spec"))) asStored(one.at("resources"));
    const steering = {
      nodeSelector: asStored,
      tolerations: asStored,
      schedulingGates: asStored,
      affinity: steerAffinity,
    };
    spec.at("template").check({ metadata: always({ labels: asStored, annotations: asStored }), spec: steering });
  }
  for (const key of [
    "selector",
    "template",
    "completionMode",
    "podFailurePolicy",
    "backoffLimitPerIndex",
    "managedBy",
    "successPolicy",
  ])
    frozen(spec.at(key));
}

function steerAffinity(field: Field): void {
  asStored(field.at("nodeAffinity"));
  if (field.keys.length === 0 && field.old?.keys.length === 0) asStored(field);
}

function indexedHostNames(job: Field): void {
  const last = job.at("spec.completions").number - 1;
  const name = job.at("metadata.name");
  if (
    job.at("spec.completionMode").is("Indexed") &&
    last >= 0 &&
    name.isGiven &&
    !DNS_LABEL.test(`${name.text}-${String(last)}`)
  ) {
    name.reject("with an index after it, must make a host name of at most 63 characters and no dots");
  }
}

export const job: Part = /* @__PURE__ */ builtinKind((object) => {
  const defaults = {
    completions: when(!object.at("spec.parallelism").isSet, ifUnset(1)),
    parallelism: ifUnset(1),
    completionMode: ifUnset("NonIndexed"),
    backoffLimit: ifUnset(object.at("spec.backoffLimitPerIndex").isSet ? MAX_INT32 : 6),
  };
  return [{ spec: always(defaults, jobSpec, jobSelector, jobUpdate) }, onCreate(indexedHostNames)];
});

export const cronJob: Part = /* @__PURE__ */ builtinKind((object) => {
  const shortName = (name: Field): void => {
    if (name.text.length > 52) name.fail("must be at most 52 characters, to leave room in the names of its Jobs");
  };
  const noZone = (field: Field): void => {
    const isRefused = (field.release >= 29 && !field.old?.text.includes("TZ")) || object.at("spec.timeZone").isSet;
    if (field.text.includes("TZ") && isRefused) field.fail("must not name a time zone: use timeZone");
  };
  const why = "in a CronJob, whose Jobs get their selectors from the server";
  return {
    metadata: { name: onCreate(shortName) },
    spec: always({
      schedule: [required, schedule, noZone],
      timeZone: ifNew(timeZone),
      startingDeadlineSeconds: nonNegative,
      concurrencyPolicy: defaulted("Allow", "Forbid", "Replace"),
      successfulJobsHistoryLimit: nonNegative,
      failedJobsHistoryLimit: nonNegative,
      jobTemplate: always({
        spec: always(jobSpec, { selector: forbidden(why, "Invalid"), manualSelector: unused(why, "NotSupported") }),
      }),
    }),
  };
});
