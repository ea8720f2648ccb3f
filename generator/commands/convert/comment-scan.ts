// Finds the comments of a YAML document, which its parser passes over.

import { EVENT_ID } from "js-yaml";
import { parse } from "../../../runtime/yaml/events.js";
import type { YamlSource } from "../../../runtime/yaml/source.js";
import { READ_SETTINGS } from "../../documents/settings.js";

export interface Comment {
  /** What follows the `#`. */
  text: string;
  offset: number;
  /** The text between the start of its line and the `#`. */
  lead: string;
  /** An empty line follows it. */
  endsParagraph: boolean;
}

export interface Scan {
  comments: Comment[];
  /** The document with its scalars and comments blotted out, which leaves its punctuation. */
  skeleton: string;
}

const EMPTY_LINE = /(?:\r?\n|\r(?!\n))[ \t]*[\r\n]/y;

export function scanComments(source: YamlSource): Scan {
  if (!source.text.includes("#")) return { comments: [], skeleton: "" };
  const masked = withoutScalars(source);
  const comments: Comment[] = [];
  const skeleton = masked.replace(/(?<=^|\s)#[^\r\n]*/g, (match, offset: number) => {
    const text = source.text.slice(offset + 1, offset + match.length);
    EMPTY_LINE.lastIndex = offset + match.length;
    const lead = masked.slice(lineStart(masked, offset), offset);
    comments.push({ text, offset, lead, endsParagraph: EMPTY_LINE.test(masked) });
    return " ".repeat(match.length);
  });
  return { comments, skeleton };
}

export function lineStart(text: string, offset: number): number {
  let start = offset;
  while (start > 0 && text[start - 1] !== "\n" && text[start - 1] !== "\r") start--;
  return start;
}

/** The comments of a document that holds nothing else, and none for any other. */
export function commentsAlone({ text }: YamlSource): string[] {
  const lines = text.split(/\r\n?|\n/).map((line) => line.replace(/^\uFEFF?(?:---|\.\.\.)/, "").trim());
  const written = lines.filter((line) => line !== "");
  return written.every((line) => line.startsWith("#")) ? written.map((line) => line.slice(1)) : [];
}

/** A `#` within a key or value is text. */
function withoutScalars(source: YamlSource): string {
  const { events, originalOffset } = parse(source, READ_SETTINGS);
  let masked = "";
  for (const event of events) {
    if (event.type !== EVENT_ID.SCALAR || event.valueStart < 0) continue;
    const [start, end] = [originalOffset(event.valueStart), originalOffset(event.valueEnd)];
    masked += source.text.slice(masked.length, start) + source.text.slice(start, end).replace(/\S/g, "x");
  }
  return masked + source.text.slice(masked.length);
}
