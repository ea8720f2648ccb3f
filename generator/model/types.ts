import type { SchemaConditions as ConditionsOver, Json } from "../../runtime/schema.js";
import type { FieldFacts, KindFacts, ListFacts, ObjectFacts, StringFacts } from "./facts.js";

export type { Json };

/** Everything that was loaded, sorted by `definitionId`. */
export interface Model {
  definitions: Definition[];
  /** What loading left out, or took for a mistake in the inputs. */
  warnings?: string[];
}

/** One generated module: a served version of a kind, or a plain schema, of an OpenAPI document or JSON Schema file. */
export interface Definition extends KindFacts {
  /** Empty for the core group. A plain document's group is made from its title, or its file's name. */
  group: string;
  /** Empty for a JSON Schema file. */
  version: string;
  kind: string;
  /** A catalog does not say how the kind is capitalised. */
  isKindGuessed?: true;
  /** Who judges its objects: the CRD handler, a kind's own Go code, or JSON Schema alone. */
  flavor: "custom" | "builtin" | "plain";
  /** The release that a built-in kind is from, such as `1.31`, where its document says. */
  kubernetesVersion?: string;
  /** Absent exactly when the flavor is `plain`. */
  resource?: Resource;
  /** For a resource, an object whose first fields are `apiVersion`, `kind` and `metadata`. */
  root: Type;
  /** The targets of `named` types. Definitions from one document may share this map and its contents. */
  named: Map<string, NamedType>;
  /** The kinds beside it whose modules its own imports. Only a plain schema has any. */
  needs?: string[];
  /** Set on the one definition that stands for a plain document's `paths`. Its root is an outline of them. */
  operations?: Operation[];
  /** Undeclared fields are kept everywhere, as v1beta1 CRDs and plain OpenAPI do. Types stay closed. */
  keepsUnknownFields?: true;
  /** Some of the reasons, each a clause, for which a server would not install its CRD. */
  refusals?: string[];
  origin: Origin;
}

export interface Resource {
  plural: string;
  singular: string;
  listKind: string;
  shortNames: string[];
  categories: string[];
  scope: "Namespaced" | "Cluster";
  /** Every served version that the same document declares, this one included. */
  servedVersions: string[];
  storage?: true;
  /** The versions that objects may be stored in: the storage version, and those that the CRD's status lists. */
  storedVersions?: string[];
  /** The versions that the CRD lists but does not serve. Objects that are stored in one can still be read. */
  unservedVersions?: string[];
  /** The paths, such as `.spec.color`, that a field selector may name. */
  selectableFields?: string[];
  /** Set when a webhook converts between versions. Without one, the server only rewrites `apiVersion`. */
  conversion?: "Webhook";
  /** What can be done to its objects, sorted. Absent where a document has no paths for the kind. */
  verbs?: Verb[];
  /** The paths below an object, such as `status`, `scale` and `log`, sorted. Absent where `verbs` is. */
  subresources?: string[];
  statusSubresource?: true;
  scale?: { specReplicasPath: string; statusReplicasPath: string; labelSelectorPath?: string };
  /** The deprecation warning, when this version is deprecated. */
  deprecated?: string;
}

export type Verb = "create" | "delete" | "deletecollection" | "get" | "list" | "patch" | "update" | "watch";

export interface Origin {
  /** The file, as messages name it. */
  file: string;
  format: "crd" | "openapi3" | "openapi2" | "json-schema";
  source: SourceInfo;
  /** The release that the document says it belongs to, for a source that has no version. */
  release?: string;
}

/** The input that a file came from, for package READMEs and docs. Never holds credentials or an absolute path. */
export interface SourceInfo {
  name: string;
  version?: string;
  license?: string;
}

/** The target of a `$ref`. */
export interface NamedType {
  /** Its own name, without the package: `PodSpec`. */
  name: string;
  type: Type;
  /** Set when it is a definition of its own, beside the one that uses it: that definition's `kind`. */
  definedBy?: string;
}

/** Types form a tree. Only `named` types are shared or recursive. */
export type Type = StringType | ScalarType | UnknownType | ListType | MapType | ObjectType | UnionType | NamedRef;

export interface TypeBase {
  description?: string;
  nullable?: true;
  default?: Json;
  constraints?: Constraints;
  rules?: Rule[];
  /** The type is only implied by other keywords, so the server takes a value of any other type too. */
  anyType?: true;
  /** What the schema demands here that cannot be checked offline, a sentence each. */
  unchecked?: string[];
  /** What a plain schema says here that means nothing in its draft, a sentence each. */
  ignored?: string[];
  conditions?: Conditions;
}

export interface StringType extends TypeBase, StringFacts {
  type: "string";
  /** The content of a file in an OpenAPI request, which may be given as a Blob. */
  binary?: true;
}

export interface ScalarType extends TypeBase {
  /** A quantity is any number or a string such as `500m`. */
  type: "integer" | "number" | "boolean" | "intOrString" | "quantity";
}

/** Any JSON value. */
export interface UnknownType extends TypeBase {
  type: "unknown";
  /** No value at all: the plain schema `false`. */
  never?: true;
  /** Without this the server prunes the keys of any object given here. */
  preserveUnknown?: true;
}

export interface ListType extends TypeBase, ListFacts {
  type: "list";
  items: Type;
  /** Set where a plain schema has no one type for all items. `items` is then any value. */
  tuple?: Tuple;
  listType?: "set" | "map";
  mapKeys?: string[];
  /** How a strategic merge patch treats the list: `merge`, `replace` or `retainKeys`. Without it, it is replaced. */
  patchStrategy?: string[];
  /** The field by which such a patch pairs items. */
  patchMergeKey?: string;
  /** Server-side apply replaces it whole, though such a patch merges it. */
  atomic?: true;
  preserveUnknown?: true;
}

