import type { Input } from "../input.js";
import type { Typed } from "../kind-types.js";
import type { ObjectMeta } from "../metadata.js";
import type { JsonPatchBuilder, JsonPatchOperation } from "../patch.js";
import type { ApplyWith, FactsOf, Stored, StoredWith } from "../served.js";
import type { Signal } from "./host.js";

/** Reads and writes objects. A refusal throws `ApiError`, and an abort the signal's reason. */
export interface Client {
  create<T extends Named>(object: Allowing<T, FactsOf<T>, "create">, options?: WriteOptions): Promise<Stored<T>>;
  /** Replaces an object. One that carries a `resourceVersion` is refused with a `Conflict` if it has changed since. */
  replace<T extends Named>(object: Allowing<T, FactsOf<T>, "update">, options?: WriteOptions): Promise<Stored<T>>;
  get<T extends Named, Scope, Facts>(
    kind: KindFor<T, Scope, Facts, "get">,
    address: Address<Scope>,
  ): Promise<StoredWith<T, Facts>>;
  /** Every matching object, in one namespace or in all. Pages are fetched as they are needed. */
  list<T extends Named, Scope, Facts>(
    kind: KindFor<T, Scope, Facts, "list">,
    selection?: Selection & OptionalNamespace<Scope>,
  ): AsyncIterable<StoredWith<T, Facts>>;
  /** An `ADDED` event for each matching object, and then every change, until the loop is left or the signal aborts. */
  watch<T extends Named, Scope, Facts>(
    kind: KindFor<T, Scope, Facts, "watch">,
    selection?: Selection & OptionalNamespace<Scope>,
  ): AsyncIterable<WatchEvent<StoredWith<T, Facts>>>;
  /** The object, once it exists and passes the test. Give a signal such as `AbortSignal.timeout(60_000)`. */
  waitFor<T extends Named, Scope, Facts>(
    kind: KindFor<T, Scope, Facts, "watch">,
    address: Address<Scope>,
    test: (object: NoInfer<StoredWith<T, Facts>>) => boolean,
  ): Promise<StoredWith<T, Facts>>;
  /** Sends a JSON Patch from `jsonPatch`, or a merge patch, in which `null` removes a field and a list is set whole. */
  patch<T extends Named, Scope, Facts>(
    kind: KindFor<T, Scope, Facts, "patch">,
    address: Address<Scope>,
    patch: JsonPatchBuilder<NoInfer<T>> | MergePatch<T> | readonly JsonPatchOperation[],
    options?: WriteOptions,
  ): Promise<StoredWith<T, Facts>>;
  /** Server-side apply: sets the fields that are given, and removes those that this manager gave before. */
  apply<T extends Named, Scope, Facts, Metadata>(
    kind: KindFor<T, Scope, Facts, "patch">,
    object: Applying<T, Scope, Facts, Metadata>,
    options: ApplyOptions,
  ): Promise<StoredWith<T, Facts>>;
  /** As `apply`, for the status of a kind that has that subresource. */
  applyStatus<T extends Named, Scope, Facts, Metadata>(
    kind: KindFor<T, Scope, Facts, "status">,
    object: Applying<T, Scope, Facts, Metadata>,
    options: ApplyOptions,
  ): Promise<StoredWith<T, Facts>>;
  /** Asks for an object to be deleted. Its finalizers may keep it for a while. */
  delete<T extends Named, Scope, Facts>(
    kind: KindFor<T, Scope, Facts, "delete">,
    address: Address<Scope> & DeleteOptions,
  ): Promise<void>;
}

export interface WatchEvent<T> {
  type: "ADDED" | "MODIFIED" | "DELETED";
  object: T;
}

export interface Abortable {
  signal?: Signal | undefined;
}

export interface Selection extends Abortable {
  /** Such as `team=web,tier!=cache`. */
  labelSelector?: string | undefined;
  /** Such as `status.phase=Running`. */
  fieldSelector?: string | undefined;
  /** How many objects one request asks for. The default is 500. */
  pageSize?: number | undefined;
}

export interface WriteOptions extends Abortable {
  /** The name under which the server records who set each field. */
  fieldManager?: string | undefined;
  /** Has the server judge the request and store nothing. */
  dryRun?: boolean | undefined;
  /** What a field is that the server does not know. The default, `"error"`, keeps it from being dropped in silence. */
  unknownFields?: "error" | "ignore" | undefined;
}

export interface ApplyOptions extends WriteOptions {
  fieldManager: string;
  /** Takes over fields that another manager owns, which is otherwise a `Conflict`. */
  force?: boolean | undefined;
}

export interface DeleteOptions {
  dryRun?: boolean | undefined;
  /** What happens to the objects that it owns. The default is `Background`, as for kubectl. */
  propagationPolicy?: "Background" | "Foreground" | "Orphan" | undefined;
  /** Deletes it only if it still has these. */
  preconditions?: { uid?: string; resourceVersion?: string } | undefined;
}

export interface Named extends Typed {
  metadata: { name?: string | undefined; namespace?: string | undefined };
}

type KindFor<T, Scope, Facts, Verb> = {
  apiVersion: string;
  kind: string;
  plural: string;
  scope: Scope;
  is(value: unknown): value is T;
  "~server"?: Facts;
} & NoInfer<Allows<Facts, Verb>>;

type Allowing<T, Facts, Verb> = T & NoInfer<Allows<Facts, Verb>>;

/** The member that a kind is found to be missing is the compiler's message. */
type Allows<Facts, Verb> = Facts extends { lacks: infer Lacking }
  ? Verb extends Lacking
    ? { "the server does not offer this for the kind": Verb }
    : unknown
  : unknown;

type Address<Scope> = NoInfer<
  Abortable & { name: string } & ([Scope] extends ["Namespaced"] ? { namespace: string } : OptionalNamespace<Scope>)
>;

type OptionalNamespace<Scope> = [Scope] extends ["Cluster"]
  ? { namespace?: never }
  : { namespace?: string | undefined };

/** `Metadata` is the type of what was given. One that may hold a namespace is taken at its word until it is sent. */
type Applying<T, Scope, Facts, Metadata> = NoInfer<ApplyWith<T, Facts> | T> & { metadata: Metadata } & NoInfer<{
    metadata: { [Key in Exclude<keyof Metadata, keyof ObjectMeta>]: never } & ([Scope] extends ["Namespaced"]
      ? "namespace" extends keyof Metadata
        ? unknown
        : { namespace: string }
      : Metadata extends { namespace: string }
        ? OptionalNamespace<Scope>
        : unknown);
  }>;

type MergePatch<T> = T extends readonly unknown[]
  ? Input<T>
  : T extends object
    ? { readonly [Key in keyof T]?: MergePatch<T[Key]> | null | undefined }
    : T;
