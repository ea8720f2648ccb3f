import { EVENT_ID, getScalarValue } from "js-yaml";
import type { Path } from "../../runtime/result.js";
import { parse } from "../../runtime/yaml/events.js";
import { keyText } from "../../runtime/yaml/scalars.js";
import { lineStarts, positionAt, type Position, type YamlSource } from "../../runtime/yaml/source.js";
import { isMergeKey, resolveScalar, startOf } from "../../runtime/yaml/values.js";
import { READ_SETTINGS } from "./settings.js";

/** Where a value is written, as offsets into the text of its source. */
export interface Span {
  /** Where its key starts; for an item of a list and for the root, where it starts itself. */
  start: number;
  /** The text of a scalar or alias, quotes included. That of a block scalar starts on the line after its `|`. */
  scalar?: { start: number; end: number };
  /** By key, or by index as text. Those that an alias or `<<` brings in lie at their anchor. */
  children?: Map<string, Span>;
  /** Where the same key was written before, in the same mapping. */
  replaces?: number;
}

/** The places of a readable document's values. It parses the text again, so make one only when it is needed. */
export class Outline {
  readonly source: YamlSource;
  readonly root: Span;
  private readonly lineStarts: number[];

  constructor(source: YamlSource) {
    this.source = source;
    this.root = readPlaces(source);
    this.lineStarts = lineStarts(source.text);
  }

  /** The place of a path, or of its nearest ancestor that is written. */
  find(path: Path): { place: Span; exact: boolean } {
    let place = this.root;
    for (const step of path) {
      const child = place.children?.get(String(step));
      if (!child) return { place, exact: false };
      place = child;
    }
    return { place, exact: true };
  }

  /** The line and column of an offset in the file. */
  position(offset: number): Position {
    return positionAt(this.source, offset, this.lineStarts);
  }

  /** The offsets of the line that holds an offset, its line break included. */
  lineAround(offset: number): { start: number; end: number } {
    const index = this.position(offset).line - this.source.line;
    return { start: this.lineStarts[index] ?? 0, end: this.lineStarts[index + 1] ?? this.source.text.length };
  }
}

function readPlaces(source: YamlSource): Span {
  const { text, events, originalOffset } = parse(source, READ_SETTINGS);
  const anchors = new Map<string, Span>();
  let index = 1;
  // An empty scalar has no text, so it takes the offset of the node before it.
  let latest = 0;
  return readPlace();

  function readPlace(): Span {
    const event = events[index++];
    if (!event || event.type === EVENT_ID.POP || event.type === EVENT_ID.DOCUMENT) return { start: latest };
    const offset = startOf(event);
    if (offset !== -1) latest = originalOffset(offset);
    const place: Span = { start: latest };
    const anchor = text.slice(event.anchorStart, event.anchorEnd);
    if (event.type === EVENT_ID.ALIAS) {
      return { ...anchors.get(anchor), ...place, scalar: { start: latest, end: originalOffset(event.anchorEnd) } };
    }
    if (anchor) anchors.set(anchor, place);
    if (event.type !== EVENT_ID.SCALAR) {
      place.children = event.type === EVENT_ID.MAPPING ? readEntries() : readItems();
      index++;
    } else if (offset !== -1) {
      const closingQuote = event.valueStart - offset;
      place.scalar = { start: latest, end: originalOffset(event.valueEnd + closingQuote) };
    }
    return place;
  }

  function readItems(): Map<string, Span> {
    const items = new Map<string, Span>();
    while (events[index]?.type !== EVENT_ID.POP) items.set(String(items.size), readPlace());
    return items;
  }

  function readEntries(): Map<string, Span> {
    const entries = new Map<string, Span>();
    const writtenKeys = new Map<string, number>();
    for (let event = events[index]; event?.type !== EVENT_ID.POP; event = events[index]) {
      const { start } = readPlace();
      const isList = events[index]?.type === EVENT_ID.SEQUENCE;
      const value = readPlace();
      if (event?.type !== EVENT_ID.SCALAR) continue;
      const written = getScalarValue(text, event);
      if (written === "<<" && isMergeKey(text, event)) {
        const merged = isList ? [...(value.children?.values() ?? [])].reverse() : [value];
        for (const { children } of merged) children?.forEach((place, key) => entries.set(key, place));
      } else {
        const key = keyText(resolveScalar(text, event, written) ?? written, written);
        const replaces = writtenKeys.get(key);
        writtenKeys.set(key, start);
        entries.set(key, replaces === undefined ? { ...value, start } : { ...value, start, replaces });
      }
    }
    return entries;
  }
}
