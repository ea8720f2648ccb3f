import { EVENT_ID, getScalarValue, SCALAR_STYLE, type AliasEvent, type Event, type ScalarEvent } from "js-yaml";
import type { Parsed, ReadSettings } from "./events.js";
import { syntaxError, tooDeep, type YamlFault } from "./faults.js";
import { keyText, resolvePlain, resolveTagged, type Scalar } from "./scalars.js";

type YamlMapping = Record<string, unknown>;

/** Stands for an anchored collection until it is complete. */
const UNFINISHED = Symbol();
/** A string weighs one node for each of this many characters, so that a long one cannot be repeated without bound. */
const CHARACTERS_PER_NODE = 64;

const FAULTS = {
  key: { problem: "a key is empty, null, a list or a map", hint: "Quote the key if it is meant as text." },
  merge: {
    problem: "`<<` merges only a map or a list of maps",
    hint: "Give it an alias of a map, or quote the key if it is meant as text.",
  },
  tag: { problem: "the value does not fit its tag", hint: "Correct the value, or remove the tag." },
  notFinite: { problem: "JSON has no infinity and no NaN", hint: "Quote the value if it is meant as text." },
  unknownAlias: {
    problem: "this alias names no earlier anchor of its document",
    hint: "Define the anchor first, or quote a value that starts with `*`.",
  },
  cycle: { problem: "an anchor contains an alias of itself", hint: "Remove the alias: JSON cannot hold a cycle." },
} satisfies Record<string, YamlFault>;

/** Turns a document's events into the JSON value that kubectl would send. */
export class ValueBuilder {
  private readonly parsed: Parsed;
  private readonly settings: ReadSettings;
  private readonly anchors = new Map<string, unknown>();
  private aliasNodes = 0;
  /** The next event. The first only opens the document. */
  private index = 1;

  constructor(parsed: Parsed, settings: ReadSettings) {
    this.parsed = parsed;
    this.settings = settings;
  }

  build(): unknown {
    return this.value(0);
  }

  private value(depth: number): unknown {
    const event = this.parsed.events[this.index++];
    switch (event?.type) {
      case EVENT_ID.SCALAR: {
        const value = this.scalar(event, getScalarValue(this.parsed.text, event));
        if (typeof value === "number" && !Number.isFinite(value)) this.fail(FAULTS.notFinite);
        return value;
      }
      case EVENT_ID.ALIAS:
        return this.copy(this.target(event), depth);
      case EVENT_ID.MAPPING:
      case EVENT_ID.SEQUENCE: {
        if (depth >= this.settings.nesting) this.fail(tooDeep(this.settings));
        const anchor = event.anchorStart === -1 ? undefined : this.anchorName(event);
        if (anchor) this.anchors.set(anchor, UNFINISHED);
        const value = event.type === EVENT_ID.MAPPING ? this.mapping(depth + 1) : this.sequence(depth + 1);
        if (anchor && this.anchors.get(anchor) === UNFINISHED) this.anchors.set(anchor, value);
        return value;
      }
      default:
        return null;
    }
  }

  private scalar(event: ScalarEvent, written: string): Scalar {
    let value = resolveScalar(this.parsed.text, event, written);
    if (this.settings.keepsWords && typeof value === "boolean" && !/^(?:true|false)$/i.test(written)) value = written;
    if (value === undefined) this.fail(FAULTS.tag);
    if (event.anchorStart !== -1) this.anchors.set(this.anchorName(event), value);
    return value;
  }

  private sequence(depth: number): unknown[] {
    const items: unknown[] = [];
    while (!this.closes()) items.push(this.value(depth));
    return items;
  }

  private mapping(depth: number): YamlMapping {
    const mapping: YamlMapping = {};
    while (!this.closes()) {
      const key = this.key();
      if (key !== undefined && this.settings.onReplacedKey && Object.hasOwn(mapping, key))
        this.settings.onReplacedKey();
      if (key === undefined) this.merge(mapping, depth);
      else setEntry(mapping, key, this.value(depth));
    }
    return mapping;
  }

  /** The next key, or undefined for the merge key. */
  private key(): string | undefined {
    const event = this.parsed.events[this.index++];
    if (event?.type === EVENT_ID.SCALAR) {
      const written = getScalarValue(this.parsed.text, event);
      if (written === "<<" && isMergeKey(this.parsed.text, event)) return undefined;
      const key = this.scalar(event, written);
      if (this.settings.keepsWords) return written;
      if (key !== null) return typeof key === "string" ? key : keyText(key, written);
    } else if (event?.type === EVENT_ID.ALIAS) {
      const key = this.target(event);
      if (isScalar(key)) return String(key);
    }
    return this.fail(FAULTS.key);
  }

