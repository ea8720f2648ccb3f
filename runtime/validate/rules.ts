import type { RuleChecker, RuleFinding, RuleSubject } from "../cel/rule.js";
import type { Run, Stage } from "./run.js";
import { isUnchanged } from "./updates.js";

/** The faults after which the server evaluates no rule. */
const BLOCKS_RULES = ["Required", "NotSupported", "TooLong", "TooMany", "TypeInvalid"];

/** The last step: CEL. Where the server would skip it, the rules about sound parts of the object still count. */
export function applyRules(checkRules: RuleChecker, subject: RuleSubject, run: Run): void {
  const found = checkRules({ unchanged: (...pair) => isUnchanged(pair), ...subject });
  const broken = run.findings.filter(({ stage, reason }) => stage !== "warning" && BLOCKS_RULES.includes(reason));
  const isAboveBroken = ({ path }: RuleFinding): boolean =>
    broken.some((finding) => path.every((step, index) => step === finding.path[index]));
  const record = (stage: Stage, { reason, message, path, source }: RuleFinding): number =>
    run.findings.push({ stage, reason, message, path, below: path.length, source });
  for (const issue of found.issues) if (!isAboveBroken(issue)) record("object", issue);
  for (const warning of found.warnings) record("warning", warning);
  if (found.issues.some(isAboveBroken)) {
    run.report("warning", "Unchecked", "some rules cannot be judged until the other faults are corrected");
  }
}
