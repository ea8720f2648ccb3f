import type { Path, ValidateOptions, Warning } from "../../../runtime/result.js";
import type { InputError } from "../../base/errors.js";
import type { LoadOptions } from "../../model/selection.js";
import type { SourceFile, SourceOptions } from "../../sources/types.js";

export interface ValidationFiles {
  manifests: SourceFile[];
  /** Why each of the other manifest inputs could not be opened. */
  unopened: InputError[];
  schemas: SourceFile[];
  old: SourceFile[];
}

export interface CheckOptions extends LoadOptions, Pick<SourceOptions, "log">, Pick<ValidateOptions, "unknownFields"> {
  /** The release, such as `1.31`, whose built-in kinds judge. The default is the newest that is shipped. */
  kubernetesVersion?: string | undefined;
  /** Passes over a kind with no schema, which is otherwise an issue. */
  skipUnknownKinds?: boolean | undefined;
  /** Makes an issue of each reference to an object that is in neither the manifests nor `old`. */
  checkReferences?: boolean | undefined;
  /** Hears of each document that gets no result: its kind, or what it is instead of a manifest. */
  onSkip?: ((what: string) => void) | undefined;
}

/** The engine's reasons, and those that only a set of files can have. */
export type FindingReason = Warning["reason"] | "UnknownKind" | "MissingReference" | "Unreadable";

export interface Problem {
  field: string;
  path: Path;
  reason: FindingReason;
  message: string;
}

/** A problem and its place in the file. A field that is missing has the place of its parent. */
export interface Finding extends Problem {
  line: number;
  column: number;
  /** Absent where it could show a Secret's values. */
  excerpt?: Excerpt;
}

/** The offending line, or the part of it around the finding, and the range in it to point at. */
export interface Excerpt {
  text: string;
  start: number;
  end: number;
}

/** The verdict on one manifest, or on a document that cannot be read. What it does not state is empty. */
export interface ManifestResult {
  file: string;
  apiVersion: string;
  kind: string;
  name: string;
  namespace: string;
  valid: boolean;
  issues: Finding[];
  warnings: Finding[];
}
