import { spend } from "./budget.js";
import { afresh } from "./keyed-lists.js";
import type { CelCompiler, Evaluate } from "./library.js";
import type { Expression } from "./rule.js";
import { isName, TYPE_NAMES } from "./syntax.js";
import {
  asBoolean,
  fail,
  isA,
  NO_OVERLOAD,
  optional,
  read,
  wholeNumber,
  type Optional,
  type Slot,
  type Value,
} from "./values.js";

const SELECTIONS = [".", ".?", "[]", "[?]", "has", "?:"];

/** Whether an expression picks out an existing value. The server prices these by their steps. */
export function isSelection(expression: Expression): boolean {
  return isName(expression) || (Array.isArray(expression) && SELECTIONS.includes(expression[0]));
}

export function compileSelection(expression: Expression, compiler: CelCompiler): Evaluate {
  const evaluate = compileSteps(expression, compiler);
  const isFree = Array.isArray(expression)
    ? ["has", "?:"].includes(expression[0])
    : TYPE_NAMES.includes(expression as string);
  if (isFree) return evaluate;
  return (frame) => {
    spend(1);
    return evaluate(frame);
  };
}

/** Each step costs one unit. A selection costs one more, unless it is itself a part of a selection. */
function compileSteps(expression: Expression | undefined = null, compiler: CelCompiler): Evaluate {
  if (isName(expression)) return compileName(expression, compiler);
  if (!Array.isArray(expression) || !isSelection(expression)) return compiler.compile(expression);
  const [name, first = null, second, third] = expression;
  if (name === "has") return compilePresenceTest(first, compiler);
  if (name === "?:") {
    const [test, whenTrue, whenFalse] = [
      compiler.compile(first),
      compileSteps(second, compiler),
      compileSteps(third, compiler),
    ];
    return (frame) => (asBoolean(test(frame)) ? whenTrue : whenFalse)(frame);
  }
  const target = compileSteps(first, compiler);
  if (name === ".") return selectFields(target, (second as string).split("."));
  const key = name === ".?" ? () => second as string : compileSteps(second, compiler);
  return (frame) => select(target(frame), key(frame), name !== "[]");
}

function compileName(path: string, compiler: CelCompiler): Evaluate {
  const [name = "", ...fields] = path.split(".");
  const slot = compiler.variables.lastIndexOf(name);
  if (slot < 0) return () => ({ type: "type", value: path });
  return selectFields((frame) => read(frame[slot] as Slot), fields);
}

function selectFields(target: Evaluate, fields: string[]): Evaluate {
  if (!fields.length) return target;
  return (frame) => {
    let value = target(frame);
    for (const field of fields) value = select(value, field, false);
    return value;
  };
}

function compilePresenceTest(selection: Expression, compiler: CelCompiler): Evaluate {
  const path = (Array.isArray(selection) ? selection[2] : selection) as string;
  const fields = path.split(".");
  const field = fields.pop() as string;
  const parent = Array.isArray(selection)
    ? selectFields(compileSteps(selection[1], compiler), fields)
    : compileName(fields.join("."), compiler);
  return (frame) => {
    const isPresent = (select(parent(frame), field, true) as Optional).value !== undefined;
    if (!isPresent) spend(1);
    return isPresent;
  };
}

/** A field, entry or item. Once a selection is optional, so are all that follow it. */
function select(container: Value, key: Value, isOptional: boolean): Value {
  if (isA(container, "optional")) return container.value === undefined ? container : select(container.value, key, true);
  const found = afresh(lookUp(container, key));
  if (found !== undefined || !isOptional) spend(1);
  if (isOptional) return optional(read(found));
  if (found !== undefined) return read(found);
  const shown = wholeNumber(key) ?? key;
  if (typeof shown === "object" && shown !== null)
    return fail(`a value of type ${shown.type} cannot be an index or a key`);
  return fail(`${isA(container, "list") ? "index out of bounds" : "no such key"}: ${String(shown)}`);
}

function lookUp(container: Value, key: Value): Slot | undefined {
  if (isA(container, "map")) return container.find(key);
  if (!isA(container, "list")) return undefined;
  return container.items[Number(wholeNumber(key) ?? fail(NO_OVERLOAD))];
}
