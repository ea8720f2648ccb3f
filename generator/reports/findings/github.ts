import { checkoutPath, findingsOf, sentenceOf, subjectOf, type Reporter } from "./reporter.js";
import { printable } from "../../base/printable.js";

/** Workflow commands, which GitHub Actions shows as annotations on the lines of a pull request. */
export function githubReporter(): Reporter {
  return {
    result(result) {
      const commands = findingsOf(result).map(([severity, finding]) => {
        const title = [subjectOf(result), finding.reason].filter(Boolean).join(": ");
        const place = `file=${escapeProperty(checkoutPath(finding.file))},line=${finding.line},col=${finding.column}`;
        return `::${severity} ${place},title=${escapeProperty(title)}::${escapeData(sentenceOf(finding))}\n`;
      });
      return commands.join("");
    },
    end: () => "",
  };
}

function escapeData(text: string): string {
  return printable(text.replace(/[%\r\n]/g, encodeURIComponent));
}

function escapeProperty(text: string): string {
  return escapeData(text).replace(/[:,]/g, encodeURIComponent);
}
