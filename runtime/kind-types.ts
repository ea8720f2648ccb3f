import type { Called, Input, ObjectInput, InputParameter } from "./input.js";
import type { Pointer } from "./pointer.js";
import type { Issue, ValidateOptions, ValidationResult } from "./result.js";
import type { KindTable, Table } from "./table.js";

export interface Typed {
  apiVersion: string;
  kind: string;
}

/** An object whose `apiVersion` and `kind` may be left out. */
export type Init<T extends Typed> = T extends unknown
  ? { [Key in keyof T as Key extends keyof Typed ? never : Key]: T[Key] } & Partial<Pick<T, keyof Typed>>
  : never;

/** Standard Schema v1, which form and RPC libraries take in place of a validator of their own. */
export interface StandardSchema<T> {
  readonly version: 1;
  readonly vendor: "crd-gen";
  readonly validate: (value: unknown) => { value: T; issues?: undefined } | { issues: Issue[] };
  readonly types?: { readonly input: T; readonly output: T } | undefined;
}

export interface Validator<T> {
  /** Judges a value without throwing or changing it. A valid result holds a plain copy with defaults applied. */
  validate(value: unknown, options?: ValidateOptions): ValidationResult<T>;
  /** The valid value, with defaults applied. Throws `ValidationError` for any other. */
  parse: (value: unknown, options?: ValidateOptions) => T;
  readonly "~standard": StandardSchema<T>;
}

/** What the value of a kind has whichever parts were generated. */
export interface KindTypes<
  T extends Typed,
  Plural extends string = string,
  Scope extends string = string,
  Facts = unknown,
> {
  readonly apiVersion: T["apiVersion"];
  readonly kind: T["kind"];
  /** Empty for the core group. */
  readonly group: T["apiVersion"] extends `${infer Group}/${string}` ? Group : "";
  readonly version: T["apiVersion"] extends `${string}/${infer Version}` ? Version : T["apiVersion"];
  readonly plural: Plural;
  readonly scope: Scope;
  /** A plain JSON copy, with `apiVersion` and `kind` filled in. It adds no defaults and does not validate. */
  create<When = Called>(init: InputParameter<When, ObjectInput<Init<T>>, Init<T>>): T;
  /** Whether a value has this `apiVersion` and `kind`. Nothing else is checked. */
  is(value: unknown): value is T;
  /** Typed paths into the object, for `getAt`, `setAt` and `jsonPatch`. */
  readonly pointer: Pointer<T>;
  /** For the compiler only: the kind's `ServerFacts`, which a client from any package reads here. */
  readonly "~server"?: Facts;
}

/** What a kind and its list have in common. */
export interface ListKind<
  T extends Typed,
  Plural extends string = string,
  Scope extends string = string,
  Facts = unknown,
>
  extends KindTypes<T, Plural, Scope, Facts>, Validator<T> {}

/** A kind with a validator and no builder. */
export interface ValidatedKind<
  T extends Typed,
  Plural extends string = string,
  Scope extends string = string,
  Facts = unknown,
> extends ListKind<T, Plural, Scope, Facts> {
  /** For the runtime's own use. */
  "~table"(): KindTable;
}

/** A kind with a builder and no validator, whose `build` therefore checks nothing. */
export interface BuiltKind<
  T extends Typed,
  Builder,
  Plural extends string = string,
  Scope extends string = string,
  Facts = unknown,
> extends KindTypes<T, Plural, Scope, Facts> {
  /** Starts a builder from a name, or from an object, which is left unchanged. */
  builder<When = Called>(nameOrObject?: string | InputParameter<When, ObjectInput<Init<T>>, Init<T>>): Builder;
}

/** The value that a kind's module exports. */
export interface Kind<
  T extends Typed,
  Builder,
  Plural extends string = string,
  Scope extends string = string,
  Facts = unknown,
>
  extends ValidatedKind<T, Plural, Scope, Facts>, BuiltKind<T, Builder, Plural, Scope, Facts> {}

/** The value that the module of a plain OpenAPI schema exports. `Valid` adds the null of a nullable object. */
export interface ValueSchema<T, Valid = T> extends Validator<Valid> {
  /** A plain JSON copy. It adds no defaults and does not validate. */
  create<When = Called>(init: InputParameter<When, T | Input<T>, T>): T;
  /** Whether a value is valid. */
  is(value: unknown): value is Valid;
  /** For the runtime's own use. */
  "~table"(): Table;
}

/** What the value of a plain schema has when it is generated with neither builder nor validator. */
export interface SchemaTypes<T> extends Pick<ValueSchema<T>, "create" | "~table"> {
  /** Typed paths into the object, for `getAt`, `setAt` and `jsonPatch`. */
  readonly pointer: Pointer<T>;
}

export interface ValidatedSchema<T, Valid = T> extends ValueSchema<T, Valid>, Pick<SchemaTypes<T>, "pointer"> {}

export interface BuiltSchema<T, Builder> extends SchemaTypes<T> {
  /** Starts a builder from nothing, or from an object, which is left unchanged. */
  builder<When = Called>(start?: InputParameter<When, ObjectInput<Partial<T>>, Partial<T>>): Builder;
}

export interface ObjectSchema<T, Builder, Valid = T>
  extends ValidatedSchema<T, Valid>, Pick<BuiltSchema<T, Builder>, "builder"> {}
