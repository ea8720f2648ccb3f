/** A run of text. Pages are described in spans, so that HTML and Markdown each escape in one place. */
export interface TextSpan {
  text: string;
  href?: string;
  code?: true;
}

/** A labelled line, such as "Default" and its value. */
export interface Fact {
  label: string;
  value: TextSpan[];
  /** More on it, which the site shows on request. */
  detail?: TextSpan[];
}

const URL_IN_TEXT = /\bhttps?:\/\/[\w[][^\s<>"`\\^{}|\u0080-\uffff]*/gi;
const STARTS_OWN_LINE = /^(\s|[-*•+#>|]|\d+[.)]\s|```)/;
const LIST_ITEM = /^\s*(?:[-*•+]|\d+[.)])\s/;
/** A line of a wrapped comment is rarely shorter than this, so a shorter one was ended on purpose. */
const WRAPPED_LINE_LENGTH = 55;

export function plain(text: string): TextSpan {
  return { text };
}

export function code(text: string, href?: string): TextSpan {
  return href === undefined ? { text, code: true } : { text, href, code: true };
}

export function joined(items: (TextSpan | TextSpan[])[], separator = ", "): TextSpan[] {
  return items.flatMap((item, index) => (index === 0 ? item : [plain(separator), item].flat()));
}

/** The fact as a list of one, or of none when it has no value. */
export function factIfAny(label: string, value: TextSpan[]): Fact[] {
  return value.length > 0 ? [{ label, value }] : [];
}

/** Upstream text, in which nothing is markup and only http and https URLs are links. */
export function linkified(text: string): TextSpan[] {
  if (!text.includes("://")) return text ? [plain(text)] : [];
  const spans: TextSpan[] = [];
  let position = 0;
  for (const match of text.matchAll(URL_IN_TEXT)) {
    const url = withoutClosingPunctuation(match[0]);
    // `https://host/{project}` and `https://[HOST]` are templates, not addresses.
    if (/[{<]/.test(text.charAt(match.index + match[0].length)) && /[/=$.]$/.test(match[0])) continue;
    if (!URL.canParse(url)) continue;
    spans.push(plain(text.slice(position, match.index)), { text: url, href: url });
    position = match.index + url.length;
  }
  return [...spans, plain(text.slice(position))].filter((span) => span.text !== "");
}

/** A sentence of ours, such as a dialect's note, in which backticks mark code. */
export function withCode(sentence: string): TextSpan[] {
  const parts = sentence.split(/(`` .*? ``|`[^`]*`)/s);
  return parts.flatMap((text, index) =>
    index % 2 === 0 ? linkified(text) : code(text.replace(/^`` | ``$|^`|`$/g, "")),
  );
}

/** Cuts a URL at the bracket that closes the text around it, and before the end of the sentence. */
function withoutClosingPunctuation(url: string): string {
  let end = 0;
  for (let depth = 0; end < url.length; end++) {
    if ("([".includes(url.charAt(end))) depth++;
    else if (")]".includes(url.charAt(end)) && --depth < 0) break;
  }
  while (".,;:!?'*".includes(url.charAt(end - 1))) end--;
  return url.slice(0, end);
}

/** A description's paragraphs. Lines that were only wrapped are joined; lists and indented lines keep their breaks. */
export function paragraphs(description: string | undefined): TextSpan[][] {
  if (!description) return [];
  if (!/[\r\n]/.test(description)) return [linkified(description.trim())];
  const blocks = description.replace(/\r\n?/g, "\n").split(/\n[ \t]*\n/);
  return blocks.map(unwrapped).filter(Boolean).map(linkified);
}

function unwrapped(block: string): string {
  const lines = withoutMargin(block.split("\n").map((line) => line.trimEnd()));
  const kept: string[] = [];
  lines.forEach((line, index) => {
    const isInItem = LIST_ITEM.test(kept.at(-1) ?? "");
    kept.push(continues(lines[index - 1] ?? "", line, isInItem) ? `${kept.pop()} ${line.trim()}` : line);
  });
  return kept.join("\n").trim();
}

/** Takes the indentation that all lines share, so that they stay level with the first. */
function withoutMargin(lines: string[]): string[] {
  const margin = lines.reduce((least, line) => (line ? Math.min(least, line.search(/\S/)) : least), Infinity);
  return lines.map((line) => line.slice(margin));
}

function continues(previous: string, line: string, isInItem: boolean): boolean {
  const isMidSentence = / [\w,]+$/.test(previous) && /^\s*[a-z]+\b(?!:)/.test(line);
  // The later lines of a list's item hang under its first.
  const text = isInItem && !/^\s*\w+:(?: |$)/.test(line) ? line.trimStart() : line;
  return isMidSentence || (previous.length >= WRAPPED_LINE_LENGTH && !STARTS_OWN_LINE.test(text));
}
