// ValidatingAdmissionPolicy.
import { BudgetSpent, type Evaluated } from "./cel.js";
import type { ClusterView } from "./cluster.js";
import { invocationsOf, OVER_BUDGET, type Invocation } from "./invocation.js";
import type { AdmissionRequest, Objection } from "./types.js";

const MOST_MESSAGE_BYTES = 5120;

export function validatingObjections(request: AdmissionRequest, cluster: ClusterView): Objection[] {
  const objections: Objection[] = [];
  for (const bound of cluster.policies("ValidatingAdmissionPolicy")) {
    for (const invocation of invocationsOf(bound, request, cluster, objections)) {
      const { validationActions = [] } = bound.binding;
      const action = validationActions.includes("Deny")
        ? "deny"
        : validationActions.includes("Warn")
          ? "warn"
          : undefined;
      const applies = invocation.conditions(request);
      if (applies !== true) {
        if (applies && action) objections.push(...invocation.failure(action, "a match condition fails", applies.error));
        continue;
      }
      if (action) objections.push(...withinBudget(invocation, action, () => validations(invocation, request, action)));
      objections.push(...withinBudget(invocation, action, () => annotations(invocation, request)));
    }
  }
  return objections;
}

function withinBudget(
  invocation: Invocation,
  action: Objection["action"] | undefined,
  run: () => Objection[],
): Objection[] {
  try {
    return run();
  } catch (error) {
    if (!(error instanceof BudgetSpent)) throw error;
    return action ? invocation.failure(action, OVER_BUDGET) : [];
  }
}

function validations(invocation: Invocation, request: AdmissionRequest, action: Objection["action"]): Objection[] {
  const { validations = [] } = invocation.bound.policy;
  const evaluation = invocation.start(request);
  const outcomes = validations.map(({ expression }) => evaluation.run(expression));
  return validations.flatMap(({ expression, message, messageExpression }, index) => {
    const outcome = outcomes[index] as Evaluated;
    // The server pays for every message, needed or not.
    const worded = messageExpression ? evaluation.run(messageExpression) : undefined;
    if ("unknown" in outcome) return invocation.objection("unchecked", outcome.unknown);
    if ("error" in outcome)
      return invocation.failure(action, `the expression ${inOneLine(expression)} fails`, outcome.error);
    if (outcome.value === true) return [];
    return invocation.objection(
      action,
      message?.trim() ?? `failed expression: ${inOneLine(expression)}`,
      usableMessage(worded),
    );
  });
}

/** An audit annotation that fails denies the request, whatever the binding's actions are. */
function annotations(invocation: Invocation, request: AdmissionRequest): Objection[] {
  const { auditAnnotations = [] } = invocation.bound.policy;
  if (auditAnnotations.length === 0) return [];
  const evaluation = invocation.start(request);
  return auditAnnotations.flatMap(({ key, valueExpression }) => {
    const outcome = evaluation.run(valueExpression);
    return "error" in outcome ? invocation.failure("deny", `the audit annotation ${key} fails`, outcome.error) : [];
  });
}

function usableMessage(outcome: Evaluated | undefined): string | undefined {
  const text = outcome && "value" in outcome && typeof outcome.value === "string" ? outcome.value.trim() : "";
  return text && !text.includes("\n") && Buffer.byteLength(text) <= MOST_MESSAGE_BYTES ? text : undefined;
}

function inOneLine(expression: string): string {
  const line = expression.trim().replace(/\s+/g, " ");
  return line.length > 200 ? `${line.slice(0, 200)}…` : line;
}
