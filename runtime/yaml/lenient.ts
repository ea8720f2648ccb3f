import { lastAtOrBefore } from "./source.js";

/** A document rewritten so that js-yaml takes it. It means what it meant, and has the same lines. */
export interface Rewritten {
  text: string;
  originalOffset: (offset: number) => number;
  /** Where a quote or bracket opens that is not properly closed. */
  unclosedAt: number | undefined;
}

interface Edit {
  at: number;
  remove: number;
  insert: string;
}

const PROPERTIES = String.raw`(?:[&!]\S*[ \t]+)*`;
/** YAML allows a key 1024 characters. */
const KEY = String.raw`(?:"(?:[^"\\\r\n]|\\.){0,1024}"|'(?:[^'\r\n]|''){0,1024}'|[^\s"'[{#|>&!](?:[^#\r\n]|(?<=\S)#){0,1024}?)`;
/** What comes before the value on a line: indentation, dashes, a key, an anchor and a tag. */
const LINE_HEAD = new RegExp(
  String.raw`( *)((?:[-?:](?:[ \t]+|$))*)(${PROPERTIES}${KEY}(?:(?<=["'])[ \t]*)?:(?:[ \t]+|$))?${PROPERTIES}(?:[&!]\S*$)?`,
  "my",
);
const REST_OF_LINE = /[^\r\n]*(?:\r\n?|\n)?/y;
const AFTER_VALUE = /[ \t]*(?:#|$)/my;
const INDENTATION = / *(?=[ \t]*(\S)?)/y;

/**
 * Go's YAML parser, which kubectl uses, takes some things that the specification and js-yaml refuse:
 *
 * - quoted text, `[...]` and `{...}` that continue on lines with too little indentation;
 * - a comment with no space before it, after a quote, a bracket, a comma or `|`;
 * - `\'` between double quotes;
 * - a lone `-`, or text that ends in `:`, just before the `,`, `]` or `}` of a flow collection;
 * - a tab before or inside a flow collection;
 * - a `|` on a line of its own, as far left as its key;
 * - an alias as a key, with no space before its colon.
 *
 * This mends them all in one pass. It is for the few documents that need it.
 */
export function rewriteLeniently(text: string): Rewritten {
  const edits: Edit[] = [];
  let unclosedAt: number | undefined;
  // The column of the key or dash that owns the next value.
  let ownerColumn = -1;
  let at = 0;
  while (at < text.length && unclosedAt === undefined) {
    const [head = "", indentation = "", dashes = "", key] = matchAt(LINE_HEAD, text, at) ?? [];
    if (key) ownerColumn = indentation.length + dashes.length;
    else if (dashes) ownerColumn = indentation.length + dashes.trimEnd().length - 1;
    if (key?.startsWith("*")) edits.push({ at: at + ownerColumn + key.indexOf(":"), remove: 0, insert: " " });
    for (let index = key ? head.lastIndexOf(":") : head.length; index < head.length; index++) {
      if (head[index] === "\t") edits.push({ at: at + index, remove: 1, insert: " " });
    }
    const isMarker = text.startsWith("---", at);
    at += head.length;

    if (isMarker || matchAt(AFTER_VALUE, text, at)) {
      at = nextLine(text, at);
    } else if (`"'[{`.includes(text.charAt(at))) {
      const end = mendFlow(text, at, " ".repeat(ownerColumn + 1), edits);
      const ranOn = end !== undefined && end > nextLine(text, at) && !matchAt(AFTER_VALUE, text, end);
      if (end === undefined || ranOn) unclosedAt = at;
      else at = nextLine(text, end);
    } else {
      const [header, comment] = matchAt(/[|>][-+\d]*(?=(#)?)/y, text, at) ?? [];
      if (header && head === indentation && head.length === ownerColumn) edits.push({ at, remove: 0, insert: " " });
      if (header && comment) edits.push({ at: at + header.length, remove: 0, insert: " " });
      at = skipDeeperLines(text, nextLine(text, at), ownerColumn);
    }
  }
  return { ...applyEdits(text, edits), unclosedAt };
}

/** Mends the quoted scalar or flow collection at `start`, and returns the offset after it. */
function mendFlow(text: string, start: number, indentation: string, edits: Edit[]): number | undefined {
  let depth = 0;
  let quote = "";
  let plainStart: number | undefined;
  for (let at = start; at < text.length; at++) {
    const character = text.charAt(at);
    const next = text.charAt(at + 1);
    const inPlain = plainStart !== undefined;
    if (character === "\n") {
      if (!text.startsWith(indentation, at + 1)) edits.push({ at: at + 1, remove: 0, insert: indentation });
    } else if (quote === '"' && character === "\\") {
      if (next === "'") edits.push({ at, remove: 1, insert: "" });
      if (next !== "\n") at++;
    } else if (quote) {
      if (character !== quote) continue;
      if (quote === "'" && next === "'") at++;
      else quote = "";
    } else if (character === "\t") {
      const { length } = matchAt(/[ \t]+/y, text, at)?.[0] ?? character;
      const isInsideText = inPlain && !matchAt(/[,\]}#]|$/my, text, at + length);
      if (!isInsideText) edits.push({ at, remove: length, insert: " ".repeat(length) });
      at += length - 1;
    } else if (character === "#" && (!inPlain || /\s/.test(text.charAt(at - 1)))) {
      edits.push({ at, remove: 0, insert: " " });
      at += (matchAt(/#[^\r\n]*/y, text, at)?.[0].length ?? 1) - 1;
    } else if (!inPlain && (character === '"' || character === "'")) {
      quote = character;
    } else if (!inPlain && (character === "&" || character === "!")) {
      at += (matchAt(/[^\s,[\]{}]+/y, text, at)?.[0].length ?? 1) - 1;
    } else if (",[]{}".includes(character) || (character === ":" && (!inPlain || /\s/.test(next)))) {
      if ("[{".includes(character)) depth++;
      if ("]}".includes(character)) depth--;
      if (plainStart !== undefined && /^(?:-|[^'\n\t]*:)[,\]}]$/.test(text.slice(plainStart, at + 1))) {
        edits.push({ at: plainStart, remove: 0, insert: "'" }, { at, remove: 0, insert: "'" });
      }
      plainStart = undefined;
    } else if (/\S/.test(character)) {
      plainStart ??= at;
    }
    if (depth > 0 || quote) continue;
    if (text[at + 1] === "#") edits.push({ at: at + 1, remove: 0, insert: " " });
    return at + 1;
  }
  return undefined;
}

/** Skips the rest of a plain or block scalar, where quotes and brackets are only text. */
function skipDeeperLines(text: string, start: number, ownerColumn: number): number {
  let at = start;
  while (at < text.length) {
    const [indentation = "", firstCharacter] = matchAt(INDENTATION, text, at) ?? [];
    if (firstCharacter && indentation.length <= ownerColumn) break;
    at = nextLine(text, at);
  }
  return at;
}

function applyEdits(text: string, edits: Edit[]): Omit<Rewritten, "unclosedAt"> {
  const editEnds: number[] = [];
  const growths: number[] = [];
  let result = "";
  let copied = 0;
  for (const { at, remove, insert } of edits) {
    result += text.slice(copied, at) + insert;
    copied = at + remove;
    editEnds.push(result.length);
    growths.push(result.length - copied);
  }
  return {
    text: result + text.slice(copied),
    originalOffset: (offset) => offset - (growths[lastAtOrBefore(editEnds, offset)] ?? 0),
  };
}

function nextLine(text: string, offset: number): number {
  return offset + (matchAt(REST_OF_LINE, text, offset)?.[0].length ?? 0);
}

function matchAt(sticky: RegExp, text: string, offset: number): RegExpExecArray | null {
  sticky.lastIndex = offset;
  return sticky.exec(text);
}
