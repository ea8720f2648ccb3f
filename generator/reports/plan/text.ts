import type { ObjectChange, Plan } from "../../plan/types.js";
import { loggable } from "../findings/reporter.js";
import { summarize } from "../findings/summary.js";
import { textReporter } from "../findings/text.js";
import { countChanges, linesOfFields, titleOfChange } from "./lines.js";

/** The changes, then the findings as `validate` prints them, then the counts. */
export function textPlan(plan: Plan): string {
  const reporter = textReporter();
  const findings = [...plan.changes, ...plan.others].map((each) =>
    reporter.result({ ...each, valid: each.issues.length === 0 }),
  );
  const changes = describeChanges(plan.changes);
  return `${changes}${changes && "\n"}${findings.join("")}${countChanges(plan)}\n${summarize(plan.account).summary}\n`;
}

export function describeChanges(changes: ObjectChange[]): string {
  const blocks = changes.map((change) => {
    const { action, destroys, consequence, fields } = change;
    const note = (destroys ? " [DESTROYS]" : "") + (consequence ? `: ${consequence}` : "");
    return [loggable(`${action} ${titleOfChange(change)}${note}`), ...linesOfFields(fields).map((line) => `  ${line}`)];
  });
  return blocks
    .flat()
    .map((line) => `${line}\n`)
    .join("");
}
