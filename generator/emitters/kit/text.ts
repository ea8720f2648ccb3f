// The one place where text from a schema becomes source code.

export const LINE_WIDTH = 120;

/** Characters that end a line, hide text or reorder it, and so never appear raw in generated code. */
// eslint-disable-next-line no-control-regex
const INVISIBLE = /[\x00-\x08\x0b-\x1f\x7f-\xa0\u1680\u180e\u2000-\u200f\u2028-\u202f\u205f-\u2069\u3000\ufeff]/g;

/** Emoji, Persian and Indic scripts are spelled with these, so a comment keeps them. */
const JOINERS = "\u200c\u200d";

export function quote(text: string): string {
  if (/^[\w ./:-]*$/.test(text)) return `"${text}"`;
  return JSON.stringify(text).replace(INVISIBLE, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

export function isIdentifier(name: string): boolean {
  return /^[A-Za-z_$][\w$]*$/.test(name);
}

/** Whether the compiler takes every object to have a member of this name. */
export function isInheritedName(name: string): boolean {
  return name in Object.prototype && !name.startsWith("__");
}

/** A member of an interface. */
export function memberName(name: string): string {
  return isIdentifier(name) ? name : quote(name);
}

/** A key of an object literal, where a bare `__proto__` would set the prototype. */
export function propertyKey(name: string): string {
  return name === "__proto__" ? '["__proto__"]' : memberName(name);
}

export function memberAccess(name: string): string {
  return isIdentifier(name) ? `.${name}` : `[${quote(name)}]`;
}

/** Gives the code for a value that is not printed in place, such as the name of a constant. */
export type Substitute = (value: object) => string | undefined;

/** A literal for a JSON value, on one line where it fits. `indent` is that of the line it starts on. */
export function printValue(value: unknown, indent = "", substitute?: Substitute, lead = 0): string {
  if (typeof value === "string") return quote(value);
  if (value === null || (typeof value !== "object" && typeof value !== "function")) return String(value);
  return substitute?.(value) ?? printInPlace(value, indent, substitute, lead);
}

/** As `printValue`, but only the values inside this one can be substituted. `lead` is the width of what precedes it. */
export function printInPlace(value: object, indent: string, substitute: Substitute | undefined, lead: number): string {
  const inner = `${indent}  `;
  const room = LINE_WIDTH - indent.length - lead;
  if (Array.isArray(value)) {
    const items = value.map((item) => printValue(item, inner, substitute));
    if (fits(items, room)) return `[${items.join(", ")}]`;
    const lines = items.some((item) => item.startsWith("{")) ? items : fill(items, LINE_WIDTH - inner.length);
    return `[\n${inner}${lines.join(`,\n${inner}`)},\n${indent}]`;
  }
  const entries = Object.keys(value).map((name) => {
    const key = propertyKey(name);
    return `${key}: ${printValue((value as Record<string, unknown>)[name], inner, substitute, key.length + 2)}`;
  });
  if (entries.length === 0) return "{}";
  return fits(entries, room - 2)
    ? `{ ${entries.join(", ")} }`
    : `{\n${inner}${entries.join(`,\n${inner}`)},\n${indent}}`;
}

function fits(items: string[], room: number): boolean {
  let width = 1;
  for (const item of items) width += item.length + 2;
  return items.length === 0 || (width <= room && !items.some((item) => item.includes("\n")));
}

/** Packs short items several to a line. */
function fill(items: string[], width: number): string[] {
  const lines: string[] = [];
  let line = "";
  for (const item of items) {
    if (line && line.length + item.length + 3 > width) {
      lines.push(line);
      line = item;
    } else line = line ? `${line}, ${item}` : item;
  }
  return [...lines, line];
}

/** Text made safe for a doc comment: it cannot end the comment, nor act as a tag or compiler directive. */
export function commentText(text: string): string {
  if (!/[^\x20-\x29\x2b-\x3f\x41-\x7e\n]/.test(text)) return text.trim();
  return text
    .replace(/\r\n?/g, "\n")
    .replace(INVISIBLE, (char) => (JOINERS.includes(char) ? char : " "))
    .replaceAll("\t", "  ")
    .replaceAll("*/", "*\\/")
    .replace(/(?<![\w\\])@/g, "\\@")
    .toWellFormed()
    .trim();
}

/** A doc comment and its line break, from text that has been through `commentText`. Empty for no text. */
export function docComment(text: string, indent = ""): string {
  if (text === "") return "";
  const width = LINE_WIDTH - indent.length - 3;
  if (text.length <= width - 4 && !text.includes("\n")) return `${indent}/** ${text} */\n`;
  let comment = `${indent}/**\n`;
  let wasBlank = false;
  for (const raw of text.split("\n")) {
    const line = raw.trimEnd();
    if (line !== "") for (const part of wrap(line, width)) comment += `${indent} * ${part}\n`;
    else if (!wasBlank) comment += `${indent} *\n`;
    wasBlank = line === "";
  }
  return `${comment}${indent} */\n`;
}

function wrap(line: string, width: number): string[] {
  const parts: string[] = [];
  let start = 0;
  while (line.length - start > width) {
    const before = line.lastIndexOf(" ", start + width);
    const end = before > start ? before : line.indexOf(" ", start + width);
    if (end < 0) break;
    parts.push(line.slice(start, end).trimEnd());
    start = end + 1;
  }
  parts.push(line.slice(start));
  return parts;
}

/** The first sentence of a description, on one line and at most `width` long. */
export function summaryOf(text: string, width: number): string {
  const start = text.slice(0, width * 2).replace(/\s*\n\s*/g, " ");
  // Searching from a little way in keeps a leading "Immutable." or "Optional." with the sentence it introduces.
  const end = /(?<!\be\.g|\bi\.e)\. /g;
  end.lastIndex = 24;
  const sentence = start.slice(0, (end.exec(start)?.index ?? start.length) + 1).trim();
  if (sentence.length <= width) return sentence;
  const lastSpace = sentence.lastIndexOf(" ", width - 3);
  return `${sentence.slice(0, lastSpace > 0 ? lastSpace : width - 3)}...`;
}
