import type { CelRule } from "./cel/rule.js";
import type { Table } from "./table.js";

export type Json = null | boolean | number | string | Json[] | { [key: string]: Json };

/** A kind's constraints as data. A type name stands for a node with that type alone; a function allows recursion. */
export type Schema = SchemaType | SchemaNode | (() => Schema);

export type SchemaType = "string" | "integer" | "number" | "boolean" | "array" | "object" | "intOrString" | "quantity";

export interface SchemaNode {
  type?: SchemaType;
  /** The type is only implied by other keywords, so the server takes a value of any other type too. */
  anyType?: true;
  nullable?: true;
  default?: Json;
  enum?: Json[];

  format?: string;
  pattern?: Pattern;
  minLength?: number;
  maxLength?: number;

  minimum?: number;
  maximum?: number;
  exclusiveMinimum?: true;
  exclusiveMaximum?: true;
  multipleOf?: number;

  items?: Schema;
  minItems?: number;
  maxItems?: number;
  uniqueItems?: true;
  listType?: "set" | "map";
  mapKeys?: string[];

  properties?: { [name: string]: Schema };
  additionalProperties?: Schema;
  required?: string[];
  minProperties?: number;
  maxProperties?: number;
  preserveUnknown?: true;
  /** Undeclared keys are unknown even where the kind keeps unknown fields. */
  closed?: true;
  embeddedResource?: true;
  /** Those of `apiVersion`, `kind` and `metadata` that an embedded resource has without its schema saying so. */
  undeclared?: string[];
  /** ObjectMeta or ListMeta. `properties` then holds only what the schema adds. */
  metadata?: "object" | "list";

  allOf?: Schema[];
  anyOf?: Schema[];
  oneOf?: Schema[];
  not?: Schema;
  /** The `oneOf` or `anyOf` holds whole schemas, and the member that fits is the one to default by. */
  union?: true;

  // Only plain schemas have these.
  /** No value fits. */
  never?: true;
  /** A pattern that `pattern` cannot hold. */
  regExp?: BacktrackingPattern;
  /** A string that may also be a Blob. */
  binary?: true;
  /** A format that only describes. A mismatch is a warning. */
  advisedFormat?: string;
  /** Stands in for `items`. Without `rest`, nothing is said of the items after the prefix. */
  tuple?: { prefix: Schema[]; rest?: Schema };
  patternProperties?: { keys: Schema; values: Schema }[];
  /** Those of `properties` that are there for builders alone. To the validator they are undeclared, but expected. */
  conditional?: string[];
  conditions?: SchemaConditions;

  // Only tables for merging have these, so that they add nothing to a validator's bundle.
  /** Server-side apply sets it whole, though it is an object, or a list that a strategic merge patch merges. */
  atomic?: boolean;
  /** What a strategic merge patch does with it. By default it merges an object and replaces a list. */
  patchStrategy?: "merge" | "replace";
  patchMergeKey?: string;

  rules?: CelRule[];
  /** What the server checks here and this table cannot. Each becomes a warning. */
  unchecked?: string[];

  /** Fields that the controller refuses to change. Changing one is a warning. */
  immutable?: string[];
  /** Deprecated fields. Setting one is a warning. */
  deprecated?: string[];
  /** What the controller needs of this string. A mismatch is a warning. */
  expects?: Expectation;
  /** The values that its description lists. Another is a warning. */
  listed?: string[];
  /** There may be others, so only what looks like a slip for one of `listed` is a warning. */
  looselyListed?: true;
  /** In each object at a path below this one, where `*` is any item, the controller needs one of some fields. A lack is a warning. */
  needs?: { at: string[]; anyOf: string[] }[];

  /** Open fields that the user has given a schema. A mismatch is a warning. */
  described?: { field: string; table: () => Table }[];

  /** Builders set this object as one value. */
  setWhole?: true;
  /** Builders treat this list as its one item. */
  block?: true;
}

/** An `ip-range` is a CIDR range for which an address, a size such as `/24` or a name may stand. */
export type Expectation = "cidr" | "ipv4-cidr" | "ipv6-cidr" | "ip-range";

/** Whole schemas that a plain schema tests a value against. */
export interface SchemaConditions<Inner = Schema> {
  allOf?: Inner[];
  anyOf?: Inner[];
  oneOf?: Inner[];
  not?: Inner;
  if?: Inner;
  then?: Inner;
  else?: Inner;
  /** What an object must fit when it has a key. */
  dependents?: { key: string; schema: Inner }[];
  contains?: Inner;
  minContains?: number;
  maxContains?: number;
  propertyNames?: Inner;
  unevaluatedProperties?: Inner;
  unevaluatedItems?: Inner;
}

const bareNodes: { [type: string]: SchemaNode } = {};

/** The node that a schema stands for. The same schema always gives the same object. */
export function nodeOf(schema: Schema): SchemaNode {
  if (typeof schema === "function") return nodeOf(schema());
  return typeof schema === "string" ? (bareNodes[schema] ??= { type: schema }) : schema;
}

/** A shared schema with a default or nullability of its own. */
export function extended(schema: Schema, overrides: SchemaNode): Schema {
  let node: SchemaNode | undefined;
  return () => (node ??= { ...nodeOf(schema), ...overrides });
}

/** An RE2 pattern, compiled when the code was generated. Its numbers are in base 36. */
export interface Pattern {
  source: string;
  /**
   * Instructions, separated by spaces. Each is a letter and a number: `c` consumes a character of that class, `s` splits
   * (it prefers the next instruction to the one with that number), `j` jumps, `a` asserts a position, `m` matches.
   */
  program: string;
  /** Each class lists the code points at which membership flips, as distances from the one before. */
  classes: string[];
}

/** An ECMA-262 pattern as steps, which jump to each other by their indexes. */
export interface BacktrackingPattern {
  source: string;
  flags: string;
  steps: PatternStep[];
}

export type PatternStep =
  | [step: "atom", source: string]
  | [step: "either" | "jump", address: number]
  | [step: "mark" | "clear", register: number]
  | [step: "same", register: number, isBackward: boolean]
  | [step: "look", end: number, isNegated: boolean]
  | [step: "repeat", counter: number, min: number, max: number, isGreedy: boolean, end: number]
  | [step: "again", counter: number, min: number, start: number]
  | [step: "match"];
