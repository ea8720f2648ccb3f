import { count } from "../../base/wording.js";
import type { DiffResult } from "../../diff/types.js";
import { sentenceOf, subjectOf } from "../findings/reporter.js";

export const AFFECTED_TITLE = "Your manifests";

/** A sentence on what the changes do to the manifests, and a line for each finding. Nothing when none were given. */
export function affectedLines(
  { affected, manifests }: DiffResult,
  quote: (text: string) => string,
): { summary: string; lines: string[] } | undefined {
  if (!affected || !manifests) return undefined;
  const lines = affected.flatMap(({ file, kind, namespace = "", name, issues }) =>
    issues.map((issue) =>
      [`${issue.file ?? file}:${issue.line}`, subjectOf({ kind, namespace, name }), sentenceOf(issue)]
        .map(quote)
        .join(": "),
    ),
  );
  const unchecked = manifests.unchecked.map(({ file, message }) => `${quote(file)}: not checked: ${quote(message)}`);
  const verdict = `This breaks ${affected.length || "none"} of your ${count(manifests.compared, "object")} of these kinds.`;
  const caveat = unchecked.length > 0 ? ` ${count(unchecked.length, "file")} could not be checked.` : "";
  return { summary: verdict + caveat, lines: [...new Set(lines), ...unchecked] };
}
