import type { Path, ValidateOptions, Warning } from "../../runtime/result.js";
import type { LoadOptions } from "../model/selection.js";
import type { Deployed } from "../manifests/index.js";
import type { SourceFile, SourceOptions } from "../sources/types.js";

export interface ValidationFiles {
  deployed: Deployed;
  schemas: SourceFile[];
  old: SourceFile[];
}

export interface CheckOptions extends LoadOptions, Pick<SourceOptions, "log">, Pick<ValidateOptions, "unknownFields"> {
  /** The release, such as `1.31`, whose built-in kinds judge. The default is the newest that is shipped. */
  kubernetesVersion?: string | undefined;
  /** Passes over a kind with no schema, which is otherwise an issue. */
  skipUnknownKinds?: boolean | undefined;
  /** Globs over `<group>/<version>/<Kind>`, of the manifests to pass over. */
  skip?: string[] | undefined;
  /** A manifest with a warning is not valid either. */
  strict?: boolean | undefined;
  /** Makes an issue of each reference to an object that is in neither the manifests nor `old`. */
  checkReferences?: boolean | undefined;
  /** Hears of each document that gets no result: its kind, or what it is instead of a manifest. */
  onSkip?: ((what: string) => void) | undefined;
  /** Hears of each value, object or build that could not be checked, as a phrase that says why. */
  onUnchecked?: ((what: string) => void) | undefined;
}

/** The engine's reasons, and those that only a set of files can have. */
export type FindingReason = Warning["reason"] | "UnknownKind" | "MissingReference" | "Unreadable" | "BuildFailed";

export interface Problem {
  field: string;
  path: Path;
  reason: FindingReason;
  message: string;
}

export interface Verdict {
  issues: Problem[];
  warnings: Problem[];
}

/** A problem and its place in the file. A field that is missing has the place of its parent. */
export interface Finding extends Problem {
  /** Set when it is not the result's file, as when a patch set the field. */
  file?: string;
  line: number;
  column: number;
  /** Where the field ends, if that is known. */
  endLine?: number;
  endColumn?: number;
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
  /** The kustomization, Flux Kustomization or chart that it was built by. */
  build?: string;
  /** The fields whose values are encrypted or hold an unknown variable. */
  unchecked?: string[];
}
