import { EVENT_ID, type Event, type parseEvents, type YAMLException } from "js-yaml";
import { parserFault, syntaxError, tooDeep, UNCLOSED, type YamlFault } from "./faults.js";
import { rewriteLeniently } from "./lenient.js";
import type { Limits, YamlSource } from "./source.js";

export interface ReadSettings extends Limits {
  /** js-yaml's parser. The caller picks the build, as they differ in speed. */
  parseEvents: typeof parseEvents;
  /** Also refuses valid YAML that kubectl refuses. A manifest must pass kubectl, but an OpenAPI document need not. */
  strict?: boolean;
  /** Only `true` and `false` are booleans, as in YAML 1.2, and keys stay as they are written. */
  keepsWords?: boolean;
  /** Called when a key of a YAML document replaces an earlier or a merged one. */
  onReplacedKey?: () => void;
}

/** A parsed document. The offsets in its events are into `text`, which may differ from the source's. */
export interface Parsed {
  source: YamlSource;
  text: string;
  events: Event[];
  originalOffset: (offset: number) => number;
}

const BAD_SEPARATOR: YamlFault = {
  problem: "only a comment may follow `---` on its line",
  hint: "kubectl takes any line that starts with `---` as a separator. Indent this line, or move its text to the next.",
};

const AFTER_END: YamlFault = {
  problem: "kubectl ignores what follows `...`, up to the next `---`",
  hint: "Separate documents with `---`.",
};

export function parse(source: YamlSource, settings: ReadSettings): Parsed {
  if (/^\uFEFF?---(?!\s*?(?:#|[\r\n]|$))/.test(source.text)) throw syntaxError(source, 0, BAD_SEPARATOR);
  const parsed = parseLeniently(source, settings);
  const [first] = parsed.events;
  const hasEndMarker = first?.type === EVENT_ID.DOCUMENT && first.explicitEnd;
  if (hasEndMarker && parsed.events.some((event) => event.type === EVENT_ID.DOCUMENT && event !== first)) {
    throw syntaxError(source, source.text.search(/^\.\.\./m), AFTER_END);
  }
  return parsed;
}

function parseLeniently(source: YamlSource, settings: ReadSettings): Parsed {
  const direct = tryParse(source.text, settings);
  // js-yaml does not refuse `[C:]`, but takes it for a map.
  if (Array.isArray(direct) && !/:[,\]}]/.test(source.text)) {
    return { source, text: source.text, events: direct, originalOffset: (offset) => offset };
  }

  const { text, originalOffset, unclosedAt } = rewriteLeniently(source.text);
  const lenient = text === source.text ? direct : tryParse(text, settings);
  if (Array.isArray(lenient)) return { source, text, events: lenient, originalOffset };

  const offset = originalOffset(lenient.mark?.position ?? 0);
  if (lenient.reason.startsWith("nesting exceeded")) throw syntaxError(source, offset, tooDeep(settings));
  if (unclosedAt !== undefined && unclosedAt <= offset) throw syntaxError(source, unclosedAt, UNCLOSED);
  throw syntaxError(source, offset, parserFault(lenient.reason));
}

function tryParse(text: string, settings: ReadSettings): Event[] | YAMLException {
  try {
    // js-yaml counts the scalar at the bottom as a level, and a flow collection at the top as two.
    return settings.parseEvents(text, { maxDepth: settings.nesting + 2 });
  } catch (error) {
    if ((error as Error).name === "YAMLException") return error as YAMLException;
    throw error;
  }
}