export interface MapType extends TypeBase {
  type: "map";
  values: Type;
  /** The only keys that it may have, where a plain schema's `propertyNames` lists them. */
  keys?: string[];
  /** `x-kubernetes-map-type: atomic`: server-side apply replaces it whole. */
  atomic?: true;
  preserveUnknown?: true;
}

export interface ObjectType extends TypeBase, ObjectFacts {
  type: "object";
  fields: Field[];
  /** As for a map. */
  atomic?: true;
  preserveUnknown?: true;
  /** The type of undeclared keys, where a schema has both fields and `additionalProperties`. */
  additional?: Type;
  /** As for a map. */
  keys?: string[];
  /** A plain schema's `patternProperties`. */
  patterns?: { pattern: string; type: Type }[];
  /** `additionalProperties: false`, which overrides `keepsUnknownFields`. */
  closed?: true;
  embeddedResource?: true;
  /** Those of `apiVersion`, `kind` and `metadata` that an embedded resource has without its schema saying so. */
  undeclared?: string[];
  /** Kubernetes' ObjectMeta or ListMeta. `fields` then holds only what the schema adds, such as a pattern for `name`. */
  metadata?: "object" | "list";
  /** Set when the object's `oneOf`, `anyOf` and `not` say which fields go together. */
  choice?: Choice;
  /** For a union's member, the name of the schema that it adds the union's own fields or tag to. */
  variantOf?: string;
}

/** Alternatives of different types, which only plain OpenAPI has. */
export interface UnionType extends TypeBase {
  type: "union";
  members: Type[];
  /** `oneOf` rather than `anyOf`. */
  exclusive?: true;
}

/** A `$ref`. Its own description, default and nullability override the target's. */
export interface NamedRef extends TypeBase {
  type: "named";
  id: string;
  /** Overrides the target's `x-kubernetes-map-type`. */
  atomic?: boolean;
  /** A strategic merge patch replaces it whole. */
  patchStrategy?: string[];
}

export interface Field extends FieldFacts {
  name: string;
  type: Type;
  /** Listed in `required`. One with a default may still be left out: see `mustBeGiven`. */
  required?: true;
  /** For `readOnly` and `writeOnly`: the one direction that it travels in, and whether it is required there. */
  only?: { direction: Direction; required?: true };
  /** Only `required` or a branch of a plain schema names it. Its type is for the compiler; the branch checks it. */
  conditional?: true;
}

/** An object must fit at least one alternative. */
export interface Choice {
  alternatives: { present: string[]; absent: string[] }[];
}

export interface Constraints {
  enum?: Json[];
  format?: string;
  /** A format that only describes, as in JSON Schema since 2019-09. */
  advisedFormat?: string;
  /** ECMA-262 in a plain schema, and RE2 in any other. */
  pattern?: string;
  minLength?: number;
  maxLength?: number;
  minimum?: number;
  maximum?: number;
  exclusiveMinimum?: true;
  exclusiveMaximum?: true;
  multipleOf?: number;
  minItems?: number;
  maxItems?: number;
  uniqueItems?: true;
  minProperties?: number;
  maxProperties?: number;
  /** Required keys that are not declared fields. */
  required?: string[];
  allOf?: Branch[];
  anyOf?: Branch[];
  oneOf?: Branch[];
  not?: Branch;
}

/** A schema under `allOf`, `anyOf`, `oneOf` or `not`: it tests a value, and neither prunes nor defaults. */
export interface Branch extends Constraints {
  type?: "string" | "integer" | "number" | "boolean" | "array" | "object";
  nullable?: true;
  properties?: { name: string; branch: Branch }[];
  items?: Branch;
}

/** An `x-kubernetes-validations` entry. Its CEL is known to parse. */
export interface Rule {
  rule: string;
  message?: string;
  messageExpression?: string;
  reason?: "Invalid" | "Forbidden" | "Required" | "Duplicate";
  fieldPath?: string;
  optionalOldSelf?: true;
}

/** Whole schemas that a value is tested against. They add no fields to its type, and no defaults. */
export type Conditions = ConditionsOver<Type>;

/** A list whose first items each have a type of their own. Without `rest`, nothing is said of the others. */
export interface Tuple {
  prefix: Type[];
  rest?: Type;
}

/** Which way a value travels: `request` is to the API, and `response` from it. */
export type Direction = "request" | "response";

export interface Operation {
  /** Its `operationId`, or else its method and path. No two are alike. */
  id: string;
  /** For a webhook, that word and its name. */
  path: string;
  method: string;
  /** The name of a webhook or a callback, where the API sends the request and its user answers. */
  webhook?: string;
  description?: string;
  deprecated?: true;
  parameters: Parameter[];
  body?: Message & { required?: true };
  responses: Response[];
}

export interface Parameter {
  name: string;
  in: "path" | "query" | "header" | "cookie";
  required?: true;
  description?: string;
  /** It holds no object in place: one that would is a reference to a definition. So too for `Message`. */
  type: Type;
}

export interface Message {
  description?: string;
  content: { mediaType: string; type: Type }[];
  /** For each media type that is a stream, the type of one item. */
  items?: Message["content"];
}

export interface Response extends Message {
  /** Such as `200`, `4XX` or `default`. */
  status: string;
  headers: Parameter[];
}
