// Patterns that a rule works out as it runs, as in `self.name.matches(self.strict ? '^a+$' : '^.+$')`.
import type { CelPart } from "../../../runtime/cel/library.js";
import type { Expression } from "../../../runtime/cel/rule.js";
import { unescapeName } from "../../../runtime/cel/syntax.js";
import { fail, type Opaque } from "../../../runtime/cel/values.js";
import { fieldOf } from "../../model/query.js";
import type { Type } from "../../model/types.js";
import { compilePattern } from "../pattern.js";

/** Each goes into generated code compiled. */
const MOST_PATTERNS = 32;

/** The texts that each variable can hold, where they are few. */
export type Choices = (path: string) => string[] | undefined;

/** Every text that an expression can give. Nothing when that is not known, or there are too many. */
export function textsOf(expression: Expression | undefined, choices: Choices): string[] | undefined {
  if (typeof expression === "string")
    return expression.startsWith("'") ? [expression.slice(1, -1)] : choices(expression);
  if (!Array.isArray(expression)) return undefined;
  const [name, first, ...rest] = expression;
  if (name === "?:") return unionOf(rest, choices);
  if (name === "[]" || name === ".") return membersOf(first, "values", choices);
  if (name !== "+") return undefined;
  const [heads, tails] = [textsOf(first, choices), textsOf(rest[0], choices)];
  return heads && tails && few(heads.flatMap((head) => tails.map((tail) => head + tail)));
}

/** The texts in a list or map that is written out. A list's items count as both its keys and its values. */
export function membersOf(
  collection: Expression | undefined,
  side: "keys" | "values",
  choices: Choices,
): string[] | undefined {
  if (!Array.isArray(collection)) return undefined;
  const [name, ...members] = collection;
  if (name === "@list") return unionOf(members, choices);
  return name === "@map"
    ? unionOf(
        members.filter((_, index) => index % 2 === (side === "keys" ? 0 : 1)),
        choices,
      )
    : undefined;
}

function unionOf(expressions: Expression[], choices: Choices): string[] | undefined {
  const texts = expressions.map((expression) => textsOf(expression, choices));
  return texts.every((some) => some !== undefined) ? few(texts.flat()) : undefined;
}

function few(texts: string[]): string[] | undefined {
  const distinct = [...new Set(texts)];
  return distinct.length <= MOST_PATTERNS ? distinct : undefined;
}

/** The enums among the fields of `self`. */
export function enumsIn(self: Type | undefined): Choices {
  return (path) => {
    const [variable, ...fields] = path.split(".");
    if (variable !== "self" && variable !== "oldSelf") return undefined;
    const type = fields.reduce((owner, name) => fieldOf(owner, unescapeName(name))?.type, self);
    const values = type?.type === "string" ? type.constraints?.enum : undefined;
    return values && few(values.filter((value) => typeof value === "string"));
  };
}

/** An expression that looks a pattern up among some, compiled. One that is no regex is missing, and so an error. */
export function lookupAmong(sources: string[], pattern: Expression): Expression {
  const entries = sources.flatMap((source): Expression[] => {
    try {
      return [`'${source}'`, { regex: compilePattern(source) }];
    } catch {
      return [];
    }
  });
  return ["[]", ["@map", ...entries], pattern];
}

export function isCompiled(pattern: Expression | undefined): boolean {
  if (!Array.isArray(pattern)) return typeof pattern === "object" && pattern !== null && "regex" in pattern;
  const [name, table] = pattern;
  return name === "[]" && Array.isArray(table) && table[0] === "@map" && (table.length === 1 || isCompiled(table[2]));
}

/** The name under which `patternCompiler` offers itself to a rule. */
export const COMPILE: string = "@regex";

function regexOf(source: string): Opaque {
  try {
    const regex = { type: "regex", value: source, pattern: compilePattern(source) } as const;
    return regex;
  } catch (error) {
    return fail(`the pattern is not a regex: ${(error as Error).message}`);
  }
}

/** Compiles any pattern. It is too large for generated code, so only tables that are made at run time have it. */
export const patternCompiler: CelPart = {
  celLibrary: { functions: { [`${COMPILE}(string)`]: { run: regexOf, cost: () => 0 } } },
};
