import { count } from "../../base/wording.js";
import { code } from "../../diff/quoting.js";
import type { ObjectChange, Plan } from "../../plan/types.js";
import { PULL_REQUEST_LENGTH } from "../changes/markdown.js";
import { findingsOf, loggable, sentenceOf, subjectOf } from "../findings/reporter.js";
import { summarize } from "../findings/summary.js";
import { countChanges, linesOfFields, titleOfChange } from "./lines.js";

const LONGEST_LINE = 400;
const MOST_LINES = 60;
/** Enough for every section's heading, and its note of what was left out. */
const FRAME_LENGTH = 1_000;

/** It fits a pull request's comment. What a reviewer must act on comes first, and what does not fit is counted. */
export function markdownPlan(plan: Plan): string {
  const { changes, others, account } = plan;
  const findings = [...changes, ...others].flatMap((each) =>
    findingsOf(each).map(([severity, finding]) => {
      const sentence = [subjectOf(each), sentenceOf(finding)].filter(Boolean).join(": ");
      return { severity, text: `- ${quoted(`${finding.file}:${finding.line}`)} ${quoted(sentence)}` };
    }),
  );
  const ofSeverity = (wanted: string): string[] =>
    findings.filter(({ severity }) => severity === wanted).map(({ text }) => text);
  const ofAction = (wanted: string): ObjectChange[] =>
    changes.filter(({ action, destroys, fields }) => action === wanted && (!destroys || fields.length > 0));
  const sections: [title: string, noun: string, items: string[]][] = [
    ["Destroyed", "object", changes.filter(({ destroys }) => destroys).map(itemOf)],
    ["Issues", "issue", ofSeverity("error")],
    ["Deleted", "object", ofAction("delete").map(itemOf)],
    ["Created", "object", ofAction("create").map(itemOf)],
    ["Updated", "object", ofAction("update").map((change) => itemOf(change) + diffOf(change))],
    ["Warnings", "warning", ofSeverity("warning")],
  ];

  const [opening, closing] = [`**${countChanges(plan)}**`, quoted(summarize(account).summary, 4 * LONGEST_LINE)];
  let room = PULL_REQUEST_LENGTH - FRAME_LENGTH - opening.length - closing.length;
  const filled = sections.filter(([, , items]) => items.length > 0);
  const texts = filled.map(([title, noun, items], index) => {
    // No section takes all the room from those after it.
    let share = index === filled.length - 1 ? room : room * 0.6;
    const shown = items.filter((item) => (share -= item.length + 1) >= 0);
    room -= shown.join("\n").length;
    const rest = items.length - shown.length;
    return `### ${title}\n\n${shown.join("\n")}${rest > 0 ? `\n\n_${count(rest, noun)} left out for length. \`crd-gen plan\` lists them all._` : ""}`;
  });
  return `${[opening, ...texts, closing].join("\n\n")}\n`;
}

function itemOf(change: ObjectChange): string {
  return `- ${quoted(titleOfChange(change))}${change.consequence ? `: ${change.consequence}` : ""}`;
}

function diffOf({ fields }: ObjectChange): string {
  const all = linesOfFields(fields);
  const lines = [
    ...all.slice(0, MOST_LINES).map((line) => cut(line)),
    ...(all.length > MOST_LINES ? [`  … and ${count(all.length - MOST_LINES, "more line")}`] : []),
  ];
  const fence = "`".repeat(Math.max(2, ...(lines.join("\n").match(/`+/g) ?? []).map(({ length }) => length)) + 1);
  return ["", `${fence}diff`, ...lines, fence].join("\n  ");
}

function quoted(text: string, length?: number): string {
  return code(cut(loggable(text), length));
}

function cut(text: string, length = LONGEST_LINE): string {
  return text.length > length ? `${text.slice(0, length).toWellFormed()}…` : text;
}
