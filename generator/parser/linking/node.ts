import type { Json, Rule } from "../../model/types.js";

export const TYPE_NAMES = ["object", "array", "string", "integer", "number", "boolean", "null"] as const;

export type TypeName = (typeof TYPE_NAMES)[number];

/**
 * A schema of any draft, in one spelling, with every keyword known to be well formed. It is plain data, so that two
 * can be compared. `true` is `{}`, and `false` is `{ never: true }`.
 */
export interface Node extends Annotations {
  /** The id of a `Target`. A dynamic reference is already resolved. */
  $ref?: string;
  never?: true;
  type?: TypeName[];
  enum?: Json[];
  /** Its one `enum` value was written as `const`. */
  isConst?: true;
  /** It is written out where it stands, under a name of its own, even if it only refers to another. */
  inPlace?: true;
  /** A merge has taken in its keywords, and kept it whole for its `unevaluated*`. Another must not take them again. */
  isMergedIn?: true;

  format?: string;
  advisedFormat?: string;
  pattern?: string;
  minLength?: number;
  maxLength?: number;
  minimum?: number;
  maximum?: number;
  exclusiveMinimum?: number;
  exclusiveMaximum?: number;
  multipleOf?: number;

  prefixItems?: Node[];
  items?: Node;
  contains?: { schema: Node; min?: number; max?: number };
  unevaluatedItems?: Node;
  minItems?: number;
  maxItems?: number;
  uniqueItems?: true;

  properties?: Entries;
  patternProperties?: Entries;
  additionalProperties?: Node;
  unevaluatedProperties?: Node;
  propertyNames?: Node;
  dependents?: Entries;
  required?: string[];
  minProperties?: number;
  maxProperties?: number;

  allOf?: Node[];
  anyOf?: Node[];
  oneOf?: Node[];
  not?: Node;
  condition?: { if: Node; then?: Node; else?: Node };
}

export type Entries = [name: string, schema: Node][];

/** What never keeps two schemas from being merged. The first to say it wins, except that notes add up. */
export interface Annotations {
  description?: string;
  title?: string;
  default?: Json;
  nullable?: boolean;
  /** A string holds the bytes of a file. */
  binary?: true;
  deprecated?: boolean;
  readOnly?: boolean;
  writeOnly?: boolean;
  /** `mapping` pairs each tag with the id of a `Target`. */
  discriminator?: { property: string; mapping: [tag: string, id: string][] };
  /** What it demands that cannot be checked. */
  unchecked?: string[];
  /** What it says that its draft gives no meaning. */
  ignored?: string[];

  // Kubernetes' extensions, which documents written for other tools use too.
  intOrString?: true;
  preserveUnknown?: true;
  embeddedResource?: true;
  listType?: "set" | "map";
  mapKeys?: string[];
  rules?: Rule[];
}

const ANNOTATIONS: { [Key in keyof Annotations]-?: true } = {
  description: true,
  title: true,
  default: true,
  nullable: true,
  binary: true,
  deprecated: true,
  readOnly: true,
  writeOnly: true,
  discriminator: true,
  unchecked: true,
  ignored: true,
  intOrString: true,
  preserveUnknown: true,
  embeddedResource: true,
  listType: true,
  mapKeys: true,
  rules: true,
};

/** A schema that something refers to. */
export interface ReferenceTarget {
  /** The name of one of the document's own schemas, or else its address relative to the document. */
  id: string;
  /** What it is called where it stands, and then by the keys, file and folders around that. */
  names: string[];
  /**
   * `own` is one of the document's named schemas, `shared` the like of another file, and `inner` a part of either.
   * `message` is one that an operation holds in place.
   */
  standing: "own" | "shared" | "inner" | "message";
  node: Node;
}

export type Targets = Map<string, ReferenceTarget>;

export function isAnnotation(keyword: string): keyword is keyof Annotations {
  return keyword in ANNOTATIONS;
}

export function keywordsOf(node: Node): (keyof Node)[] {
  return Object.keys(node) as (keyof Node)[];
}

export function restrictingKeywords(node: Node): (keyof Node)[] {
  return keywordsOf(node).filter((keyword) => !isAnnotation(keyword));
}

/** A node with only some of another's keywords. */
export function picked(node: Node, keywords: (keyof Node)[]): Node {
  return Object.fromEntries(keywords.filter((keyword) => keyword in node).map((keyword) => [keyword, node[keyword]]));
}

/** The schemas that test the very value that a node does, but for its `$ref` and `not`. */
export function branchesOf({ allOf = [], anyOf = [], oneOf = [], dependents = [], condition }: Node): Node[] {
  return [...allOf, ...anyOf, ...oneOf, ...dependents.map(([, schema]) => schema), ...Object.values(condition ?? {})];
}
