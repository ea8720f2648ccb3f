// Runs the checks of one built-in kind, after its object has been decoded.
import { fieldName, toPlain, type PlainObject } from "../objects.js";
import { NEWEST_RELEASE } from "../release.js";
import { pathSegmentRule, subdomainRule, type NameRule } from "../validate/metadata.js";
import type { BuiltinChecks, Part } from "../validate/part.js";
import { Run, type RunFinding } from "../validate/run.js";
import { Field, type FieldRule } from "./field.js";
import { checkStatus } from "./status.js";

export interface KindOptions {
  /** The default is a DNS subdomain. */
  name?: NameRule;
  /** Most kinds want a domain in all but Kubernetes' own finalizers. */
  anyFinalizer?: true;
}

/** The part that holds a kind's checks. `rule` is a function so that importing it builds nothing. */
export function builtinKind(
  rule: (object: Field) => FieldRule,
  { name = subdomainRule, anyFinalizer }: KindOptions = {},
): Part {
  const check: BuiltinChecks["check"] = (value, stored, release = NEWEST_RELEASE, run) => {
    const judge = (object: PlainObject, into: Run, old?: Field): Field => {
      const root = new Field({ value: toPlain(object), run: into, release, old });
      root.check(rule(root), anyFinalizer ? [] : { metadata: { finalizers: domainFinalizers } });
      if (old) checkUpdatedPrefix(root, name);
      return root;
    };
    const stated = run.findings.filter(isStatedBySchema);
    run.findings = run.findings.filter((finding) => !isStatedBySchema(finding));
    // The server goes no further with an object that it cannot decode.
    if (run.findings.some(({ stage, reason }) => stage === "decoding" && reason !== "UnknownField")) return;

    const oldRun = new Run("ignore", run.hidesValues);
    const old = stored && judge(stored, oldRun);
    const earlier = new Set(run.findings);
    const root = judge(value, run, old);
    const found = run.findings.filter((finding) => !earlier.has(finding));
    if (old?.at("metadata.uid").isGiven) forgiveStored(found, oldRun.findings);
    if (release > NEWEST_RELEASE) deferToSchema(found, stated);
    run.findings.push(...unenforced(stated, found, root));
  };
  return { builtin: { name, check, checkStatus } };
}

const TAKES_ANY_PREFIX =
  /^(CronJob|CSIDriver|Deployment|HorizontalPodAutoscaler|Lease|PodDisruptionBudget|PodTemplate|PriorityClass|ResourceQuota|ServiceCIDR|StatefulSet)$/;

/** An update keeps its name, yet most kinds hold its `generateName` to the rule for names. */
function checkUpdatedPrefix(object: Field, name: NameRule): void {
  const [kind, prefix] = [object.at("kind"), object.at("metadata.generateName")];
  const isFree =
    TAKES_ANY_PREFIX.test(kind.text) || (object.release >= 34 && kind.is("DaemonSet", "ReplicaSet", "Service"));
  // What is no step of a path has been refused already.
  const problem = prefix.isGiven && !isFree && !pathSegmentRule(prefix.text, true) && name(prefix.text, true);
  if (problem) prefix.reject(problem);
}

export function domainFinalizers(field: Field): void {
  for (const item of field.items) {
    if (!item.text.includes("/") && !item.is("kubernetes", "orphan", "foregroundDeletion")) {
      item.reject("must have a domain, as example.com/cleanup does");
    }
  }
}

/** The server enforces neither `required` nor `enum` as it publishes them: it has only its own checks. */
function isStatedBySchema({ stage, reason }: RunFinding): boolean {
  return stage === "schema" && (reason === "Required" || reason === "NotSupported");
}

/** What the schema demands and the server lets by is still worth a warning, unless a default has met the demand. */
function unenforced(stated: RunFinding[], found: RunFinding[], root: Field): RunFinding[] {
  if (stated.length === 0 || found.some(({ stage }) => stage !== "warning")) return [];
  return stated
    .filter(({ path, reason }) => {
      const field = path.reduce((parent, step) => parent.child(step), root);
      return field.parent.isSet && field.isSet !== (reason === "Required");
    })
    .map((finding) => ({
      ...finding,
      stage: "warning",
      message: `${finding.message} (says the schema; the server lets it by)`,
    }));
}

/** A fault that the stored object has too must be one that its server overlooks. */
function forgiveStored(found: RunFinding[], inStored: RunFinding[]): void {
  const keyOf = ({ path, message }: RunFinding): string => `${fieldName(path)} ${message}`;
  const known = new Set(inStored.map(keyOf));
  for (const finding of found.filter((one) => one.stage !== "warning" && known.has(keyOf(one)))) {
    finding.stage = "warning";
    finding.message += " (let through, as the stored object is at fault too)";
  }
}

/** A later release may allow more values than the checks know of, and then its schema says so. */
function deferToSchema(found: RunFinding[], stated: RunFinding[]): void {
  const refused = new Set(stated.map(({ path }) => fieldName(path)));
  for (const finding of found) {
    if (finding.reason === "NotSupported" && !refused.has(fieldName(finding.path))) finding.stage = "warning";
  }
}
