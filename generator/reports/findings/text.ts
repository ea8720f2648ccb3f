import { styleText } from "node:util";
import type { Finding } from "../../judge/types.js";
import { summarize } from "./summary.js";
import { findingsOf, loggable, sentenceOf, subjectOf, type Reporter } from "./reporter.js";

type Style = "red" | "yellow" | "bold" | "dim";

/** For people. Each finding starts with `file:line:column`, which editors and terminals turn into a link. */
export function textReporter(): Reporter {
  const hasColors = process.stdout.isTTY && process.stdout.hasColors();
  const paint = (style: Style, text: string): string => (hasColors ? styleText(style, text) : text);

  const excerptOf = ({ excerpt, line }: Finding, color: Style): string => {
    if (!excerpt) return "";
    const show = (from: number, to?: number): string => loggable(excerpt.text.slice(from, to).replaceAll("\t", " "));
    const carets = "^".repeat(Math.max(1, show(excerpt.start, excerpt.end).length));
    const gutter = (label: string): string => paint("dim", `  ${label.padStart(String(line).length)} |`);
    const indentation = " ".repeat(show(0, excerpt.start).length);
    return `${gutter(String(line))} ${show(0)}\n${gutter("")} ${indentation}${paint(color, carets)}\n`;
  };

  return {
    result(result) {
      const blocks = findingsOf(result).map(([severity, finding]) => {
        const color = severity === "error" ? "red" : "yellow";
        const place = paint("bold", `${loggable(finding.file)}:${finding.line}:${finding.column}:`);
        const sentence = loggable([subjectOf(result), sentenceOf(finding)].filter(Boolean).join(": "));
        return `${place} ${paint(color, `${severity}:`)} ${sentence}\n${excerptOf(finding, color)}\n`;
      });
      return blocks.join("");
    },
    end: (account) => `${summarize(account).summary}\n`,
  };
}
