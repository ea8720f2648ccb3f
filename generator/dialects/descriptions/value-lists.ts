// The grammar of a list of values in prose: `[A, B]`, `"a" (gloss) or "b"`, `a | b`, or bullets.

export interface ValueList {
  values: string[];
  /** Where it ends in the text. */
  end: number;
  /** Nothing suggests that the list goes on, or that it is some other part of speech. */
  isWhole: boolean;
  /** Every value is quoted, or written as a constant. */
  isMarked: boolean;
}

const QUOTED = /["'`“‘]{1,2}([^"'`“”‘’\n]{1,80})["'`”’]{1,2}|""/y;
const BARE = /\*\*([\w.-]+)\*\*|\w(?:[\w+-]|[./:](?=\w))*/y;
const GLOSS = /\s*\((?:[^()]|\([^()]*\))*\)|\s*\[deprecated\]/iy;
const SEPARATOR = /\s*,?\s+(?:and\/or|and|or)\s+|\s*[,|;]\s*|\.?\s+(?=["'`])|\s*\n\s*(?=[A-Z][A-Z\d_]+\.?$)/my;
const CLEAN_END =
  /\s*(?:\]|["'|]?\.?["']?\s*$|\.["']?\s|\)[.\s]|\n\s*\n|\s[A-Z][a-z]+\b|,\s+(?:with|where|which|for more|defaults?)\b)/y;
/** As in "AWS_IAM for using permissions, or CUSTOM for using an authorizer". */
const PURPOSE = /\s+for\s[^,._]+(?=[,.])/y;
const BULLET = /(?:^|\s)[*•]\s+|(?:^|\n|[.:)]\s)\s*-\s+|\s-\s+(?=["'`]|[A-Z][A-Z_]{2})/g;
const AFTER_BULLET_VALUE = /\s*(?:$|[:(,.\n]|[-–—=]\s|[A-Z][a-z]+\b)/y;
const CONSTANT = /^(?:[A-Z][A-Z\d_.-]+|\w*[A-Z]\w*_\w+|\d+[A-Z]\w*)$/;

/** Words that describe values, and are none themselves. */
const PROSE =
  /^(?:an?|the|in|at|as|to|of|from|see|and|or|etc|e\.g|between|either|empty|blank|listed|below|following|documented|(?:string|integer|number|letter|digit|character|hyphen|underscore)s?|alphanumeric|(?:lower|upper)-?case|case-\w+)$/i;
/** A range or a template stands for many values. */
const OPEN_VALUE = /^(?:-?[\d.]+-[\d.]+|[a-z]-[a-z])$|[<>{}[\]()…]|\/.*\/|\.\.\.|\S\*|\*\S|:\/\//i;

/** The list that starts at a place in a text, if one does. */
export function listAt(text: string, start: number): ValueList | undefined {
  const opening = matchAt(/\s*(?:(\[)(?![^\]]*\]\()\s*|(?<=:)-\s(?=[^\n]{1,60},)|(?=([*•-])\s)|)/y, text, start);
  const from = start + (opening?.[0].length ?? 0);
  return opening?.[2] ? bulletsAt(text, from) : inlineAt(text, from, Boolean(opening?.[1]));
}

function inlineAt(text: string, start: number, isBracketed: boolean): ValueList | undefined {
  const items: ListedItem[] = [];
  let end = start;
  let isJoined = false;
  let gloss = GLOSS;
  for (let item = itemAt(text, start); item;) {
    items.push(item);
    if (items.length === 1 && item.isMarked && matchAt(PURPOSE, text, item.end)) gloss = PURPOSE;
    end = item.end + (matchAt(gloss, text, item.end)?.[0].length ?? 0);
    const separator = matchAt(SEPARATOR, text, end)?.[0];
    item = separator === undefined ? undefined : itemAt(text, end + separator.length);
    // Among constants, a plain word carries on the sentence.
    if (item && !item.isMarked && /^[a-z]+$/.test(item.value) && items.every(({ isMarked }) => isMarked)) {
      if (!isBracketed && !matchAt(CLEAN_END, text, item.end) && !matchAt(SEPARATOR, text, item.end)) item = undefined;
    }
    if (item) isJoined = /and|or/.test(separator ?? "");
  }
  const list = listOf(items, end);
  const endsCleanly = matchAt(isBracketed ? /\s*\]/y : CLEAN_END, text, end) !== null;
  if (!list || endsCleanly) return gloss === PURPOSE && items.length === 1 ? undefined : list;
  if (isBracketed || !list.isMarked) return undefined;
  return { ...list, isWhole: list.isWhole && isJoined && !matchAt(SEPARATOR, text, end) };
}

function bulletsAt(text: string, start: number): ValueList | undefined {
  const rest = text.slice(start);
  const items: ListedItem[] = [];
  let isWhole = true;
  for (const bullet of rest.matchAll(BULLET)) {
    const item = itemAt(text, start + bullet.index + bullet[0].length);
    const standsAlone = item && (item.isMarked || matchAt(AFTER_BULLET_VALUE, text, item.end));
    if (standsAlone) items.push(item);
    if (!standsAlone || matchAt(/\s*(?:,|\||or|and)\s+["'`A-Z]/y, text, item.end)) isWhole = false;
  }
  const list = listOf(items, items.at(-1)?.end ?? start);
  // Bullets that start alike are sentences.
  if (list && items.length > 1 && new Set(list.values).size === 1) return undefined;
  return list && (isWhole || list.isMarked) ? { ...list, isWhole: list.isWhole && isWhole } : undefined;
}

interface ListedItem {
  value: string;
  end: number;
  isMarked: boolean;
}

function itemAt(text: string, start: number): ListedItem | undefined {
  const quoted = matchAt(QUOTED, text, start);
  if (quoted) return { value: quoted[1] ?? "", end: start + quoted[0].length, isMarked: true };
  const bare = matchAt(BARE, text, start);
  if (!bare) return undefined;
  const value = bare[1] ?? bare[0];
  const isMarked = CONSTANT.test(value);
  // A capital letter alone is a value where the next word is not one of a sentence, as in `A | AAAA`.
  const isProse = !isMarked && PROSE.test(value) && !matchAt(/A\s*[,|]/y, text, start);
  return isProse ? undefined : { value, end: start + bare[0].length, isMarked };
}

function listOf(items: ListedItem[], end: number): ValueList | undefined {
  const given = items.map(({ value }) => value).filter(Boolean);
  const values = given.filter((value) => !OPEN_VALUE.test(value));
  if (values.length === 0) return undefined;
  return { values, end, isWhole: values.length === given.length, isMarked: items.every(({ isMarked }) => isMarked) };
}

function matchAt(pattern: RegExp, text: string, index: number): RegExpExecArray | null {
  pattern.lastIndex = index;
  return pattern.exec(text);
}
