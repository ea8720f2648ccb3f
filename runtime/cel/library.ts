import type { Part } from "../validate/part.js";
import type { Expression } from "./rule.js";
import type { Slot, Value } from "./values.js";

export interface CelPart extends Part {
  celLibrary?: CelLibrary;
}

/** Functions and macros that rules can call. A bundle holds only the libraries that its rules use. */
export interface CelLibrary {
  /** By signature: `size(string)`, `string.charAt(int)`, `+(int, int)`. The type `any` takes every value. */
  functions: { [signature: string]: Implementation | Priced };
  /** By name and number of arguments, a method's target included: `.all/3`. */
  macros?: { [form: string]: Macro };
}

export type Implementation = (...args: never[]) => Value;

/** A function that costs more than one unit. */
export interface Priced {
  run: Implementation;
  /** Takes the arguments, then the result, which is null after an error. */
  cost: (...argsAndResult: never[]) => number;
}

/** A call that controls how its arguments are evaluated. */
export type Macro = Comprehension | CustomMacro;

/** A macro that loops over its target, a list or a map. */
export interface Comprehension {
  /** How many of the arguments after the target name variables, which the later ones can read. */
  variables: 1 | 2;
  loop: (loop: Loop, bodies: Bodies, lastArgument: Expression) => Value;
}

export interface CustomMacro {
  variables?: 1;
  build(args: Expression[], compiler: CelCompiler): Evaluate;
}

/** One run of a comprehension. */
export interface Loop {
  /** A list's items or a map's keys. With two variables, a list's indexes. */
  keys: Slot[];
  /** Sets the variables for one of the keys. */
  enter: (index: number) => Frame;
}

/** The arguments that follow a comprehension's variables. */
export type Bodies = [Evaluate, ...Evaluate[]];

/** The variables' values, by slot. One that failed to evaluate is an error only for those who read it. */
export type Frame = Slot[];

export type Evaluate = (frame: Frame) => Value;

export interface CelCompiler {
  /** The variables in scope. The last one of a name hides the others, and its index is its slot. */
  variables: string[];
  compile(expression: Expression | undefined): Evaluate;
  /** A compiler for an inner scope, whose new variables take the next slots. */
  declare(names: string[]): CelCompiler;
}

export interface Signature {
  /** As a `Call` has it: a method's starts with a dot. */
  name: string;
  parameters: string[];
}

const RECEIVER = /^(any|string|bytes|list|timestamp|duration|[A-Z]\w*)(\.\w+)$/;

/** Receivers are told from namespaces by their spelling: `IP.family()` is a method, `ip.isCanonical(string)` is not. */
export function parseSignature(signature: string): Signature {
  const [head = "", list] = signature.slice(0, -1).split("(");
  const parameters = list ? list.split(", ") : [];
  const [, receiver, method] = RECEIVER.exec(head) ?? [];
  return receiver && method ? { name: method, parameters: [receiver, ...parameters] } : { name: head, parameters };
}
