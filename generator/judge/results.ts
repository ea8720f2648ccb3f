// Faults become findings here and nowhere else, so no reporter is ever handed a Secret's value.
import { addIfNew, distinctBy } from "../base/lists.js";
import { originOf } from "../manifests/origins.js";
import { masked } from "../manifests/secrets.js";
import type { Failure, Manifest } from "../manifests/types.js";
import { endOf, excerptOf } from "./excerpts.js";
import { identityOf, isAboutWholeKind, isIssue } from "./faults.js";
import { holdsSecret, shownName, withoutValues } from "./secrets.js";
import type { Fault, Finding, ManifestResult } from "./types.js";

export const NO_OBJECT = { apiVersion: "", kind: "", name: "", namespace: "" };

/** Writes the results of one run, and so knows which findings are repeats. */
export class ResultWriter {
  private readonly said = new Set<string>();

  /** The result's file is that of its first finding, and a finding elsewhere names its own. */
  resultOf(manifest: Manifest, faults: Fault[]): ManifestResult {
    const issues = this.findingsOf(manifest, faults.filter(isIssue));
    const warnings = this.findingsOf(
      manifest,
      faults.filter((fault) => !isIssue(fault)),
    );
    const file = (issues[0] ?? warnings[0])?.file ?? manifest.document.file;
    for (const finding of [...issues, ...warnings]) if (finding.file === file) delete finding.file;
    const shown = (key: keyof typeof NO_OBJECT): string => shownName(manifest, manifest[key]);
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

  /** It has no excerpt, as text that cannot be read may be a Secret's. */
  resultOfFailure({ reason, error: { problem, details } }: Failure): ManifestResult {
    const { file = "", path: field = "", line = 1, column = 1, hint } = details;
    const check = reason === "Unreadable" ? "yaml" : "build";
    const message = hint ? `${problem}. ${hint}` : problem;
    // A program that is missing stops every build that needs it.
    const isRepeat = reason === "Unavailable" && !addIfNew(this.said, message);
    const issue: Finding = { check, field, path: [], reason, message, line, column, ...(isRepeat && { isRepeat }) };
    return { file, ...NO_OBJECT, valid: false, issues: [issue], warnings: [] };
  }

  /** In the order of the file. */
  private findingsOf(manifest: Manifest, faults: Fault[]): Finding[] {
    if (faults.length === 0) return [];
    const isSecret = holdsSecret(manifest);
    const findings = faults.map((fault): Finding => {
      const finding = findingOf(manifest, fault, isSecret);
      const { file, line, column, message } = finding;
      const isOfKind = isAboutWholeKind(fault) || fault.adviceForKind !== undefined;
      const key = isOfKind
        ? [manifest.apiVersion, manifest.kind, fault.adviceForKind]
        : [file, line, column, identityOf(fault)];
      if ((isOfKind || manifest.build) && !addIfNew(this.said, JSON.stringify([key, message])))
        return { ...finding, isRepeat: true };
      return fault.adviceForKind ? { ...finding, message: `${message}; ${fault.adviceForKind}` } : finding;
    });
    const distinct = isSecret
      ? distinctBy(findings, ({ line, field, reason }) => `${line} ${field} ${reason}`)
      : findings;
    return distinct.sort((a, b) => a.line - b.line || a.column - b.column);
  }
}

function findingOf(manifest: Manifest, fault: Fault, isSecret: boolean): Finding {
  const {
    document,
    path: at,
    position,
    note,
    hidesLine,
  } = originOf(manifest, fault.path, { isKey: fault.reason === "UnknownField" });
  const { check, field, path, reason, message } = isSecret ? withoutValues(manifest, fault) : fault;
  const text = note ? `${message} (${masked(note, manifest.secrets)})` : message;
  const finding = { check, field, path, reason, message: text, file: document.file };
  if (position) return { ...finding, ...position };
  const outline = document.outline();
  const { place } = outline.find([...document.prefix, ...at]);
  const hasNeighbours = document.prefix.length > 0 || manifest.build !== undefined;
  const excerpt = isSecret || hidesLine ? undefined : excerptOf(outline, place, hasNeighbours);
  return { ...finding, ...outline.position(place.start), ...endOf(outline, place), ...(excerpt && { excerpt }) };
}

/** The members of a finding that JSON reports hold. */
export function briefly({ check, field, reason, message, file, line, column }: Finding): Omit<Finding, "path"> {
  return { check, field, reason, message, ...(file && { file }), line, column };
}
