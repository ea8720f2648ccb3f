// Reads the YAML that programs write, several times as fast as js-yaml: block mappings and lists, with plain, quoted and
// literal scalars. It goes by lines, and leaves the characters to regular expressions. It words no error: at anything
// else, valid or not, it gives up, and the full reader takes the document.
import { getScalarValue, SCALAR_STYLE, type ScalarEvent } from "js-yaml";
import { resolvePlain } from "../../runtime/yaml/scalars.js";
import { LIMITS } from "../base/limits.js";

/** Tabs, carriage returns, control characters, byte order marks and surrogates. */
const UNUSUAL_CHARACTER = /[^\n -~\xa0-\ud7ff]/;
const SEPARATOR = /(?:---\n)?/y;
const SPACES = / */y;
/** One line of a plain scalar, up to the colon of a key, a comment or the line's end. */
const PLAIN_LINE = /[^\n:#]*(?:(?::(?![ \n])|(?<! )#)[^\n:#]*)*/y;
const INDICATORS = "\n -?:,[]{}#&*!|>'\"%@`";
const SINGLE_QUOTED = /'[^']*(?:''[^']*)*'/y;
/** kubectl refuses `\/` and surrogates. */
const DOUBLE_QUOTED = /"[^"\\]*(?:\\(?:["\\nrt \n]|x[\da-fA-F]{2}|u(?![dD])[\da-fA-F]{4})[^"\\]*)*"/y;
const LITERAL_HEADER = /\|-?\n +(?=[^ \n])/y;
const LINE_END = /(?: +(?:#[^\n]*)?)?\n/y;
const BLANKS = /[ \n]*/y;
/** YAML allows a key 1024 characters. */
const LONGEST_KEY = 1000;

const GIVE_UP = new Error("not plain block YAML");

/** The value that `readValue` gives a document, strict or not, or else undefined. No key in it is written twice. */
export function readBlockYaml(text: string): unknown {
  if (!text.endsWith("\n") || UNUSUAL_CHARACTER.test(text)) return undefined;
  try {
    return new BlockReader(text).document();
  } catch (error) {
    // A scalar with millions of escapes overflows the stack of a regular expression.
    if (error === GIVE_UP || error instanceof RangeError) return undefined;
    throw error;
  }
}

class BlockReader {
  private readonly text: string;
  private at = 0;
  /** The column of the next key or dash, or -1 at the end of the text. */
  private column = 0;

  constructor(text: string) {
    this.text = text;
  }

  document(): unknown {
    this.nextLine(this.endOf(SEPARATOR, 0));
    if (this.column !== 0) throw GIVE_UP;
    const value = this.mapping(1);
    if (this.at < this.text.length) throw GIVE_UP;
    return value;
  }

  private mapping(depth: number): Record<string, unknown> {
    const { column, text } = this;
    const mapping: Record<string, unknown> = {};
    do {
      const key = this.key();
      if (key === "__proto__" || Object.hasOwn(mapping, key)) throw GIVE_UP;
      if (text[this.at] === " " && text[this.at + 1] !== "#") {
        this.at++;
        mapping[key] = this.scalar(column);
      } else {
        this.endLine(this.at);
        const hasBlock = this.column > column || (this.column === column && this.atDash());
        mapping[key] = hasBlock ? this.block(depth + 1) : null;
      }
    } while (this.column === column);
    if (this.column > column) throw GIVE_UP;
    return mapping;
  }

  private list(depth: number): unknown[] {
    const { column } = this;
    const items: unknown[] = [];
    do {
      this.at += 2;
      this.column += 2;
      items.push(this.atDash() || this.keyEnd() > 0 ? this.block(depth + 1) : this.scalar(column));
    } while (this.column === column && this.atDash());
    if (this.column > column) throw GIVE_UP;
    return items;
  }

  private block(depth: number): unknown {
    if (depth >= LIMITS.nesting) throw GIVE_UP;
    return this.atDash() ? this.list(depth) : this.mapping(depth);
  }

  private atDash(): boolean {
    return this.text[this.at] === "-" && this.text[this.at + 1] === " ";
  }

  /** Where the colon is, if a key starts here. Otherwise -1. */
  private keyEnd(): number {
    const { text, at } = this;
    const first = text.charAt(at);
    const pattern = first === '"' ? DOUBLE_QUOTED : first === "'" ? SINGLE_QUOTED : PLAIN_LINE;
    const end = this.endOf(pattern, at);
    return text[end] === ":" ? end : -1;
  }

  private key(): string {
    const { text, at } = this;
    const end = this.keyEnd();
    if (end < 0 || end - at > LONGEST_KEY) throw GIVE_UP;
    this.at = end + 1;
    const written = text.slice(at, end);
    const first = text.charAt(at);
    if ((first === '"' || first === "'") && !written.includes("\n")) return this.unquote(at, end);
    const isOdd = INDICATORS.includes(first) || first === "." || first === "<" || text[end - 1] === " ";
    if (isOdd || resolvePlain(written) !== written) throw GIVE_UP;
    return written;
  }

  /** `owner` is the column of the key or dash that it belongs to. */
  private scalar(owner: number): unknown {
    const { text, at } = this;
    const first = text.charAt(at);
    if (!INDICATORS.includes(first) || (first === "-" && text.charAt(at + 1) > " ")) return this.plain(owner);
    if (first === "|") return this.literal(owner);
    if (first === '"' || first === "'") return this.quoted(owner, first === '"' ? DOUBLE_QUOTED : SINGLE_QUOTED);
    if (!text.startsWith("{}", at) && !text.startsWith("[]", at)) throw GIVE_UP;
    this.endLine(at + 2);
    return first === "{" ? {} : [];
  }

  private plain(owner: number): unknown {
    const { text } = this;
    let written = "";
    for (;;) {
      const end = this.endOf(PLAIN_LINE, this.at);
      if (text[end] === ":") throw GIVE_UP;
      let last = end;
      while (text[last - 1] === " ") last--;
      written += text.slice(this.at, last);
      this.nextLine(end);
      if (this.column <= owner) break;
      const breaks = this.at - this.column - end;
      if (this.endOf(BLANKS, end) !== this.at) throw GIVE_UP;
      written += breaks === 1 ? " " : "\n".repeat(breaks - 1);
    }
    const value = resolvePlain(written);
    if (typeof value === "number" && !Number.isFinite(value)) throw GIVE_UP;
    return value;
  }

  private quoted(owner: number, pattern: RegExp): string {
    const { text, at } = this;
    const end = this.endOf(pattern, at);
    if (end < 0) throw GIVE_UP;
    for (let lineEnd = text.indexOf("\n", at); lineEnd < end; lineEnd = text.indexOf("\n", lineEnd + 1)) {
      if (text[lineEnd + 1] !== "\n" && !text.startsWith(" ".repeat(owner + 1), lineEnd + 1)) throw GIVE_UP;
    }
    this.endLine(end);
    return this.unquote(at, end);
  }

  private unquote(start: number, end: number): string {
    const style = this.text[start] === '"' ? SCALAR_STYLE.DOUBLE_QUOTED : SCALAR_STYLE.SINGLE_QUOTED;
    return getScalarValue(this.text, { valueStart: start + 1, valueEnd: end - 1, style } as ScalarEvent);
  }

  private literal(owner: number): string {
    const { text, at } = this;
    const isStripped = text[at + 1] === "-";
    let start = this.endOf(LITERAL_HEADER, at);
    const indent = start - at - (isStripped ? 3 : 2);
    if (indent <= owner) throw GIVE_UP;
    const lines: string[] = [];
    for (;;) {
      const end = text.indexOf("\n", start);
      lines.push(text.slice(start, end));
      let next = end + 1;
      while (text[next] === "\n") next++;
      const content = this.endOf(SPACES, next);
      if (text[content] === "\n") throw GIVE_UP;
      if (content - next < indent) {
        this.nextLine(next);
        break;
      }
      for (let empty = end + 1; empty < next; empty++) lines.push("");
      start = next + indent;
    }
    if (!isStripped) lines.push("");
    return lines.join("\n");
  }

  /** Nothing but a comment may follow on this line. */
  private endLine(from: number): void {
    const end = this.text[from] === "\n" ? from : this.endOf(LINE_END, from);
    if (end < 0) throw GIVE_UP;
    this.nextLine(end);
  }

  /** Moves to the next content. `from` is the start or the end of a line, or a comment. */
  private nextLine(from: number): void {
    const { text } = this;
    let start = text[from] === "\n" ? from + 1 : from;
    let at = this.endOf(SPACES, start);
    while (text[at] === "\n" || text[at] === "#") {
      if (at > start && text[at] === "\n") throw GIVE_UP;
      start = text.indexOf("\n", at) + 1;
      at = this.endOf(SPACES, start);
    }
    this.at = at;
    this.column = at < text.length ? at - start : -1;
  }

  /** Where a sticky pattern's match ends, or -1. */
  private endOf(pattern: RegExp, from: number): number {
    pattern.lastIndex = from;
    return pattern.test(this.text) ? pattern.lastIndex : -1;
  }
}
