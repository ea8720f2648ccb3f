import type { Finding, ManifestResult } from "../../judge/types.js";
import { loggable, sentenceOf, subjectOf, type Reporter } from "./reporter.js";

/** A suite states its counts before its cases, so they are held until it ends. A longer run gets several suites. */
const CASES_PER_SUITE = 1000;

/** A test case for each manifest. An invalid one is a failure, and an unreadable one an error. */
export function junitReporter(): Reporter {
  let suite = { cases: [] as string[], failures: 0, errors: 0 };
  let suitesWritten = 0;

  const takeSuite = (isLast: boolean): string => {
    const { cases, failures, errors } = suite;
    suite = { cases: [], failures: 0, errors: 0 };
    const counts = `tests="${cases.length}" failures="${failures}" errors="${errors}"`;
    // The totals are optional, and known in time only when there is one suite.
    const root = suitesWritten === 0 ? `<testsuites name="crd-gen"${isLast ? ` ${counts}` : ""}>\n` : "";
    const name = `crd-gen validate${suitesWritten++ === 0 ? "" : ` ${suitesWritten}`}`;
    return `${root}  <testsuite name="${name}" ${counts}>\n${cases.join("")}  </testsuite>\n`;
  };

  return {
    start: () => '<?xml version="1.0" encoding="UTF-8"?>\n',
    result(result) {
      const fullSuite = suite.cases.length === CASES_PER_SUITE ? takeSuite(false) : "";
      const outcome = ["Unreadable", "Unavailable"].includes(result.issues[0]?.reason ?? "") ? "error" : "failure";
      if (!result.valid) suite[`${outcome}s`]++;
      suite.cases.push(testCase(result, outcome));
      return fullSuite;
    },
    end: () => `${takeSuite(true)}</testsuites>\n`,
  };
}

function testCase(result: ManifestResult, outcome: "error" | "failure"): string {
  const file = escapeXml(result.file);
  const list = (findings: Finding[], label: string): string =>
    findings
      .map(
        (finding) =>
          `${escapeXml(finding.file ?? result.file)}:${finding.line}:${finding.column}: ${label}${sentence(finding)}`,
      )
      .join("\n");
  // With --strict, a warning is enough.
  const [first] = result.valid ? [] : [...result.issues, ...result.warnings];
  const children = [
    first && `<${outcome} type="${first.reason}" message="${sentence(first)}">${list(result.issues, "")}</${outcome}>`,
    result.warnings.length > 0 && `<system-out>${list(result.warnings, "warning: ")}</system-out>`,
  ].filter(Boolean);
  const tag = `    <testcase name="${escapeXml(subjectOf(result)) || file}" classname="${file}" file="${file}"`;
  return children.length === 0 ? `${tag}/>\n` : `${tag}>\n      ${children.join("\n      ")}\n    </testcase>\n`;
}

function sentence(finding: Finding): string {
  return escapeXml(sentenceOf(finding));
}

const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "'": "&apos;" };

/** XML has no way to write most control characters, not even as entities. */
function escapeXml(text: string): string {
  return loggable(text).replace(/[&<>"']/g, (character) => ENTITIES[character] ?? character);
}
