import { fieldName, isObject } from "../../runtime/objects.js";
import type { Path } from "../../runtime/result.js";
import { valueAt, type Manifest } from "../manifests/index.js";
import type { FindingReason, Problem } from "./types.js";

const SECRET_KIND = /^secrets?(\s|$)/i;
const HIDDEN_KEY = "(hidden key)";
const VALUE_KEYS: unknown[] = ["data", "stringData"];
const PUBLIC_FIELD = /^(?:apiVersion|kind|metadata\.(?:name|generateName|namespace))\b/;

/** The reasons whose messages may quote a value, and what to say instead. */
const WITHOUT_VALUE: Partial<Record<FindingReason, string>> = {
  Invalid: "is not valid",
  TypeInvalid: "has the wrong type or format",
  NotSupported: "is not one of the allowed values",
  TooLong: "is too long",
  Duplicate: "is given twice",
  Forbidden: "is not allowed",
};

/** The same for the reasons whose messages quote only keys and names. */
const WITHOUT_NAMES: Partial<Record<FindingReason, string>> = {
  UnknownField: "unknown field; if this line is part of a value, indent it",
  UnknownKind: "has no schema",
  MissingReference: "names something that is not among the manifests",
};

/** Whether a manifest is a Secret, or may be, or has one inside it. */
export function holdsSecret({ document, object, apiVersion, kind, secretTexts }: Manifest): boolean {
  if (secretTexts?.size || !kind || SECRET_KIND.test(kind) || embedsSecret(object)) return true;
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

/** A name as it may be printed: without what came from a Secret, or a Secret's next line that was indented into it. */
export function shownName(manifest: Manifest, name: string): string {
  const masked = [...(manifest.secretTexts ?? [])].reduce(
    (text, [secret, variable]) => text.replaceAll(secret, () => variable),
    name,
  );
  return /\s/.test(masked) && holdsSecret(manifest) ? masked.replace(/\s[^]*/, "…") : masked;
}

/** A problem of a manifest that holds a Secret, reworded so that it cannot show a value. */
export function withoutValues(manifest: Manifest, problem: Problem): Problem {
  const { apiVersion, kind, name, namespace, secretTexts } = manifest;
  const names = [apiVersion, kind, name, namespace];
  const isPublic = PUBLIC_FIELD.test(problem.field) && problem.reason !== "UnknownField" && !secretTexts?.size;
  if (isPublic && !names.some((text) => /\s/.test(text))) return problem;
  const reworded = withoutValue(problem);
  const path = isNamesake(manifest) ? reworded.path : shownPath(manifest, reworded);
  const isRevealing =
    path.includes(HIDDEN_KEY) || secretTexts?.size || names.some((text) => shownName(manifest, text) !== text);
  const message =
    (isRevealing && reworded.message === problem.message && WITHOUT_NAMES[problem.reason]) || reworded.message;
  return { ...reworded, field: path === reworded.path ? reworded.field : fieldName(path), path, message };
}

/** Providers have kinds called Secret too, whose keys are ordinary fields. */
function isNamesake({ apiVersion, kind, object, secretTexts }: Manifest): boolean {
  return kind === "Secret" && apiVersion.includes(".") && !secretTexts?.size && !embedsSecret(object);
}

/** A line of a value that is indented too little becomes a key, so a key is shown only when it is plainly meant as one. */
function shownPath(manifest: Manifest, { path, reason, message }: Problem): Path {
  const start = path.findIndex((step) => VALUE_KEYS.includes(step) || step === "labels" || step === "annotations");
  const hasBlock = /:[ \t]*[|>][-+\d]*[ \t]*(#.*)?$/m.test(manifest.document.source.text);
  const isDoubtful = (step: string, index: number): boolean => {
    if (shownName(manifest, step) !== step) return true;
    if (reason === "UnknownField" && index === path.length - 1) return !message.includes("did you mean");
    if (start === -1 || index <= start) return false;
    const siblings = Object.values(valueAt(manifest.object, path.slice(0, index)) ?? {});
    return hasBlock || !/^[-./\w]+$/.test(step) || siblings.some((value) => value === null || value === "");
  };
  const at = path.findIndex((step, index) => typeof step === "string" && isDoubtful(step, index));
  return at === -1 ? path : [...path.slice(0, at), HIDDEN_KEY];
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
