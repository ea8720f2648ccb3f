// The part of a file that a finding points at.
import type { Outline, Span } from "../documents/outline.js";
import { mayShowSecret } from "./secrets.js";
import type { Excerpt, Finding } from "./types.js";

const EXCERPT_WIDTH = 160;

/** A finding covers a key with its scalar, or else the key alone. */
export function endOf(outline: Outline, { start, scalar }: Span): Pick<Finding, "endLine" | "endColumn"> {
  const { text } = outline.source;
  const key = /^[^:,[{\r\n]*/.exec(text.slice(start, start + EXCERPT_WIDTH))?.[0] ?? "";
  let end = scalar && scalar.end > start ? scalar.end : start + Math.max(1, key.length);
  while (end > start + 1 && /\s/.test(text.charAt(end - 1))) end--;
  const { line, column } = outline.position(end);
  return { endLine: line, endColumn: column };
}

export function excerptOf(outline: Outline, place: Span, hasNeighbours: boolean): Excerpt | undefined {
  const { text } = outline.source;
  const line = outline.lineAround(place.start);
  const isLong = line.end - line.start > EXCERPT_WIDTH;
  if (hasNeighbours && (isLong || mayShowSecret(text.slice(line.start, line.end)))) return undefined;

  const from = isLong ? Math.max(line.start, place.start - EXCERPT_WIDTH / 4) : line.start;
  const to = Math.min(line.end, from + EXCERPT_WIDTH);
  const shown = text.slice(from, to).trimEnd();
  const lead = from > line.start ? "…" : "";
  const start = place.start - from;
  const keyLength = /^[^:,[{]*/.exec(shown.slice(start))?.[0].length ?? 0;
  const end = place.scalar && place.scalar.start < to ? place.scalar.end - from : start + keyLength;
  return {
    text: lead + shown + (to < line.end - 1 ? "…" : ""),
    start: lead.length + start,
    end: lead.length + Math.max(start + 1, Math.min(end, shown.length)),
  };
}
