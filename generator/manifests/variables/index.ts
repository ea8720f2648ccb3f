// Fills in `${NAME}`. As in Flux, this works on an object's YAML text, so that `replicas: ${N}` becomes a number.
import { isObject } from "../../../runtime/objects.js";
import type { Path } from "../../../runtime/result.js";
import { nearest } from "../../../runtime/suggest.js";
import { toYaml } from "../../../runtime/yaml/write.js";
import { leavesOf, textAt, valueAt } from "../../base/values.js";
import { documentsIn, readable } from "../../documents/text.js";
import { withoutOriginNote } from "../kustomize/files.js";
import { describeOrigin, failureIn, originOf, titleOf } from "../origins.js";
import { withObject } from "../read.js";
import { joinSecrets } from "../secrets.js";
import { asDecrypted } from "../sops.js";
import type { Failure, FieldOrigin, FieldQuery, Manifest, UnknownValue } from "../types.js";
import { expressionsIn, isDefaulting, parseExpressions, type TextPart } from "./expressions.js";
import { applyOperator } from "./operators.js";

/** By name, or `*` for all. `null` says that something will fill it in. */
export type GivenVariables = Record<string, string | null>;

export interface Variable {
  /** Absent when it is encrypted, or itself unknown. */
  value: string | undefined;
  isSecret?: boolean;
  /** Where the repository sets it. */
  origin?: () => FieldOrigin;
}

export interface VariableScope {
  variables: Map<string, Variable>;
  /** What any other variable is: plain text, defined by something that was not seen, or defined by nothing. */
  others: "text" | "unknown" | "undefined";
  /** Whether Flux is sure to fill them in, and so has to parse every `${`. */
  isParsedByFlux?: boolean;
}

const SWITCH = "kustomize.toolkit.fluxcd.io/substitute";

/** A scope with the user's own variables, which win. */
export function withGiven(
  scope: VariableScope | undefined,
  { "*": all, ...named }: GivenVariables = {},
): VariableScope {
  const given = Object.entries(named).map(([name, value]) => [name, { value: value ?? undefined }] as const);
  const others = all === undefined ? (scope?.others ?? "text") : "unknown";
  return { ...scope, variables: new Map([...(scope?.variables ?? []), ...given]), others };
}

/** A manifest as it is sent: with its variables filled in, and as SOPS will decrypt it. */
export function filledIn(manifest: Manifest, scope: VariableScope): Manifest | Failure {
  const filled = withVariables(manifest, scope);
  return "error" in filled ? filled : asDecrypted(filled);
}

