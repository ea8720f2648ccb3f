import type { RuleSource } from "../cel/rule.js";
import { fieldName } from "../objects.js";
import type { Issue, Path, ValidateOptions, ValidationResult, Warning } from "../result.js";
import { nearest } from "../suggest.js";

/**
 * The step in which the server meets a fault, which decides when it is overlooked. `decoding` always counts. `schema`
 * is forgiven where an update changes nothing, and `lists` when the stored object has such a fault too. `object` counts
 * unless it lies in a status that the server discards.
 */
export type Stage = "decoding" | "schema" | "lists" | "object" | "warning";

export interface RunFinding {
  stage: Stage;
  reason: Warning["reason"];
  message: string;
  /** Grows at the front as reading returns to the root, so that valid input builds no paths. */
  path: Path;
  /** How many of the path's last steps lie below the node whose keyword failed. */
  below: number;
  /** A step that the server leaves out of the field's name, counted from the end. */
  unnamedStep?: number;
  /** The fault is in which fields go together. */
  isChoice?: true;
  /** Set by `allOf`, `anyOf`, `oneOf` and `not`: whether their branches look only at which fields are there. */
  isByPresence?: boolean;
  source?: RuleSource | undefined;
  demand?: Demand | undefined;
}

/** What a check of a built-in kind asked for: one of some values, a number within bounds, a form of text, or no change. */
export type Demand = string[] | { least: number; most?: number } | ((text: string) => boolean) | "frozen";

export const TYPE_FAULTS: string[] = ["TypeInvalid", "Required", "NotSupported"];

const LONGEST_QUOTE = 80;
/** Each search takes as long as its list of candidates, so an object with more faults than this gets no more. */
const MOST_SUGGESTIONS = 50;

/** What one call of `validate` has found so far. */
export class Run {
  findings: RunFinding[] = [];
  readonly unknownFields: ValidateOptions["unknownFields"];
  readonly hidesValues: boolean;
  /** The caller is `parse`, whose value must have its type. */
  readonly isTyped: boolean;
  /** Set by a caller that wants to know which word each typo was taken for. */
  declare suggestions?: Map<unknown, string | undefined>;

  constructor(unknownFields: ValidateOptions["unknownFields"], hidesValues: boolean, isTyped = false) {
    this.unknownFields = unknownFields;
    this.hidesValues = hidesValues;
    this.isTyped = isTyped;
  }

  /** Whether a fault counts even where the server would overlook it. */
  mustStand(finding: RunFinding): boolean {
    return this.isTyped && breaksType(finding);
  }

  /** Records a finding at the node being read, or at a path below it. Gives `false`, for a check to return. */
  report(stage: Stage, reason: RunFinding["reason"], message: string, ...path: Path): false {
    this.findings.push({ stage, reason, message, path, below: path.length });
    return false;
  }

  /** Records that a value breaks one of its schema's keywords. */
  reject(reason: RunFinding["reason"], demand: string, value: unknown): false {
    return this.report("schema", reason, demand + this.got(value));
  }

  /** Puts a step in front of the paths of the findings from `start` on. */
  nest(start: number, step: string | number): void {
    for (let index = start; index < this.findings.length; index++)
      (this.findings[index] as RunFinding).path.unshift(step);
  }

  /** The end of a message: the scalar that was given, unless it may be secret. */
  got(value: unknown): string {
    if (this.hidesValues || (typeof value === "object" && value !== null)) return "";
    return `, got ${typeof value === "string" ? quote(value) : String(value)}`;
  }

  result(value: unknown): ValidationResult<unknown> {
    const issues: Issue[] = [];
    const warnings: Warning[] = [];
    for (const finding of this.findings) {
      const list: Warning[] = finding.stage === "warning" ? warnings : issues;
      list.push(this.publish(finding));
    }
    return issues.length > 0 ? { valid: false, issues, warnings } : { valid: true, value, issues: [], warnings };
  }

  /** What callers see of a finding. */
  publish({ reason, message, path, unnamedStep }: RunFinding): Warning {
    const field = fieldName(unnamedStep ? path.filter((_, index) => index !== path.length - unnamedStep) : path);
    return { field, path, reason, message };
  }
}

/** Whether a fault goes against the generated type, and not only against a constraint that no type can state. */
export function breaksType({ stage, reason, isChoice }: RunFinding): boolean {
  return stage === "schema" && (isChoice ?? TYPE_FAULTS.includes(reason));
}

export function quote(text: string): string {
  return JSON.stringify(text.length > LONGEST_QUOTE ? `${text.slice(0, LONGEST_QUOTE)}…` : text);
}

/** The end of a message: the word behind a typo, if there is one. */
export function suggestion(word: unknown, candidates: Iterable<string>, run?: Run): string {
  const meant =
    typeof word === "string" && (run?.findings.length ?? 0) < MOST_SUGGESTIONS ? nearest(word, candidates) : undefined;
  run?.suggestions?.set(word, meant);
  return meant === undefined ? "" : `; did you mean ${quote(meant)}?`;
}

/** The result for a value that threw while it was being read. */
export function unreadable(error: unknown): ValidationResult<never> {
  let message = "cannot be read";
  try {
    const cause = String((error as { message?: unknown }).message ?? error);
    message += /call stack|recursion/i.test(cause) ? ": it contains itself, or is nested too deeply" : `: ${cause}`;
  } catch {
    // What was thrown cannot be read either.
  }
  return { valid: false, issues: [{ field: "", path: [], reason: "Invalid", message }], warnings: [] };
}
