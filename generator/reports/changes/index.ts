import type { DiffResult } from "../../diff/types.js";
import { markdownReport } from "./markdown.js";
import { textReport } from "./text.js";

export type DiffReporter = "text" | "markdown" | "json";

/** A diff as text that ends in a line break. Markdown is cut to `maxLength`, by default to fit a pull request. */
export function reportDiff(
  result: DiffResult,
  reporter: DiffReporter = "text",
  options: { maxLength?: number } = {},
): string {
  if (reporter === "json") return `${JSON.stringify(result, null, 2)}\n`;
  return reporter === "markdown" ? markdownReport(result, options.maxLength) : textReport(result);
}
