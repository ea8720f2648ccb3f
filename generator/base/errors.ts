import { printable } from "./printable.js";

/** Where an input is wrong, and what to do about it. */
export interface InputErrorDetails {
  file?: string | undefined;
  line?: number | undefined;
  column?: number | undefined;
  /** The place in the document, such as `spec.names.kind`. */
  path?: string | undefined;
  /** The same place, step by step. */
  steps?: (string | number)[] | undefined;
  hint?: string | undefined;
}

/** A fault in what the user gave us. The CLI prints its message, with no stack trace, and exits 2. */
export class InputError extends Error {
  override readonly name: string = "InputError";
  readonly problem: string;
  readonly details: InputErrorDetails;

  constructor(problem: string, details: InputErrorDetails = {}) {
    const { file, line, column, path, hint } = details;
    const place = file && [file, line, line && column].filter(Boolean).join(":");
    const where = [place, path].map((part) => part && printable(part));
    super([...where, problem].filter(Boolean).join(": ") + (hint ? `\n  ${hint}` : ""));
    this.problem = problem;
    this.details = details;
  }
}

/** Gives nothing where the input is at fault, for a caller that only looks ahead, or that can do without it. */
export function unlessBadInput<Result>(read: () => Result): Result | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}
