import { getOwn } from "../../objects.js";
import type { Warning } from "../../result.js";
import type { Part } from "../part.js";
import { validatePlain } from "../plain/index.js";
import { TYPE_FAULTS } from "../run.js";

/** Holds an open field to the schema that the user gave it. The server does not, so a fault is only a warning. */
export const describedFields: Part = {
  check: ({ described }) =>
    described &&
    ((object, run) => {
      for (const { field, table } of described) {
        const value = getOwn(object, field);
        if (!run || value === undefined || value === null) continue;
        const { issues, warnings } = validatePlain(table(), value, { unknownFields: run.unknownFields });
        const report = ({ reason, message, path }: Warning, stands: boolean): false =>
          run.report(stands ? "object" : "warning", reason, message, field, ...path);
        for (const issue of issues) report(issue, run.isTyped && TYPE_FAULTS.includes(issue.reason));
        for (const warning of warnings) report(warning, false);
      }
      return true;
    }),
};
