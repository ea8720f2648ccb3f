import type { Finding } from "../judge/types.js";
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
  /** For a removed version, the `apiVersion` that takes its place. Its other changes are those between the two. */
  successor?: string;
}

/** An object of the user's that the new schemas refuse or store otherwise, with the issues that the old ones did not have. */
export interface Affected {
  file: string;
  apiVersion: string;
  kind: string;
  name: string;
  namespace?: string;
  /** The kustomization or chart that it was built by. */
  build?: string;
  /** Set when its version is removed: the one to move to, and whether changing `apiVersion` is all that it needs. */
  successor?: { apiVersion: string; isEnough: boolean };
  issues: Pick<Finding, "field" | "reason" | "message" | "file" | "line" | "column">[];
}

/** What a change of schemas does to some manifests. */
export interface Impact {
  affected: Affected[];
  /** How many objects are of a kind that the old schemas have, and what could not be read or built. */
  manifests: { compared: number; unchecked: { file: string; message: string }[] };
}

export interface DiffResult extends Partial<Impact> {
  bump: Bump;
  /** Breaking changes first, then by kind, version and place in the schema. */
  changes: Change[];
}
