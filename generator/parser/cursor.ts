import { fieldName, getOwn, isObject } from "../../runtime/objects.js";
import type { Path } from "../../runtime/result.js";
import { nearest } from "../../runtime/suggest.js";
import { InputError } from "../base/errors.js";
import { intern } from "../base/memo.js";
import type { Document } from "../documents/index.js";

type WrittenMapping = Record<string, unknown>;

/** A value in a document that knows where it stands, so that reading it wrongly names the file, line and path. */
export class Cursor {
  readonly value: unknown;
  private readonly document: Document;
  private readonly parent: Cursor | undefined;
  private readonly key: string | number | undefined;

  constructor(document: Document, value: unknown = document.value, parent?: Cursor, key?: string | number) {
    this.document = document;
    this.value = value;
    this.parent = parent;
    this.key = key;
  }

  /** Kubernetes reads a null as a missing value, and so does this. */
  get exists(): boolean {
    return this.value !== undefined && this.value !== null;
  }

  at(key: string): Cursor {
    return new Cursor(this.document, (isObject(this.value) ? getOwn(this.value, key) : null) ?? null, this, key);
  }

  /** Another value that reports its faults here. */
  holding(value: unknown): Cursor {
    return new Cursor(this.document, value, this.parent, this.key);
  }

  fail(problem: string, hint?: string): never {
    const path = this.path();
    const { line, column } = this.document.locate(path);
    throw new InputError(problem, {
      file: this.document.file,
      line,
      column,
      path: shorten(fieldName(path)),
      steps: path,
      hint,
    });
  }

  mapping(): WrittenMapping {
    return isObject(this.value) ? this.value : this.expected("a mapping");
  }

  /** The entries of a mapping, or none when it is missing. */
  entries(): [string, Cursor][] {
    return this.exists ? Object.keys(this.mapping()).map((key) => [key, this.at(key)]) : [];
  }

  /** The items of a list, or none when it is missing. */
  items(): Cursor[] {
    if (!this.exists) return [];
    if (!Array.isArray(this.value)) return this.expected("a list");
    return this.value.map((item: unknown, index) => new Cursor(this.document, item ?? null, this, index));
  }

  text(): string {
    return typeof this.value === "string" ? intern(this.value) : this.expected("a string");
  }

  optionalText(): string | undefined {
    return this.exists ? this.text() : undefined;
  }

  texts(): string[] {
    return this.items().map((item) => item.text());
  }

  number(): number {
    const isNumber = typeof this.value === "number" || typeof this.value === "bigint";
    return isNumber && Number.isFinite(Number(this.value)) ? Number(this.value) : this.expected("a number");
  }

  flag(fallback = false): boolean {
    if (!this.exists) return fallback;
    return typeof this.value === "boolean" ? this.value : this.expected("true or false");
  }

  oneOf<Word extends string>(words: readonly Word[]): Word {
    // The program's own copy of a word is the quicker to compare.
    const word = words[words.indexOf(this.value as Word)];
    if (word !== undefined) return word;
    const text = this.text();
    const guess = nearest(text, words);
    const hint = `${guess ? `Did you mean "${guess}"? ` : ""}Use one of: ${words.join(", ")}.`;
    return this.fail(`${JSON.stringify(text)} is not allowed here`, hint);
  }

  matching(pattern: RegExp, rule: string): string {
    const text = this.text();
    return pattern.test(text) ? text : this.fail(`${JSON.stringify(text)} is not a valid name`, rule);
  }

  private expected(what: string): never {
    if (!this.exists) return this.fail("is missing", `Add it, as ${what}. If the file was cut short, fetch it again.`);
    const isScalar = typeof this.value !== "object";
    const scalar = this.value as string | number | bigint | boolean;
    const found = isScalar ? `the ${typeof scalar} ${shorten(String(scalar))}` : "";
    const hint = what === "a string" && isScalar ? "Put it in quotes." : `Change it to ${what}.`;
    return this.fail(`must be ${what}, but is ${found || (Array.isArray(this.value) ? "a list" : "a mapping")}`, hint);
  }

  path(): Path {
    return this.parent && this.key !== undefined ? [...this.parent.path(), this.key] : [];
  }
}

function shorten(text: string): string {
  return text.length > 240 ? `${text.slice(0, 100)}…${text.slice(-120)}` : text;
}
