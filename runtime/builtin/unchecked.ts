// For the built-in kinds that people seldom write, of which only the schema is known.
import { pathSegmentRule } from "../validate/metadata.js";
import type { BuiltinChecks, Part } from "../validate/part.js";

const check: BuiltinChecks["check"] = (_value, _old, _release, run) => {
  run.report("warning", "Unchecked", "only the schema of this kind was checked, and the server demands more");
};

/** The server does not hold a status to the schema that it publishes, but to checks of its own. */
export const checkStatus: BuiltinChecks["checkStatus"] = (run) => {
  for (const finding of run.findings) if (finding.stage === "lists" || (finding.stage === "schema" && !run.mustStand(finding))) finding.stage = "warning";
  run.report("warning", "Unchecked", "only the types in this status were checked, and the server may demand more");
};

export const uncheckedKind: Part = { builtin: { name: pathSegmentRule, check, checkStatus } };

/** Reviews and token requests are answered, not stored, so they need no name. */
export const uncheckedReview: Part = { builtin: { check, checkStatus } };
