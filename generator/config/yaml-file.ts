import { relative } from "node:path";
import { isDeepStrictEqual } from "node:util";
import {
  isAlias,
  isMap,
  isNode,
  isScalar,
  isSeq,
  LineCounter,
  parseDocument,
  stringify,
  type Document,
  type Node,
} from "yaml";
import { fieldName, setOwn } from "../../runtime/objects.js";
import type { Path } from "../../runtime/result.js";
import { InputError } from "../base/errors.js";
import { valueAt } from "../base/values.js";
import { fileAt } from "../sources/named-path.js";
import { readWhole } from "../sources/text.js";

export interface ConfigEdit {
  path: Path;
  value: string;
}

/** One of crd-gen's own YAML files. It knows where each value stands, to point at it or to change it in place. */
export class YamlFile {
  readonly path: string;
  /** As messages name it. */
  readonly name: string;
  readonly text: string;
  readonly data: unknown;
  readonly #lines = new LineCounter();
  readonly #document: Document;

  constructor(path: string, text?: string) {
    this.path = path;
    this.name = relative("", path);
    // YAML counts a lone carriage return as a line break, but the parser does not.
    this.text = (text ?? readWhole(fileAt(this))).replace(/\r(?!\n)/g, "\n");
    const conflict = this.text.search(/^<{7} /m);
    this.#document = parseDocument(this.text, { lineCounter: this.#lines, merge: true, prettyErrors: false });
    if (conflict >= 0) throw this.#errorAt(conflict, "has an unresolved merge conflict", "Keep one side of it.");

    const [fault] = this.#document.errors;
    if (fault) {
      const problem = fault.code === "MULTIPLE_DOCS" ? "holds more than one YAML document" : fault.message;
      throw this.#errorAt(fault.pos[0], problem, "Correct the YAML here.");
    }
    try {
      this.data = this.#document.toJS({ maxAliasCount: 10_000 });
    } catch (error) {
      const hint = "A value that starts with * is an alias, so put a glob in quotes.";
      throw new InputError((error as Error).message, { file: this.name, hint });
    }
  }

  error(path: Path, problem: string, hint?: string): InputError {
    return this.#errorAt(this.#find(path).offset, problem, hint, fieldName(path));
  }

  /** The file with some values replaced, and every other character as it was. */
  edited(edits: ConfigEdit[]): YamlFile {
    const expected: unknown = JSON.parse(JSON.stringify(this.data));
    const splices = edits.map(({ path, value }) => {
      setOwn(valueAt(expected, path.slice(0, -1)) as object, path.at(-1) ?? "", value);
      const { node } = this.#find(path);
      if (!node?.range) throw this.#uneditable(path);
      const [start, end] = node.range;
      const old = this.text.slice(start, end);
      // A block scalar's range takes in its last line break.
      return { start, end: start + old.trimEnd().length, text: quotedLike(old, value) };
    });
    let { text } = this;
    for (const splice of new Map(splices.sort((a, b) => b.start - a.start).map((one) => [one.start, one])).values()) {
      text = text.slice(0, splice.start) + splice.text + text.slice(splice.end);
    }
    const result = new YamlFile(this.path, text);
    if (!isDeepStrictEqual(JSON.parse(JSON.stringify(result.data)), expected)) throw this.#uneditable([]);
    return result;
  }

  /** The node at a path, and the offset of its key, or else of the nearest key above it. */
  #find(path: Path): { node: Node | undefined; offset: number } {
    let node: unknown = this.#document.contents;
    let offset = this.#document.contents?.range?.[0] ?? 0;
    for (const step of path) {
      if (isAlias(node)) node = node.resolve(this.#document);
      const pair = isMap(node) ? node.items.find(({ key }) => isScalar(key) && String(key.value) === step) : undefined;
      node = isSeq(node) ? node.items[Number(step)] : pair?.value;
      const marker = pair?.key ?? node;
      if (isNode(marker)) offset = marker.range?.[0] ?? offset;
    }
    return { node: isNode(node) ? node : undefined, offset };
  }

  #errorAt(offset: number, problem: string, hint?: string, path?: string): InputError {
    const { line, col: column } = this.#lines.linePos(offset);
    return new InputError(problem, { file: this.name, line, column, path, hint });
  }

  #uneditable(path: Path): InputError {
    const problem = "a value that has to change is shared through a YAML anchor";
    return this.error(path, problem, "Write each ref and package version out in its own place. Nothing was changed.");
  }
}

function quotedLike(old: string, value: string): string {
  const isSafeInFlow = !/[[\]{},]/.test(value);
  const plainOrDouble = old.startsWith('"') || !isSafeInFlow ? "QUOTE_DOUBLE" : "PLAIN";
  return stringify(value, {
    defaultStringType: old.startsWith("'") ? "QUOTE_SINGLE" : plainOrDouble,
    lineWidth: 0,
  }).trimEnd();
}
