import type { Unchecked } from "../manifests/types.js";
import type { ManifestResult } from "./types.js";

/** What became of each document of a run: it was judged, skipped on request, or left unchecked for a cause. */
export class Account {
  valid = 0;
  invalid = 0;
  unreadable = 0;
  /** How many findings say that a kustomization or a chart cannot be built. */
  failedBuilds = 0;
  /** How many builds need a program that is missing, or a download that failed. */
  unavailable = 0;
  /** A repeat is not counted. */
  warnings = 0;
  /** How many findings `accept` matched. */
  accepted = 0;
  /** How many kustomizations and charts were built. */
  builds = 0;
  /** How many files those were built from. A chart counts as one. */
  builtFiles = 0;
  /** How many documents got no result, by their kind or by what they are instead. */
  readonly skipped = new Map<string, number>();
  /** How many values, objects and builds could not be checked, by the cause. */
  readonly unchecked = new Map<string, number>();
  /** Whether a warning about no one manifest has failed a strict run. */
  failsStrictly = false;

  add({ kind, valid, issues: [issue], warnings, accepted = 0 }: ManifestResult): void {
    this.warnings += warnings.filter(({ isRepeat }) => !isRepeat).length;
    this.accepted += accepted;
    if (issue?.reason === "Unreadable") this.unreadable++;
    else if (issue?.reason === "Unavailable") this.unavailable++;
    else if (issue?.check === "build" && !kind) this.failedBuilds++;
    else if (warnings[0]?.check === "accept") this.failsStrictly ||= !valid;
    else this[valid ? "valid" : "invalid"]++;
  }

  addUnchecked({ status, cause }: Unchecked): void {
    const counts = status === "skipped" ? this.skipped : this.unchecked;
    counts.set(cause, (counts.get(cause) ?? 0) + 1);
  }
}
