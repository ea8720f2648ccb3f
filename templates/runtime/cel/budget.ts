/** The API server's limits, in its own units of cost. */
const EXPRESSION_COST_LIMIT = 1_000_000;
const OBJECT_COST_LIMIT = 10_000_000;
/**
 * The server prices some work far below its size, such as joining two lists or comparing nested ones. Steps count that
 * work as well, so that no rule hangs or fills memory. A step is about one list item visited.
 */
const OBJECT_STEP_LIMIT = 50_000_000;

/** Ends the evaluation of an object. Unlike a `CelError`, no operator absorbs it. */
export class OverBudget {
  readonly limit: "expression" | "object" | "steps";

  constructor(limit: "expression" | "object" | "steps") {
    this.limit = limit;
  }
}

// Evaluation is synchronous and never re-entered, so one meter serves every function.
let expressionCost = 0;
let objectCost = 0;
let steps = 0;

export function startObject(): void {
  objectCost = steps = 0;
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
}

/** Counts work, before it is done. */
export function work(count: number): void {
  steps += count;
  if (steps > OBJECT_STEP_LIMIT) throw new OverBudget("steps");
}

/** The server's price for passing over so many characters or items. */
export function scanCost(size: number): number {
  return Math.ceil(size * 0.1);
}
