import { StacklessError } from "./stackless.js";

/** The API server's limits, in its own units of cost. */
const EXPRESSION_COST_LIMIT = 1_000_000;
const OBJECT_COST_LIMIT = 10_000_000;
/**
 * The server prices some work far below its size, such as joining two lists or comparing nested ones. Steps count that
 * work as well, so that no rule hangs or fills memory. A step is about one list item visited. An object gets some for
 * free, and more with each unit of cost, so that fairly priced work meets the server's limits first.
 */
const FREE_STEPS = 10_000_000;
const STEPS_PER_COST = 8;

/** Ends the evaluation of an object. Unlike a `CelError`, no operator absorbs it. */
export class OverBudget extends StacklessError {
  readonly limit: "expression" | "object" | "steps";

  constructor(limit: "expression" | "object" | "steps") {
    super();
    this.limit = limit;
  }
}

// Evaluation is synchronous and never re-entered, so one meter serves every function.
let expressionCost = 0;
let objectCost = 0;
let stepsLeft = 0;

export function startObject(): void {
  objectCost = 0;
  stepsLeft = FREE_STEPS;
}

export function spentOnObject(): number {
  return objectCost;
}

/** Runs one expression, and adds its cost to the object's. */
export function metered<T>(evaluate: () => T): T {
  expressionCost = 0;
  const result = evaluate();
  objectCost += expressionCost;
  if (objectCost > OBJECT_COST_LIMIT) throw new OverBudget("object");
  return result;
}

/** Runs something that the server does not charge for. */
export function free<T>(evaluate: () => T): T {
  const before = expressionCost;
  expressionCost = -Infinity;
  try {
    return evaluate();
  } finally {
    expressionCost = before;
  }
}

/** Charges what the server would. */
export function spend(cost: number): void {
  expressionCost += cost;
  if (expressionCost > EXPRESSION_COST_LIMIT) throw new OverBudget("expression");
  stepsLeft += cost * STEPS_PER_COST;
}

/** Counts work, before it is done. */
export function work(count: number): void {
  stepsLeft -= count;
  if (stepsLeft < 0) throw new OverBudget("steps");
}

/** The server's price for passing over so many characters or items. */
export function scanCost(size: number): number {
  return Math.ceil(size * 0.1);
}
