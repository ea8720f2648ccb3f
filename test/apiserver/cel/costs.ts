// Measures an expression's cost by finding how much padding takes a rule over the limit.
import { INT, listOf, object, resourceOf, withRules } from "../../support/cel.js";
import { judge } from "./harness.js";

/** The ballast costs 1 + 999² and the padding 1 + its length, while neither takes any time. */
const BALLAST = Array(999).fill(0);
const MAX_PADDING = 2000;

export function costedField({ expression, schema }) {
  const rule = `sets.contains(self.ballast, self.ballast) && sets.contains(self.padding, [0]) &&
    [${expression.replace(/(?<![\w.])self\b/g, "self.subject")}\n].size() == 1`;
  const lists = { ballast: listOf(INT, { maxItems: BALLAST.length }), padding: listOf(INT, { maxItems: MAX_PADDING }) };
  return withRules(object({ subject: schema, ...lists }), { rule, message: "false" });
}

/** The server's cost less ours. Undefined when the expression raises an error, or is too dear to measure. */
export async function costDifference(server, { crd, validate, field }, subject) {
  const padded = (length) =>
    resourceOf(crd, { [field]: { subject, ballast: BALLAST, padding: Array(length).fill(0) } });
  if (!validate(padded(1)).valid) return undefined;
  const ours = await longestPassing(async (length) => validate(padded(length)).valid);
  const passes = async (length) => (await judge(server, crd, validate, padded(length))).theirs.length === 0;
  return (await passes(ours)) && !(await passes(ours + 1)) ? 0 : ours - (await longestPassing(passes));
}

async function longestPassing(passes) {
  let [low, high] = [1, MAX_PADDING];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (await passes(middle)) low = middle;
    else high = middle;
  }
  return low;
}
