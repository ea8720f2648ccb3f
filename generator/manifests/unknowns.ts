// Values that are not known until an object is deployed: Flux's variables, and what SOPS has encrypted.

import { getOwn, isObject, without } from "../../runtime/objects.js";
import type { Path } from "../../runtime/result.js";
import { toYaml } from "../../runtime/yaml/write.js";
import { InputError } from "../base/errors.js";
import { isMalformed, substitute, variablesIn, withoutVariables, type Scope } from "./flux/substitution.js";
import { withObject } from "./read.js";
import { documentsIn } from "../documents/text.js";
import { failureAt, originOf } from "./origins.js";
import { leavesOf, textAt, valueAt } from "../base/values.js";
import type { Failure, Manifest, FieldOrigin, UnknownValue } from "./types.js";

const NO_VARIABLES: Scope = { variables: new Map(), hasUnseenSource: false, isComplete: false };
const SWITCH = "kustomize.toolkit.fluxcd.io/substitute";

/** A manifest as Flux would apply it, as far as that can be known: with its variables filled in, and no `sops` block. */
export function asApplied(manifest: Manifest, scope: Scope = NO_VARIABLES): Manifest | Failure {
  const sops = getOwn(manifest.object, "sops");
  const isEncrypted =
    isObject(sops) && ("mac" in sops || "version" in sops || manifest.document.source.text.includes("ENC["));
  const isOff = ["labels", "annotations"].some(
    (field) => textAt(manifest.object, "metadata", field, SWITCH) === "disabled",
  );
  const hasVariables = !isOff && manifest.document.source.text.includes("${");
  if (!isEncrypted && !hasVariables) return manifest;

  const malformed = hasVariables && scope.isAppliedByFlux ? findMalformed(manifest) : undefined;
  if (malformed) return malformed;

  let applied = isEncrypted ? withObject(manifest, without(manifest.object, "sops")) : { ...manifest };
  let isUnknown: (name: string) => boolean = () => hasVariables;
  if (hasVariables && scope.variables.size > 0) {
    // kustomize prints an object as Flux does, so its quotes are the ones that decide a value's type.
    const { text, unknown, secretTexts } = substitute(
      manifest.build ? manifest.document.source.text : toYaml(manifest.object),
      scope,
    );
    const [document] = documentsIn(text, manifest.document.file);
    if (document instanceof InputError || !isObject(document?.value)) {
      return failureAt(
        originOf(manifest, []),
        `${manifest.kind} ${manifest.name} is no longer valid YAML once its variables are filled in`,
      );
    }
    applied = withObject(manifest, withoutOrigin(isEncrypted ? without(document.value, "sops") : document.value));
    if (secretTexts.size > 0) applied.secrets = secretTexts;
    applied.trace = (path, isKey) => throughVariable(manifest, scope, path, isKey);
    isUnknown = (name) => unknown.has(name);
  }

  const unknowns: UnknownValue[] = [];
  const note = (path: Path, text: unknown, rest?: { inKey: true }): void => {
    const variable = typeof text === "string" ? variablesIn(text).find(isUnknown) : undefined;
    if (variable) unknowns.push({ path, variable, ...rest });
  };
  for (const [path, value] of leavesOf(applied.object)) {
    const key = path.findIndex((step) => typeof step === "string" && variablesIn(step).some(isUnknown));
    if (key !== -1) note(path.slice(0, key + 1), path[key], { inKey: true });
    else if (isEncrypted && typeof value === "string" && value.startsWith("ENC[")) unknowns.push({ path });
    else note(path, value);
  }
  return { ...applied, unknowns };
}

/** One expression that Flux cannot parse fails its whole build. */
function findMalformed(manifest: Manifest): Failure | undefined {
  if (!isMalformed(manifest.document.source.text)) return undefined;
  for (const [path, value] of leavesOf(manifest.object)) {
    if (![...path, value].some((text) => typeof text === "string" && isMalformed(text))) continue;
    return failureAt(
      originOf(manifest, path),
      `Flux cannot fill in the variables of ${manifest.kind} ${manifest.name}: a "\${" needs a name of letters, digits and "_", and a closing brace; write "$\${" to keep the text`,
    );
  }
  return undefined;
}

export const ORIGIN = "config.kubernetes.io/origin";

/** Takes out the annotation that we asked kustomize for. */
export function withoutOrigin(object: Record<string, unknown>): Record<string, unknown> {
  const metadata = getOwn(object, "metadata");
  const annotations = getOwn(metadata, "annotations");
  if (!isObject(metadata) || !isObject(annotations) || !(ORIGIN in annotations)) return object;
  delete annotations[ORIGIN];
  if (Object.keys(annotations).length === 0) delete metadata["annotations"];
  return object;
}

/** A value that is wrong and came from a variable is wrong where the variable is set, unless the text around it is odd. */
function throughVariable(manifest: Manifest, scope: Scope, path: Path, isKey: boolean): FieldOrigin {
  const used = originOf(manifest, path, isKey);
  const written = valueAt(manifest.object, path);
  const names = typeof written === "string" && !isKey ? variablesIn(written) : [];
  const name = names.find((each) => scope.variables.has(each));
  if (typeof written !== "string" || name === undefined) return used;
  const set = scope.variables.get(name)?.spot?.();
  const placeOf = ({ document, path: at }: FieldOrigin): string => `${document.file}:${document.locate(at).line}`;
  if (!set) return { ...used, note: `the value of \${${name}} comes from --var` };
  if (names.length > 1 || /[^a-z\d./:-]/.test(withoutVariables(written)))
    return { ...used, note: `\${${name}} is set at ${placeOf(set)}` };
  return { ...set, note: `through \${${name}} at ${placeOf(used)}` };
}
