import { celPartsOf, compileRule } from "../../../generator/tables/cel/index.js";
import { CEL_MODULES } from "../../../runtime/cel/all.js";
import { checkRules } from "../../../runtime/cel/rules.js";

/** Runs one rule with only the parts that generated code would import for it. */
export function check(rule, value = 0, schema = { type: "integer" }) {
  const compiled = compileRule(typeof rule === "string" ? { rule } : rule);
  const needed = celPartsOf(compiled).map(({ name }) => name);
  const parts = CEL_MODULES.filter(({ name }) => needed.includes(name)).map(({ part }) => part);
  const root = { ...schema, rules: [compiled] };
  return checkRules({ schema: root, value, old: undefined, parts, isResource: false, unchanged: () => false });
}

/** "true", "false", "unchecked", or an error's message. */
export function outcome(...args) {
  const { issues, warnings } = check(...args);
  if (warnings.length) return "unchecked";
  const message = issues[0]?.message ?? "true";
  return message.startsWith("failed rule") ? "false" : message.replace(/( evaluating rule|, so no further).*/s, "");
}
