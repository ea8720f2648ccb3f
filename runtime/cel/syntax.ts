import type { Expression } from "./rule.js";

export const RESERVED_WORDS: string[] = [
  "true",
  "false",
  "null",
  "in",
  "as",
  "break",
  "const",
  "continue",
  "else",
  "for",
  "function",
  "if",
  "import",
  "let",
  "loop",
  "package",
  "namespace",
  "return",
  "var",
  "void",
  "while",
];

/** The names that stand for a type, as in `type(self) == string`. */
export const TYPE_NAMES: string[] = [
  "bool",
  "int",
  "uint",
  "double",
  "string",
  "bytes",
  "list",
  "map",
  "type",
  "null_type",
  "optional_type",
  "google.protobuf.Timestamp",
  "google.protobuf.Duration",
  "net.IP",
  "net.CIDR",
  "kubernetes.URL",
  "kubernetes.Quantity",
  "kubernetes.Semver",
  "kubernetes.NamedFormat",
];

/** Whether an expression is a name, with or without fields after it. */
export function isName(expression: Expression | undefined): expression is string {
  return typeof expression === "string" && !expression.startsWith("'");
}

/** How rules spell a property. */
export function escapeName(property: string): string {
  if (RESERVED_WORDS.includes(property)) return `__${property}__`;
  return property
    .replaceAll("__", "__underscores__")
    .replaceAll(".", "__dot__")
    .replaceAll("-", "__dash__")
    .replaceAll("/", "__slash__");
}

const ESCAPES = /__(underscores|dot|dash|slash)__/g;
const ESCAPED: { [word: string]: string } = { underscores: "__", dot: ".", dash: "-", slash: "/" };

/** The property that a rule's field name stands for. */
export function unescapeName(field: string): string {
  if (!field.includes("__")) return field;
  const word = field.slice(2, -2);
  if (field === `__${word}__` && RESERVED_WORDS.includes(word)) return word;
  return field.replace(ESCAPES, (escape, name: string) => ESCAPED[name] ?? escape);
}
