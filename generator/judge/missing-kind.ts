import { nearest } from "../../runtime/suggest.js";
import { cached } from "../base/lists.js";
import { apiVersionOf } from "../model/query.js";
import { mayBeBuiltin } from "../model/releases.js";
import type { KnownKind } from "../pipeline/builtin-kinds.js";
import type { SchemaSet } from "../pipeline/schema-set.js";
import { groupOf } from "../manifests/read.js";
import { lifecycleOf, shippedData } from "../sources/kubernetes/data.js";
import { issueAt } from "./faults.js";
import type { Fault } from "./types.js";
import { isOptional, releaseNote, whyUnserved } from "./unserved.js";

/** Each takes as long as there are kinds, so a run with more unknown kinds than this suggests nothing for the rest. */
const MOST_SUGGESTIONS = 50;

const explanations = new WeakMap<SchemaSet, Map<string, Fault>>();

/** Whether no CRD could supply a kind: it has been removed, or is in one of Kubernetes' groups without a dot. */
export function isCertainlyUnserved(schemas: SchemaSet, apiVersion: string, kind: string): boolean {
  if (whyUnserved(schemas, apiVersion, kind) !== undefined) return true;
  if (!/^(v1|(apps|batch|autoscaling|policy|extensions)\/.*)$/.test(apiVersion)) return false;
  // A filter may have left the kind out, and a kubeconfig says `v1` too.
  const isElsewhere =
    lifecycleOf(apiVersion, kind) ??
    shippedData().kinds.some((row) => row.apiVersion === apiVersion && row.kind === kind);
  return !isElsewhere && kind !== "Config";
}

/** For a kind that `find` does not know. It reads every file, to name the nearest match. */
export function explainMissing(schemas: SchemaSet, apiVersion: string, kind: string): Fault {
  const unserved = whyUnserved(schemas, apiVersion, kind);
  if (unserved) return unknown("apiVersion", unserved);
  if (isOptional(schemas, apiVersion, kind)) {
    const problem = `Kubernetes ${schemas.release()} serves ${apiVersion} ${kind} only where it is switched on`;
    return unknown(
      "apiVersion",
      `${problem}; add --schema cluster:, or use --skip-unknown-kinds${releaseNote(schemas)}`,
    );
  }
  const known = cached(explanations, schemas, () => new Map<string, Fault>());
  return cached(known, `${apiVersion} ${kind}`, () => {
    const fault = explain(apiVersion, kind, known.size < MOST_SUGGESTIONS ? schemas.known() : []);
    return mayBeOfAnotherRelease(apiVersion) ? { ...fault, message: fault.message + releaseNote(schemas) } : fault;
  });
}

/** Kubernetes' own groups lie directly under `k8s.io`, with few exceptions. Deeper ones, such as the Gateway API's, are CRDs. */
function mayBeOfAnotherRelease(apiVersion: string): boolean {
  const group = groupOf(apiVersion);
  return /^[^.]*(\.k8s\.io)?$/.test(group) || shippedData().kinds.some((row) => groupOf(row.apiVersion) === group);
}

function unknown(field: "apiVersion" | "kind", message: string): Fault {
  return issueAt("kind", "UnknownKind", [field], message);
}

function explain(apiVersion: string, kind: string, known: KnownKind[]): Fault {
  const group = groupOf(apiVersion);
  const problem = `no schema for ${kind} in ${apiVersion}`;
  const namesakes = known.filter((definition) => definition.kind === kind);
  const versions = [...new Set(namesakes.filter((definition) => definition.group === group).map(apiVersionOf))];
  if (versions.length > 0) return unknown("apiVersion", `${problem}; it is served as ${versions.join(", ")}`);

  const nearestOf = (definitions: KnownKind[]): KnownKind | undefined => {
    const guess = nearest(kind, new Set(definitions.map((definition) => definition.kind)));
    const matches = definitions.filter((definition) => definition.kind === guess);
    const closest = nearest(apiVersion, matches.map(apiVersionOf));
    return matches.find((definition) => apiVersionOf(definition) === closest) ?? matches[0];
  };
  // Many providers have a Service or a Role, for which the built-in kind is no stand-in.
  const match =
    nearestOf(known.filter((definition) => definition.group === group)) ??
    nearestOf(known.filter(({ flavor }) => flavor !== "builtin" || mayBeBuiltin(apiVersion)));
  if (match) {
    return unknown(
      match.kind === kind ? "apiVersion" : "kind",
      `${problem}; did you mean ${match.kind} in ${apiVersionOf(match)}?`,
    );
  }
  const adviceForKind = "give its CRD with --schema, look it up with --schema catalog:, or use --skip-unknown-kinds";
  return { ...unknown("kind", problem), adviceForKind };
}
