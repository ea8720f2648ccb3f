import type { RuleSubject } from "../cel/rule.js";
import type { PlainObject } from "../objects.js";
import type { SchemaNode } from "../schema.js";
import type { NameRule } from "./metadata.js";
import type { Compiler } from "./reader.js";
import type { Run } from "./run.js";

/** Who judges an object: the CRD handler, a kind's own Go code, or JSON Schema alone. */
export type Flavor = "custom" | "builtin" | "plain";

/** Tests a pruned, defaulted value, and is truthy when it passes. Without a run it only answers, and builds no message. */
export type Check = (value: unknown, run?: Run) => boolean | undefined;

/** Gives the pruned, defaulted copy of a value, and reports what is wrong with it. */
export type Read = (value: unknown, run: Run) => unknown;

/**
 * An optional piece of the engine. A table lists the parts it needs, so that a bundle holds no others. CEL and plain
 * schemas extend this in their own files, as `tsc` checks every file that a type is imported from.
 */
export interface Part {
  /** The check for this part's keywords, where a node has any. */
  check?: (node: SchemaNode, compiler: Compiler) => Check | undefined;
  /** Apart from `check`, as it alone also judges a null. */
  enumCheck?: Part["check"];
  /** Takes over the reading of the nodes that it gives a function for. */
  read?: (node: SchemaNode, compiler: Compiler) => Read | undefined;
  /** Looks over a whole update. */
  compare?: (node: SchemaNode, value: unknown, old: unknown, run: Run) => void;
  /** By name, without dashes. */
  formats?: { [name: string]: Format };
  checkRules?: (subject: RuleSubject, run: Run) => void;
  /** Checks the values that a scale subresource reads, at these paths. */
  checkScale?: (object: PlainObject, paths: { [role: string]: string }, run: Run) => void;
  builtin?: BuiltinChecks;
}

export interface Format {
  /** Completes "must be". */
  expected: string;
  /** What the server takes in a custom resource. */
  custom: (text: string) => boolean;
  /** What Go decodes in a built-in kind. Without it the format is not checked there. */
  builtin?: (text: string) => boolean;
  /** What JSON Schema and OpenAPI mean by the name, where the server means something else. */
  plain?: (text: string) => boolean;
}

/** What the server demands of one built-in kind beyond its schema. */
export interface BuiltinChecks {
  /** Absent for a kind whose objects need no name. */
  name?: NameRule;
  /** For a write to the status subresource. */
  checkStatus: (run: Run) => void;
  /** Takes decoded objects, and the minor number of the release. It may revise what the run has found so far. */
  check: (value: PlainObject, old: PlainObject | undefined, release: number | undefined, run: Run) => void;
}
