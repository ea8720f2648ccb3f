import type { Path } from "../../runtime/result.js";
import type { InputError } from "../base/errors.js";
import type { Document } from "../documents/index.js";

/** Each document of each input ends as one of these, or as part of a build that gives them. */
export type Outcome = Manifest | Failure | Unchecked;

/** A document that is meant as a Kubernetes object. What it lacks, or gives as other than a string, is empty. */
export interface Manifest {
  /** For a built object, this is the program's output, under the name of the file that the object came from. */
  document: Document;
  object: Record<string, unknown>;
  apiVersion: string;
  kind: string;
  name: string;
  /** The object's own, or else the one that its deployer gives it. */
  namespace: string;
  /** Absent for an object that is taken as it is written. */
  build?: Build | undefined;
  /** Absent where nothing ties it to one cluster. */
  cluster?: Cluster | undefined;
  /** Where a built object's field was set. */
  trace?: ((field: FieldQuery) => FieldOrigin) | undefined;
  /** The values that are not known until the object is deployed. */
  unknowns?: UnknownValue[] | undefined;
  /** Set when any of its values may have come from a Secret. */
  secrets?: Secrets | undefined;
  /** The file of a chart that it was rendered from, as its path in the chart. */
  template?: string | undefined;
  /** Set where a chart may make values at random. Gives the object as Helm rendered it, and as a second run does. */
  renderings?: (() => Promise<Record<string, unknown>[]>) | undefined;
}

export interface FieldQuery {
  path: Path;
  /** The field's name is at fault, and not its value. */
  isKey?: boolean | undefined;
  /** The field holds YAML as text, and this is the path in that. */
  inner?: Path | undefined;
}

/** The texts that came from Secrets, each with what is printed in its place. */
export type Secrets = ReadonlyMap<string, string>;

/** One run of kustomize or Helm, or one folder that a controller reads. Its objects are applied together. */
export interface Build {
  /** The folder, or the object that installs it, as messages name it. */
  name: string;
  deployer?: "flux" | "argo";
  /** The object that calls for it, such as a HelmRelease. */
  installer?: Manifest | undefined;
  /** The file that leads to it and that no build reads, from the top of its repository. */
  entry?: string;
  /** Whether its deployer deletes an object that it cannot update, and creates it again. */
  forces?: boolean;
  /** Whether its deployer uses server-side apply. */
  appliesOnServer?: boolean;
  /** Helm sends its objects itself, and keeps no copy in an annotation. */
  isHelmRelease?: boolean;
  /** Its chart hashes or encrypts with a random salt, so two renderings cannot tell whether what went in has changed. */
  saltsValues?: boolean;
  /** What its deployer gives an object that has no namespace. It is empty where the deployer refuses such an object. */
  namespace?: string | undefined;
}

export interface Cluster {
  name: string;
  /** The names of the clusters that it is known to differ from, and its own. */
  siblings: ReadonlySet<string>;
}

/** A place in a file of the user's. */
export interface FieldOrigin {
  document: Document;
  path: Path;
  /** Set where the text is no YAML, as in a Helm template. */
  position?: { line: number; column: number };
  /** What a message should add, such as the variable that the value came through. */
  note?: string | undefined;
  /** Its line also holds a value that goes into a Secret. */
  hidesLine?: boolean | undefined;
}

export interface UnknownValue {
  path: Path;
  /** Why it is not known, as the summary counts it. */
  cause:
    | "accepted value"
    | "encrypted value"
    | "value with an unknown variable"
    | "value that a release may take from elsewhere";
  /** The variable is in a key. */
  inKey?: true;
}

/** What stands in the place of the objects of a file or a build, and fails the run. */
export interface Failure {
  /** `Unavailable` needs a program that is missing, or a download that failed. */
  reason: "Unreadable" | "BuildFailed" | "Duplicate" | "Unavailable";
  error: InputError;
}

/** Something that gets no verdict, through no fault of its own. */
export interface Unchecked {
  /**
   * `skipped` was passed over on request, or is no manifest. `unknowable` cannot be known here, or the user ruled out
   * what it takes. `unsupported` is beyond crd-gen, and counts as a warning.
   */
  status: "skipped" | "unknowable" | "unsupported";
  /** What it is, in a few words by which the summary counts it, such as "encrypted value". */
  cause: string;
  /** Set when it stands for objects that were never seen. */
  file?: string;
  /** The details, and the way out. */
  advice?: string | undefined;
}

export function isManifest(outcome: Outcome): outcome is Manifest {
  return "object" in outcome;
}
