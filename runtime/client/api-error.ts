import { getOwn } from "../objects.js";
import type { Issue, Path, Reason } from "../result.js";

const REASONS: Reason[] = ["Required", "TypeInvalid", "NotSupported", "TooLong", "TooMany", "Duplicate", "Forbidden"];

/** The server's refusal of a request. */
export class ApiError extends Error {
  override readonly name: string = "ApiError";
  /** The HTTP status, such as 404. */
  readonly code: number;
  /** The server's word for it, such as `NotFound`, `Conflict` or `Invalid`. */
  readonly reason: string;
  /** The fields that the server blames, in the form that `validate` gives. */
  readonly issues: Issue[];
  /** The server's `Status` object, or the text that came in its place, as from a proxy. */
  readonly status: unknown;

  constructor(code: number, status: unknown) {
    const message = textAt(status, "message") || (typeof status === "string" ? status.trim().slice(0, 500) : "");
    super(message || `The server answered with status ${String(code)}.`);
    this.code = code;
    this.status = status;
    this.reason = textAt(status, "reason") || "Unknown";
    const causes = getOwn(getOwn(status, "details"), "causes");
    this.issues = Array.isArray(causes) ? causes.map(issueOf) : unknownFieldsIn(message);
  }

  /** Each generated package has its own copy of this class, and `instanceof` should not tell them apart. */
  static override [Symbol.hasInstance](value: unknown): boolean {
    return value instanceof Error && value.name === "ApiError" && "issues" in value;
  }
}

/** For `catch`: a `NotFound` becomes `undefined`, and any other error is thrown on. */
export function ignoreNotFound(error: unknown): undefined {
  if (error instanceof ApiError && error.code === 404) return undefined;
  throw error;
}

function issueOf(cause: unknown): Issue {
  const field = textAt(cause, "field").replace(/^(<nil>$|\.)/, "");
  const reason = REASONS.find((word) => textAt(cause, "reason") === `FieldValue${word}`) ?? "Invalid";
  return { field, path: pathOf(field), reason, message: textAt(cause, "message") };
}

/** The server names these in its message alone. */
function unknownFieldsIn(message: string): Issue[] {
  return Array.from(
    message.matchAll(/unknown field "([^"]+)"|(?<!\S)\.(\S+): field not declared/g),
    ([text, quoted, bare]) => {
      const field = quoted ?? bare ?? "";
      return { field, path: pathOf(field), reason: "UnknownField", message: text };
    },
  );
}

function pathOf(field: string): Path {
  return Array.from(field.matchAll(/\[(\d+)\]|\[([^\]]*)\]|[^.[]+/g), ([name, index, key]) =>
    index ? Number(index) : (key ?? name),
  );
}

function textAt(object: unknown, key: string): string {
  const value = getOwn(object, key);
  return typeof value === "string" ? value : "";
}
