// What the server adds to an object, and what it lets a write leave out.
import type { Input } from "./input.js";
import type { Typed } from "./kind-types.js";

/**
 * Each kind's module adds its `ServerFacts` here, under its `apiVersion` and `kind`. They are not members of the kind's
 * own interface, where `keyof` and `Required` would show them.
 */
export interface ServedKinds {
  [apiVersionAndKind: string]: unknown;
}

export interface ServerFacts {
  scope: "Namespaced" | "Cluster";
  /** The verbs that the kind does not have, and `status` or `scale` if it has no such subresource. */
  lacks?: string;
  /**
   * A tree with a step for each field and `~values` for a map. `~defaults` names the fields of an object that have
   * defaults, and `~keys` those that tell it from the other items of its list.
   */
  fields?: unknown;
}

export type FactsOf<K extends Typed> = ServedKinds[`${K["apiVersion"]} ${K["kind"]}`];

/** An object as the server returns it: it has a name, a uid and a resourceVersion, and its defaults are filled in. */
export type Stored<K extends Typed> = StoredWith<K, FactsOf<K>>;

/** An object for server-side apply: everything is optional but its name and the keys of list items. */
export type Apply<K extends Typed> = ApplyWith<K, FactsOf<K>>;

export type StoredWith<K, Facts> = Defaulted<K, FactsAt<Facts, "fields">> & {
  metadata: Facts extends { scope: "Namespaced" } ? NamespacedMetadata : StoredMetadata;
};

/** What the server adds to the metadata of every object. */
export interface StoredMetadata {
  name: string;
  uid: string;
  resourceVersion: string;
  creationTimestamp: Timestamp;
  /** Set once deletion has begun. Finalizers keep the object until they are removed. */
  deletionTimestamp?: Timestamp;
}

export interface NamespacedMetadata extends StoredMetadata {
  namespace: string;
}

/** A time in RFC 3339. It is a string, and also fits where client-node's types expect a Date. */
export type Timestamp = string & NotADate;

type NotADate = { readonly [Method in Exclude<keyof Date, "toString" | "toLocaleString">]: never };

export type ApplyWith<K, Facts> = Applied<K, FactsAt<Facts, "fields">> & {
  readonly metadata: { readonly name: string };
};

export type FactsAt<Node, Key> = Key extends keyof Node
  ? Node[Key]
  : string extends Key
    ? FactsAt<Node, "~values">
    : unknown;

export type NamedIn<Node, List extends string, T> = List extends keyof Node ? Node[List] & keyof T : never;

type Defaulted<T, Node> = unknown extends Node
  ? T
  : T extends (infer Item)[]
    ? Defaulted<Item, Node>[]
    : T extends string
      ? T
      : T extends object
        ? WithDefaults<T, Node> extends infer Fields
          ? // Written out, so that an editor shows the fields and not how they were worked out.
            { [Key in keyof Fields]: Fields[Key] }
          : never
        : T;

type WithDefaults<T, Node> = {
  [Key in keyof T as Exclude<Key, NamedIn<Node, "~defaults", T>>]: Defaulted<T[Key], FactsAt<Node, Key>>;
} & {
  [Key in keyof T as Extract<Key, NamedIn<Node, "~defaults", T>>]-?: Defaulted<
    Exclude<T[Key], undefined>,
    FactsAt<Node, Key>
  >;
};

type Applied<T, Node> = T extends readonly (infer Item)[]
  ? readonly Applied<Item, Node>[]
  : T extends string
    ? T
    : T extends object
      ? AppliedFields<T, Node>
      : T;

type AppliedFields<T, Node> = { readonly [Key in keyof T]?: Applied<T[Key], FactsAt<Node, Key>> | undefined } & {
  readonly [Key in NamedIn<Node, "~keys", T>]: Input<Exclude<T[Key], undefined>>;
};
