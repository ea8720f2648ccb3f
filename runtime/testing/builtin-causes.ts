// The causes of an invalid built-in object. The server runs some checks several times, and lists a fault each time.
import { fieldName, getOwn } from "../objects.js";
import { amountOf } from "../builtin/quantity.js";
import { MISMATCH, type Rewording, rewordingOf } from "./builtin-wording.js";
import type { MarkedIssue, Refused } from "./causes.js";
import { internal, orderedJson } from "./internal-types.js";
import { valueAt } from "./objects.js";
import type { StatusCause } from "./refusals.js";

const OPENINGS: { [reason: string]: string } = {
  Required: "Required value",
  Forbidden: "Forbidden",
  Invalid: "Invalid value",
  NotSupported: "Unsupported value",
  NotFound: "Not found",
  Duplicate: "Duplicate value",
};

/** How often an update has its labels and annotations checked, where that is not three times. */
const METADATA_CHECKS: { [kind: string]: number } = {
  PodDisruptionBudget: 2,
  ConfigMap: 4,
  Secret: 4,
  ServiceAccount: 4,
  Role: 5,
  Ingress: 4,
  Job: 4,
  Pod: 4,
  PersistentVolumeClaim: 5,
};

/** The kinds whose spec an update has checked twice. */
const CHECKED_TWICE = ["Job", "PersistentVolumeClaim", "Role"];

/** Single faults that the server does not list exactly once. */
const TIMES: [RegExp, number][] = [
  [/^DaemonSet \w+ Required spec\.selector$/, 0],
  [/^StatefulSet create Invalid spec\.template\.metadata\.labels\./, 2],
  [/^Pod update Required spec\.\w+\[\d+]\.image$/, 2],
];

/** `inOwnWords` gives the cause of an issue for which the server's words are not known. */
export function builtinCauses(
  refused: Refused,
  issues: MarkedIssue[],
  inOwnWords: (issue: MarkedIssue) => StatusCause,
): StatusCause[] {
  const { table, old, isStatus } = refused;
  const causesOf = (issue: MarkedIssue): StatusCause[] => {
    const known = rewordingOf(refused, issue);
    return known ? stated(known) : [inOwnWords(issue)];
  };
  const ofMetadata = issues.filter(({ path }) => path[0] === "metadata");
  const others = issues
    .filter(({ path }) => path[0] !== "metadata")
    .flatMap((issue) => {
      const subject = `${table.kind} ${old ? "update" : "create"} ${issue.reason} ${fieldName(issue.path)}`;
      return Array<MarkedIssue>(TIMES.find(([pattern]) => pattern.test(subject))?.[1] ?? 1).fill(issue);
    });
  if (!old) return [...ofMetadata, ...others].flatMap(causesOf);

  const checks = isStatus ? 3 : (METADATA_CHECKS[table.kind] ?? 3);
  const metadata = ofMetadata.flatMap((issue) => {
    const isAddition = issue.field === "metadata.finalizers" && issue.reason === "Forbidden";
    const times = /^metadata\.(labels|annotations)$/.test(issue.field)
      ? checks
      : isAddition
        ? Math.min(checks - 1, 2)
        : 1;
    return Array.from({ length: times }, () => causesOf(issue)).flat();
  });
  if (isStatus || !CHECKED_TWICE.includes(table.kind)) return [...metadata, ...others.flatMap(causesOf)];
  const isChange = ({ demand, reason }: MarkedIssue): boolean => demand === "frozen" || reason === "Forbidden";
  const spec = others.filter((issue) => !isChange(issue)).flatMap(causesOf);
  const changes = others.filter(isChange).flatMap(causesOf);
  if (table.kind === "PersistentVolumeClaim") changes.push(...shrinkCauses(refused, changes));
  if (table.kind !== "Job") return [...metadata, ...spec, ...spec, ...changes];
  if (!valueAt(refused.object, "spec.selector")) {
    const value = internal("", valueAt(refused.object, "spec.template.metadata.labels") ?? null);
    spec.push(...stated({ reason: "Invalid", field: "spec.template.metadata.labels", value, details: [MISMATCH] }));
  }
  return [...metadata, ...jobLabelCauses(refused), ...spec, ...spec, ...changes];
}

function stated({ reason, field, value, details }: Required<Rewording>): StatusCause[] {
  const shown = reason === "Required" || reason === "Forbidden" ? "" : orderedJson(value);
  return details.map((detail) => ({
    reason: `FieldValue${reason}`,
    message: [OPENINGS[reason], shown, detail].filter(Boolean).join(": "),
    field,
  }));
}

/** A Job's template must keep the labels that the server gave it. */
function jobLabelCauses({ object, old }: Refused): StatusCause[] {
  if (valueAt(object, "spec.manualSelector") || !valueAt(object, "spec.selector")) return [];
  const labels = valueAt(object, "spec.template.metadata.labels");
  const wanted = { "controller-uid": old?.metadata.uid, "job-name": object.metadata.name };
  return ["", "batch.kubernetes.io/"].flatMap((prefix) =>
    Object.entries(wanted).flatMap(([name, text = ""]) => {
      const given = getOwn(labels, prefix + name);
      const field = `spec.template.metadata.labels[${prefix}${name}]`;
      const details = given === text ? [] : [`must be '${text}'`];
      return stated({
        reason: given === undefined ? "Required" : "Invalid",
        field,
        value: internal("", labels),
        details,
      });
    }),
  );
}

/** The server adds this to a claim's other faults, where the validator stops at them. */
function shrinkCauses({ object, old }: Refused, found: StatusCause[]): StatusCause[] {
  const field = "spec.resources.requests.storage";
  const [size, before] = [amountOf(valueAt(object, field) ?? 0), amountOf(valueAt(old, field))];
  const isShrunk = size < before && size <= amountOf(valueAt(old, "status.capacity.storage") ?? 0);
  const details =
    isShrunk && !found.some((cause) => cause.field === field) ? ["field can not be less than status.capacity"] : [];
  return stated({ reason: "Forbidden", field, value: null, details });
}
