import type { Account } from "../judge/account.js";
import type { ManifestResult } from "../judge/types.js";
import type { Settings } from "./settings.js";

/** The results of a run, which are worked out as they are iterated, once. */
export interface Validation extends Iterable<ManifestResult> {
  /** It is complete when the last result has been taken. */
  readonly account: Account;
  /** The reporter that the config names. */
  readonly reporter: Settings["reporter"];
  /** How many bytes the manifests' files hold. */
  readonly size: number;
}
