import type { Path } from "../../runtime/result.js";
import type { InputError } from "../base/errors.js";
import type { Document } from "../documents/index.js";

/** A document that is meant as a Kubernetes object. What it lacks, or gives as other than a string, is empty. */
export interface Manifest {
  /** For a built object, this is the program's output, under the name of the file that the object came from. */
  document: Document;
  object: Record<string, unknown>;
  apiVersion: string;
  kind: string;
  name: string;
  namespace: string;
  /** Absent for an object that is taken as it is written. */
  build?: Build;
  /** Where a built object's field was set. `message` says what is wrong there, which may quote the value. */
  trace?: (path: Path, message?: string) => Spot;
  /** The values that are not known until the object is deployed. */
  unknowns?: UnknownValue[];
  /** What variables brought in from Secrets, each with the expression that stood there. */
  secretTexts?: Map<string, string>;
}

/** One run of kustomize or Helm. Its objects are applied together. */
export interface Build {
  /** The folder, or the Flux Kustomization, as messages name it. */
  name: string;
}

/** A place in a file of the user's. */
export interface Spot {
  document: Document;
  path: Path;
  /** Set where the text is no YAML, as in a Helm template. */
  position?: { line: number; column: number };
  /** What a message should add, such as the variable that the value came through. */
  aside?: string;
}

export interface UnknownValue {
  path: Path;
  /** The variable that it holds. Absent for an encrypted value. */
  variable?: string;
  /** The variable is in a key. */
  inKey?: true;
  /** Every source of variables was seen, and none defines this one. */
  isUndefined?: true;
}

/** What stands in the place of the objects of a file or a build. */
export interface Failure {
  reason: "Unreadable" | "BuildFailed" | "Duplicate";
  error: InputError;
}

/** A kustomization or chart that could not be built here, through no fault of its own. */
export interface Unbuilt {
  file: string;
  what: "kustomization" | "Flux Kustomization" | "chart";
  /** Such as "needs kustomize". */
  why: string;
}
