import {
  COLLECTION_STYLE,
  defineScalarTag,
  DUMP_SCHEMA,
  FAILSAFE_SCHEMA,
  mapTag,
  NOT_RESOLVED,
  present,
  SCALAR_STYLE,
  seqTag,
  strTag,
  type Node,
  type ScalarNode,
} from "js-yaml";
import { resolvePlain } from "./scalars.js";

const FIRST_KEYS = ["apiVersion", "kind", "metadata"];
/** The tag of every scalar that is not a string. It is never printed. */
const LITERAL = "!literal";
const LONE_SURROGATE = /\p{Surrogate}/u;
/** The patterns with which js-yaml chooses a style overflow the stack on a few million characters. */
const LONG_TEXT = 2 ** 20;

/**
 * YAML that kubectl reads back unchanged, with a document for each object. Pass one object, several, or an array.
 *
 * As in `JSON.stringify`, `undefined` fields are left out and a Date becomes its ISO string. What JSON would lose in
 * silence, such as NaN or a Map, throws a TypeError.
 */
export function toYaml(...objects: (object | readonly object[])[]): string {
  const literalTag = defineScalarTag(LITERAL, {
    implicit: true,
    resolve: (text) => (isLiteral(text) ? text : NOT_RESOLVED),
    identify: () => false,
  });
  const options = { schema: FAILSAFE_SCHEMA.withTags(literalTag), lineWidth: -1, quoteStyle: "double" } as const;
  const longTexts = new Map<string, string>();
  let yaml = objects
    .flat()
    .map((object) => present([{ contents: nodeOf(object, "", [], longTexts), directives: [] }], options))
    .map((document) => document.replace(/\n\.\.\.\n$/, "\n"))
    .join("---\n");
  for (const [placeholder, text] of longTexts) yaml = yaml.replace(placeholder, () => doubleQuoted(text));
  return yaml;
}

/** Takes the place of a long text while js-yaml writes. Like that text, it is too long to be a key without a `?`. */
function placeholderFor(text: string, longTexts: Map<string, string>): string {
  const placeholder = `text-${String(Math.random())}-${String(longTexts.size)}`.padEnd(1025, "x");
  longTexts.set(placeholder, text);
  return placeholder;
}

/** A JSON string, with escapes also for the characters that YAML does not allow or takes for line breaks. */
function doubleQuoted(text: string): string {
  const escape = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return JSON.stringify(text).replace(/[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]/g, escape);
}

/** Whether kubectl, or a reader of plain YAML 1.1 or 1.2, takes an unquoted text for something other than a string. */
function isLiteral(text: string): boolean {
  return typeof resolvePlain(text) !== "string" || DUMP_SCHEMA.checkImplicitScalarTag(text).tagName !== strTag.tagName;
}

function nodeOf(original: unknown, field: string, ancestors: unknown[], longTexts: Map<string, string>): Node {
  const toJSON = (original as { toJSON?: unknown } | null | undefined)?.toJSON;
  const value: unknown = typeof toJSON === "function" ? toJSON.call(original) : original;
  const refuse = (what: string): never => {
    throw new TypeError(`toYaml cannot write ${what}${field && ` at ${field.slice(1)}`}`);
  };

  switch (typeof value) {
    case "string":
      if (LONE_SURROGATE.test(value)) refuse("half of a surrogate pair");
      return stringNode(value.length > LONG_TEXT ? placeholderFor(value, longTexts) : value);
    case "number":
      if (!Number.isFinite(value)) refuse(String(value));
      // An exponent keeps a large number from coming back as a bigint.
      return scalarNode(LITERAL, Math.abs(value) > Number.MAX_SAFE_INTEGER ? value.toExponential() : String(value));
    case "bigint":
      return value === BigInt.asIntN(64, value) ? scalarNode(LITERAL, String(value)) : refuse("more than 64 bits");
    case "boolean":
      return scalarNode(LITERAL, String(value));
    case "function":
    case "symbol":
      return refuse(`a ${typeof value}`);
  }
  if (typeof value !== "object" || value === null) return scalarNode(LITERAL, "null");
  if (ancestors.includes(original)) refuse("an object that contains itself");

  const inside = [...ancestors, original];
  const collection = { style: COLLECTION_STYLE.BLOCK, tagged: false };
  if (Array.isArray(value)) {
    const items = Array.from(value, (item, index) => nodeOf(item, `${field}[${String(index)}]`, inside, longTexts));
    return { ...collection, kind: "sequence", tag: seqTag.tagName, items };
  }
  if (typeof (value as { build?: unknown }).build === "function") refuse("a builder: call its build() first");
  const className = Object.prototype.toString.call(value).slice("[object ".length, -1);
  if (className !== "Object") refuse(`a ${className}`);
  const items = entriesOf(value).map(([key, item]) => ({
    key: nodeOf(key, field, inside, longTexts),
    value: nodeOf(item, `${field}.${key}`, inside, longTexts),
  }));
  return { ...collection, kind: "mapping", tag: mapTag.tagName, items };
}

/** A resource, embedded or not, starts with what identifies it. */
function entriesOf(object: object): [string, unknown][] {
  const entries = Object.entries(object).filter(([, value]) => value !== undefined);
  if (!("apiVersion" in object && "kind" in object)) return entries;
  const rank = (key: string): number => (FIRST_KEYS.includes(key) ? FIRST_KEYS.indexOf(key) : FIRST_KEYS.length);
  return entries.sort(([a], [b]) => rank(a) - rank(b));
}

function stringNode(text: string): ScalarNode {
  // kubectl splits at a key that starts with `---`, and its parser refuses text in a block that starts with a tab.
  const needsQuotes = /^---|^\n*\t/.test(text);
  return { ...scalarNode(strTag.tagName, text), ...(needsQuotes && { style: SCALAR_STYLE.DOUBLE_QUOTED }) };
}

function scalarNode(tag: string, value: string): ScalarNode {
  return { kind: "scalar", tag, tagged: false, style: SCALAR_STYLE.PLAIN, value };
}
