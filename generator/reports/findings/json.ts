import type { Account } from "../../judge/account.js";
import { briefly } from "../../judge/results.js";
import { loggableJson, type Reporter } from "./reporter.js";

/** One JSON object, with a line for each result. */
export function jsonReporter(): Reporter {
  let separator = "";
  return {
    start: () => '{\n  "results": [',
    result({ namespace, issues, warnings, ...result }) {
      const findings = { issues: issues.map(briefly), warnings: warnings.map(briefly) };
      const text = `${separator}\n    ${loggableJson({ ...result, ...(namespace && { namespace }), ...findings })}`;
      separator = ",";
      return text;
    },
    end: (account) => `\n  ],\n  "summary": ${accountJson(account)}\n}\n`,
  };
}

export function accountJson(account: Account): string {
  const { valid, invalid, unreadable, warnings, builds, failedBuilds, unavailable, accepted, skipped, unchecked } =
    account;
  const others = Object.entries({ builds, builtFiles: account.builtFiles, failedBuilds, unavailable, accepted }).filter(
    ([, count]) => count > 0,
  );
  return loggableJson({
    ...{ valid, invalid, unreadable, warnings, ...Object.fromEntries(others) },
    skipped: Object.fromEntries(skipped),
    ...(unchecked.size > 0 && { unchecked: Object.fromEntries(unchecked) }),
  });
}
