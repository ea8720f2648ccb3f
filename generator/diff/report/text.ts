import type { Change, DiffResult } from "../types.js";
import { count } from "../wording.js";
import { audienceOf, byApiVersion, sectionsOf, summaryOf, versionsOf, type Group } from "./groups.js";

const WIDTH = 120;

export function textReport(result: DiffResult): string {
  const sections = sectionsOf(result).flatMap(({ title, groups }) => [
    `${title}\n${"=".repeat(title.length)}`,
    ...groups.map((group) => [...headingOf(group), ...group.changes.map(lineOf)].join("\n")),
  ]);
  return `${[...sections, summaryOf(result)].join("\n\n")}\nBump: ${result.bump}\n`;
}

function headingOf({ subjects }: Group): string[] {
  const [first, ...others] = subjects;
  if (first && others.length === 0) return [`${first.kind} (${versionsOf(first)})`];
  const names = byApiVersion(subjects).map(({ apiVersions, kinds }) => `${kinds.join(", ")} (${apiVersions})`);
  return wrap(`In each of ${count(subjects.length, "kind")}: ${names.join("; ")}`);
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
