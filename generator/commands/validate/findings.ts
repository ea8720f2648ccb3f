import type { InputError } from "../../base/errors.js";
import type { Manifest } from "../manifests/index.js";
import type { Outline, Span } from "../../parser/documents/outline.js";
import { holdsSecret, mayShowSecret, withoutValues } from "./secrets.js";
import type { Excerpt, Finding, Problem } from "./types.js";

const EXCERPT_WIDTH = 160;

/** A manifest's problems with their places, in the order of the file, and with a Secret's values hidden. */
export function locateIssues(manifest: Manifest, problems: Problem[]): Finding[] {
  if (problems.length === 0) return [];
  const { document } = manifest;
  const outline = document.outline();
  const isSecret = holdsSecret(manifest);
  const findings = (isSecret ? withoutValues(problems) : problems).map(({ field, path, reason, message }): Finding => {
    const { place } = outline.find([...document.prefix, ...path]);
    const excerpt = isSecret ? undefined : excerptOf(outline, place, document.prefix.length > 0);
    return { field, path, reason, message, ...outline.position(place.start), ...(excerpt && { excerpt }) };
  });
  return findings.sort((a, b) => a.line - b.line || a.column - b.column);
}

/** An error about a file as a finding. It has no excerpt, as text that cannot be read may be a Secret's. */
export function findingOf({ problem, details }: InputError, reason: Finding["reason"]): Finding {
  const { path: field = "", line = 1, column = 1, hint } = details;
  return { field, path: [], reason, message: hint ? `${problem}. ${hint}` : problem, line, column };
}

function excerptOf(outline: Outline, place: Span, hasNeighbours: boolean): Excerpt | undefined {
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
