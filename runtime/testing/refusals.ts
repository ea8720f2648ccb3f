// The server's refusals, in its own words.
import type { PlainObject } from "../objects.js";

export interface StatusCause {
  reason?: string;
  message: string;
  field?: string;
}

/** How a refusal names a kind: by its plural, or where an object is invalid by the kind itself. */
export interface RefusedKind {
  group: string;
  kind: string;
}

export class StatusError extends Error {
  override readonly name: string = "StatusError";
  readonly code: number;
  readonly status: PlainObject;

  constructor(code: number, reason: string, message: string, details?: PlainObject) {
    super(message);
    this.code = code;
    const facts = { message, reason: reason || undefined, details, code };
    this.status = { kind: "Status", apiVersion: "v1", metadata: {}, status: "Failure", ...facts };
  }
}

export function success(facts: PlainObject): PlainObject {
  return { kind: "Status", apiVersion: "v1", metadata: {}, status: "Success", ...facts };
}

export function detailsOf({ group, kind }: RefusedKind, name: string): PlainObject {
  return { name: name || undefined, group: group || undefined, kind: kind || undefined };
}

export function qualified({ group, kind }: RefusedKind): string {
  return group ? `${kind}.${group}` : kind;
}

function subject(resource: RefusedKind, name: string): string {
  return `${qualified(resource)} ${JSON.stringify(name)}`;
}

export function notModelled(what: string, advice: string = ""): StatusError {
  return new StatusError(501, "NotImplemented", `The cluster in memory does not model ${what}. ${advice}`.trim());
}

export function badRequest(message: string): StatusError {
  return new StatusError(400, "BadRequest", message);
}

/** An error that the server has no reason for. */
export function failure(message: string): StatusError {
  return new StatusError(500, "", message);
}

export function notFound(resource: RefusedKind, name: string): StatusError {
  return new StatusError(404, "NotFound", `${subject(resource, name)} not found`, detailsOf(resource, name));
}

export function noSuchPath(): StatusError {
  return new StatusError(404, "NotFound", "the server could not find the requested resource", {});
}

export function methodNotAllowed(): StatusError {
  return new StatusError(
    405,
    "MethodNotAllowed",
    "the server does not allow this method on the requested resource",
    {},
  );
}

export function alreadyExists(resource: RefusedKind, name: string, isBeingDeleted: boolean): StatusError {
  const message = `${isBeingDeleted ? "object is being deleted: " : ""}${subject(resource, name)} already exists`;
  return new StatusError(409, "AlreadyExists", message, detailsOf(resource, name));
}

export function conflict(resource: RefusedKind, name: string, why: string): StatusError {
  const message = `Operation cannot be fulfilled on ${subject(resource, name)}: ${why}`;
  return new StatusError(409, "Conflict", message, detailsOf(resource, name));
}

export function forbidden(resource: RefusedKind, name: string, why: string, causes?: StatusCause[]): StatusError {
  const message = `${name ? subject(resource, name) : qualified(resource)} is forbidden: ${why}`;
  return new StatusError(403, "Forbidden", message, { ...detailsOf(resource, name), causes });
}

export function invalid(kind: RefusedKind, name: string, causes: StatusCause[]): StatusError {
  const faults = Array.from(new Set(causes.map(({ field = "", message }) => `${field}: ${message}`)));
  const message = `${subject(kind, name)} is invalid: ${faults.length > 1 ? `[${faults.join(", ")}]` : faults.join()}`;
  return new StatusError(422, "Invalid", message, { ...detailsOf(kind, name), causes });
}

/** A parameter that is at fault. `kind` is such as `PatchOptions`. */
export function invalidOption(kind: string, field: string, reason: string, message: string): StatusError {
  return invalid({ group: "meta.k8s.io", kind }, "", [{ reason: `FieldValue${reason}`, message, field }]);
}

export function unsupportedMediaType(accepted: string[]): StatusError {
  const message = `the body of the request was in an unknown format - accepted media types include: ${accepted.join(", ")}`;
  return new StatusError(415, "UnsupportedMediaType", message);
}
