// Failures that a test has asked for.
import { StatusError } from "./refusals.js";
import type { ClusterVerb, Interceptor } from "./server.js";

const REASONS: { [code: number]: string } = {
  400: "BadRequest",
  401: "Unauthorized",
  403: "Forbidden",
  404: "NotFound",
  409: "Conflict",
  410: "Expired",
  422: "Invalid",
  429: "TooManyRequests",
  500: "InternalError",
  503: "ServiceUnavailable",
  504: "Timeout",
};

/** How a request is to fail, and which. With none of `verb`, `kind`, `name` and `subresource`, it is the very next. */
export interface PlannedFailure {
  /** The HTTP status. The default is 500. */
  code?: number | undefined;
  /** The default is the server's word for the code, such as `Conflict` for 409. */
  reason?: string | undefined;
  message?: string | undefined;
  /** Asks the client to try again after this long. */
  retryAfterSeconds?: number | undefined;
  /** An apply is a `patch`, and a replace an `update`. */
  verb?: ClusterVerb | undefined;
  kind?: { apiVersion: string; kind: string } | undefined;
  name?: string | undefined;
  subresource?: string | undefined;
  /** How many requests fail. The default is 1. */
  times?: number | undefined;
}

/** Fails each request with the first plan that matches it, and uses that plan up. */
export function failing(plans: PlannedFailure[]): Interceptor {
  const allows = (wanted: string | undefined, actual: string): boolean => (wanted ?? actual) === actual;
  return (verb, { kind, name, subresource }) => {
    const plan = plans.find(
      (each) =>
        (each.times ?? 1) > 0 &&
        allows(each.verb, verb) &&
        allows(each.kind?.apiVersion, kind.apiVersion) &&
        allows(each.kind?.kind, kind.table.kind) &&
        allows(each.name, name) &&
        allows(each.subresource, subresource),
    );
    if (!plan) return;
    const {
      code = 500,
      reason = REASONS[code] ?? "",
      message = "The test made this request fail.",
      times = 1,
      retryAfterSeconds,
    } = plan;
    plan.times = times - 1;
    throw new StatusError(code, reason, message, retryAfterSeconds === undefined ? undefined : { retryAfterSeconds });
  };
}
