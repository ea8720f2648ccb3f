// MutatingAdmissionPolicy.
import { applyJsonPatch, atomicFieldsOf, FailedTest, mergeApplied, PatchError } from "../../../runtime/apply/index.js";
import { misfitsOf } from "../../../runtime/apply/merge.js";
import { shapeOf } from "../../../runtime/apply/shape.js";
import { fieldName, fingerprint, isObject, type PlainObject } from "../../../runtime/objects.js";
import { valueAt } from "../../base/values.js";
import { serverFaults, tableOf } from "../engine.js";
import { isIssue } from "../faults.js";
import { toJson } from "./cel-data.js";
import { BudgetSpent, type Evaluated } from "./cel.js";
import type { ClusterView } from "./cluster.js";
import { invocationsOf, OVER_BUDGET, type Invocation } from "./invocation.js";
import { defaulted } from "./objects.js";
import { afterPlugins } from "./plugins.js";
import type { AdmissionRequest, Objection, PolicyMutation } from "./types.js";

export interface Mutated {
  object: PlainObject;
  objections: Objection[];
  /** The runs that changed the object. */
  changes: Invocation[];
  /** A patch could not be worked out, so the object may be another. */
  isIncomplete: boolean;
}

/** `assume` says whether a policy applies where only the cluster can tell. */
export function mutate(request: AdmissionRequest, cluster: ClusterView, assume: (doubt: string) => boolean): Mutated {
  const result: Mutated = { object: request.object, objections: [], changes: [], isIncomplete: false };
  const current = (): AdmissionRequest => ({ ...request, object: result.object });
  const pass = (isDue: (invocation: Invocation) => boolean): Invocation[] => {
    const invocations = cluster
      .policies("MutatingAdmissionPolicy")
      .flatMap((bound) => invocationsOf(bound, current(), cluster, result.objections));
    return invocations.filter((invocation) => {
      const applies = invocation.conditions(current());
      if (typeof applies === "object")
        result.objections.push(...invocation.failure("deny", "a match condition fails", applies.error));
      if (applies !== true || !isDue(invocation) || (invocation.doubt && !assume(invocation.doubt))) return false;
      const before = fingerprint(result.object);
      for (const mutation of invocation.bound.policy.mutations ?? [])
        applyMutation(mutation, invocation, current(), result);
      if (fingerprint(result.object) !== before) result.changes.push(invocation);
      return true;
    });
  };
  const runPlugins = (): PlainObject =>
    (result.object = afterPlugins(current(), () => assume("the pod's service account may or may not mount its token")));
  const unpatched = runPlugins();
  const again = pass(() => true).filter(({ bound }) => bound.policy.reinvocationPolicy === "IfNeeded");
  // The server goes round once more after any patch, even one that changed nothing.
  if (result.object !== unpatched && !result.objections.some(({ action }) => action === "deny")) {
    runPlugins();
    pass(({ bound, param }) => again.some((earlier) => earlier.bound === bound && earlier.param === param));
  }
  return result;
}

function applyMutation(
  mutation: PolicyMutation,
  invocation: Invocation,
  request: AdmissionRequest,
  result: Mutated,
): void {
  const { definition, release, unknowns } = request;
  const fail = (error: string): void =>
    void result.objections.push(...invocation.failure("deny", "a mutation fails", error));
  const outcome = patchOf(mutation, invocation, request);
  if ("unknown" in outcome) {
    result.objections.push(invocation.objection("unchecked", outcome.unknown));
    result.isIncomplete = true;
    return;
  }
  if ("error" in outcome) return fail(outcome.error);
  try {
    const patched = mutation.jsonPatch ? jsonPatched(request.object, outcome.value) : merged(request, outcome.value);
    const misfit =
      definition.flavor === "builtin" &&
      serverFaults(definition, patched).find(
        (fault) => isIssue(fault) && fault.check === "decoding" && !unknowns.has(valueAt(patched, fault.path)),
      );
    if (!misfit) result.object = defaulted(patched, definition, release);
    // A JSON Patch whose result cannot be decoded is refused whatever the failure policy.
    else if (mutation.jsonPatch)
      result.objections.push(
        invocation.objection("deny", "a mutation fails", `a mutation fails: ${misfit.field}: ${misfit.message}`),
      );
    else fail(`${misfit.field}: ${misfit.message}`);
  } catch (error) {
    if (!(error instanceof PatchError)) throw error;
    fail(error.message);
  }
}

function patchOf(
  { jsonPatch, applyConfiguration }: PolicyMutation,
  invocation: Invocation,
  request: AdmissionRequest,
): Evaluated<unknown> {
  if (invocation.version !== request.definition.version && request.definition.flavor === "builtin")
    return { unknown: `it would change the object as ${invocation.version}, and only the cluster can convert it` };
  try {
    return invocation
      .start(request)
      .run((jsonPatch ?? applyConfiguration)?.expression ?? "", (value) => toJson(value, !jsonPatch));
  } catch (error) {
    if (error instanceof BudgetSpent) return { error: OVER_BUDGET };
    throw error;
  }
}

function jsonPatched(object: PlainObject, operations: unknown): PlainObject {
  try {
    const patched = applyJsonPatch(object, operations);
    if (isObject(patched)) return patched;
    throw new PatchError("the patched value is not an object");
  } catch (error) {
    if (error instanceof FailedTest) return object;
    throw error;
  }
}

function merged({ object, definition }: AdmissionRequest, configuration: unknown): PlainObject {
  if (!isObject(configuration)) throw new PatchError("the expression must give an Object");
  const table = tableOf(definition);
  const atomic = atomicFieldsOf(table, configuration);
  if (atomic.length > 0)
    throw new PatchError(`an apply configuration may not set an atomic list or map: ${atomic.join(", ")}`);
  const repeat = misfitsOf(shapeOf(table), object).find(({ repeatedKeys }) => repeatedKeys);
  if (repeat)
    throw new PatchError(`nothing can be applied to the object, as ${fieldName(repeat.path)} repeats an earlier item`);
  return mergeApplied(table, object, configuration);
}
