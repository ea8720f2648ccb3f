import { validateKind } from "../../../runtime/validate/index.js";
import { crdOf, tableOf } from "../../support/tables.js";

export const STRING = { type: "string" };
export const INTEGER = { type: "integer" };

export function objectOf(properties, rest = {}) {
  return { type: "object", properties, ...rest };
}

export function widget(fields) {
  return { apiVersion: "example.com/v1", kind: "Widget", metadata: { name: "web" }, ...fields };
}

export function specTable(spec, version) {
  return tableOf(crdOf({ properties: { spec } }, version));
}

/** Validates a widget's `spec` against a schema, as an update where a stored `spec` is given. */
export function validateSpec(schema, spec, stored) {
  return validateKind(specTable(schema), widget({ spec }), { old: stored && widget({ spec: stored }) });
}

export function brief(findings) {
  return findings.map(({ field, reason }) => `${field} ${reason}`.trim());
}

export function sentences(findings) {
  return findings.map(({ field, message }) => `${field}: ${message}`);
}
