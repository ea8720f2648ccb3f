import type { Call, Expression } from "../../../runtime/cel/rule.js";
import { isName, TYPE_NAMES } from "../../../runtime/cel/syntax.js";
import type { Type } from "../../model/types.js";
import type { PartRef } from "../parts.js";
import { compilePattern } from "../pattern.js";
import { findCallable } from "./catalog.js";
import { COMPILE, enumsIn, isCompiled, lookupAmong, membersOf, textsOf } from "./patterns.js";

export interface Analysis {
  /** The expression, with its literal regexes compiled. */
  expression: Expression;
  parts: PartRef[];
  readsOldSelf: boolean;
  /** Why it cannot be evaluated offline. */
  unchecked?: string;
}

/** Syntax that the evaluator handles itself. */
const SYNTAX = new Set(["&&", "||", "?:", "[]", "[?]", "?", "has", "@list", "@map"]);
/** Their second argument is a pattern. */
const REGEX_FUNCTIONS = new Set(["matches", ".matches", ".find", ".findAll"]);

/** What helps with a pattern that is not a literal. */
export interface PatternHelp {
  /** The type of `self`, whose enums say what a field can hold. */
  self?: Type;
  /** The rule will run with `patternCompiler` among its parts. */
  hasCompiler?: boolean;
}

/** Finds what a parsed expression needs. Throws for a misused macro or a bad literal regex. */
export function analyze(
  root: Expression,
  { self, hasCompiler }: PatternHelp = {},
  inScope = ["self", "oldSelf"],
): Analysis {
  const analysis: Analysis = { expression: root, parts: [], readsOldSelf: false };
  let choices = enumsIn(self);

  function visit(expression: Expression, variables: string[]): Expression {
    if (Array.isArray(expression)) return visitCall(expression, variables);
    if (isName(expression)) visitName(expression, variables);
    return expression;
  }

  function visitName(path: string, variables: string[]): void {
    const [name = ""] = path.split(".");
    // The server counts any variable of this name, even a macro's own.
    if (name === "oldSelf") analysis.readsOldSelf = true;
    if (variables.includes(name) || TYPE_NAMES.includes(path)) return;
    analysis.unchecked ??= `it reads ${name}, which is not available offline`;
  }

  function visitCall([name, ...args]: Call, variables: string[]): Expression {
    const [target = null, second = null] = args;
    if (name === "." || name === ".?") return [name, visit(target, variables), second];
    if (name === "has" && args.length === 1) checkPresenceTest(target);
    const callable = findCallable(name, args.length);
    if (callable) analysis.parts.push(...callable.parts);
    else if (!SYNTAX.has(name)) analysis.unchecked ??= describeUnknown(name, args, variables);

    const count = callable?.macro?.variables ?? 0;
    const inner = [...variables, ...declaredNames(name, args.slice(1, 1 + count))];
    const visited = args.map((argument, index) => {
      if (index === 0) return visit(argument, variables);
      return index > count ? visitBody(argument, inner, inner.slice(variables.length), target) : argument;
    });
    if (callable && REGEX_FUNCTIONS.has(name)) visited[1] = visitPattern(name, visited[1] ?? null);
    return [name, ...visited];
  }

  /** Within a loop over a list or map that is written out, the last variable holds one of its members. */
  function visitBody(body: Expression, variables: string[], declared: string[], range: Expression): Expression {
    if (declared.length === 0) return visit(body, variables);
    const outer = choices;
    choices = (path) => {
      if (path === declared.at(-1)) return membersOf(range, declared.length === 1 ? "keys" : "values", outer);
      return declared.includes(path.split(".")[0] ?? "") ? undefined : outer(path);
    };
    const visited = visit(body, variables);
    choices = outer;
    return visited;
  }

  function visitPattern(name: string, pattern: Expression): Expression {
    const source = literalText(pattern);
    if (source !== undefined) return { regex: compileLiteral(source) };
    if (isCompiled(pattern)) return pattern;
    if (hasCompiler) return [COMPILE, pattern];
    const sources = textsOf(pattern, choices);
    if (sources) return lookupAmong(sources, pattern);
    analysis.unchecked ??= `the pattern given to ${spelling(name)} is not a literal`;
    return pattern;
  }

  analysis.expression = visit(root, inScope);
  return analysis;
}

/** The text of a string literal, or of several joined by `+`, as a long pattern is often written. */
function literalText(expression: Expression): string | undefined {
  if (typeof expression === "string") return expression.startsWith("'") ? expression.slice(1, -1) : undefined;
  if (!Array.isArray(expression) || expression[0] !== "+") return undefined;
  const pieces = expression.slice(1).map(literalText);
  return pieces.includes(undefined) ? undefined : pieces.join("");
}

function spelling(name: string): string {
  return `${name.replace(/^\./, "")}()`;
}

function describeUnknown(name: string, [target]: Expression[], variables: string[]): string {
  if (name === "@message") return `it builds a ${target as string} message, which crd-gen cannot do`;
  const isNamespace = name.startsWith(".") && isName(target) && !variables.includes(target.split(".")[0] ?? "");
  return `it calls ${isNamespace ? `${target}${name}()` : spelling(name)}, which crd-gen does not have in that form`;
}

function checkPresenceTest(argument: Expression): void {
  const selects = isName(argument) ? argument.includes(".") : Array.isArray(argument) && argument[0] === ".";
  if (!selects) throw new Error("has() needs a field selection, such as has(self.name)");
}

function declaredNames(macro: string, args: Expression[]): string[] {
  const names = args.filter((argument): argument is string => isName(argument) && !argument.includes("."));
  if (names.length < args.length) throw new Error(`the variable of ${spelling(macro)} must be a simple name`);
  if (new Set(names).size < names.length) throw new Error(`the variables of ${spelling(macro)} must differ`);
  return names;
}

function compileLiteral(source: string): ReturnType<typeof compilePattern> {
  try {
    return compilePattern(source);
  } catch (cause) {
    throw new Error(`the regex ${JSON.stringify(source)} is invalid: ${(cause as Error).message}`, { cause });
  }
}
