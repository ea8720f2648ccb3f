import type { Change, DiffResult } from "../../diff/types.js";
import { code } from "../../diff/quoting.js";
import { count } from "../../base/wording.js";
import { AFFECTED_TITLE, affectedLines } from "./affected.js";
import { audienceOf, listKinds, sectionsOf, summaryOf, versionsOf, type ChangeGroup, type Section } from "./groups.js";

/** GitHub's limit on a pull request's body is 65,536 characters. The rest is for what a workflow adds. */
export const PULL_REQUEST_LENGTH = 64_000;

/** Enough for every section's heading, and its note of what was left out. */
const FRAME_LENGTH = 1_000;
const MOST_KINDS_NAMED = 40;

/** A report of at most `maxLength` characters. What does not fit is counted, and the mildest changes go first. */
export function markdownReport(result: DiffResult, maxLength: number = PULL_REQUEST_LENGTH): string {
  const legend =
    result.bump === "major" ? " Writers are code that writes `spec`; readers are code that reads `status`." : "";
  const [opening, closing] = [summaryOf(result) + legend, `**Bump: ${result.bump}**`];
  const budget = { left: maxLength - FRAME_LENGTH - opening.length - closing.length };
  const sections = [
    ...affectedSection(result, budget),
    ...sectionsOf(result).map((section) => sectionOf(section, budget)),
  ];
  return `${[opening, ...sections, closing].join("\n\n")}\n`;
}

/** It comes first, as it is what a reviewer has to act on, and takes at most half of the room. */
function affectedSection(result: DiffResult, budget: { left: number }): string[] {
  const yours = affectedLines(result, code);
  if (!yours) return [];
  let text = `### ${AFFECTED_TITLE}\n\n${yours.summary}${yours.lines.length > 0 ? "\n" : ""}`;
  for (const [index, line] of yours.lines.entries()) {
    const fits = text.length + line.length < budget.left / 2;
    text += fits ? `\n- ${line}` : `\n\n_${count(yours.lines.length - index, "finding")} left out for length._`;
    if (!fits) break;
  }
  budget.left -= text.length;
  return [text];
}

function sectionOf({ title, breaking, groups }: Section, budget: { left: number }): string {
  const lines: string[] = [];
  let omitted = 0;
  for (const group of groups) {
    for (const [index, change] of group.changes.entries()) {
      const text = (index === 0 ? `\n${headingOf(group)}\n\n` : "") + lineOf(change);
      // Once a line is left out, so is all that follows it.
      budget.left -= text.length + 1;
      if (budget.left >= 0) lines.push(text);
      else omitted += group.subjects.reduce((sum, { versions }) => sum + versions.length, 0);
    }
  }
  if (omitted) lines.push(`\n_${count(omitted, "change")} left out for length. \`crd-gen diff\` lists them all._`);
  const body = lines.join("\n");
  return breaking ? `### ${title}\n${body}` : `<details>\n<summary>${title}</summary>\n${body}\n\n</details>`;
}

function headingOf(group: ChangeGroup): string {
  const [first, ...others] = group.subjects;
  if (first && others.length === 0) return `**${code(first.kind)}** (${code(versionsOf(first))})`;
  return `**Each of ${count(group.subjects.length, "kind")}:** ${listKinds(group, MOST_KINDS_NAMED, code)}`;
}

function lineOf(change: Change): string {
  return `- ${change.field && `${code(change.field)}: `}${change.message}${audienceOf(change)}`;
}
