import type { Finding } from "../../commands/validate/index.js";
import { loggableJson, type Reporter } from "./reporter.js";

/** One JSON object, with a line for each result. */
export function jsonReporter(): Reporter {
  let separator = "";
  return {
    start: () => '{\n  "results": [',
    result({ namespace, issues, warnings, ...result }) {
      const findings = { issues: issues.map(published), warnings: warnings.map(published) };
      const text = `${separator}\n    ${loggableJson({ ...result, ...(namespace && { namespace }), ...findings })}`;
      separator = ",";
      return text;
    },
    end({ skipped, unchecked, ...counts }) {
      const lists = {
        skipped: Object.fromEntries(skipped),
        ...(unchecked?.size && { unchecked: Object.fromEntries(unchecked) }),
      };
      return `\n  ],\n  "summary": ${loggableJson({ ...counts, ...lists })}\n}\n`;
    },
  };
}

function published({ field, reason, message, file, line, column }: Finding): Omit<Finding, "path"> {
  return { field, reason, message, ...(file && { file }), line, column };
}