  /** Unlike in the specification, merged keys replace those written before them. */
  private merge(mapping: YamlMapping, depth: number): void {
    const start = this.index;
    const value = this.value(depth - 1);
    const isList = this.parsed.events[start]?.type === EVENT_ID.SEQUENCE;
    for (const merged of isList ? (value as unknown[]).slice().reverse() : [value]) {
      if (typeof merged !== "object" || merged === null || Array.isArray(merged)) this.fail(FAULTS.merge, start);
      for (const [key, item] of Object.entries(merged)) setEntry(mapping, key, item);
    }
  }

  private target(alias: AliasEvent): unknown {
    const target = this.anchors.get(this.anchorName(alias));
    if (target === undefined) this.fail(FAULTS.unknownAlias);
    if (target === UNFINISHED) this.fail(FAULTS.cycle);
    return target;
  }

  /** Aliases are expanded, so that the result is a tree, which is safe to walk and to change. */
  private copy(value: unknown, depth: number): unknown {
    this.aliasNodes += typeof value === "string" ? Math.ceil((value.length + 1) / CHARACTERS_PER_NODE) : 1;
    if (this.aliasNodes > this.settings.aliasNodes) {
      this.fail({
        problem: `aliases expand beyond the limit of ${String(this.settings.aliasNodes)} nodes`,
        hint: "Remove the aliases that repeat other aliases.",
      });
    }
    if (typeof value !== "object" || value === null) return value;
    if (depth >= this.settings.nesting) this.fail(tooDeep(this.settings));
    if (Array.isArray(value)) return value.map((item) => this.copy(item, depth + 1));
    const mapping: YamlMapping = {};
    for (const [key, item] of Object.entries(value)) setEntry(mapping, key, this.copy(item, depth + 1));
    return mapping;
  }

  private closes(): boolean {
    if (this.parsed.events[this.index]?.type !== EVENT_ID.POP) return false;
    this.index++;
    return true;
  }

  private anchorName(event: { anchorStart: number; anchorEnd: number }): string {
    return this.parsed.text.slice(event.anchorStart, event.anchorEnd);
  }

  private fail(fault: YamlFault, index: number = this.index - 1): never {
    const { events, source, originalOffset } = this.parsed;
    // An empty scalar has no offset, so the nearest event before it stands in.
    let offset = -1;
    for (let at = index; at > 0 && offset === -1; at--) offset = startOf(events[at]);
    throw syntaxError(source, originalOffset(Math.max(offset, 0)), fault);
  }
}

/** The value of a scalar whose text is `written`. It is undefined when that does not fit its tag. */
export function resolveScalar(text: string, event: ScalarEvent, written: string): Scalar | undefined {
  if (event.tagStart !== -1) return resolveTagged(written, text.slice(event.tagStart, event.tagEnd));
  return event.style === SCALAR_STYLE.PLAIN ? resolvePlain(written) : written;
}

/** Whether a key whose text is `<<` merges. */
export function isMergeKey(text: string, event: ScalarEvent): boolean {
  if (event.tagStart === -1) return event.style === SCALAR_STYLE.PLAIN;
  return text.slice(event.tagStart, event.tagEnd) === "!!merge";
}

/** Where a node starts, its quote or `*` included; -1 for one that has no text. */
export function startOf(event: Event | undefined): number {
  switch (event?.type) {
    case EVENT_ID.SCALAR: {
      const isQuoted = event.style === SCALAR_STYLE.SINGLE_QUOTED || event.style === SCALAR_STYLE.DOUBLE_QUOTED;
      return event.valueStart - (isQuoted ? 1 : 0);
    }
    case EVENT_ID.ALIAS:
      return event.anchorStart - 1;
    case EVENT_ID.MAPPING:
    case EVENT_ID.SEQUENCE:
      return event.start;
    default:
      return -1;
  }
}

function setEntry(mapping: YamlMapping, key: string, value: unknown): void {
  if (key !== "__proto__") mapping[key] = value;
  else Object.defineProperty(mapping, key, { value, enumerable: true, writable: true, configurable: true });
}

function isScalar(value: unknown): value is string | number | bigint | boolean {
  return typeof value !== "object";
}
