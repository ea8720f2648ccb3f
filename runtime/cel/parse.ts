import type { Call, Expression } from "./rule.js";
import { isName, RESERVED_WORDS } from "./syntax.js";
import { syntaxError, tokenize, type Token } from "./tokens.js";

/** The API server's own limits on an expression. */
const MAX_LENGTH = 100_000;
const MAX_NESTING = 250;
/** The server does not count every node towards its limit, so a tree may be deeper than its nesting. */
const MAX_TREE_DEPTH = 2 * MAX_NESTING;
const TOO_DEEP = "the expression is nested more than 250 levels deep";

/** From the loosest binding to the tightest. */
const BINARY_OPERATORS = [["||"], ["&&"], ["==", "!=", "<", "<=", ">", ">=", "in"], ["+", "-"], ["*", "/", "%"]];
const CONSTANTS = /* @__PURE__ */ new Map<string, Expression>([
  ["true", true],
  ["false", false],
  ["null", null],
]);

/**
 * Parses CEL. Throws an Error that gives the cause and its place. `isFunction` tells a function in a namespace, such
 * as `sets.contains`, from a method.
 */
export function parseCel(source: string, isFunction: (name: string) => boolean): Expression {
  if (source.length > MAX_LENGTH && Array.from(source).length > MAX_LENGTH) {
    throw new Error(`the expression is longer than ${String(MAX_LENGTH)} characters`);
  }
  const expression = new Parser(source, isFunction).whole();
  checkDepth(expression, 0);
  return expression;
}

function checkDepth(expression: Expression, depth: number): void {
  if (depth > MAX_TREE_DEPTH) throw new Error(TOO_DEEP);
  if (Array.isArray(expression)) for (const child of expression) checkDepth(child, depth + 1);
}

class Parser {
  private readonly source: string;
  private readonly tokens: Token[];
  private readonly isFunction: (name: string) => boolean;
  private position = 0;
  private nesting = 0;

  constructor(source: string, isFunction: (name: string) => boolean) {
    this.isFunction = isFunction;
    this.source = source;
    this.tokens = tokenize(source);
  }

  whole(): Expression {
    const expression = this.expression();
    if (this.peek().kind !== "end") throw this.expected("an operator");
    return expression;
  }

  private expression(): Expression {
    if (this.nesting++ > MAX_NESTING) throw new Error(TOO_DEEP);
    let expression = this.binary(0);
    if (this.take("?")) {
      const whenTrue = this.binary(0);
      this.demand(":");
      expression = ["?:", expression, whenTrue, this.expression()];
    }
    this.nesting--;
    return expression;
  }

  private binary(level: number): Expression {
    const operators = BINARY_OPERATORS[level];
    if (!operators) return this.unary();
    const first = this.binary(level + 1);
    let chain: Call | undefined;
    for (let operator; (operator = operators.find((symbol) => this.take(symbol)));) {
      const right = this.binary(level + 1);
      if (chain && (operator === "&&" || operator === "||")) chain.push(right);
      else chain = [operator, chain ?? first, right];
    }
    return chain ?? first;
  }

  private unary(): Expression {
    const operator = this.sees("!") ? "!" : "-";
    let count = 0;
    while (!this.seesNegativeNumber() && this.take(operator)) count++;
    const operand = this.member();
    return count % 2 ? [operator, operand] : operand;
  }

  private member(): Expression {
    let target = this.primary();
    for (;;) {
      if (this.take("[")) {
        target = [this.take("?") ? "[?]" : "[]", target, this.expression()];
        this.demand("]");
      } else if (this.take(".")) {
        target = this.take("?") ? [".?", target, this.fieldName()] : this.fieldOrMethod(target);
      } else if (isName(target) && this.take("{")) {
        target = ["@message", target, ...this.separated("}", () => this.entry(() => `'${this.fieldName()}'`)).flat()];
      } else {
        return target;
      }
    }
  }

  private fieldOrMethod(target: Expression): Expression {
    const name = this.fieldName();
    if (this.take("(")) {
      const qualified = isName(target) ? `${target}.${name}` : "";
      return this.isFunction(qualified) ? [qualified, ...this.arguments()] : [`.${name}`, target, ...this.arguments()];
    }
    if (isName(target)) return `${target}.${name}`;
    if (Array.isArray(target) && target[0] === ".") return [".", target[1] ?? null, `${target[2] as string}.${name}`];
    return [".", target, name];
  }

