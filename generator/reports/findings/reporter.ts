import { withSlashes } from "../../base/paths.js";
import { printable, printableLines } from "../../base/printable.js";
import type { Account } from "../../judge/account.js";
import { isAbsolute, relative, sep } from "node:path";
import type { Finding, ManifestResult } from "../../judge/types.js";

/** Turns results into text as they come, so that a long run holds none of them. */
export interface Reporter {
  start?(): string;
  result(result: ManifestResult): string;
  end(account: Account): string;
}

export type PlacedFinding = Finding & { file: string };

export type Severity = "error" | "warning";

/** A result's findings, each with its file, for a list that people read. That has no need of repeats. */
export function findingsOf({
  file,
  issues,
  warnings,
}: Pick<ManifestResult, "file" | "issues" | "warnings">): [Severity, PlacedFinding][] {
  const all = [
    ...issues.map((issue): [Severity, PlacedFinding] => ["error", { file, ...issue }]),
    ...warnings.map((warning): [Severity, PlacedFinding] => ["warning", { file, ...warning }]),
  ];
  return all.filter(([, { isRepeat }]) => !isRepeat);
}

/** Such as `Gateway shop/web`. It is empty for a document that cannot be read. */
export function subjectOf({ kind, namespace, name }: Pick<ManifestResult, "kind" | "namespace" | "name">): string {
  return `${kind} ${namespace && name && `${namespace}/`}${name}`.trim();
}

export function sentenceOf({ field, message }: Pick<Finding, "field" | "message">): string {
  return field ? `${field}: ${message}` : message;
}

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
  return withSlashes(path.split(sep)[0] === ".." || isAbsolute(path) ? file : path);
}

export function isUrl(file: string): boolean {
  return /^[a-z][a-z\d+]+:\/\//i.test(file) && URL.canParse(file);
}
