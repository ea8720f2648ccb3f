import type { BuiltinChecks } from "../validate/part.js";

/** The server does not hold a status to the schema that it publishes, but to checks of its own. */
export const checkStatus: BuiltinChecks["checkStatus"] = (run) => {
  for (const finding of run.findings)
    if (finding.stage === "lists" || (finding.stage === "schema" && !run.mustStand(finding))) finding.stage = "warning";
  run.report("warning", "Unchecked", "only the types in this status were checked, and the server may demand more");
};
