// The server reads `email` as one RFC 5322 address, so a display name or a group of one may surround it.
import type { Part } from "../validate/part.js";
import { isIpv4, isIpv6 } from "./addresses.js";
import { formatCheck } from "./format.js";

const ATOM = /[\w!#$%&'*+/=?^`{|}~.\x80-\uffff-]+/y;
const QUOTED = /"(?:[\t !#-[\]-~\x80-\uffff]|\\[\t -~\x80-\uffff])*"/y;
const DOMAIN_LITERAL = /\[[!-Z^-~]*\]/y;
const SPACE = /[ \t]*/y;
/** An RFC 2047 word in a character set that the server does not know. */
const UNDECODABLE_WORD = /^=\?(?!(?:utf-8|iso-8859-1|us-ascii)\?)[^?]+\?[bq]\?[^?]*\?=$/i;
const BARE_ADDRESS = /^[\w!#$%&'*+/=?^`{|}~-]+(?:\.[\w!#$%&'*+/=?^`{|}~-]+)*@[a-z\d-]+(?:\.[a-z\d-]+)*$/i;

export const emailFormat: Part = {
  check: formatCheck,
  formats: {
    email: {
      expected: "an email address such as name@example.com",
      custom: (text) => {
        const scanner = new Scanner(text);
        return scanner.mailbox(true) && scanner.comments() && scanner.isAtEnd();
      },
      plain: (text) => BARE_ADDRESS.test(text),
    },
  },
};

/** Each method consumes what it is named for, and says whether that was there. */
class Scanner {
  private readonly text: string;
  private index = 0;

  constructor(text: string) {
    this.text = text;
  }

  isAtEnd(): boolean {
    return this.index >= this.text.length;
  }

  mailbox(mayBeGroup: boolean): boolean {
    this.take(SPACE);
    const start = this.index;
    if (this.address()) return true;
    this.index = start;
    if (this.text[start] !== "<" && !this.displayName()) return false;
    this.take(SPACE);
    if (mayBeGroup && this.character(":")) return this.mailbox(false) && this.comments() && this.character(";");
    return this.character("<") && this.address() && this.character(">");
  }

  /** Spaces and comments, which nest. */
  comments(): boolean {
    for (this.take(SPACE); this.character("("); this.take(SPACE)) {
      for (let depth = 1; depth > 0;) {
        if (this.isAtEnd()) return false;
        const character = this.text[this.index++];
        if (character === "\\") this.index++;
        else if (character === "(") depth++;
        else if (character === ")") depth--;
      }
    }
    return true;
  }

  private address(): boolean {
    this.take(SPACE);
    const quoted = this.take(QUOTED);
    if (!(quoted ? quoted !== '""' : this.dottedAtom()) || !this.character("@")) return false;
    this.take(SPACE);
    const literal = this.take(DOMAIN_LITERAL)?.slice(1, -1);
    return literal === undefined ? this.dottedAtom() : isIpv4(literal, "strict") || isIpv6(literal, "strict");
  }

  private displayName(): boolean {
    let words = 0;
    for (let word; (word = this.take(QUOTED) ?? this.take(ATOM)) && !UNDECODABLE_WORD.test(word); words++) {
      if (!this.comments()) return false;
    }
    return words > 0;
  }

  private dottedAtom(): boolean {
    const atom = this.take(ATOM);
    return atom !== undefined && !atom.split(".").includes("");
  }

  private character(expected: string): boolean {
    const isThere = this.text[this.index] === expected;
    if (isThere) this.index++;
    return isThere;
  }

  private take(token: RegExp): string | undefined {
    token.lastIndex = this.index;
    const text = token.exec(this.text)?.[0];
    this.index += text?.length ?? 0;
    return text;
  }
}
