import type { ChangeDetail, Doubt } from "./details.js";

export type Bump = "none" | "patch" | "minor" | "major";

/** Code that writes `spec` (or anything else but `status`), and code that reads `status`. */
export type Audience = "writers" | "readers";

export interface Change {
  apiVersion: string;
  kind: string;
  /** Such as `spec.rules[*].name`. Empty for the kind itself. */
  field: string;
  breaking: boolean;
  /** One line. Text from a schema stands in Markdown code spans. */
  message: string;
  /** Whom it breaks, or may. Empty when it is not breaking. */
  breaks: Audience[];
  /** It counts as breaking only because nothing shows that it is safe. */
  uncertain: boolean;
  /** The bump that this change alone needs. */
  bump: Exclude<Bump, "none">;
  /** What `message` says, as data. */
  detail: ChangeDetail;
  /** The check that may make a harmless change break a writer. */
  doubt?: Doubt;
}

export interface DiffResult {
  bump: Bump;
  /** Breaking changes first, then by kind, version and place in the schema. */
  changes: Change[];
}
