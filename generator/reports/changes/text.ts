import type { Change, DiffResult } from "../../diff/types.js";
import { count } from "../../base/wording.js";
import { AFFECTED_TITLE, affectedLines } from "./affected.js";
import { audienceOf, listKinds, sectionsOf, summaryOf, versionsOf, type ChangeGroup } from "./groups.js";

const WIDTH = 116;

export function textReport(result: DiffResult): string {
  const sections = sectionsOf(result).flatMap(({ title, groups }) => [
    `${title}\n${"=".repeat(title.length)}`,
    ...groups.map((group) => linesOf(group).join("\n")),
  ]);
  const yours = affectedLines(result, (text) => text.replace(/\p{Cc}/gu, " "));
  if (yours) {
    sections.push(
      `${AFFECTED_TITLE}\n${"=".repeat(AFFECTED_TITLE.length)}`,
      [yours.summary, ...yours.lines.map((line) => `  - ${line}`)].join("\n"),
    );
  }
  return `${[...sections, summaryOf(result)].join("\n\n")}\nBump: ${result.bump}\n`;
}

function linesOf(group: ChangeGroup): string[] {
  const [first, ...others] = group.subjects;
  const lines = group.changes.map(lineOf);
  if (first && others.length === 0) return [`${first.kind} (${versionsOf(first)})`, ...lines];
  const kinds = wrap(`In ${listKinds(group, Infinity, String)}`).map((line) => `    ${line}`);
  return [`Each of ${count(group.subjects.length, "kind")}`, ...lines, ...kinds];
}

function lineOf(change: Change): string {
  return `  - ${change.field && `${change.field}: `}${change.message}${audienceOf(change)}`;
}

function wrap(text: string): string[] {
  const lines: string[] = [];
  for (const word of text.split(" ")) {
    const last = lines.at(-1);
    if (last !== undefined && last.length + word.length < WIDTH) lines[lines.length - 1] = `${last} ${word}`;
    else lines.push(word);
  }
  return lines;
}
