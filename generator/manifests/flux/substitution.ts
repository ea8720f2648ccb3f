// Flux's `${NAME}` substitution, which works on an object's YAML text: `replicas: ${N}` becomes a number.

import type { FieldOrigin } from "../types.js";

export interface Variable {
  /** Absent when it is encrypted, or itself unknown. */
  value: string | undefined;
  isSecret?: boolean;
  /** Where the repository sets it. */
  spot?: () => FieldOrigin;
}

export interface Scope {
  variables: Map<string, Variable>;
  /** Whether a ConfigMap or Secret that was not found may define any other variable. */
  hasUnseenSource: boolean;
  /** Whether these are all the variables that Flux will have. */
  isComplete: boolean;
  /** Whether Flux itself fills them in, and so has to parse every `${`. */
  isAppliedByFlux?: boolean;
}

export interface Substituted {
  text: string;
  /** The variables that were left as they stood. */
  unknown: Set<string>;
  secretTexts: Map<string, string>;
}

/** `$$`, or an expression, which may hold others one level deep. */
const EXPRESSION = /\$\$|\$\{(#?)([A-Za-z_]\w*)((?:[-:=^,#%/](?:[^${}]|\$\{[^${}]*\}|\$(?!\{)){0,1000})?)\}/g;

/** `$$`, or a `${` that is not followed by a name and then by `}` or an operator. */
const MALFORMED = /\$\$|\$\{(?!#?[\p{L}\p{Nd}_]+[}:=^,#%/])/gu;

/** Whether Flux cannot parse a text, as with `${my-name}`, `${a.b}` or `${NAME`. */
export function isMalformed(text: string): boolean {
  return text.includes("${") && Array.from(text.matchAll(MALFORMED)).some(([match]) => match !== "$$");
}

/** The variables that a text uses. */
export function variablesIn(text: string): string[] {
  return text.includes("${") ? Array.from(text.matchAll(EXPRESSION)).flatMap((match) => match[2] ?? []) : [];
}

export function withoutVariables(text: string): string {
  return text.replace(EXPRESSION, "");
}

export function substitute(source: string, scope: Scope): Substituted {
  const unknown = new Set<string>();
  const secretTexts = new Map<string, string>();
  const expand = (text: string): string =>
    text.replace(EXPRESSION, (whole, length: string, name: string | undefined, operation: string) => {
      if (name === undefined) return "$";
      const variable = scope.variables.get(name);
      const hasDefault = /^:?[-=]/.test(operation);
      const value = variable ? variable.value : hasDefault && !scope.hasUnseenSource ? "" : undefined;
      const result = value === undefined ? undefined : length ? String(value.length) : apply(value, operation, expand);
      if (result === undefined) unknown.add(name);
      else if (result && variable?.isSecret) secretTexts.set(result, `\${${name}}`);
      return result ?? whole;
    });
  return { text: expand(source), unknown, secretTexts };
}

/** Bash's operations on a value. Nothing for one that is not worked out here, such as trimming by a wildcard. */
function apply(value: string, operation: string, expand: (text: string) => string): string | undefined {
  const [operator = ""] = /^(?::?[-=]|\^\^?|,,?|##?|%%?|\/[/#%]?|:)?/.exec(operation) ?? [];
  if (/[-=]/.test(operator)) return value || expand(operation.slice(operator.length));
  const operand = expand(operation.slice(operator.length));
  if (operand.includes("${")) return undefined;
  if (operator === "") return value;
  if (/^[,^]/.test(operator)) {
    const length = operator.length === 1 ? 1 : value.length;
    return value.slice(0, length)[operator.startsWith("^") ? "toUpperCase" : "toLowerCase"]() + value.slice(length);
  }
  if (operator === ":") {
    const [, start, length = Infinity] = /^(\d+)(?::(\d+))?$/.exec(operand) ?? [];
    return start && value.slice(Number(start), Number(start) + Number(length));
  }
  const isReplacement = operator.startsWith("/");
  if (isReplacement ? operand.includes("\\") : /[*?[\\]/.test(operand)) return undefined;
  const [pattern = "", ...rest] = isReplacement ? operand.split("/") : [operand];
  const replacement = rest.join("/");
  if (operator.endsWith("#")) return value.startsWith(pattern) ? replacement + value.slice(pattern.length) : value;
  if (operator.endsWith("%"))
    return value.endsWith(pattern) ? value.slice(0, value.length - pattern.length) + replacement : value;
  return value[operator === "//" ? "replaceAll" : "replace"](pattern, () => replacement);
}