  private primary(): Expression {
    if (this.take("(")) {
      const inner = this.expression();
      this.demand(")");
      return inner;
    }
    if (this.take("[")) return ["@list", ...this.separated("]", () => this.item())];
    if (this.take("{")) return ["@map", ...this.separated("}", () => this.entry(() => this.expression())).flat()];
    if (this.take(".") || this.peek().kind === "name") return this.nameOrFunction();
    return this.literal();
  }

  private nameOrFunction(): Expression {
    const { kind, text, offset } = this.peek();
    if (kind !== "name") throw this.expected("a name");
    this.position++;
    const constant = CONSTANTS.get(text);
    if (constant !== undefined) return constant;
    if (RESERVED_WORDS.includes(text)) throw syntaxError(this.source, offset, `"${text}" is a reserved word`);
    return this.take("(") ? [text, ...this.arguments()] : text;
  }

  private literal(): Expression {
    const sign = this.seesNegativeNumber() && this.take("-") ? "-" : "";
    const { kind, text, offset } = this.peek();
    if (kind === "symbol" || kind === "end") throw this.expected("a value");
    this.position++;
    if (kind === "string") return `'${text}'`;
    if (kind === "bytes") return { bytes: text };
    const number = numberLiteral(kind, sign, text);
    if (number === undefined) throw syntaxError(this.source, offset, `${sign}${text} is out of range`);
    return number;
  }

  private item(): Expression {
    return this.take("?") ? ["?", this.expression()] : this.expression();
  }

  private entry(readKey: () => Expression): [Expression, Expression] {
    const isOptional = this.take("?");
    const key = readKey();
    this.demand(":");
    return [key, isOptional ? ["?", this.expression()] : this.expression()];
  }

  private arguments(): Expression[] {
    if (this.take(")")) return [];
    const values = [this.expression()];
    while (this.take(",")) values.push(this.expression());
    this.demand(")");
    return values;
  }

  /** The content of a list or map, which may end in a comma. */
  private separated<T>(closing: string, read: () => T): T[] {
    const items: T[] = [];
    if (!this.take(",")) {
      while (!this.sees(closing)) {
        items.push(read());
        if (!this.take(",")) break;
      }
    }
    this.demand(closing);
    return items;
  }

  private fieldName(): string {
    const { kind, text } = this.peek();
    if (kind !== "name" || text === "in" || CONSTANTS.has(text)) throw this.expected("a field name");
    this.position++;
    return text;
  }

  private peek(ahead = 0): Token {
    return this.tokens[Math.min(this.position + ahead, this.tokens.length - 1)] as Token;
  }

  private sees(symbol: string): boolean {
    const { kind, text } = this.peek();
    return text === symbol && (kind === "symbol" || kind === "name");
  }

  /** The sign is part of the literal, or the smallest int could not be written. */
  private seesNegativeNumber(): boolean {
    return this.sees("-") && ["int", "double"].includes(this.peek(1).kind);
  }

  private take(symbol: string): boolean {
    const found = this.sees(symbol);
    if (found) this.position++;
    return found;
  }

  private demand(symbol: string): void {
    if (!this.take(symbol)) throw this.expected(`"${symbol}"`);
  }

  private expected(wanted: string): Error {
    const { kind, text, offset } = this.peek();
    const found = kind === "end" ? "the end" : kind === "string" || kind === "bytes" ? "a string" : `"${text}"`;
    return syntaxError(this.source, offset, `expected ${wanted} but found ${found}`);
  }
}

/** Undefined when the number does not fit its type. */
function numberLiteral(kind: Token["kind"], sign: string, text: string): Expression | undefined {
  if (kind === "double") return Number.isFinite(Number(text)) ? { double: sign + text } : undefined;
  if (kind === "uint") {
    const value = BigInt(text.slice(0, -1));
    return BigInt.asUintN(64, value) === value ? { uint: String(value) } : undefined;
  }
  const value = sign ? -BigInt(text) : BigInt(text);
  if (BigInt.asIntN(64, value) !== value) return undefined;
  return Number.isSafeInteger(Number(value)) ? Number(value) : { int: String(value) };
}
