import type { Path, Warning } from "../result.js";
import type { Pattern, SchemaNode } from "../schema.js";
import type { Part } from "../validate/part.js";

/**
 * Parsed CEL. A number is an `int`. A string in single quotes is text, with no escapes. Any other string is a name and
 * the fields selected from it. So `self.kind == 'Service'` is `["==", "self.kind", "'Service'"]`.
 */
export type Expression = null | boolean | number | string | Literal | Call;

/** The constants that JSON has no exact form for. Each character of `bytes` is one byte. */
export type Literal = { int: string } | { uint: string } | { double: string } | { bytes: string } | { regex: Pattern };

/**
 * An operator, function or macro, then its arguments. A method's name starts with a dot, and its target comes first.
 *
 * | CEL              | Call                           |
 * | ---------------- | ------------------------------ |
 * | `f().a.b`        | `[".", ["f"], "a.b"]`          |
 * | `a.?b`           | `[".?", "a", "b"]`             |
 * | `a[0]`, `a[?0]`  | `["[]", "a", 0]`, `["[?]", …]` |
 * | `[a, ?b]`        | `["@list", "a", ["?", "b"]]`   |
 * | `{k: v}`         | `["@map", "k", "v"]`           |
 * | `a.all(x, test)` | `[".all", "a", "x", "test"]`   |
 */
export type Call = [string, ...Expression[]];

/** An `x-kubernetes-validations` entry, as plain data. */
export interface CelRule {
  /** The source text, which names a rule that has no `message`. */
  rule?: string;
  /** Absent exactly when the rule is `unchecked`. */
  test?: Expression;
  /** Why the rule cannot be evaluated offline. */
  unchecked?: string;
  message?: string;
  messageExpression?: Expression;
  reason?: "Forbidden" | "Required" | "Duplicate";
  fieldPath?: string[];
  /** The rule reads `oldSelf`. */
  transition?: true;
  optionalOldSelf?: true;
}

/** The rule that raised a finding, and the path of its `self`. */
export type RuleSource = [rule: CelRule, self: Path];

export type RuleFinding = Warning & { source?: RuleSource };

export interface RuleRun {
  schema: SchemaNode;
  /** Pruned and defaulted. */
  value: unknown;
  /** The stored object, likewise, or undefined on create. */
  old: unknown;
  parts: Part[];
  /** The root is a Kubernetes object, so rules see its `apiVersion`, `kind` and name. */
  isResource: boolean;
  /** Whether an update left this node alone, in the sense of ratcheting. */
  unchanged(schema: SchemaNode, value: unknown, old: unknown): boolean;
}

export type RuleSubject = Omit<RuleRun, "unchanged">;

/** Evaluates every rule of one object. */
export type RuleChecker = (run: RuleRun) => { issues: RuleFinding[]; warnings: RuleFinding[] };
