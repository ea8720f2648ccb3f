/**
 * A value as it may be handed to `create`, a builder or a patch, all of which copy it: any part may be `readonly`,
 * and an optional field may be `undefined`. Strings are ruled out first, as `string & {}` counts as an object.
 */
export type Input<T> = T extends readonly (infer Item)[]
  ? Item[] extends T
    ? readonly Input<Item>[]
    : { readonly [Index in keyof T]: Input<T[Index]> }
  : T extends string
    ? T
    : T extends object
      ? Given<T>
      : T;

/** It has a name of its own so that the compiler's messages keep that of `T`. */
export type Given<T> = { readonly [Key in keyof T]: Input<T[Key]> | UndefinedIfOptional<T, Key> };

/** `Input` for a whole object. Unlike that, it takes a `T` in code where `T` is still a type parameter. */
export type ObjectInput<T> = { readonly [Key in keyof T]: T[Key] | Input<T[Key]> | UndefinedIfOptional<T, Key> };

type UndefinedIfOptional<T, Key extends keyof T> = Partial<Pick<T, Key>> extends Pick<T, Key> ? undefined : never;

/**
 * A parameter that takes `Loose`, in a method declared as `<When = Called>`. `Parameters<...>` reads no default, and so
 * gives `Exact`, which programs can edit and pass on.
 */
export type InputParameter<When, Loose, Exact> = When extends Called ? Loose : Exact;

export type Called = "called";
