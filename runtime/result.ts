export type Path = (string | number)[];

/** The API server's word for a fault, or `UnknownField`. */
export type Reason =
  | "Required"
  | "Invalid"
  | "TypeInvalid"
  | "NotSupported"
  | "TooLong"
  | "TooMany"
  | "Duplicate"
  | "Forbidden"
  | "UnknownField";

export interface Issue {
  /** Such as `spec.rules[0].name`. Empty for the object itself. */
  field: string;
  path: Path;
  reason: Reason;
  message: string;
}

/** Something the server accepts, or may, that deserves a look. */
export interface Warning extends Omit<Issue, "reason"> {
  reason: Reason | "Unchecked" | "Deprecated" | "Immutable" | "UnlistedValue";
}

export type ValidationResult<T> =
  { valid: true; value: T; issues: []; warnings: Warning[] } | { valid: false; issues: Issue[]; warnings: Warning[] };

export interface ValidateOptions {
  /** The stored object. Giving it makes this an update. */
  old?: unknown;
  /** What an undeclared field is. The default, `"error"`, is kubectl's strict validation. */
  unknownFields?: "error" | "warn" | "ignore" | undefined;
  /** Judges a write to the status subresource, which takes the object's status and nothing else. */
  subresource?: "status" | undefined;
  /** Lets the object have no name, because something else will give it one, as Crossplane does a composed resource. */
  unnamed?: boolean | undefined;
  /** For `parse`, which must not return a value that lacks its type, even where the server lets one by. */
  "~typed"?: boolean;
}

/** Thrown by `parse` and `build`. */
export class ValidationError extends Error {
  override readonly name: string = "ValidationError";
  readonly issues: Issue[];

  constructor(subject: string, issues: Issue[]) {
    const lines = issues.map(({ field, message }) => `\n  ${field ? `${field}: ` : ""}${message}`);
    super(`Invalid ${subject}:${lines.join("")}`);
    this.issues = issues;
  }

  /** Each generated package has its own copy of this class, and `instanceof` should not tell them apart. */
  static override [Symbol.hasInstance](value: unknown): boolean {
    return value instanceof Error && value.name === "ValidationError" && "issues" in value;
  }
}
