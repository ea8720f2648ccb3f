import type { Finding, ManifestResult } from "../../commands/validate/index.js";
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
  results: Iterable<ManifestResult>,
  reporter: Reporter,
  skipped: Summary["skipped"],
): Promise<Summary> {
  const summary: Summary = { valid: 0, invalid: 0, unreadable: 0, warnings: 0, skipped };
  let batch = reporter.start?.() ?? "";
  for (const result of reporter.warnsOncePerKind ? withoutRepeatedCaveats(results) : results) {
    summary[result.valid ? "valid" : result.issues[0]?.reason === "Unreadable" ? "unreadable" : "invalid"]++;
    summary.warnings += result.warnings.length;
    batch += reporter.result(result);
    if (batch.length < BATCH_LENGTH) continue;
    await write(batch);
    batch = "";
  }
  await write(batch + reporter.end(summary));
  return summary;
}

/** That a whole kind cannot be checked in full, as with every built-in one, is said of its first object only. */
function* withoutRepeatedCaveats(results: Iterable<ManifestResult>): Generator<ManifestResult, void> {
  const said = new Set<string>();
  const isNews = ({ reason, field, message }: Finding): boolean => {
    if (reason !== "Unchecked" || field) return true;
    const isFirst = !said.has(message);
    said.add(message);
    return isFirst;
  };
  for (const result of results) yield { ...result, warnings: result.warnings.filter(isNews) };
}

/** Waits for a slow reader. One that has gone away changes nothing: the exit code still needs every result. */
function write(text: string): Promise<void> {
  return new Promise((resolve) => process.stdout.write(text, () => resolve()));
}
