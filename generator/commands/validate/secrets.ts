import { fieldName, isObject } from "../../../runtime/objects.js";
import type { Manifest } from "../manifests/index.js";
import type { FindingReason, Problem } from "./types.js";

const SECRET_KIND = /^secrets?$/i;
const VALUE_KEYS: unknown[] = ["data", "stringData"];
const PUBLIC_FIELD = /^(?:apiVersion|kind|metadata\.(?:name|generateName|namespace|labels))\b/;

/** The reasons whose messages may quote a value, and what to say instead. */
const WITHOUT_VALUE: Partial<Record<FindingReason, string>> = {
  Invalid: "is not valid",
  TypeInvalid: "has the wrong type or format",
  NotSupported: "is not one of the allowed values",
  TooLong: "is too long",
  Duplicate: "is given twice",
  Forbidden: "is not allowed",
};

/** Whether a manifest is a Secret, or may be, or has one inside it. */
export function holdsSecret({ document, object, apiVersion, kind }: Manifest): boolean {
  if (!kind || SECRET_KIND.test(kind) || embedsSecret(object)) return true;
  const mayBeMistyped = apiVersion === "v1" && kind !== "ConfigMap" && "data" in object;
  // Where a `---` is missing, a Secret's data ends up in the object after it.
  const mayHaveAbsorbedOne = document.mayRepeatKeys && "data" in object;
  return mayBeMistyped || mayHaveAbsorbedOne;
}

function embedsSecret(value: unknown): boolean {
  if (Array.isArray(value)) return value.some(embedsSecret);
  if (!isObject(value)) return false;
  const isSecret = typeof value["kind"] === "string" && SECRET_KIND.test(value["kind"]) && "data" in value;
  return isSecret || "stringData" in value || Object.values(value).some(embedsSecret);
}

/** The problems of a manifest that holds a Secret, reworded so that none can show a value. */
export function withoutValues(problems: Problem[]): Problem[] {
  const reworded = problems.map((problem) => (PUBLIC_FIELD.test(problem.field) ? problem : withoutValue(problem)));
  return [...new Map(reworded.map((problem) => [`${problem.field}: ${problem.message}`, problem])).values()];
}

function withoutValue(problem: Problem): Problem {
  const start = problem.path.findIndex((step) => VALUE_KEYS.includes(step));
  if (start !== -1 && problem.path.length > start + 1) {
    // A value that YAML took for a map shows up in the path.
    const path = problem.path.slice(0, start + 2);
    const isEncoded = problem.path[start] === "data";
    const message = isEncoded ? "must be a base64 string; plain text goes in stringData" : "must be a string; quote it";
    const isAboutType = problem.reason === "TypeInvalid" || path.length < problem.path.length;
    if (isAboutType) return { field: fieldName(path), path, reason: "TypeInvalid", message };
  }
  const message = WITHOUT_VALUE[problem.reason];
  return message ? { ...problem, message: `${message} (the value is hidden)` } : problem;
}

/** Whether a line that a List's items may share could hold part of a Secret. */
export function mayShowSecret(line: string): boolean {
  return /\b(?:data|stringData|Secret)\b/.test(line);
}
