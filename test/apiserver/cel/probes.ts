// Probes put expressions to all combinations of their operands. In an expression, $a stands for self.a.
import { listOf, object } from "../../support/cel.js";

/** An operand's values may include undefined, which leaves its field out. */
export function probes(operands, expressions) {
  const entries = Object.entries(operands);
  const schema = object(Object.fromEntries(entries.map(([name, [type]]) => [name, type])));
  const values = entries.reduce(
    (combinations, [name, [, choices]]) =>
      combinations.flatMap((rest) => choices.map((value) => ({ ...rest, [name]: value }))),
    [{}],
  );
  return expressions.map((expression) => ({ expression: expression.replace(/\$(?=[a-z])/g, "self."), schema, values }));
}

/** Two values of one schema. Objects can be compared only when they come from the same place in it. */
export function pairs([schema, choices], expressions) {
  const values = choices.flatMap((left) => choices.map((right) => [left, right]));
  const spell = (text) => text.replaceAll("$a", "self[0]").replaceAll("$b", "self[1]");
  return expressions.map((expression) => ({
    expression: spell(expression),
    schema: listOf(schema, { maxItems: 2 }),
    values,
  }));
}

export const between = (operators, left = "$a", right = "$b") =>
  operators.split(" ").map((operator) => `${left} ${operator} ${right}`);
export const methods = (target, names, args = "") => names.split(" ").map((name) => `${target}.${name}(${args})`);
/** One probe that shows several values. */
export const all = (...expressions) =>
  `[${expressions
    .flat()
    .map((expression) => `dyn(${expression})`)
    .join(", ")}]`;
export const ORDER = "< <= > >=";
export const ordered = (left, right) => all(between(`== != ${ORDER}`, left, right));
