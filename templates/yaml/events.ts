import { EVENT_ID, parseEvents, YAMLException, type Event } from "js-yaml";
import { parserFault, syntaxError, tooDeep, UNCLOSED, type Fault } from "./faults.js";
import { rewriteLeniently } from "./lenient.js";
import type { Limits, Source } from "./source.js";

/** A parsed document. The offsets in its events are into `text`, which may differ from the source's. */
export interface Parsed {
  source: Source;
  text: string;
  events: Event[];
  originalOffset(offset: number): number;
}

const BAD_SEPARATOR: Fault = {
  problem: "only a comment may follow `---` on its line",
  hint: "kubectl takes any line that starts with `---` as a separator. Indent this line, or move its text to the next.",
};

const AFTER_END: Fault = {
  problem: "kubectl ignores what follows `...`, up to the next `---`",
  hint: "Separate documents with `---`.",
};

export function parse(source: Source, limits: Limits): Parsed {
  if (/^\uFEFF?---(?!\s*?(?:#|[\r\n]|$))/.test(source.text)) throw syntaxError(source, 0, BAD_SEPARATOR);
  const parsed = parseLeniently(source, limits);
  const [first] = parsed.events;
  const hasEndMarker = first?.type === EVENT_ID.DOCUMENT && first.explicitEnd;
  if (hasEndMarker && parsed.events.some((event) => event.type === EVENT_ID.DOCUMENT && event !== first)) {
    throw syntaxError(source, source.text.search(/^\.\.\./m), AFTER_END);
  }
  return parsed;
}

function parseLeniently(source: Source, limits: Limits): Parsed {
  const strict = tryParse(source.text, limits);
  if (Array.isArray(strict)) return { source, text: source.text, events: strict, originalOffset: (offset) => offset };

  const { text, originalOffset, unclosedAt } = rewriteLeniently(source.text);
  const lenient = text === source.text ? strict : tryParse(text, limits);
  if (Array.isArray(lenient)) return { source, text, events: lenient, originalOffset };

  const offset = originalOffset(lenient.mark?.position ?? 0);
  if (lenient.reason.startsWith("nesting exceeded")) throw syntaxError(source, offset, tooDeep(limits));
  if (unclosedAt !== undefined && unclosedAt <= offset) throw syntaxError(source, unclosedAt, UNCLOSED);
  throw syntaxError(source, offset, parserFault(lenient.reason));
}

function tryParse(text: string, limits: Limits): Event[] | YAMLException {
  try {
    // js-yaml counts the scalar at the bottom as a level, and a flow collection at the top as two.
    return parseEvents(text, { maxDepth: limits.nesting + 2 });
  } catch (error) {
    if (error instanceof YAMLException) return error;
    throw error;
  }
}
