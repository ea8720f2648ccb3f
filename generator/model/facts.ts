// What a family's conventions add to a schema. Dialects set these; none of them changes a verdict.

import type { Expectation } from "../../runtime/schema.js";
import type { Definition } from "./types.js";

export interface KindFacts {
  /** The family's display name, such as "Config Connector". */
  family?: string;
  /** The annotations that the family's controller understands. */
  annotations?: Annotation[];
  /** The `describedBy` of each of its fields that has one. */
  describedSchemas?: Definition[];
}

export interface Annotation {
  key: string;
  description: string;
  /** The only values that it takes, when they are few. */
  values?: string[];
}

export interface FieldFacts {
  /** Who refuses a change: a rule of the schema, or only the controller, which makes it a warning. */
  immutable?: "schema" | "controller";
  /** Why it is deprecated, or what to use instead. */
  deprecated?: string;
  /** A rule, not `required`, demands this field. The sentence says when. */
  requiredByRule?: string;
  /** Only its description calls it required, so leaving it out is a warning, unless one of `standIns` is set. */
  requiredByController?: { standIns: string[] };
  /** The server fills it in, though the schema has no default for it. */
  alwaysStored?: true;
  /** The plain schema that the user gave a field which the CRD leaves open. */
  describedBy?: Definition;
  /** Sentences that documentation shows after the description. */
  notes?: string[];
}

export interface ObjectFacts {
  reference?: Reference;
  /** Builders set it as one value and do not enter it. */
  setWhole?: true;
  /** The built-in type that a CRD has copied here, such as `io.k8s.api.core.v1.Container`. */
  coreType?: string;
  /** On `spec`: the `requiredByController` of every field below it, by the path of the object that holds the field. */
  needs?: { at: string[]; anyOf: string[] }[];
}

export interface ListFacts {
  /** A list of at most one object that stands for that object, so builders can set it directly. */
  block?: true;
}

export interface StringFacts {
  /** What the controller needs of a string that the schema leaves free. A mismatch is a warning. */
  expects?: Expectation;
  listed?: ListedValues;
}

/** The values that only a description lists. Any other is a warning, unless the list is partial. */
export interface ListedValues {
  values: string[];
  partial?: true;
  /** They were gathered from running prose, which may lack some, so only what looks like a slip for one is a warning. */
  loose?: true;
}

/** An object that points at another resource. */
export interface Reference {
  /** By name; by name and a `kind` field; by labels; or at a Secret. */
  by: "name" | "kind" | "selector" | "secret";
  /** The kinds it may point at. Empty when they are unknown. */
  targets: GroupKind[];
}

export interface GroupKind {
  group: string;
  kind: string;
}

/** A user's word on what a reference points at, from `crd-gen.yaml`. */
export interface ReferenceFact {
  /** `<group>/<Kind>` of the kind that holds the reference. */
  kind: string;
  /** Its path without indexes, such as `spec.healthChecks.httpHealthCheckRef`. */
  field: string;
  /** `<group>/<Kind>` of what it points at. */
  target: string;
}

/** A user's schema for a field that a CRD leaves open, from `crd-gen.yaml`. */
export interface FieldSchema {
  /** `<group>/<Kind>`. */
  kind: string;
  /** Its path without indexes, such as `spec.values`. */
  field: string;
  /** A JSON Schema, or the path of a file that holds one. */
  schema: object | string;
}

/** A `FieldSchema` that has been read. */
export interface FieldDescription extends Omit<FieldSchema, "schema"> {
  schema: Definition;
}
