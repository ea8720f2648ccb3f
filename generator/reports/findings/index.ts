import type { Finding, ManifestResult } from "../../commands/validate/index.js";
import { isAboutWholeKind } from "../../judge/caveats.js";
import { githubReporter } from "./github.js";
import { jsonReporter } from "./json.js";
import { junitReporter } from "./junit.js";
import type { Reporter, Summary } from "./reporter.js";
import { sarifReporter } from "./sarif.js";
import { textReporter } from "./text.js";

export { describeSummary, type Summary } from "./reporter.js";

export const REPORTERS = {
  text: textReporter,
  json: jsonReporter,
  junit: junitReporter,
  sarif: sarifReporter,
  github: githubReporter,
} satisfies Record<string, () => Reporter>;

const BATCH_LENGTH = 32 * 1024;

/** Writes a report as its results come, and counts them. A run that fails before its first batch writes nothing. */
export async function report(
  results: Iterable<ManifestResult> | AsyncIterable<ManifestResult>,
  reporter: Reporter,
  skipped: Summary["skipped"],
  more: Pick<Summary, "unchecked" | "builds"> = {},
): Promise<Summary> {
  const summary: Summary = { valid: 0, invalid: 0, unreadable: 0, warnings: 0, skipped, ...more };
  let batch = reporter.start?.() ?? "";
  for await (const result of reporter.warnsOncePerKind ? withoutRepeats(results) : results) {
    const reason = result.issues[0]?.reason;
    const isBuild = !result.kind && !result.build && (reason === "BuildFailed" || reason === "Duplicate");
    if (isBuild) summary.failedBuilds = (summary.failedBuilds ?? 0) + 1;
    else summary[result.valid ? "valid" : reason === "Unreadable" ? "unreadable" : "invalid"]++;
    summary.warnings += result.warnings.length;
    batch += reporter.result(result);
    if (batch.length < BATCH_LENGTH) continue;
    await write(batch);
    batch = "";
  }
  await write(batch + reporter.end(summary));
  return summary;
}

/** That a whole kind cannot be checked in full is said of its first object only, and a base's fault for its first overlay. */
async function* withoutRepeats(
  results: Iterable<ManifestResult> | AsyncIterable<ManifestResult>,
): AsyncGenerator<ManifestResult, void> {
  const said = new Set<string>();
  for await (const result of results) {
    const isNews = (finding: Finding): boolean => {
      const { file = result.file, line, column, field, message } = finding;
      if (!isAboutWholeKind(finding) && !result.build) return true;
      const key = isAboutWholeKind(finding) ? message : JSON.stringify([file, line, column, field, message]);
      return said.size < said.add(key).size;
    };
    yield { ...result, issues: result.issues.filter(isNews), warnings: result.warnings.filter(isNews) };
  }
}

/** Waits for a slow reader. One that has gone away changes nothing: the exit code still needs every result. */
function write(text: string): Promise<void> {
  return new Promise((resolve) => process.stdout.write(text, () => resolve()));
}
