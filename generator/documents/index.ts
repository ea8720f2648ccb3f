import { isObject } from "../../runtime/objects.js";
import type { Path } from "../../runtime/result.js";
import { readValue } from "../../runtime/yaml/read.js";
import { YamlError, type Position, type YamlSource } from "../../runtime/yaml/source.js";
import { splitDocuments } from "../../runtime/yaml/split.js";
import { InputError } from "../base/errors.js";
import { READ_SETTINGS } from "./settings.js";
import type { SourceFile } from "../sources/types.js";
import { cutList } from "./long-lists.js";
import { Outline } from "./outline.js";
import { readText } from "../sources/text.js";

/** A List with more text than this is read an item at a time. */
const LONG_DOCUMENT = 1024 * 1024;

/** One value of a file: a YAML or JSON document, or an item of a List or of a top-level array. */
export interface Document {
  value: unknown;
  file: string;
  /** Where a path's key or item starts, or else its nearest ancestor that is written. */
  locate: (path: Path) => Position;
  /** The text that it was read from, which the items of one List may share. */
  source: YamlSource;
  /** Its path in that text: empty, or such as `["items", 3]`. */
  prefix: Path;
  /** The places of all values in that text, worked out on first use. */
  outline(): Outline;
  /** Whether the outline is worth searching for keys that are written twice. Only a strict reading tells. */
  mayRepeatKeys: boolean;
}

/** A file's documents as kubectl reads them, with Lists unwrapped and empty ones dropped. Throws `InputError`. */
export function readDocuments(file: SourceFile): Document[] {
  return Array.from(streamDocuments(file), (document) => {
    if (document instanceof InputError) throw document;
    return document;
  });
}

/**
 * Like `readDocuments`, but one at a time, and with an error in the place of each that cannot be read. `strict` also
 * refuses the valid YAML that kubectl refuses.
 */
export function* streamDocuments(file: SourceFile, { strict = false } = {}): Generator<Document | InputError, void> {
  try {
    const values = "kept" in file.content ? file.content.kept?.values?.()?.values() : undefined;
    for (const source of splitDocuments(readText(file)))
      yield* values ? documentsWith(values.next().value, source, file.name) : documentsOf(source, file.name, strict);
  } catch (error) {
    yield asInputError(error, file.name);
  }
}

/** A document that is not meant for kubectl, read again so that a key `y` or a value `NO` stays text. */
export function withWordsKept(document: Document): Document {
  if (document.prefix.length > 0 || /^\s*\{\s*"/.test(document.source.text)) return document;
  return { ...document, value: readValue(document.source, { ...READ_SETTINGS, keepsWords: true }) };
}

function* documentsOf(source: YamlSource, file: string, strict: boolean): Generator<Document | InputError, void> {
  let given = 0;
  try {
    const list = source.text.length > LONG_DOCUMENT ? cutList(source) : undefined;
    const envelope = list && readValue(list.envelope, READ_SETTINGS);
    const items = isList(envelope) ? (envelope.items ?? []) : envelope;
    if (list && Array.isArray(items) && items.length === 0) {
      for (const item of list.items) {
        const documents = parseSource(item, file, strict, isList(envelope) ? envelope : undefined);
        given += documents.length;
        yield* documents;
      }
      return;
    }
  } catch (error) {
    // A piece may fail where the whole does not, as when one item uses another's anchor.
    if (!(error instanceof YamlError)) throw error;
  }
  try {
    yield* parseSource(source, file, strict).slice(given);
  } catch (error) {
    yield asInputError(error, file);
  }
}

let replacedKeys = 0;
const STRICT_SETTINGS = { ...READ_SETTINGS, strict: true, onReplacedKey: () => replacedKeys++ };

/** A text's values, read strictly, unless it takes more than these to make its documents. Throws `YamlError`. */
export function plainValuesOf(text: string): unknown[] | undefined {
  const sources = [...splitDocuments([text])];
  if (sources.some((source) => source.text.length > LONG_DOCUMENT)) return undefined;
  const before = replacedKeys;
  const values = sources.map((source) => readValue(source, STRICT_SETTINGS));
  return replacedKeys === before ? values : undefined;
}

/** The documents of one text. `list` is the List that it was cut from. */
function parseSource(source: YamlSource, file: string, strict: boolean, list?: ListObject): Document[] {
  const before = replacedKeys;
  const root = readValue(source, strict ? STRICT_SETTINGS : READ_SETTINGS);
  const rootWithKinds =
    list && (Array.isArray(root) ? root.map((item) => withKindOf(list, item)) : withKindOf(list, root));
  return documentsWith(rootWithKinds ?? root, source, file, replacedKeys > before);
}

function documentsWith(root: unknown, source: YamlSource, file: string, mayRepeatKeys = false): Document[] {
  let cached: Outline | undefined;
  const outline = (): Outline => (cached ??= new Outline(source));
  const documents: Document[] = [];
  unwrap(root, [], (value, prefix) => {
    const locate = (path: Path): Position => outline().position(outline().find([...prefix, ...path]).place.start);
    documents.push({ value, file, locate, source, prefix, outline, mayRepeatKeys });
  });
  return documents;
}

function unwrap(value: unknown, prefix: Path, add: (value: unknown, prefix: Path) => void): void {
  if (Array.isArray(value)) {
    value.forEach((item, index) => unwrap(item, [...prefix, index], add));
  } else if (isList(value)) {
    value.items?.forEach((item, index) => unwrap(withKindOf(value, item), [...prefix, "items", index], add));
  } else if (value !== null) {
    add(value, prefix);
  }
}

interface ListObject {
  apiVersion?: unknown;
  kind: string;
  items?: unknown[] | null;
}

/** A custom kind may be called `AllowList`, so the name alone does not decide. */
function isList(value: unknown): value is ListObject {
  if (!isObject(value)) return false;
  const { kind, items, metadata } = value;
  if (kind === "List") return items === undefined || items === null || Array.isArray(items);
  if (typeof kind !== "string" || !kind.endsWith("List")) return false;
  if (isObject(metadata) && metadata["name"] !== undefined) {
    return Array.isArray(items) && items.some((item) => isObject(item) && isObject(item["metadata"]));
  }
  return items === null || Array.isArray(items);
}

/** The server leaves the kind out of the items of a typed list. */
function withKindOf(list: ListObject, item: unknown): unknown {
  if (list.kind === "List" || !isObject(item) || item["kind"] !== undefined) return item;
  return { apiVersion: list.apiVersion, kind: list.kind.slice(0, -"List".length), ...item };
}

export function asInputError(error: unknown, file: string): InputError {
  if (error instanceof InputError) return error;
  if (!(error instanceof YamlError)) throw error;
  return new InputError(error.problem, { file, line: error.line, column: error.column, hint: error.hint });
}
