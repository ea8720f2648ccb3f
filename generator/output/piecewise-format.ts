// Formats a module that crd-gen printed without sending most of it through Prettier. Such a module is thousands of
// statements and members that differ only in their words, and Prettier's layout depends on no more than the lengths of
// those, which are ASCII. So each piece is reduced to its shape, and Prettier is asked about a shape only the first time it occurs.

/** Formats TypeScript, with LF line endings. */
export type Formatter = (code: string) => Promise<string>;

const WORD = /(?<![\w$])[A-Za-z_$][\w$]*/g;
/** A comment on lines of its own, a string, or a word. */
const TOKEN = /^ *\/\*\*[^]*?\*\/$|"[^"\n]*"|(?<![\w$])[A-Za-z_$][\w$]*/gm;
const MASK = /^([ \t]*)\/\*\* x \*\/$|(?<![\w$])(?:x-+|[xX]+)(?![\w$])/gm;
/** The content of a string that needs its quotes as a key, and whose quotes Prettier is free to change. */
const PHRASE = /^(?=.*[A-Za-z])(?=.*[^\w$])[ -&(-~]+$/;
const KEYWORDS = new Set(
  `any as bigint boolean const declare export extends false from function get import interface keyof module never new null
  number object readonly require return set string symbol true type typeof undefined unknown void`.split(/\s+/),
);

const DOC = /^(?:\/\*\*.*\*\/\n|\/\*\*\n(?: \*(?: .*)?\n)* \*\/\n)?/;
const OBJECT_TYPE = /^(export (?:interface [^{]+|type \S+ = )\{\n)([^]+\n)(\};?)$/;
/** A comment, or a member with its further lines. */
const MEMBER = / {2}\/\*\*[^]*?\*\/\n| {2}[^]*?;\n(?= {2}[^\s)|}]|$)/gy;
/** A member's shape is formatted inside the first of these, and an object's first line around the second. */
const [HOLDER, FILLER] = ["interface H {\n", "  f: 0;\n"];

interface CodePiece {
  shape: string;
  words: string[];
  /** Picks the piece out of its formatted statement. */
  part: "all" | "members" | "head" | "tail";
}

export interface FormatStyle {
  indent: string;
  /** The width of one indent, and of a line. */
  indentWidth: number;
  lineWidth: number;
  /** One key that needs quotes gives them to its neighbours. */
  quotesKeysTogether: boolean;
}

export class PiecewiseFormatter {
  private readonly format: Formatter;
  private readonly style: FormatStyle;
  private readonly formatted = new Map<string, string>();

  constructor(format: Formatter, style: FormatStyle) {
    this.format = format;
    this.style = style;
  }

  async formatModule(content: string): Promise<string> {
    const blocks = content.trimEnd().split("\n\n");
    const pieces = blocks.flatMap((block, index) => [index > 0 ? "\n" : "", ...this.piecesOf(block)]);
    const shapes = new Set(pieces.flatMap((piece) => (typeof piece === "string" ? [] : piece.shape)));
    const unknown = [...shapes].filter((shape) => !this.formatted.has(shape));
    if (unknown.length > 0) {
      const results = (await this.format(unknown.join("\n\n"))).trimEnd().split("\n\n");
      if (results.length !== unknown.length) return this.format(content);
      unknown.forEach((shape, index) => this.formatted.set(shape, `${results[index]}\n`));
    }
    return pieces.map((piece) => (typeof piece === "string" ? piece : this.restore(piece))).join("");
  }

  /** A string is text that is already as Prettier would leave it. */
  private piecesOf(block: string): (CodePiece | string)[] {
    if (block.startsWith("//") && !/\n(?!\/\/)/.test(block)) return [`${block}\n`];
    // A table is data that no one reads, and unlike all else in a module, no two are alike.
    if (/^function table\d*\(/.test(block)) return [`// prettier-ignore\n${block}\n`];
    const { indent, indentWidth, lineWidth, quotesKeysTogether } = this.style;
    // Beyond ASCII a character may take two columns or none, which is left to Prettier to measure.
    const fits = (text: string, room = lineWidth): boolean => text.length <= room && !/[^ -~]/.test(text.trimEnd());
    // Where a piece fits on its line, not even the lengths matter, nor by how much a word is too long for any line.
    const longest = (isFitting: boolean): number => (isFitting ? 1 : lineWidth);
    const doc = DOC.exec(block)?.[0] ?? "";
    const code = block.slice(doc.length);
    const [, head, body = "", tail] = OBJECT_TYPE.exec(code) ?? [];
    const members = body.match(MEMBER) ?? [];
    // Prettier takes the quotes off a key such as "größe" only if it can take them off all.
    const keysInteract = (quotesKeysTogether ? /^ {2}(readonly )?"/m : /^ {2}(readonly )?"[^"]*[^ -~]/m).test(body);
    // The body of an alias moves further in when its first line is too long.
    const mayMove = head?.startsWith("export type") && !fits(head);
    if (!head || mayMove || keysInteract || members.join("").length < body.length)
      return [doc, pieceOf(code, "all", longest(fits(code)))];
    const frame = pieceOf(`${head}${FILLER}${tail}`, "head", longest(fits(head)));
    const inner = members.map((member) =>
      member.startsWith("  /*")
        ? member.replace(/^ {2}/gm, indent)
        : pieceOf(`${HOLDER}${member}}`, "members", longest(fits(member, lineWidth - indentWidth))),
    );
    return [doc, frame, ...inner, { ...frame, part: "tail" }];
  }

  private restore({ shape, words, part }: CodePiece): string {
    let next = 0;
    const masked = this.formatted.get(shape) as string;
    const unmask = (_mask: string, indent: string | undefined): string => {
      const word = words[next++] as string;
      return indent === undefined
        ? word
        : word.replace(/^ *(?=(\*)|\/)/gm, (_, star) => (star ? `${indent} ` : indent));
    };
    const text = words.length > 0 ? masked.replace(MASK, unmask) : masked;
    const lastLine = text.lastIndexOf("\n", text.length - 2) + 1;
    if (part === "members") return text.slice(text.indexOf("\n") + 1, lastLine);
    if (part === "head") return text.slice(0, text.lastIndexOf("\n", lastLine - 2) + 1);
    return part === "tail" ? text.slice(lastLine) : text;
  }
}

function pieceOf(code: string, part: CodePiece["part"], longest: number): CodePiece {
  const words: string[] = [];
  // Masking a word could change an escape such as \n or \u00e9, and so how Prettier prints the string.
  if (code.includes("\\")) return { shape: code, words, part };
  const masked = (word: string, mask: string, filler: string): string => {
    words.push(word);
    return mask.padEnd(Math.min(word.length, longest), filler);
  };
  const maskWord = (word: string): string => (KEYWORDS.has(word) ? word : masked(word, word < "a" ? "X" : "x", "x"));
  const shape = code.replace(TOKEN, (token) => {
    if (token.endsWith("*/")) return masked(token, "/** x */", "");
    if (!token.startsWith('"')) return maskWord(token);
    return PHRASE.test(token.slice(1, -1))
      ? `"${masked(token.slice(1, -1), "x-", "-")}"`
      : token.replace(WORD, maskWord);
  });
  return { shape, words, part };
}
