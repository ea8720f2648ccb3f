import type { InputError } from "../base/errors.js";
import { spotOf, type Failure, type Manifest } from "../manifests/index.js";
import type { Outline, Span } from "../documents/outline.js";
import { holdsSecret, mayShowSecret, shownName, withoutValues } from "./secrets.js";
import type { Excerpt, Finding, ManifestResult, Problem, Verdict } from "./types.js";

const EXCERPT_WIDTH = 160;

/** A verdict with its places. The result's file is that of its first finding, and a finding elsewhere names its own. */
export function resultOf(manifest: Manifest, verdict: Verdict): ManifestResult {
  const [issues, warnings] = [locate(manifest, verdict.issues), locate(manifest, verdict.warnings)];
  const file = (issues[0] ?? warnings[0])?.file ?? manifest.document.file;
  for (const finding of [...issues, ...warnings]) if (finding.file === file) delete finding.file;
  const shown = (key: "apiVersion" | "kind" | "name" | "namespace"): string => shownName(manifest, manifest[key]);
  return {
    file,
    apiVersion: shown("apiVersion"),
    kind: shown("kind"),
    name: shown("name"),
    namespace: shown("namespace"),
    valid: issues.length === 0,
    issues,
    warnings,
    ...(manifest.build && { build: manifest.build.name }),
  };
}

export function resultOfFailure({ reason, error }: Failure): ManifestResult {
  const issues = [findingOf(error, reason)];
  return {
    file: error.details.file ?? "",
    apiVersion: "",
    kind: "",
    name: "",
    namespace: "",
    valid: false,
    issues,
    warnings: [],
  };
}

/** A manifest's problems with their places, in the order of the file, and with a Secret's values hidden. */
function locate(manifest: Manifest, problems: Problem[]): Finding[] {
  if (problems.length === 0) return [];
  const isSecret = holdsSecret(manifest);
  const findings = problems.map((problem): Finding => {
    const { document, path, position, aside } = spotOf(manifest, problem.path, problem.message);
    const shown = isSecret ? withoutValues(manifest, problem) : problem;
    const message = aside ? `${shown.message} (${aside})` : shown.message;
    const finding = { field: shown.field, path: shown.path, reason: shown.reason, message, file: document.file };
    if (position) return { ...finding, ...position };
    const outline = document.outline();
    const { place } = outline.find([...document.prefix, ...path]);
    const hasNeighbours = document.prefix.length > 0 || manifest.build !== undefined;
    const excerpt = isSecret ? undefined : excerptOf(outline, place, hasNeighbours);
    return { ...finding, ...outline.position(place.start), ...endOf(outline, place), ...(excerpt && { excerpt }) };
  });
  const distinct = isSecret
    ? new Map(findings.map((finding) => [`${finding.line} ${finding.field}: ${finding.message}`, finding])).values()
    : findings;
  return [...distinct].sort((a, b) => a.line - b.line || a.column - b.column);
}

/** An error about a file as a finding. It has no excerpt, as text that cannot be read may be a Secret's. */
export function findingOf({ problem, details }: InputError, reason: Finding["reason"]): Finding {
  const { path: field = "", line = 1, column = 1, hint } = details;
  return { field, path: [], reason, message: hint ? `${problem}. ${hint}` : problem, line, column };
}

/** A finding covers a key with its scalar, or else the key alone. */
function endOf(outline: Outline, { start, scalar }: Span): Pick<Finding, "endLine" | "endColumn"> {
  const { text } = outline.source;
  const key = /^[^:,[{\r\n]*/.exec(text.slice(start, start + EXCERPT_WIDTH))?.[0] ?? "";
  let end = scalar && scalar.end > start ? scalar.end : start + Math.max(1, key.length);
  while (end > start + 1 && /\s/.test(text.charAt(end - 1))) end--;
  const { line, column } = outline.position(end);
  return { endLine: line, endColumn: column };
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
