import { free, spend, work } from "./budget.js";
import { compileComprehension } from "./comprehensions.js";
import { parseSignature } from "./library.js";
import type { CelLibrary, CelCompiler, Evaluate, Implementation, Macro, Priced } from "./library.js";
import { compileCollection, compileConstant, isConstant } from "./literals.js";
import type { Call, Expression } from "./rule.js";
import { compileSelection, isSelection } from "./selection.js";
import { asBoolean, attempt, CelError, fail, NO_OVERLOAD, read, typeOf, type Slot, type Value } from "./values.js";

interface RuntimeOverload {
  parameters: string[];
  run(...args: Value[]): Value;
  cost?(...argsAndResult: Value[]): number;
}

interface Environment {
  /** Both by name and number of arguments. */
  overloads: Map<string, RuntimeOverload[]>;
  macros: Map<string, Macro>;
}

/** A compiler for rules, which turns expressions into closures. `self` and `oldSelf` take the first two slots. */
export function createCompiler(libraries: CelLibrary[]): CelCompiler {
  const overloads = new Map<string, RuntimeOverload[]>();
  for (const [signature, definition] of libraries.flatMap(({ functions }) => Object.entries(functions))) {
    const { name, parameters } = parseSignature(signature);
    const form = `${name}/${String(parameters.length)}`;
    overloads.set(form, [...(overloads.get(form) ?? []), toOverload(parameters, definition)]);
  }
  const macros = new Map(libraries.flatMap((library) => Object.entries(library.macros ?? {})));
  return compilerFor({ overloads, macros }, ["self", "oldSelf"]);
}

function toOverload(parameters: string[], definition: Implementation | Priced): RuntimeOverload {
  return { parameters, ...(typeof definition === "function" ? { run: definition } : definition) };
}

function compilerFor(environment: Environment, variables: string[]): CelCompiler {
  const compiler: CelCompiler = {
    variables,
    declare: (names) => compilerFor(environment, [...variables, ...names]),
    compile(expression = null) {
      if (isSelection(expression)) return compileSelection(expression, compiler);
      if (!Array.isArray(expression)) return compileConstant(expression);
      const evaluate = compileCall(expression, compiler, environment);
      return isConstant(expression) ? precompute(evaluate) : evaluate;
    },
  };
  return compiler;
}

/** The server works out constants ahead of time, so they cost nothing. */
function precompute(evaluate: Evaluate): Evaluate {
  let result: Slot | undefined;
  return (frame) => read(result === undefined ? (result = free(() => attempt(evaluate, frame))) : result);
}

function compileCall([name, ...args]: Call, compiler: CelCompiler, environment: Environment): Evaluate {
  const form = `${name}/${String(args.length)}`;
  const macro = environment.macros.get(form);
  if (macro) return "loop" in macro ? compileComprehension(macro, args, compiler) : macro.build(args, compiler);
  if (name === "@list" || name === "@map") return compileCollection(name, args, compiler);
  const operands = args.map((argument: Expression) => compiler.compile(argument));
  if (name === "&&" || name === "||") return junction(operands, name === "||");
  const overloads = environment.overloads.get(form) ?? [];
  return (frame) =>
    call(
      overloads,
      operands.map((operand) => operand(frame)),
    );
}

/** An operand with the deciding value settles the result, whatever errors the others raise. */
function junction(operands: Evaluate[], deciding: boolean): Evaluate {
  const tests = operands.map(
    (operand): Evaluate =>
      (frame) =>
        asBoolean(operand(frame)),
  );
  return (frame) => {
    let error: CelError | undefined;
    for (const test of tests) {
      work(1);
      const result = attempt(test, frame);
      if (result === deciding) return deciding;
      if (result instanceof CelError) error ??= result;
    }
    return read(error ?? !deciding);
  };
}

function call(overloads: RuntimeOverload[], args: Value[]): Value {
  const overload = overloads.find(({ parameters }) =>
    parameters.every((type, index) => type === "any" || type === typeOf(args[index] as Value)),
  );
  for (const argument of args) work(typeof argument === "string" ? 1 + argument.length / 64 : 1);
  if (!overload?.cost) {
    spend(1);
    return overload ? overload.run(...args) : fail(NO_OVERLOAD);
  }
  const result = attempt((values) => overload.run(...values), args);
  spend(overload.cost(...args, result instanceof CelError ? null : result));
  return read(result);
}
