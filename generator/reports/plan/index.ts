import { briefly } from "../../judge/results.js";
import type { Finding } from "../../judge/types.js";
import type { Plan } from "../../plan/types.js";
import { accountJson } from "../findings/json.js";
import { loggableJson } from "../findings/reporter.js";
import { markdownPlan } from "./markdown.js";
import { textPlan } from "./text.js";

export const PLAN_REPORTERS = { text: textPlan, json: jsonPlan, markdown: markdownPlan };

export type PlanReporter = keyof typeof PLAN_REPORTERS;

export function reportPlan(plan: Plan, reporter: PlanReporter = "text"): string {
  return PLAN_REPORTERS[reporter](plan);
}

/** One JSON object, with a line for each change. */
function jsonPlan({ changes, others, account }: Plan): string {
  const list = (items: { issues: Finding[]; warnings: Finding[] }[]): string =>
    `[${items.map((item) => `\n    ${loggableJson({ ...item, issues: item.issues.map(briefly), warnings: item.warnings.map(briefly) })}`).join(",")}\n  ]`;
  return `{\n  "changes": ${list(changes)},\n  "others": ${list(others)},\n  "summary": ${accountJson(account)}\n}\n`;
}
