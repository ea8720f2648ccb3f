import { count } from "../base/wording.js";
import { join } from "node:path";
import type { BuildResult } from "../pipeline/index.js";
import type { OutputOptions } from "../pipeline/options.js";
import type { WriteResult } from "../output/index.js";
import { logStdout, logStderr } from "./terminal.js";

/** More than this of a list is left to `git status`. */
const LISTED = 10;

/** Prints what a build did or a check found. Returns false when a check found the output out of date. */
export function reportBuild(result: BuildResult, options: OutputOptions): boolean {
  for (const warning of result.warnings) logStderr(`warning: ${warning}`);
  const docs = result.docs && options.docs && { result: result.docs, out: options.docs.out };
  if (options.check)
    return [reportCheck(result, options.out), !docs || reportCheck(docs.result, docs.out)].every(Boolean);

  reportLosses(result, options.out);
  const groups = new Set(result.kinds.map(({ group }) => group)).size;
  const subject = `${count(result.kinds.length, "kind")}${groups > 1 ? ` of ${groups} groups` : ""}`;
  logStdout(`Generated ${subject} in ${options.out} (${describeWrites(result)}).`);
  if (docs) logStdout(`Wrote their reference to ${docs.out} (${describeWrites(docs.result)}).`);
  if (result.importExample) logStdout(`\n  ${result.importExample}\n`);
  return true;
}

export function reportCheck(result: WriteResult, out: string): boolean {
  const findings = (["stale", "missing", "extra"] as const).flatMap((state) =>
    result[state].map((path) => `${state.padEnd(7)} ${join(out, path)}`),
  );
  for (const finding of findings) logStdout(finding);
  if (findings.length === 0) logStdout(`${out} is up to date (${count(result.unchanged, "file")}).`);
  else logStderr(`${out} is out of date in ${count(findings.length, "file")}. Run again without --check.`);
  return findings.length === 0;
}

export function describeWrites({ written, unchanged, removed }: WriteResult): string {
  const parts = [`${count(written.length, "file")} written`];
  if (unchanged > 0) parts.push(`${unchanged} unchanged`);
  if (removed.length > 0) parts.push(`${removed.length} removed`);
  return parts.join(", ");
}

function reportLosses({ written, removed, edited }: WriteResult, out: string): void {
  for (const path of edited) {
    const outcome = written.includes(path) ? "has been generated again" : "is no longer generated, so it is now yours";
    logStderr(`warning: ${join(out, path)} had been edited, and ${outcome}`);
  }
  const kindOf = (path: string): string | undefined => /^([^_][^/]*\/[^/]+\/(?!index\.)[^./]+)\./.exec(path)?.[1];
  const rewritten = new Set(written.map(kindOf));
  const gone = [...new Set(removed.map(kindOf))].filter((kind) => kind !== undefined && !rewritten.has(kind));
  if (gone.length === 0) return;
  const names = [...gone.slice(0, LISTED), ...(gone.length > LISTED ? [`and ${gone.length - LISTED} more`] : [])];
  logStderr(
    `warning: removed ${count(gone.length, "kind")} that an earlier run generated and this run's inputs do not give:\n` +
      names.map((name) => `  ${name}\n`).join("") +
      "  To keep them, name all inputs in one run, or give each input its own folder with -o.",
  );
}
