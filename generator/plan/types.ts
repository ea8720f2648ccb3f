import type { Account } from "../judge/account.js";
import type { Finding, ManifestResult } from "../judge/types.js";

/** What a change does to what is deployed. */
export interface Plan {
  /** An object that does not change is not listed. */
  changes: ObjectChange[];
  /** The findings that belong to no change: of a build that fails, or of an object that stays as it is. */
  others: ManifestResult[];
  /** What became of each document of the new side. */
  account: Account;
}

export interface ObjectChange extends Pick<
  ManifestResult,
  "apiVersion" | "kind" | "namespace" | "name" | "file" | "build"
> {
  action: "create" | "update" | "delete";
  /** Set where a repository's clusters can be told apart. */
  cluster?: string;
  /** Only an update has any. */
  fields: FieldChange[];
  /** Whether something is lost that applying the old version again would not bring back. */
  destroys: boolean;
  /** What is lost, or why nothing is. */
  consequence?: string;
  issues: Finding[];
  warnings: Finding[];
}

/** A field that is added has no `before`, and one that is removed has no `after`. */
export interface FieldChange {
  field: string;
  before?: unknown;
  after?: unknown;
}
