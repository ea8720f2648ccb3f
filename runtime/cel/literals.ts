import { spend, work } from "./budget.js";
import type { CelCompiler, Evaluate, Frame } from "./library.js";
import type { Call, Expression } from "./rule.js";
import { isName } from "./syntax.js";
import { fail, isA, list, mapping, NO_OVERLOAD, type Value } from "./values.js";

export const LIST_COST = 10;
const MAP_COST = 30;
const CONSTRUCTORS = ["@list", "@map", "bool", "bytes", "double", "duration", "int", "string", "timestamp", "uint"];

/** Whether the server works an expression out once, when it loads the rule. */
export function isConstant(expression: Expression | undefined): boolean {
  if (!Array.isArray(expression)) return !isName(expression);
  const [name, ...args] = expression;
  return CONSTRUCTORS.includes(name) && args.every(isConstant);
}

export function compileConstant(literal: Exclude<Expression, Call>): Evaluate {
  const value = valueOf(literal);
  return () => value;
}

function valueOf(literal: Exclude<Expression, Call>): Value {
  if (typeof literal === "number") return BigInt(literal);
  if (typeof literal === "string") return literal.slice(1, -1);
  if (literal === null) return null;
  if (typeof literal === "boolean") return literal;
  if ("int" in literal) return BigInt(literal.int);
  if ("uint" in literal) return { type: "uint", value: BigInt(literal.uint) };
  if ("double" in literal) return Number(literal.double);
  if ("bytes" in literal) return { type: "bytes", value: literal.bytes };
  const regex = { type: "regex", value: literal.regex.source, pattern: literal.regex } as const;
  return regex;
}

export function compileCollection(name: "@list" | "@map", args: Expression[], compiler: CelCompiler): Evaluate {
  const elements = args.map((argument) => compileElement(argument, compiler));
  return (frame) => {
    spend(name === "@list" ? LIST_COST : MAP_COST);
    work(4 * elements.length);
    const values = elements.map((element) => element(frame));
    if (name === "@list") return list(values.filter((value): value is Value => value !== undefined));
    const entries: [Value, Value][] = [];
    for (let index = 0; index < values.length; index += 2) {
      const value = values[index + 1];
      if (value !== undefined) entries.push([values[index] as Value, value]);
    }
    return mapping(entries);
  };
}

/** An element marked with `?` is an optional, and gives undefined when it is empty. */
function compileElement(element: Expression, compiler: CelCompiler): (frame: Frame) => Value | undefined {
  if (!Array.isArray(element) || element[0] !== "?") return compiler.compile(element);
  const evaluate = compiler.compile(element[1]);
  return (frame) => {
    const value = evaluate(frame);
    return isA(value, "optional") ? value.value : fail(NO_OVERLOAD);
  };
}
