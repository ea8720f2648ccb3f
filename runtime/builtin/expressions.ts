// The CEL in admission policies and device selectors.
import { parseCel } from "../cel/parse.js";
import type { Expression } from "../cel/rule.js";
import { isName, TYPE_NAMES } from "../cel/syntax.js";
import type { Field, FieldRule } from "./field.js";

type Result = "bool" | "string" | "collection" | "any";

/** The namespaces of the functions that Kubernetes adds, as in `sets.contains(a, b)`. */
const NAMESPACES = ["sets", "strings", "optional", "format", "ip", "lists", "math", "cel"];
const BINDING =
  /^\.(all|exists|exists_one|existsOne|map|filter|transform(List|Map|MapEntry)|sortBy|optMap|optFlatMap|bind)$/;

/** The first name that nothing declares. A name among a macro's arguments may be its variable, so it counts as one. */
function undeclaredIn(expression: Expression, variables: string[]): string | undefined {
  if (isName(expression)) {
    const [name = "", field = ""] = expression.split(".");
    const isKnown = variables.includes(name) || variables.includes(`${name}.${field}`) || NAMESPACES.includes(name);
    return isKnown || TYPE_NAMES.includes(expression) ? undefined : name === "variables" ? `${name}.${field}` : name;
  }
  if (!Array.isArray(expression)) return undefined;
  const [operator, ...operands] = expression;
  if (operator === "." || operator === ".?")
    return operands[0] === "variables" ? undefined : undeclaredIn(operands[0] ?? null, variables);
  const inner = BINDING.test(operator) ? [...variables, ...operands.slice(1, -1).filter(isName)] : variables;
  return operands
    .slice(operator === "@message" ? 1 : 0)
    .map((operand) => undeclaredIn(operand, inner))
    .find(Boolean);
}

/** The result, where it shows without knowing any types. */
function evidentResult(expression: Expression): string | undefined {
  if (typeof expression === "boolean") return "bool";
  if (typeof expression === "string")
    return isName(expression) ? (/^(object|oldObject|params)\b/.test(expression) ? "dyn" : undefined) : "string";
  if (expression === null) return undefined;
  if (!Array.isArray(expression)) return "number";
  if (/^([<>]=?|[=!]=|&&|\|\||!|in|has)$/.test(expression[0])) return "bool";
  return expression[0] === "string" ? "string" : expression[0].startsWith("@") ? "collection" : undefined;
}

/** The syntax, the names and any evident mismatch of the result. The server also checks the types within. */
export function expression(result: Result, variables: string[]): FieldRule {
  return (field: Field) => {
    if (!field.text.trim()) {
      field.fail("is required", "Required");
      return;
    }
    try {
      const parsed = parseCel(field.text, () => false);
      const name = undeclaredIn(parsed, variables);
      const actual = evidentResult(parsed) ?? result;
      if (name) field.fail(`reads ${name}, which is not declared here`);
      else if (result !== "any" && actual !== result)
        field.fail(`must give a ${result}${actual === "dyn" ? `, and a field's type is not known here` : ""}`);
    } catch (error) {
      field.fail(`is not valid CEL: ${(error as Error).message}`);
    }
  };
}
