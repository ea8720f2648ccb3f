import { InputError } from "../base/errors.js";

/** What to tell the user of an error. A stack trace is shown only on request. */
export function describeFailure(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  const isExpected = error instanceof InputError || "syscall" in error;
  if (process.env["CRD_GEN_DEBUG"]) return error.stack ?? error.message;
  if (isExpected) return error.message;
  return `${error.message}\n  This is a fault in crd-gen. Set CRD_GEN_DEBUG=1 for a stack trace to report.`;
}
