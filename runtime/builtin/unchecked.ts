// For the built-in kinds that people seldom write, of which only the schema is known.
import { pathSegmentRule } from "../validate/metadata.js";
import type { BuiltinChecks, Part } from "../validate/part.js";
import { checkStatus } from "./status.js";

const check: BuiltinChecks["check"] = (_value, _old, _release, run) => {
  run.report("warning", "Unchecked", "only the schema of this kind was checked, and the server demands more");
};

export const uncheckedKind: Part = { builtin: { name: pathSegmentRule, check, checkStatus } };

/** Reviews and token requests are answered, not stored, so they need no name. */
export const uncheckedReview: Part = { builtin: { check, checkStatus } };