function withVariables(manifest: Manifest, scope: VariableScope): Manifest | Failure {
  const source = manifest.document.source.text;
  const isIdle = scope.others === "text" && scope.variables.size === 0;
  if (isIdle || !/\$[{$]/.test(source) || isSwitchedOff(manifest)) return manifest;

  // kustomize prints an object as Flux does, so its quotes are the ones that decide a value's type.
  const { parts, isMalformed } = parseExpressions(manifest.build ? source : toYaml(manifest.object));
  const { text, unknown, lacking, secrets } = evaluate(parts, scope);
  const failWhere = (isAtFault: (text: string) => boolean, problem: string): Failure => {
    const [path = []] =
      [...leavesOf(manifest.object)].find(([steps, value]) =>
        [...steps, value].some((each) => typeof each === "string" && isAtFault(each)),
      ) ?? [];
    return failureIn(
      manifest,
      path,
      `Flux cannot fill in the variables of ${titleOf(manifest)}: ${problem}; write "$\${" to keep the text`,
    );
  };
  if (isMalformed && scope.isParsedByFlux) {
    return failWhere(
      (each) => parseExpressions(each).isMalformed,
      'it cannot parse an expression that starts with "${"',
    );
  }
  const [absent] = lacking;
  if (absent !== undefined) {
    const meant = nearest(absent, scope.variables.keys());
    const problem = `nothing defines ${absent}${meant ? ` (did you mean ${meant}?)` : ""}, and it has no default`;
    return failWhere((each) => expressionsIn(each).some(({ name }) => name === absent), problem);
  }
  const [document] = readable(documentsIn(text, manifest.document.file));
  if (!isObject(document?.value) || text.includes("\0")) {
    return failureIn(manifest, [], `${titleOf(manifest)} is no longer valid YAML once its variables are filled in`);
  }
  const object = withoutOriginNote(document.value);
  return {
    ...withObject(manifest, object),
    secrets: joinSecrets(manifest.secrets, secrets.size > 0 ? secrets : undefined),
    trace: (field) => throughVariable(manifest, scope, field),
    unknowns: unknown.size > 0 ? unknownValuesIn(object, (name) => unknown.has(name)) : [],
  };
}

export function isSwitchedOff({ object }: Manifest): boolean {
  return ["labels", "annotations"].some((field) => textAt(object, "metadata", field, SWITCH) === "disabled");
}

/** What stays unknown is left in the text as it was written. */
export function evaluate(
  parts: TextPart[],
  { variables, others }: VariableScope,
): { text: string; unknown: Set<string>; lacking: Set<string>; secrets: Map<string, string> } {
  const [unknown, lacking, secrets] = [new Set<string>(), new Set<string>(), new Map<string, string>()];
  const valueOf = (part: TextPart): string | undefined => {
    if (typeof part === "string") return part;
    const variable = variables.get(part.name);
    if (!variable && others === "text") return part.source;
    // Under any operator, Flux takes a variable that nothing defines for an empty one.
    if (!variable && others === "undefined" && part.operator === "") lacking.add(part.name);
    const value = variable ? variable.value : others === "undefined" ? "" : undefined;
    const operands = part.operands.map(valueOf);
    const isSettled = value !== undefined && (!operands.includes(undefined) || (value !== "" && isDefaulting(part)));
    const result = isSettled ? applyOperator(part.operator, value, operands as string[]) : undefined;
    if (result === undefined) unknown.add(part.name);
    else if (result && variable?.isSecret) secrets.set(result, `\${${part.name}}`);
    return result;
  };
  const text = parts.map((part) => valueOf(part) ?? (part as Exclude<TextPart, string>).source).join("");
  return { text, unknown, lacking, secrets };
}

/** The fields that hold one of some variables, in their values or their keys. */
export function unknownValuesIn(object: unknown, isUnknown: (name: string) => boolean): UnknownValue[] {
  const holdsOne = (text: unknown): boolean =>
    typeof text === "string" && expressionsIn(text).some(({ name }) => isUnknown(name));
  const cause = "value with an unknown variable";
  return [...leavesOf(object)].flatMap(([path, value]): UnknownValue[] => {
    const key = path.findIndex(holdsOne);
    if (key !== -1) return [{ path: path.slice(0, key + 1), cause, inKey: true }];
    return holdsOne(value) ? [{ path, cause }] : [];
  });
}

/** A value that is wrong and came from a variable is wrong where the variable is set, unless the text around it is odd. */
function throughVariable(manifest: Manifest, scope: VariableScope, { path, ...more }: FieldQuery): FieldOrigin {
  const used = originOf(manifest, path, more);
  const parts = more.isKey || more.inner ? [] : partsAt(manifest, path);
  const names = parts.flatMap((part) => (typeof part === "string" ? [] : part.name));
  const name = names.find((each) => scope.variables.has(each));
  if (name === undefined) return used;
  const set = scope.variables.get(name)?.origin?.();
  if (!set) return { ...used, note: `the value of \${${name}} comes from --var` };
  if (names.length > 1 || parts.some((part) => typeof part === "string" && /[^a-z\d./:-]/.test(part))) {
    return { ...used, note: `\${${name}} is set at ${describeOrigin(set)}` };
  }
  return { ...set, note: `through \${${name}} at ${describeOrigin(used)}` };
}

function partsAt({ object }: Manifest, path: Path): TextPart[] {
  const written = valueAt(object, path);
  return typeof written === "string" ? parseExpressions(written).parts : [];
}
