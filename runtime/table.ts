import type { Part } from "./validate/part.js";
import type { Schema } from "./schema.js";

/** All that the engine knows of a kind, or of a plain OpenAPI schema. */
export interface Table {
  schema: Schema;
  /** The optional pieces of the engine that the schema needs. Only these reach a bundle. */
  parts?: Part[];
  /** Undeclared fields are kept everywhere, and draw a warning. */
  keepsUnknownFields?: true;
}

export type KindTable = KindNames & KindBody;

export interface KindNames {
  /** Empty for the core group. */
  group: string;
  version: string;
  kind: string;
  plural: string;
  scope: "Namespaced" | "Cluster";
  /** Only when it is not `<kind>List`. */
  listKind?: string;
}

export interface KindBody extends Table {
  /** Served by Go code rather than from a CRD. */
  builtin?: true;
  /** 31 for a kind that Kubernetes 1.31 judges. Without it, the newest release judges. */
  release?: number;
  statusSubresource?: true;
  scale?: { specReplicasPath: string; statusReplicasPath: string; labelSelectorPath?: string };
  /** The warning that the server gives for a deprecated version. */
  deprecated?: string;
  /** What serving the kind takes besides judging it. Only with this does the schema say how values merge. */
  serving?: { verbs?: string[]; subresources?: string[]; selectableFields?: string[]; shortNames?: string[] };
}
