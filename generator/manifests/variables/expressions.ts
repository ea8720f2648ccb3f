// `${NAME}` expressions as Flux reads them. They look like Bash's, but are stricter, and several mean something else.

/** Plain text, or an expression with the text that it was read from. */
export type TextPart = string | Substitution;

export interface Substitution {
  name: string;
  /** Such as `:=` or `##`. It is `length` for `${#NAME}`, and empty for none. */
  operator: string;
  operands: TextPart[];
  source: string;
}

const NAME = /[\p{L}\p{Nd}_]+/uy;
const OPERATOR = /:[-=?+]|[=:]|[,^]{1,2}|\/[/#%]?|##?|%%?/y;
const DEEPEST = 64;

/** Text up to a character, or to the start of an expression. Only a replacement's operands have escapes. */
const UNTIL_BRACE = /(?:(?!\$\{)[^}])+/y;
const UNTIL_COLON = /(?:(?!\$\{)[^:}])+/y;
const PATTERN = /(?:\$\$|\\[/\\]|(?!\$\{)[^/])+/y;
const REPLACEMENT = /(?:\$\$|\\[/\\]|(?!\$\{)[^}])+/y;

export function isDefaulting({ operator }: Substitution): boolean {
  return /^(=|:[-=?+])$/.test(operator);
}

/** The parts of a text. A `${` that starts no expression stays in them as text, and `isMalformed` says so. */
export function parseExpressions(text: string): { parts: TextPart[]; isMalformed: boolean } {
  const parts: TextPart[] = [];
  let isMalformed = false;
  let at = 0;
  const take = (pattern: RegExp): string | undefined => {
    pattern.lastIndex = at;
    const [found] = pattern.exec(text) ?? [];
    at += found?.length ?? 0;
    return found;
  };

  function expression(depth: number): Substitution | undefined {
    const start = at;
    if (depth > DEEPEST || !take(/\$\{/y)) return undefined;
    const isLength = take(/#/y);
    const name = take(NAME);
    const operator = isLength ? "length" : (take(OPERATOR) ?? "");
    const operands = name === undefined ? [undefined] : operandsOf(operator, depth);
    if (name === undefined || operands.includes(undefined) || !take(/\}/y)) return undefined;
    return { name, operator, operands: operands as TextPart[], source: text.slice(start, at) };
  }

  /** One that cannot be read is undefined. Outside a default, each is either text or one expression. */
  function operandsOf(operator: string, depth: number): (TextPart | undefined)[] {
    const operand = (pattern: RegExp): TextPart | undefined => take(pattern) ?? expression(depth + 1);
    const unescaped = (part: TextPart | undefined): TextPart | undefined =>
      typeof part === "string" ? part.replace(/\$(\$)|\\([/\\])/g, "$1$2") : part;
    if (operator === ":") return [operand(UNTIL_COLON), ...(take(/:+/y) ? [operand(UNTIL_BRACE)] : [])];
    if (/^[#%]/.test(operator)) return [operand(UNTIL_BRACE)];
    if (operator.startsWith("/")) {
      const pattern = text[at] === "/" ? "" : unescaped(operand(PATTERN));
      if (!take(/\/+/y)) return [undefined];
      return text[at] === "}" ? [pattern] : [pattern, unescaped(operand(REPLACEMENT))];
    }
    const operands: (TextPart | undefined)[] = [];
    while (/^[=:]/.test(operator) && text[at] !== "}" && !operands.includes(undefined))
      operands.push(operand(UNTIL_BRACE));
    return operands;
  }

  while (at < text.length) {
    const start = at;
    const part = take(/[^$]+|\$(?![${])/y) ?? (take(/\$\$/y) ? "$" : expression(0));
    isMalformed ||= part === undefined;
    if (part === undefined) at = start + 2;
    parts.push(part ?? "${");
  }
  return { parts, isMalformed };
}

/** The expressions of a text, those inside others included. */
export function expressionsIn(text: string): Substitution[] {
  const flatten = (part: TextPart): Substitution[] =>
    typeof part === "string" ? [] : [part, ...part.operands.flatMap(flatten)];
  return text.includes("${") ? parseExpressions(text).parts.flatMap(flatten) : [];
}
