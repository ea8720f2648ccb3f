import { printable, printableLines } from "../../base/printable.js";
import { count } from "../../base/wording.js";
import { isAbsolute, relative, sep } from "node:path";
import type { Finding, ManifestResult } from "../../commands/validate/index.js";

export interface Summary {
  valid: number;
  invalid: number;
  unreadable: number;
  warnings: number;
  /** How many documents got no result, by their kind or by what they are instead. */
  skipped: Map<string, number>;
  /** How many values, objects and builds could not be checked, by the reason. */
  unchecked?: Map<string, number>;
  /** How many kustomizations and charts were built. */
  builds?: number;
  /** How many findings say that a kustomization or a chart cannot be built. */
  failedBuilds?: number;
}

/** Turns results into text as they come, so that a long run holds none of them. */
export interface Reporter {
  /** Set where people read the findings as a list, so that one warning for a whole kind is enough, as is one finding for a base. */
  warnsOncePerKind?: true;
  start?(): string;
  result(result: ManifestResult): string;
  end(summary: Summary): string;
}

export type PlacedFinding = Finding & { file: string };

export type Severity = "error" | "warning";

/** A result's findings, each with its file. */
export function findingsOf({ file, issues, warnings }: ManifestResult): [Severity, PlacedFinding][] {
  return [
    ...issues.map((issue): [Severity, PlacedFinding] => ["error", { file, ...issue }]),
    ...warnings.map((warning): [Severity, PlacedFinding] => ["warning", { file, ...warning }]),
  ];
}

/** Such as `Gateway shop/web`. It is empty for a document that cannot be read. */
export function subjectOf({ kind, namespace, name }: ManifestResult): string {
  return `${kind} ${namespace && name && `${namespace}/`}${name}`.trim();
}

export function sentenceOf({ field, message }: Finding): string {
  return field ? `${field}: ${message}` : message;
}

const SKIPS_NAMED = 8;

export function describeSummary({
  valid,
  invalid,
  unreadable,
  warnings,
  skipped,
  unchecked,
  builds,
  failedBuilds,
}: Summary): string {
  const list = (counts: Map<string, number>): string[] =>
    Array.from(counts, ([what, times]) => `${loggable(what)} (${times})`);
  const skips = list(skipped);
  const total = [...skipped.values()].reduce((sum, times) => sum + times, 0);
  const more = skips.length > SKIPS_NAMED ? ` and ${skips.length - SKIPS_NAMED} more kinds, ${total} in all` : "";
  const parts = [
    `${count(valid + invalid, "manifest")}: ${valid} valid`,
    invalid > 0 && `${invalid} invalid`,
    warnings > 0 && count(warnings, "warning"),
  ];
  const sentences = [
    parts.filter(Boolean).join(", "),
    unreadable > 0 && `${count(unreadable, "document")} could not be read`,
    builds && `${count(builds, "build")} ran`,
    failedBuilds && `${count(failedBuilds, "build failure")}, whose objects are not checked`,
    skips.length > 0 && `Skipped: ${skips.slice(0, SKIPS_NAMED).join(", ")}${more}`,
    unchecked?.size && `Unchecked: ${list(unchecked).join(", ")}`,
  ];
  return `${sentences.filter(Boolean).join(". ")}.`;
}

/** Spells out the characters that would break a line, steer a terminal or reverse the text. */
export { printable };

/** As `printable`, for text that lands in a CI log, where a runner obeys `##[` anywhere and `::` at a line's start. */
export function loggable(text: string): string {
  return printableLines(printable(text));
}

/** JSON that is safe in a log. Its escapes are JSON's own, so it reads back as the same value. */
export function loggableJson(value: unknown): string {
  return printableLines(JSON.stringify(value));
}

/** A path as GitHub looks for it: from the root of the checkout, with slashes. One outside it stays as it is. */
export function checkoutPath(file: string): string {
  if (isUrl(file)) return file;
  const path = relative(process.env["GITHUB_WORKSPACE"] || ".", file);
  return (path.split(sep)[0] === ".." || isAbsolute(path) ? file : path).replaceAll(sep, "/");
}

export function isUrl(file: string): boolean {
  return /^[a-z][a-z\d+]+:\/\//i.test(file) && URL.canParse(file);
}
