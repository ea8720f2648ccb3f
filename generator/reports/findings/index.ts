import type { Account } from "../../judge/account.js";
import type { ManifestResult } from "../../judge/types.js";
import { githubReporter } from "./github.js";
import { jsonReporter } from "./json.js";
import { junitReporter } from "./junit.js";
import type { Reporter } from "./reporter.js";
import { sarifReporter } from "./sarif.js";
import { textReporter } from "./text.js";

export const REPORTERS = {
  text: textReporter,
  json: jsonReporter,
  junit: junitReporter,
  sarif: sarifReporter,
  github: githubReporter,
} satisfies Record<string, () => Reporter>;

export type ValidationReporter = keyof typeof REPORTERS;

const PIECE_LENGTH = 32 * 1024;

/** A report in pieces, which come as the results do. A run that fails before the first piece gives nothing. */
export function* reportValidation(
  validation: Iterable<ManifestResult> & { account: Account },
  name: ValidationReporter = "text",
): Generator<string, void> {
  const reporter: Reporter = REPORTERS[name]();
  let piece = reporter.start?.() ?? "";
  for (const result of validation) {
    piece += reporter.result(result);
    if (piece.length < PIECE_LENGTH) continue;
    yield piece;
    piece = "";
  }
  yield piece + reporter.end(validation.account);
}
