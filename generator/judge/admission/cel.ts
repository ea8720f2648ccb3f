// Runs a policy's expressions, with the server's variables and limits on cost.
import { CEL_PARTS } from "../../../runtime/cel/all.js";
import { free, metered, OverBudget, spentOnObject, startObject } from "../../../runtime/cel/budget.js";
import { createCompiler } from "../../../runtime/cel/compiler.js";
import type { Evaluate, Frame } from "../../../runtime/cel/library.js";
import type { Expression } from "../../../runtime/cel/rule.js";
import { CelError, type Slot, type Value } from "../../../runtime/cel/values.js";
import { once } from "../../../runtime/once.js";
import { cached } from "../../base/lists.js";
import { analyze } from "../../tables/cel/analyze.js";
import { parseCel } from "../../tables/cel/index.js";
import { patternCompiler } from "../../tables/cel/patterns.js";
import { lazyMap, STRUCT, toCel } from "./cel-data.js";
import type { NamedExpression } from "./types.js";

/** What all the expressions of one list may cost together. Each alone has the limit of a CRD's rule. */
export const BUDGETS = { conditions: 2_500_000, others: 10_000_000 };

const DATA = ["object", "oldObject", "params", "request", "namespaceObject"] as const;
const DECLARED = [...DATA, "variables"];

export type PolicyVariables = Record<(typeof DATA)[number], unknown>;

/** An expression gives a value, fails, or hangs on something that is not known here. */
export type Evaluated<Result = Value> = { value: Result } | { error: string } | { unknown: string };

/** Ends the evaluation of a whole list of expressions. */
export class BudgetSpent extends Error {}

interface PolicyProgram {
  evaluate: Evaluate;
  /** Why an error of this program may be ours, and not the server's. */
  unchecked: string | undefined;
}

const programs = new Map<string, PolicyProgram>();
const compiler = once(() =>
  createCompiler([...CEL_PARTS, patternCompiler].flatMap(({ celLibrary }) => celLibrary ?? [])).declare([
    ...DECLARED,
    "authorizer",
  ]),
);

function programOf(source: string): PolicyProgram {
  return cached(programs, source, () => {
    try {
      const { expression, unchecked } = analyze(lowered(parseCel(source)), { hasCompiler: true }, DECLARED);
      const asksServer = unchecked && /\bauthorizer\s*\./.test(source);
      return {
        evaluate: compiler().compile(expression),
        unchecked: asksServer ? "it asks what the user may do, which only the cluster knows" : unchecked,
      };
    } catch (error) {
      const failure = new CelError((error as Error).message);
      return {
        evaluate: () => {
          throw failure;
        },
        unchecked: undefined,
      };
    }
  });
}

/** Puts what only mutations have in terms of plain CEL: `Object{…}` and `JSONPatch{…}` are maps. */
function lowered(expression: Expression): Expression {
  if (!Array.isArray(expression)) return expression;
  const [name, ...rest] = expression;
  const args = rest.map(lowered);
  if (name === "@message") return ["@map", `'${STRUCT}'`, true, ...args.slice(1)];
  if (name !== ".escapeKey" || args[0] !== "jsonpatch") return [name, ...args];
  return [".replace", [".replace", args[1] ?? null, "'~'", "'~0'"], "'/'", "'~1'"];
}

/** One list of expressions, such as a policy's validations. They share a budget, and the values of the variables. */
export class Evaluation {
  private readonly frame: Frame;
  private readonly budget: number;
  private unknown: string | undefined;

  constructor(bindings: PolicyVariables, unknowns: ReadonlySet<unknown>, variables: NamedExpression[], budget: number) {
    startObject();
    this.budget = budget;
    const reading = {
      unknowns,
      onUnknown: () => void (this.unknown ??= "it reads a value that only the cluster knows, such as the user"),
    };
    const doubts = new Map<string, string>();
    const variable = (name: string): Slot | undefined => {
      const declared = variables.findLast((each) => each.name === name);
      if (!declared) return undefined;
      const outer = this.unknown;
      const outcome = free(() => this.run(declared.expression));
      this.unknown = outer;
      if ("unknown" in outcome) doubts.set(name, outcome.unknown);
      return "value" in outcome
        ? outcome.value
        : new CelError(`the variable ${name} fails${"error" in outcome ? `: ${outcome.error}` : ""}`);
    };
    this.frame = [
      null,
      null,
      ...DATA.map((name) => toCel(bindings[name], reading)),
      lazyMap(
        variables.map(({ name }) => name),
        variable,
        (_, name) => void (this.unknown ??= doubts.get(name)),
      ),
      new CelError("authorizer is not available"),
    ];
  }

  /** Throws `BudgetSpent`. */
  run(source: string): Evaluated;
  run<Result>(source: string, convert: (value: Value) => Result): Evaluated<Result>;
  run(source: string, convert = (value: Value): unknown => value): Evaluated<unknown> {
    const { evaluate, unchecked } = programOf(source);
    this.unknown = undefined;
    try {
      const outcome = metered((): Evaluated<unknown> => {
        try {
          return { value: convert(evaluate([...this.frame])) };
        } catch (error) {
          if (!(error instanceof CelError)) throw error;
          const unknown = unchecked ?? this.unknown;
          return unknown ? { unknown } : { error: error.message };
        }
      });
      if (spentOnObject() > this.budget) throw new BudgetSpent();
      return outcome;
    } catch (error) {
      const limit = error instanceof OverBudget ? error.limit : error instanceof RangeError ? "steps" : undefined;
      if (limit === "expression") return { error: "the server's cost limit for one expression is exceeded" };
      if (limit === "steps") return { unknown: "it takes too much work" };
      throw limit ? new BudgetSpent() : error;
    }
  }
}
