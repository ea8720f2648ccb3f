// A false alarm costs more than a miss, so a list about which there is any doubt counts as partial.

import { cached } from "../../base/lists.js";
import { perText } from "../../base/memo.js";
import type { ListedValues } from "../../model/facts.js";
import { listAt, type ValueList } from "./value-lists.js";

// Every description is read, and these rule out nearly all of them far sooner than the full patterns would.
const MAY_ANNOUNCE =
  /(?:ble|lid|wed|ted|num)\s+(?:[Vv]alue(?!: The )|[Oo]ption|choice)|(?:alues|ptions|hoices)(?::|\s+(?:are|inc|can))/;
const MAY_IMPLY =
  /(?:\b(?:be|take|to|of|use|following|these|values|options)|ither):?\s+(?:[*•[-]|["'`“‘]|[A-Z][A-Z\d]|\w*_)|[A-Z]\)\s+or/;
const MAY_CHOOSE = /ne\s+of|ither|(?:an|ust|ay|hould)\s+(?:only|be|take|use)|\)\s+or/;

/** These announce the field's values, wherever they stand. */
const ANNOUNCEMENT =
  /\b(?:(?:possible|valid|allow(?:ed|able)|supported|accept(?:ed|able)|available|permitted)\s+(?:enum\s+)?(?:values?|options?|choices)|(?<=^|[.:]\s+|\bThe\s)(?:options|values|choices)(?=:|\s+(?:are|include|can)))\b(?:\s+(?:for|of)\s+(?<subject>[^.:]{1,40}?)(?=:|\s+(?:are|is|include)\b))?(?:\s+(?:currently|are|is|includes?|can|be|either|one|of|the|following|as|follows)\b)*:?/gi;
/** These may be said of anything, so what precedes them in the sentence has to be the field. */
const ALTERNATIVES =
  /\b(?:(?:can|must|may|should)\s+(?:only\s+)?(?:be|take)(?:\s+set\s+to)?(?:\s+(?:either|one\s+of))?|(?:(?:is|specify|use|set\s+to)\s+)?(?:either|one\s+of))(?:\s+(?:the\s+following|these)(?:\s+(?:values|options))?)?\b:?/gi;
const THE_FIELD = /(?:^|,|\bwhich|\bthis|\bit|(?:^|\bthe|\bthis)\s*(?:field|value|values|property|attribute))$/i;
/** Such as "high availability (REGIONAL) or single zone (ZONAL)". */
const GLOSSED_PAIR = /^[^.()]*,[^.(),]+\(([A-Z][A-Z_]{3,})\)\s+or\s[^.(),]+\(([A-Z][A-Z_]{3,})\)\./;
const COMPOUND_CONSTANT = /\b[A-Z][A-Z\d]*(?:_[A-Za-z\d]+)+\b/g;

/** A longer list that nothing announces belongs to a set that grows, and the prose lags behind it. */
const MOST_IN_PROSE = 3;

const SAYS_PARTIAL = /\b(?:includ\w+|such as|for example|e\.g\.|some|common|among|if|when|unless)\b|^for\b/i;
const SAYS_OPEN =
  /\b(?:not (?:an )?exhaustive|non-exhaustive|not limited to|(?:and|or|among) (?:others|more\.|so on)|(?:any|all) other (?:value|string)|(?:more|other|additional|new) \w+ (?:may|might|will|can) be (?:added|supported)|(?:full|complete) list|comma[- ](?:separated|delimited)|separated by|custom value|values(?: in the list)? (?:vary|depend)|latest version|case[- ]insensitive|not case[- ]sensitive)/i;
const SAYS_DEFAULT = /\bdefault(?:s| value)?(?: is| to|:)\s+["'`]?([\w.-]*\w)["'`]?(?=\.?$|\.\s|\s+Possible|\))/i;

const readingsOf = perText(() => new Map<string, ListedValues | undefined>());

/** The values that a description gives for its field, if it lists any. */
export function listedValuesIn(description: string, name: string): ListedValues | undefined {
  if (!description) return undefined;
  const listed = cached(readingsOf(description), name, () => readValues(description, name));
  return listed && { ...listed, values: [...listed.values] };
}

function readValues(description: string, name: string): ListedValues | undefined {
  const announced = announcedLists(description, name);
  const lists = announced.length > 0 ? announced : impliedLists(description, name);
  const [first] = lists;
  if (!first) return undefined;

  const values = new Set(lists.flatMap((list) => list.values));
  const fallback = SAYS_DEFAULT.exec(description)?.[1];
  if (fallback && /^[A-Z][A-Z\d_]+$/.test(fallback)) values.add(fallback);
  // A list that closes the description is the generator's, and so it outranks the prose before it.
  const last = announced.at(-1);
  const isClosing = last?.isWhole && /^[\s\]."']*$/.test(description.slice(last.end));
  const isWhole =
    isClosing ||
    (lists.every((list) => list.isWhole) &&
      !namesOthers(description.slice(announced.length > 0 ? first.end : 0), values));
  if (!isWhole || SAYS_OPEN.test(description)) return { values: [...values], partial: true };
  return { values: [...values], ...(announced.length === 0 && values.size > MOST_IN_PROSE && { loose: true }) };
}

function announcedLists(text: string, name: string): ValueList[] {
  if (!MAY_ANNOUNCE.test(text)) return [];
  return [...text.matchAll(ANNOUNCEMENT)].flatMap((match) => {
    const subject = match.groups?.["subject"];
    const lead = sentenceBefore(text, match.index);
    if ((subject && !isTheField(subject, name)) || /\bexamples?\b/i.test(lead)) return [];
    const list = listAt(text, match.index + match[0].length);
    // "Possible values" starts a sentence of its own, even where the one before it lacks a full stop.
    const context = /^[A-Z]/.test(match[0]) ? match[0] : lead + match[0];
    return list ? [{ ...list, isWhole: list.isWhole && !SAYS_PARTIAL.test(context) }] : [];
  });
}

function impliedLists(text: string, name: string): ValueList[] {
  if (!MAY_CHOOSE.test(text) || !MAY_IMPLY.test(text)) return [];
  const whole = (values: string[]): ValueList[] => [{ values, end: text.length, isWhole: true, isMarked: true }];
  // A description that points at its own field was copied from another.
  if (
    text
      .replace(/['`_\s]/g, "")
      .toLowerCase()
      .includes(`inthe${name.toLowerCase()}field`)
  )
    return [];
  const pair = GLOSSED_PAIR.exec(text);
  if (pair) return whole(pair.slice(1));
  if ((text.match(/\bcan use\s+[A-Z][A-Z\d]*_/g)?.length ?? 0) > 1) return whole(text.match(COMPOUND_CONSTANT) ?? []);

  return [...text.matchAll(ALTERNATIVES)].flatMap((match) => {
    const lead = sentenceBefore(text, match.index).trim();
    const list = (THE_FIELD.test(lead) || isTheField(lead, name)) && listAt(text, match.index + match[0].length);
    if (!list || !list.isMarked || list.values.length < 2) return [];
    // "One of `a` or `b` must be set" is about fields.
    if (/^\s+(?:must|should|can|may|is|are|has|needs?|fields?)\b/.test(text.slice(list.end, list.end + 12))) return [];
    return [{ ...list, isWhole: list.isWhole && !SAYS_PARTIAL.test(lead) }];
  });
}

function isTheField(words: string, name: string): boolean {
  const subject = words.toLowerCase().replace(/^(?:the|this)\s|\sfield$|[^a-z\d]/g, "");
  return subject === name.toLowerCase() || /^(?:field|property|attribute|parameter|this)$/.test(subject);
}

function sentenceBefore(text: string, index: number): string {
  return (
    text
      .slice(Math.max(0, index - 200), index)
      .split(/(?<!\be\.g)\.\s+|\n\s*\n/)
      .at(-1) ?? ""
  );
}

/** Whether a text has something that is written like the values, and is not among them. */
function namesOthers(text: string, values: Set<string>): boolean {
  const hasConstants = [...values].some((value) => /^[A-Z][A-Z\d]/.test(value));
  const alike = hasConstants ? /\b(?:[A-Z][A-Z\d]*(?:_[A-Z\d]+)+|[A-Z]{6,})\b/g : /(?<=\s["'])[\w.-]+(?=["'])/g;
  return (text.match(alike) ?? []).some((word) => !values.has(word));
}
