import { fieldName } from "../../runtime/objects.js";
import type { Path } from "../../runtime/result.js";
import type { CheckName, Fault, FindingReason } from "./types.js";

export function issueAt(check: CheckName, reason: FindingReason, path: Path, message: string): Fault {
  return { check, severity: "error", reason, field: fieldName(path), path, message };
}

export function warningAt(check: CheckName, reason: FindingReason, path: Path, message: string): Fault {
  return { ...issueAt(check, reason, path, message), severity: "warning" };
}

export function isIssue({ severity }: Fault): boolean {
  return severity === "error";
}

/** Whether a warning says that a kind cannot be checked in full, which no edit to a manifest can mend. */
export function isAboutWholeKind({ reason, field }: Pick<Fault, "reason" | "field">): boolean {
  return reason === "Unchecked" && !field;
}

/** Two faults with one identity were raised by the same check at the same place, however they are worded. */
export function identityOf({ check, reason, path, source }: Fault): string {
  return JSON.stringify([check, reason, path, source?.[0].test]);
}
