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
  /** The verbs that the kind does not have, and `status` if it has no such subresource. */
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

export type StoredWith<K, Facts> = Defaulted<K, Member<Facts, "fields">> & {
  metadata: { name: string; uid: string; resourceVersion: string } & (Facts extends { scope: "Namespaced" }
    ? { namespace: string }
    : unknown);
};

export type ApplyWith<K, Facts> = Applied<K, Member<Facts, "fields">> & {
  readonly metadata: { readonly name: string };
};

type Member<Node, Key> = Key extends keyof Node ? Node[Key] : string extends Key ? Member<Node, "~values"> : unknown;

type Named<Node, List extends string, T> = List extends keyof Node ? Node[List] & keyof T : never;

type Defaulted<T, Node> = unknown extends Node
  ? T
  : T extends (infer Item)[]
    ? Defaulted<Item, Node>[]
    : T extends object
      ? "~defaults" extends keyof Node
        ? WithDefaults<T, Node>
        : DefaultedFields<T, Node>
      : T;

type DefaultedFields<T, Node> = { [Key in keyof T]: Defaulted<T[Key], Member<Node, Key>> };

type WithDefaults<T, Node> = DefaultedFields<T, Node> & {
  [Key in Named<Node, "~defaults", T>]: Defaulted<Exclude<T[Key], undefined>, Member<Node, Key>>;
};

type Applied<T, Node> = T extends readonly (infer Item)[]
  ? readonly Applied<Item, Node>[]
  : T extends object
    ? AppliedFields<T, Node>
    : T;

type AppliedFields<T, Node> = { readonly [Key in keyof T]?: Applied<T[Key], Member<Node, Key>> | undefined } & {
  readonly [Key in Named<Node, "~keys", T>]: Input<Exclude<T[Key], undefined>>;
};
