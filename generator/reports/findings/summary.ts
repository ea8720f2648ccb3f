import { count } from "../../base/wording.js";
import type { Account } from "../../judge/account.js";
import { loggable } from "./reporter.js";

const SKIPS_NAMED = 8;

/** A run's last line and its exit code: 2 when something could not be read or run, 1 for a finding, and otherwise 0. */
export function summarize(account: Account): { summary: string; exitCode: 0 | 1 | 2 } {
  const { valid, invalid, unreadable, unavailable, warnings, accepted, skipped, unchecked, builds, failedBuilds } =
    account;
  const list = (counts: Map<string, number>): string[] =>
    Array.from(counts, ([what, times]) => `${loggable(what)} (${times})`);
  const skips = list(skipped);
  const total = [...skipped.values()].reduce((sum, times) => sum + times, 0);
  const more = skips.length > SKIPS_NAMED ? ` and ${skips.length - SKIPS_NAMED} more kinds, ${total} in all` : "";
  const parts = [
    `${count(valid + invalid, "manifest")}: ${valid} valid`,
    invalid && `${invalid} invalid`,
    warnings && count(warnings, "warning"),
    accepted && count(accepted, "accepted finding"),
  ];
  const sentences = [
    parts.filter(Boolean).join(", "),
    unreadable && `${count(unreadable, "document")} could not be read`,
    builds &&
      `${count(builds, "build")} ran${account.builtFiles > 0 ? `, on ${count(account.builtFiles, "file")}` : ""}`,
    failedBuilds && `${count(failedBuilds, "build failure")}, whose objects are not checked`,
    unavailable && `${count(unavailable, "build")} could not run`,
    skips.length && `Skipped: ${skips.slice(0, SKIPS_NAMED).join(", ")}${more}`,
    unchecked.size && `Unchecked: ${list(unchecked).join(", ")}`,
  ];
  const exitCode = unreadable || unavailable ? 2 : invalid || failedBuilds || account.failsStrictly ? 1 : 0;
  return { summary: `${sentences.filter(Boolean).join(". ")}.`, exitCode };
}
