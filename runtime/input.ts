/**
 * A value as it may be handed to `create`, a builder or a patch, all of which copy it: any part may be `readonly`,
 * and an optional field may be `undefined`.
 */
export type Input<T> = T extends readonly (infer Item)[]
  ? Item[] extends T
    ? readonly Input<Item>[]
    : { readonly [Index in keyof T]: Input<T[Index]> }
  : T extends object
    ? Given<T>
    : T;

/** It has a name of its own so that the compiler's messages keep that of `T`. */
export type Given<T> = {
  readonly [Key in keyof T]: Input<T[Key]> | (Partial<Pick<T, Key>> extends Pick<T, Key> ? undefined : never);
};
