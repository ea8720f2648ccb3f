import type { Json } from "../model/types.js";

const LONGEST_QUOTE = 200;
const MOST_VALUES = 12;

/** Text as a one-line CommonMark code span, in which markup, mentions and links stay text. */
export function code(text: string): string {
  const line = text.replace(/[\s\p{Cc}]+/gu, (gap) => (/[\p{Cc}\u2028\u2029]/u.test(gap) ? " " : gap));
  const longestRun = (line.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 0);
  const fence = "`".repeat(longestRun + 1);
  const padding = longestRun > 0 || line === "" ? " " : "";
  return `${fence}${padding}${line}${padding}${fence}`;
}

/** As `code`, cut short when it is long. */
export function excerpt(text: string): string {
  return code(shorten(text.trim()));
}

/** Two versions of a text. When they are long, the start that they share is cut, so that the difference shows. */
export function fromTo(before: string, after: string): string {
  let shared = 0;
  while (shared < before.length && before[shared] === after[shared]) shared++;
  const cut = Math.max(before.length, after.length) > LONGEST_QUOTE ? shared - LONGEST_QUOTE / 5 : 0;
  const show = (text: string): string => excerpt(cut > 0 ? `…${text.slice(cut)}` : text);
  return `from ${show(before)} to ${show(after)}`;
}

export function jsonText(value: Json | object): string {
  return JSON.stringify(value, (_key, item: unknown) => (typeof item === "bigint" ? Number(item) : item));
}

export function valueOf(value: Json): string {
  return excerpt(jsonText(value));
}

/** The first few of some already quoted items, and how many are left. */
export function someOf(items: string[]): string {
  if (items.length <= MOST_VALUES + 1) return items.join(", ");
  return `${items.slice(0, MOST_VALUES).join(", ")} and ${items.length - MOST_VALUES} more`;
}

function shorten(text: string): string {
  const characters = [...text];
  return characters.length > LONGEST_QUOTE ? `${characters.slice(0, LONGEST_QUOTE).join("")}…` : text;
}
