import type { Input } from "./input.js";
import type { ValidateOptions } from "./result.js";

// `unknown` would swallow the function in a union, and its parameter would lose its type.
type Replacement<T> = unknown extends T ? NonNullable<unknown> | null : T | Input<T>;

/** A new value, `undefined` to remove the field, or a function from the old value to either. */
export type Update<T> = Replacement<T> | undefined | ((old: T | undefined) => T | Input<T> | undefined);

export type BuildOptions = Pick<ValidateOptions, "unnamed">;

export interface Builder<T, Root> {
  /** Sets a field by its exact key, for keys that share a method name or have none. */
  with<Key extends Exclude<keyof T, "~target">>(key: Key, value: Update<T[Key]>): Root;
}

export interface RootBuilder<T, Root> extends Builder<T, Root> {
  /** Runs steps that are kept in a function, so that they can be shared. */
  apply(steps: (builder: Root) => Root): Root;
  /** The object as plain JSON, with no defaults added. Throws `ValidationError` when it is not valid. */
  build(options?: BuildOptions): T;
}

export interface ListBuilder<Item> {
  /** Enters an item. The list's length appends one, and a larger index throws. */
  at(index: number): Item;
}

export interface MapBuilder<Item> {
  /** Enters the value under a key, which is added if it is missing. */
  at(key: string): Item;
}

/** A list that stands for its one item, whose fields can be set directly. */
export type BlockBuilder<Item> = Item & ListBuilder<Item>;
