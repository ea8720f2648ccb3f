// The server knows each expression's type before it runs. That shows only when `sum()` meets an empty list, so the
// type is worked out here, then, from the schemas and the few operations that can yield a number or a duration.
import { nodeOf, type SchemaNode } from "../../schema.js";
import { work } from "../budget.js";
import { isMapSchema, schemaOfKey } from "../data.js";
import type { Frame } from "../library.js";
import type { Call, Expression } from "../rule.js";
import { isName, unescapeName } from "../syntax.js";
import { duration } from "../time.js";
import { CelError, isA, typeOf, uint, type Slot, type Value } from "../values.js";

/** Each variable's type, as a schema. Whatever is unknown is `{}`, and sums as an int. */
type ItemScope = Map<string, SchemaNode>;

const DOUBLE: SchemaNode = { type: "number" };
const UINT: SchemaNode = { format: "uint" };
const DURATION: SchemaNode = { type: "string", format: "duration" };
const TIMESTAMP: SchemaNode = { type: "string", format: "date-time" };
const NAMED = new Map<string, SchemaNode>([
  ["double", DOUBLE],
  [".asApproximateFloat", DOUBLE],
  ["uint", UINT],
  ["duration", DURATION],
  ["timestamp", TIMESTAMP],
]);
/** Calls whose result has the type of their first argument, an optional being taken for its content. */
const KEEPS_TYPE = [
  "*",
  "/",
  "%",
  "?",
  "optional.of",
  "optional.ofNonZeroValue",
  "optional.unwrap",
  ".unwrapOpt",
  ".value",
  ".or",
  ".orValue",
  ".slice",
  ".sort",
  ".sortBy",
  ".distinct",
  ".reverse",
];
const TAKES_ITEM = ["[]", "[?]", ".min", ".max", ".sum", ".first", ".last"];
const BINDS = [".map", ".transformList", ".transformMap", ".optMap", ".optFlatMap"];

/** The sum of the empty list that an expression gave. */
export function zeroOfItems(expression: Expression, variables: string[], frame: Frame): Value {
  const scope: ItemScope = new Map(variables.map((name, slot) => [name, typeOfValue(frame[slot])]));
  const { type, format } = itemOf(typeOfExpression(expression, scope));
  if (type === "number") return 0;
  return format === "duration" ? duration(BigInt(0)) : format === "uint" && !type ? uint(BigInt(0)) : BigInt(0);
}

function typeOfValue(value: Slot | undefined): SchemaNode {
  if (value === undefined || value instanceof CelError) return {};
  if (isA(value, "optional")) return typeOfValue(value.value);
  if (isA(value, "list")) return value.source?.schema ?? { items: typeOfValue(value.items[0]) };
  return (isA(value, "map") ? value.source?.schema : NAMED.get(typeOf(value))) ?? {};
}

function itemOf({ items, additionalProperties }: SchemaNode): SchemaNode {
  return nodeOf(items ?? additionalProperties ?? {});
}

function fieldOf(parent: SchemaNode, fields: string[]): SchemaNode {
  return fields.reduce(
    (node, field) => schemaOfKey(node, isMapSchema(node) ? field : unescapeName(field)) ?? {},
    parent,
  );
}

function typeOfExpression(expression: Expression | undefined, scope: ItemScope): SchemaNode {
  work(10);
  if (Array.isArray(expression)) return typeOfCall(expression, scope);
  if (isName(expression)) {
    const [name = "", ...fields] = expression.split(".");
    return fieldOf(scope.get(name) ?? {}, fields);
  }
  return (expression && typeof expression === "object" && NAMED.get(Object.keys(expression).join())) || {};
}

function typeOfCall([name, ...args]: Call, scope: ItemScope): SchemaNode {
  const first = typeOfExpression(args[0], scope);
  const last = (inner = scope): SchemaNode => (args.length > 1 ? typeOfExpression(args.at(-1), inner) : first);
  if (name === "." || name === ".?") return fieldOf(first, (args[1] as string).split("."));
  if (name === "?:") return either(typeOfExpression(args[1], scope), last());
  if (name === "+") return either(first, last());
  if (name === "-") return last().format?.startsWith("date") ? DURATION : first;
  if (name === "@list") return { items: first };
  if (name === "@map") return { additionalProperties: last() };
  if (name === ".filter") return first.items ? first : {};
  if (name === ".flatten") return itemOf(first).items ? itemOf(first) : first;
  if (TAKES_ITEM.includes(name)) return itemOf(first);
  if (!BINDS.includes(name)) return KEEPS_TYPE.includes(name) ? first : (NAMED.get(name) ?? {});

  const inner = new Map(scope);
  if (name.startsWith(".opt")) return last(inner.set(args[1] as string, first));
  if (name === ".map") inner.set(args[1] as string, nodeOf(first.items ?? {}));
  else inner.set(args[1] as string, {}).set(args[2] as string, itemOf(first));
  return name === ".transformMap" ? { additionalProperties: last(inner) } : { items: last(inner) };
}

/** Two types that must agree. The literal `[]` says nothing of its items. */
function either(one: SchemaNode, other: SchemaNode): SchemaNode {
  return Object.keys(one.items ? itemOf(one) : one).length ? one : other;
}
