import { utf8Bytes } from "../formats/bytes.js";

export interface Token {
  kind: "name" | "symbol" | "int" | "uint" | "double" | "string" | "bytes" | "end";
  /** The source text, or for a string or bytes its decoded content. */
  text: string;
  offset: number;
}

const BLANK = /(?:[ \t\n\r\f]+|\/\/[^\n]*)+/y;
const OPENING_QUOTE = /([bB]?)([rR]?)("""|'''|"|')/y;
const ESCAPE = /\\(?:[abfnrtv"'\\?`]|[xX][\da-fA-F]{2}|u[\da-fA-F]{4}|U[\da-fA-F]{8}|[0-3][0-7]{2})/y;
const SHAPES: [Token["kind"], RegExp][] = [
  ["double", /\d*\.\d+(?:[eE][+-]?\d+)?|\d+[eE][+-]?\d+/y],
  ["uint", /(?:0x[\da-fA-F]+|\d+)[uU]/y],
  ["int", /0x[\da-fA-F]+|\d+/y],
  ["name", /[A-Za-z_]\w*/y],
  ["symbol", /&&|\|\||[=!<>]=|[-+*/%!<>?:.,()[\]{}]/y],
];

/** What a letter means after a backslash. */
export const CONTROL_CHARACTERS: Record<string, string> = {
  a: "\x07",
  b: "\b",
  f: "\f",
  n: "\n",
  r: "\r",
  t: "\t",
  v: "\v",
};

export function syntaxError(source: string, offset: number, cause: string): Error {
  const lines = source.slice(0, offset).split("\n");
  const column = `column ${String((lines.at(-1) ?? "").length + 1)}`;
  return new Error(`${cause} at ${source.includes("\n") ? `line ${String(lines.length)}, ${column}` : column}`);
}

/** Splits CEL into tokens. The last one is always `end`. */
export function tokenize(source: string): Token[] {
  const tokens: Token[] = [];
  let offset = 0;
  for (;;) {
    offset += matchAt(BLANK, source, offset)?.[0].length ?? 0;
    if (offset === source.length) return [...tokens, { kind: "end", text: "", offset }];
    const { token, end } = readQuoted(source, offset) ?? readUnquoted(source, offset);
    tokens.push(token);
    offset = end;
  }
}

interface TokenRead {
  token: Token;
  end: number;
}

function matchAt(shape: RegExp, source: string, offset: number): RegExpExecArray | null {
  shape.lastIndex = offset;
  return shape.exec(source);
}

function characterAt(source: string, offset: number): string {
  return String.fromCodePoint(source.codePointAt(offset) ?? 0);
}

function readUnquoted(source: string, offset: number): TokenRead {
  for (const [kind, shape] of SHAPES) {
    const text = matchAt(shape, source, offset)?.[0];
    if (text) return { token: { kind, text, offset }, end: offset + text.length };
  }
  throw syntaxError(source, offset, `unexpected character ${JSON.stringify(characterAt(source, offset))}`);
}

function readQuoted(source: string, offset: number): TokenRead | undefined {
  const [opening, isBytes, isRaw, quote] = matchAt(OPENING_QUOTE, source, offset) ?? [];
  if (!opening || !quote) return undefined;
  let text = "";
  let position = offset + opening.length;
  while (!source.startsWith(quote, position)) {
    const character = characterAt(source, position);
    if (position >= source.length || (quote.length === 1 && "\n\r".includes(character))) {
      throw syntaxError(source, offset, "unclosed string");
    }
    if (character === "\\" && !isRaw) {
      const escape = matchAt(ESCAPE, source, position)?.[0];
      const decoded = escape && decodeEscape(escape, Boolean(isBytes));
      if (!escape || !decoded) throw syntaxError(source, position, "invalid escape sequence");
      text += decoded;
      position += escape.length;
    } else if (character === "\r") {
      text += "\n";
      position += source[position + 1] === "\n" ? 2 : 1;
    } else {
      text += isBytes ? utf8Bytes(character) : character;
      position += character.length;
    }
  }
  return { token: { kind: isBytes ? "bytes" : "string", text, offset }, end: position + quote.length };
}

function decodeEscape(escape: string, isBytes: boolean): string | undefined {
  const marker = escape.charAt(1);
  if (escape.length === 2) return CONTROL_CHARACTERS[marker] ?? marker;
  if (isBytes && "uU".includes(marker)) return undefined;
  const code = /\d/.test(marker) ? parseInt(escape.slice(1), 8) : parseInt(escape.slice(2), 16);
  const isSurrogate = code >= 0xd800 && code <= 0xdfff;
  return code > 0x10ffff || isSurrogate ? undefined : String.fromCodePoint(code);
}
