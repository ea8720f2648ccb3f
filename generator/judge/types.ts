import type { RuleSource } from "../../runtime/cel/rule.js";
import type { Path, ValidateOptions, Warning } from "../../runtime/result.js";
import type { Failure, Manifest, Unchecked } from "../manifests/types.js";
import type { Definition } from "../model/types.js";

export interface JudgeOptions extends Pick<ValidateOptions, "unknownFields"> {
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
  /** The findings to live with. They are counted, and not listed. */
  accept?: Acceptance[] | undefined;
}

/** Globs, all of which a finding must match. One that is left out matches anything. */
export interface Acceptance {
  kind?: string;
  name?: string;
  namespace?: string;
  field?: string;
  reason?: string;
  why: string;
}

/** The engine's reasons, and those that only a set of files can have. */
export type FindingReason =
  | Warning["reason"]
  | "UnknownKind"
  | "MissingReference"
  | Failure["reason"]
  | "UnusedAcceptance"
  | "Conflict"
  | "DefaultChanged"
  | "PolicyDenied"
  | "PodSecurity";

export type CheckName =
  /** Reading a file, and running kustomize or Helm. */
  | "yaml"
  | "build"
  /** Finding the schema of an `apiVersion` and `kind`. */
  | "kind"
  /** The server's steps: decoding, a schema's keywords, its `oneOf` and the like, its CEL rules, and the kind's own code. */
  | "decoding"
  | "schema"
  | "presence"
  | "alternatives"
  | "rule"
  | "object"
  /** Admission: a cluster's policies, and a namespace's Pod Security level. */
  | "policy"
  | "pod-security"
  /** What the server lets by, and something else then trips over. */
  | "definition"
  | "composition"
  | "pod-template"
  | "duplicate"
  | "deployer"
  | "reference"
  /** An entry of `accept` that matches nothing. */
  | "accept";

/** What one check has found in an object. Code decides by its other members, and never by `message`. */
export interface Fault {
  check: CheckName;
  severity: "error" | "warning";
  reason: FindingReason;
  field: string;
  path: Path;
  message: string;
  /** The same, without any value of the object. */
  safeMessage?: string | undefined;
  /** The word that an unknown field was most likely meant to be. */
  suggestion?: string | undefined;
  /** The CEL rule that raised it. */
  source?: RuleSource | undefined;
  /** Set when it holds for a whole kind, so that this need be said only once. */
  adviceForKind?: string | undefined;
}

/** All that a step of the judge may look at. */
export interface Subject {
  manifest: Manifest;
  /** Absent for a kind with no schema. */
  definition: Definition | undefined;
  /** The stored object, which makes this an update. */
  old: Record<string, unknown> | undefined;
  /** Enters in the run's account something that the step could not check. */
  leaveUnchecked: (cause: string) => void;
}

export type JudgeStep = (subject: Subject) => Fault[];

/** What the judge makes of one manifest. It has no result when it is skipped. */
export interface Judgement {
  result?: ManifestResult | undefined;
  unchecked: Unchecked[];
  /** The server would refuse it as an update, so its deployer deletes the stored object first. */
  isReplaced?: boolean | undefined;
}

/** A manifest with its verdict, or a result in the place of what could not be read or built. */
export type Judged = Omit<Judgement, "unchecked"> & { manifest?: Manifest | undefined };

/** A fault as it may be printed, with its place in the file. A field that is missing has the place of its parent. */
export interface Finding extends Pick<Fault, "check" | "reason" | "field" | "path" | "message"> {
  /** Set when it is not the result's file, as when a patch set the field. */
  file?: string;
  line: number;
  column: number;
  /** Where the field ends, if that is known. */
  endLine?: number;
  endColumn?: number;
  /** Absent where it could show a Secret's values. */
  excerpt?: Excerpt;
  /** An earlier result has it too: it is about a whole kind, or lies in a file that several builds read. */
  isRepeat?: true;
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
  /** The kustomization, chart, release or application that it was built by. */
  build?: string;
  /** The fields whose values are encrypted or hold an unknown variable. */
  unchecked?: string[];
  /** How many of its findings `accept` matched. */
  accepted?: number;
}
