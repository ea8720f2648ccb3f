// What the compiler knows of a kind that is handed to the client.
import type { Typed } from "../kind-types.js";
import type { ObjectMeta } from "../metadata.js";
import type { FactsOf, Stored, StoredWith } from "../served.js";
import type { Signal } from "./host.js";

export interface Named extends Typed {
  metadata: { name?: string | undefined; namespace?: string | undefined };
}

/** Any kind that the client takes. Write `<K extends AnyKind>(kind: K)` for a function that takes several. */
export interface AnyKind<T extends Named = Typed & { metadata: ObjectMeta }> {
  readonly apiVersion: string;
  readonly kind: string;
  readonly plural: string;
  readonly scope: string;
  is(value: unknown): value is T;
  readonly "~server"?: unknown;
}

/** An object of a kind that has no types. */
export interface UntypedObject extends Typed {
  metadata: ObjectMeta;
  [field: string]: unknown;
}

/** The interface of a kind's objects: `ObjectOf<typeof Deployment>` is `Deployment`. */
export type ObjectOf<K> = K extends AnyKind<infer T> ? T : never;

/** A kind's objects as the server returns them. */
export type StoredOf<K extends AnyKind<Named>> = K extends unknown ? StoredAs<ObjectOf<K>, FactsOfKind<K>> : never;

export type FactsOfKind<K> = K extends { readonly "~server"?: infer Facts } ? Facts : unknown;

/** `Stored` is the name to show, but it knows only the kinds of its own package. */
type StoredAs<T extends Typed, Facts> = [FactsOf<T>] extends [Facts] ? Stored<T> : StoredWith<T, Facts>;

export interface Abortable {
  signal?: Signal | undefined;
}

/** Where one object is. `Address<K["scope"]>` is that of an object of the kind `K`. */
export type Address<Scope = string> = Abortable & { name: string } & RequiredNamespace<Scope>;

export type RequiredNamespace<Scope> = [Scope] extends ["Namespaced"]
  ? { namespace: string }
  : OptionalNamespace<Scope>;

export type OptionalNamespace<Scope> = [Scope] extends ["Cluster"]
  ? { namespace?: never }
  : { namespace?: string | undefined };

/**
 * A kind that has a verb. `Scope` and `Lacks` are inferred apart from `K`, so that they are known even where `K` is
 * still a type parameter.
 */
export type KindFor<K, Scope, Lacks, Verb> = K & {
  readonly scope: Scope;
  readonly "~server"?: { lacks: Lacks } | AnyValue;
} & NoInfer<Allows<Lacks, Verb>>;

/** Spelt so, `unknown` does not swallow the other members of a union. */
type AnyValue<T = unknown> = NonNullable<T> | null | undefined;

export type ObjectFor<T extends Typed, Verb> = T &
  NoInfer<FactsOf<T> extends { lacks: infer Lacks } ? Allows<Lacks, Verb> : object>;

/** The member that a kind is found to be missing is the compiler's message. */
type Allows<Lacks, Verb> = string extends Lacks
  ? unknown
  : Verb extends Lacks
    ? { "the server does not offer this for the kind": Verb }
    : unknown;
