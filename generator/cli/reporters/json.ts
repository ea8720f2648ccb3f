import type { Finding } from "../../commands/validate/index.js";
import type { Reporter } from "./reporter.js";

/** One JSON object, with a line for each result. */
export function jsonReporter(): Reporter {
  let separator = "";
  return {
    start: () => '{\n  "results": [',
    result({ namespace, issues, warnings, ...result }) {
      const findings = { issues: issues.map(published), warnings: warnings.map(published) };
      const text = `${separator}\n    ${JSON.stringify({ ...result, ...(namespace && { namespace }), ...findings })}`;
      separator = ",";
      return text;
    },
    end({ skipped, ...counts }) {
      return `\n  ],\n  "summary": ${JSON.stringify({ ...counts, skipped: Object.fromEntries(skipped) })}\n}\n`;
    },
  };
}

function published({ field, reason, message, line, column }: Finding): Omit<Finding, "path"> {
  return { field, reason, message, line, column };
}
