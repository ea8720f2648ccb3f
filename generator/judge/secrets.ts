// What may be printed of a manifest that holds a Secret's values.
import { fieldName, isObject } from "../../runtime/objects.js";
import type { Path } from "../../runtime/result.js";
import { mapAt } from "../base/values.js";
import { masked } from "../manifests/secrets.js";
import type { Manifest } from "../manifests/types.js";
import type { Fault, FindingReason } from "./types.js";

const SECRET_KIND = /^secrets?(\s|$)/i;
const HIDDEN_KEY = "(hidden key)";
const VALUE_KEYS: unknown[] = ["data", "stringData"];
const PUBLIC_FIELD = /^(?:apiVersion|kind|metadata\.(?:name|generateName|namespace))\b/;

/** What to say in place of a message that may quote a value. */
const WITHOUT_VALUE: Partial<Record<FindingReason, string>> = {
  TypeInvalid: "has the wrong type or format",
  NotSupported: "is not one of the allowed values",
  TooLong: "is too long",
  Duplicate: "is given twice",
  Forbidden: "is not allowed",
};

/** The same for the reasons whose messages quote no more than keys and names. */
const WITHOUT_NAMES: Partial<Record<FindingReason, string>> = {
  UnknownField: "unknown field; if this line is part of a value, indent it",
  UnknownKind: "has no schema",
  MissingReference: "names something that is not among the manifests",
  Required: "is required",
  TooMany: "has too many entries",
  Deprecated: "is deprecated",
  Immutable: "is immutable",
  UnlistedValue: "is not a value that its description lists",
  Unchecked: "cannot be checked in full",
};

/** Whether a manifest is a Secret, or may be, or has one inside it. */
export function holdsSecret({ document, object, apiVersion, kind, secrets }: Manifest): boolean {
  if (secrets || !kind || SECRET_KIND.test(kind) || embedsSecret(object)) return true;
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
  const shown = masked(name, manifest.secrets);
  return /\s/.test(name) && holdsSecret(manifest) ? shown.replace(/\s[^]*/, "…") : shown;
}

/** A fault of a manifest that holds a Secret, worded anew from its facts so that it cannot show a value. */
export function withoutValues(manifest: Manifest, fault: Fault): Fault {
  const { apiVersion, kind, name, namespace, secrets } = manifest;
  const hasSecretName = [apiVersion, kind, name, namespace].some((text) => shownName(manifest, text) !== text);
  const isPublic = PUBLIC_FIELD.test(fault.field) && fault.reason !== "UnknownField" && !fault.source;
  if (isPublic && !secrets && !hasSecretName) return fault;

  const typed = aboutSecretData(fault);
  const { reason, source } = typed ?? fault;
  const path = isNamesake(manifest) ? (typed ?? fault).path : shownPath(manifest, typed ?? fault);
  const mayQuoteSecret = path.includes(HIDDEN_KEY) || hasSecretName || (secrets && reason !== "UnknownField");
  const ofRule = source && (source[0].message ?? `failed rule: ${source[0].rule}`);
  const ofNames = WITHOUT_NAMES[reason] && (mayQuoteSecret ? WITHOUT_NAMES[reason] : fault.message);
  const message =
    typed?.message ??
    (hasSecretName ? undefined : fault.safeMessage) ??
    ofRule ??
    ofNames ??
    `${WITHOUT_VALUE[reason] ?? "is not valid"} (the value is hidden)`;
  return { ...fault, reason, path, field: path === fault.path ? fault.field : fieldName(path), message };
}

/** Providers have kinds called Secret too, whose keys are ordinary fields. */
function isNamesake({ apiVersion, kind, object, secrets }: Manifest): boolean {
  return kind === "Secret" && apiVersion.includes(".") && !secrets && !embedsSecret(object);
}

/** A line of a value that is indented too little becomes a key, so a key is shown only when it is plainly meant as one. */
export function shownPath(
  manifest: Manifest,
  { path, reason, suggestion }: Pick<Fault, "path"> & Partial<Fault>,
): Path {
  const start = path.findIndex((step) => VALUE_KEYS.includes(step) || step === "labels" || step === "annotations");
  // A program that builds an object writes blocks of its own.
  const hasBlock = !manifest.build && /:[ \t]*[|>][-+\d]*[ \t]*(#.*)?$/m.test(manifest.document.source.text);
  const isDoubtful = (step: string, index: number): boolean => {
    if (shownName(manifest, step) !== step) return true;
    if (reason === "UnknownField" && index === path.length - 1) return suggestion === undefined;
    if (start === -1 || index <= start) return false;
    const holders = VALUE_KEYS.includes(path[index - 1]) ? (VALUE_KEYS as Path) : path.slice(index - 1, index);
    const siblings = holders.flatMap((key) => Object.values(mapAt(manifest.object, ...path.slice(0, index - 1), key)));
    return (
      hasBlock ||
      !/^[-./\w]+$/.test(step) ||
      siblings.some((value) => value === null || (typeof value === "string" && /^$|\n/.test(value)))
    );
  };
  const at = path.findIndex((step, index) => typeof step === "string" && isDoubtful(step, index));
  return at === -1 ? path : [...path.slice(0, at), HIDDEN_KEY];
}

/** A value that YAML took for a map shows up in the path, so that is cut at the Secret's own key. */
function aboutSecretData(fault: Fault): Fault | undefined {
  const start = fault.path.findIndex((step) => VALUE_KEYS.includes(step));
  const path = fault.path.slice(0, start + 2);
  const isAboutType = fault.reason === "TypeInvalid" || path.length < fault.path.length;
  if (start === -1 || path.length < start + 2 || !isAboutType) return undefined;
  const isEncoded = path[start] === "data";
  const message = isEncoded ? "must be a base64 string; plain text goes in stringData" : "must be a string; quote it";
  return { ...fault, path, reason: "TypeInvalid", message };
}

/** Whether a line that several objects or values share could hold part of a Secret. */
export function mayShowSecret(line: string): boolean {
  return /\b(?:data|stringData|Secret|secretGenerator|literals)\b/.test(line);
}
