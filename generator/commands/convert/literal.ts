import { fieldName, isObject } from "../../../runtime/objects.js";
import type { Path } from "../../../runtime/result.js";
import { printValue, propertyKey } from "../../emitters/kit/text.js";
import type { Type } from "../../model/types.js";
import type { Span } from "../../documents/outline.js";
import type { Comments } from "./comments.js";
import type { ConstantNames } from "./names.js";
import type { ObjectLink } from "./references.js";
import { stringLiteral } from "./text.js";
import type { ConvertedManifest } from "./types.js";
import { takes, typeWithin } from "./typing.js";

export interface LiteralContext {
  item: ConvertedManifest;
  comments: Comments;
  links: Map<unknown, ObjectLink>;
  names: ConstantNames;
  /** Hears of each value that needed a cast. */
  note(path: Path, message: string): void;
}

/** A value, where it is written, and its type. Beneath a cast there is no type to satisfy. */
interface TypedValue {
  value: unknown;
  path: Path;
  place: Span | undefined;
  type: Type | undefined;
}

/** Prettier leaves an object on one line when it starts there and fits. */
const MOST_INLINE_KEYS = 2;

/** The argument of `create`, with its comments. Prettier indents it. */
export function initLiteral(place: Span, context: LiteralContext): string {
  const { object, definition } = context.item;
  const value = Object.fromEntries(Object.entries(object).filter(([key]) => key !== "apiVersion" && key !== "kind"));
  return collection({ value, path: [], place, type: definition.root }, context);
}

function expression(typed: TypedValue, context: LiteralContext): string {
  const link = context.links.get(typed.value);
  if (link) return call(link, context.names);
  const { path, type } = typed;
  const value = exactly(typed.value);
  if (typeof value === "bigint") {
    context.note(
      path,
      `${fieldName(path)} is too large for a number, so it is a bigint: use toYaml, as JSON.stringify refuses it`,
    );
  }
  if (!type || takes(type, value, context.item.definition)) return literal({ ...typed, value }, context);
  if (typeof value !== "bigint") {
    const problem = value === null ? "is null, which its type does not allow" : "does not fit its type";
    context.note(path, `${fieldName(path)} ${problem}; the server accepts it, so it is kept with a cast`);
  }
  return `${literal({ ...typed, value, type: undefined }, context)} as never`;
}

/** A large integer is a number where JSON would still have the same digits. */
function exactly(value: unknown): unknown {
  return typeof value === "bigint" && String(Number(value)) === String(value) ? Number(value) : value;
}

function literal(typed: TypedValue, context: LiteralContext): string {
  const { value } = typed;
  if (typeof value === "string") return stringLiteral(value);
  if (typeof value === "bigint") return `${value}n`;
  return typeof value === "object" && value !== null ? collection(typed, context) : String(value);
}

function call({ helper, target, options }: ObjectLink, names: ConstantNames): string {
  const rest = Object.keys(options).length ? `, ${printValue(options)}` : "";
  return `${helper}(${names.constants.get(target)}${rest})`;
}

function collection(parent: TypedValue, context: LiteralContext): string {
  const { comments } = context;
  const isList = Array.isArray(parent.value);
  const children = Object.entries(parent.value as object).map(([key, value]): TypedValue => {
    const step = isList ? Number(key) : key;
    const type = parent.type && typeWithin(parent.type, step, context.item.definition);
    return { value, path: [...parent.path, step], place: parent.place?.children?.get(key), type };
  });

  const lines = parent.path.length ? comments.take(parent.place, "opening") : [];
  let hasComments = lines.length > 0;
  for (const child of children) {
    const above = comments.take(child.place, "above");
    const [endOfLine, ...below] = comments.take(child.place, "trailing");
    below.push(...comments.take(child.place, "below"));
    const code = entry(child, parent, context);
    // A call of `refTo` has no lines for the comments of the fields that it replaces.
    above.push(...comments.takeRest(child.place));
    hasComments ||= above.length + below.length > 0 || endOfLine !== undefined;
    lines.push(...above, endOfLine ? `${code}, ${endOfLine}` : `${code},`, ...below);
  }

  const isFlat =
    children.length <= MOST_INLINE_KEYS && !children.some(({ value }) => isObject(value) || Array.isArray(value));
  const separator = hasComments || !(isList || isFlat) ? "\n" : " ";
  return (isList ? ["[", ...lines, "]"] : ["{", ...lines, "}"]).join(separator);
}

function entry(child: TypedValue, parent: TypedValue, context: LiteralContext): string {
  const code = expression(child, context);
  if (Array.isArray(parent.value)) return code;
  const property = `${propertyKey(String(child.path.at(-1)))}: ${code}`;
  if (child.type || !parent.type) return property;
  context.note(
    child.path,
    `${fieldName(child.path)} is not in the schema; the server accepts it, so it is kept with a cast`,
  );
  return `...({ ${property} } as object)`;
}
